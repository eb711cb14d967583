"""Builds the program for analysts, on Linux, in dist/.

python packaging/build.py windows macos linux
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from archive import build_archive
from installer import build_installer
from lock import HERE, PLATFORMS, uv

DIST = HERE.parent / "dist"


def build(system: str, dist: Path = DIST, quick: bool = False) -> Path:
    """Makes one system's file. It appears in `dist` only when it is whole."""
    dist.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=dist, prefix=".building-") as name:
        scratch = Path(name).resolve()
        uv("build", "--wheel", HERE / "lite", "--out-dir", scratch)
        (wheel,) = scratch.glob("*.whl")
        version = wheel.name.split("-")[1]
        if system == "windows":
            built = build_installer(wheel, version, scratch, quick)
        else:
            built = build_archive(system, wheel, version, scratch)
        return built.replace(dist / built.name)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("systems", nargs="+", choices=PLATFORMS)
    parser.add_argument("--dist", type=Path, default=DIST, help="default: dist/")
    parser.add_argument("--quick", action="store_true", help="leave the installer uncompressed")
    asked = parser.parse_args()
    if "windows" in asked.systems and not all(map(shutil.which, ["makensis", "micromamba"])):
        parser.error("the installer needs makensis (Debian's nsis) and micromamba on PATH")
    for system in asked.systems:
        built = build(system, asked.dist, asked.quick)
        print(f"{built}: {built.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
