# Tests the light install on Windows and macOS, builds the program, and attaches it to a release.
name: Release

on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  light-tests:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false  # tests compare files by their bytes
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install ./packaging/lite pytest openpyxl
      - run: dialogic label examples/answers.csv
      - run: pytest -q -m "not slow" tests/files tests/study tests/editing

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install -y nsis
      - run: pip install uv resvg-py pillow
      - run: python packaging/build.py windows macos linux
      - run: python packaging/trial.py linux --built dist/*-linux.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: builds
          path: dist/

  try-macos:
    needs: build
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: builds
          path: dist/
      - run: python packaging/trial.py macos --built dist/*-macos.zip

  attach:
    if: github.event_name == 'release'
    needs: [light-tests, build, try-macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: builds
          path: dist/
      - run: gh release upload "$TAG" dist/* --clobber
        env:
          TAG: ${{ github.event.release.tag_name }}
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
