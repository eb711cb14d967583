"""Gathers the licences of what a build carries, in one folder with an index."""

import re
import shutil
from importlib.metadata import distributions
from pathlib import Path

from lock import HERE

_NOTICE = re.compile(r"licen[sc]e|copying|copyright|notice|^OFL", re.IGNORECASE)
_CODE = {".py", ".pyi", ".pyd"}
_APACHE = HERE.parent / "LICENSE"
# These come without the text of their licence.
_MISSING = {"tokenizers": [_APACHE], "libsqlite": []}  # SQLite is in the public domain


class Licences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        ours = HERE.parent / "dialogic"
        cards = [HERE.parent / "model_cards" / "joint.md", ours / "topics" / "model" / "README.md"]
        self.add("dialogic", "", "Apache-2.0", [_APACHE])
        self.add("dialogic-models", "", "see their cards", cards)
        self.add("liberation-sans", "", "OFL-1.1", list(ours.rglob("OFL.txt")))

    def add(self, name: str, version: str, licence: str, texts: list[Path]) -> None:
        """Refuses a package with no text of its licence, so that no build leaves one out."""
        if not texts and name not in _MISSING:
            raise SystemExit(f"{name} has no licence file. Say where one is, in {__file__}.")
        for text in texts or _MISSING[name]:
            (folder := self.folder / name).mkdir(parents=True, exist_ok=True)
            if (target := folder / text.name).exists():
                target = folder / f"{text.parent.name}-{len(list(folder.iterdir()))}-{text.name}"
            shutil.copyfile(text, target)
        with (self.folder / "index.txt").open("a", encoding="utf-8") as index:
            index.write(f"{name} {version}".strip() + f": {licence}\n")

    def add_wheels(self, site: Path) -> None:
        """Adds every package that is installed in a folder."""
        for package in sorted(distributions(path=[str(site)]), key=lambda each: each.name.lower()):
            texts = [
                site / path
                for path in package.files or []
                if any(map(_NOTICE.search, path.parts)) and path.suffix not in _CODE
            ]
            licence = package.metadata.json.get("license_expression", "see its folder")
            self.add(package.name, package.version, str(licence), texts)

    def add_conda(self, record: dict) -> None:
        found = (Path(record["extracted_package_dir"]) / "info" / "licenses").rglob("*")
        texts = [path for path in found if path.is_file()]
        self.add(record["name"], record["version"], record["license"], texts)
