"""Which texts a model was trained on, kept in its folder as digests."""

import json
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path

from ..atomic import write_json
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError, first_line
from ..inference.message import gettext

FILE = "trained_on.json"


def seen_by(checkpoint: Checkpoint, texts: Iterable[str]) -> list[bool]:
    """Whether the model was trained on each text. One that keeps no record has seen none."""
    digests = _read(checkpoint.folder)
    return [bool(digests) and _digest(text) in digests for text in texts]


def record_training(folder: Path, start: Path, texts: Iterable[str]) -> None:
    """Notes that the model in `folder` was trained on these texts, from the model in `start`."""
    write_json(folder / FILE, {"digests": sorted({*_read(start), *map(_digest, texts)})})


def _read(folder: Path) -> set[str]:
    if not (path := folder / FILE).is_file():
        return set()
    try:
        return set(json.loads(path.read_bytes())["digests"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            gettext(
                "{folder}: {file} is damaged ({reason}).",
                folder=folder,
                file=FILE,
                reason=first_line(error),
            )
        ) from None


def _digest(text: str) -> str:
    """Of its letters and digits, which training's repairs leave alone."""
    letters = "".join(filter(str.isalnum, text.lower()))
    return blake2b(letters.encode(errors="surrogatepass"), digest_size=4).hexdigest()
