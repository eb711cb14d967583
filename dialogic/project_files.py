"""Files from the top of the repository. A wheel carries them inside the package."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def project_file(name: str) -> Path:
    packaged = PACKAGE / "project" / name
    return packaged if packaged.exists() else PACKAGE.parent / name
