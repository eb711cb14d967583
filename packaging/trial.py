"""Builds one system's program, and tries it as an analyst would, in a temporary home.

python packaging/trial.py windows    on Linux, under Wine
python packaging/trial.py linux      or macos, on that system
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from build import build
from lock import PLATFORMS
from trial_archive import try_archive
from trial_installer import try_installer


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("system", choices=PLATFORMS)
    parser.add_argument("--built", type=Path, help="try this file, and build nothing")
    parser.add_argument(
        "--conda-python",
        action="store_true",
        help="for linux, where uv cannot reach its own Python: it is given conda-forge's",
    )
    asked = parser.parse_args()
    built = (asked.built or build(asked.system)).resolve()
    with TemporaryDirectory() as scratch:
        if asked.system == "windows":
            try_installer(built, Path(scratch))
        else:
            try_archive(built, Path(scratch).resolve(), asked.conda_python)


if __name__ == "__main__":
    main()
