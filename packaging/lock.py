"""The exact versions that the builds install, with their hashes.

python packaging/lock.py            takes the newest versions, and rewrites lock.toml
python packaging/lock.py --check    checks that every system can install the lock
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
LOCK, LIGHT = HERE / "lock.toml", HERE / "lite" / "pyproject.toml"
PYTHON, OLDEST_MACOS = "3.13", "13.0"
# Each system's processors, as `uname -m` and as uv name them.
PLATFORMS = {
    "windows": {"x86_64": "x86_64-pc-windows-msvc"},
    "macos": {"arm64": "aarch64-apple-darwin", "x86_64": "x86_64-apple-darwin"},
    "linux": {"aarch64": "aarch64-manylinux_2_28", "x86_64": "x86_64-manylinux_2_28"},
}
_LIMITS = """
onnxruntime<1.24; sys_platform == 'darwin'  # the last for Intel Macs and macOS 13
onnxruntime>=1.24; sys_platform != 'darwin'
"""
_OUR_WHEELS = re.compile(
    rf"-(none|abi3|cp{PYTHON.replace('.', '')})-(any|win_amd64|macosx|manylinux.*(x86_|aarch)64)"
)


def uv(*arguments: object, given: str = "") -> str:
    """Runs uv with `given` as its input, and returns its output."""
    return subprocess.run(
        [sys.executable, "-m", "uv", "--quiet", "--no-config", *map(str, arguments)],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS, "UV_SYSTEM_CERTS": "1"},
        input=given,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


def read_lock() -> dict:
    return tomllib.loads(LOCK.read_text("utf-8"))


def install(requirements: str, platform: str, folder: Path, *flags: str) -> None:
    """Unpacks another system's wheels in a folder. Each must be pinned, and match its hash."""
    wheels = "--require-hashes", "--only-binary=:all:", "--link-mode=copy", "--requirements=-"
    target = "--python-version", PYTHON, "--python-platform", platform, "--target", folder
    uv("pip", "install", "--python", sys.executable, *wheels, *target, *flags, given=requirements)


def conda_environment(folder: Path, platform: str, *packages: str) -> dict[str, dict]:
    """Installs from conda-forge, and returns the record of each package by its exact name."""
    channel = "--override-channels", "--channel=conda-forge", f"--platform={platform}"
    command = "micromamba", "create", "--yes", "--quiet", "--no-pyc", *channel
    subprocess.run([*command, "--prefix", folder, *packages], check=True)
    records = [json.loads(path.read_bytes()) for path in sorted(folder.glob("conda-meta/*.json"))]
    return {"{name}={version}={build}".format(**each): each for each in records}


def _resolved(source: object, given: str, *flags: str) -> str:
    """Pins for every system, each with the hashes of the wheels that a build may take."""
    flags += "--universal", "--only-binary=:all:", "--format=pylock.toml"
    found = uv("pip", "compile", source, "--python-version", PYTHON, *flags, given=given)
    lines = []
    for package in tomllib.loads(found)["packages"]:
        # A build has one Python, so a condition on the oldest one says nothing.
        marker = re.sub(
            rf"python_full_version >= '{PYTHON}'( and )?", "", package.get("marker", "")
        )
        pin = "{name}=={version}".format(**package) + (marker and f" ; {marker}")
        wheels = [each for each in package["wheels"] if _OUR_WHEELS.search(each["url"])]
        hashes = [f"    --hash=sha256:{each['hashes']['sha256']}" for each in wheels]
        lines.append(" \\\n".join([pin, *hashes]))
    return "\n".join(lines)


def update() -> None:
    with TemporaryDirectory() as scratch:
        python = conda_environment(Path(scratch) / "python", "win-64", f"python={PYTHON}")
    LOCK.write_text(
        "# Written by packaging/lock.py.\n"
        f"libraries = '''\n{_resolved(LIGHT, _LIMITS, '--constraints=-')}\n'''\n\n"
        f"uv = '''\n{_resolved('-', 'uv')}\n'''\n\n"
        "[windows_python]  # conda-forge's packages, and the SHA-256 of each\n"
        + "".join(f'"{name}" = "{each["sha256"]}"\n' for name, each in python.items()),
        "utf-8",
    )


def check() -> None:
    lock = read_lock()
    with TemporaryDirectory() as scratch:
        for processors in PLATFORMS.values():
            for platform in processors.values():
                install(lock["libraries"] + lock["uv"], platform, Path(scratch), "--dry-run")
                print(f"The lock resolves for {platform}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        update()
    check()
