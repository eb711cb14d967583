"""Sizes past which an exchange file is refused, on the way in and on the way out."""

from pathlib import Path

from ...inference.errors import InputError
from ...inference.message import gettext

MAX_BYTES = 300_000_000  # of a .json file, or of a project's XML and texts, unpacked
MAX_TAGS = 10_000_000  # of a project's XML, which is held in memory
MAX_THEME_USES = 1_000_000  # themes and notes on the spans of one text, which overlaps multiply


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            gettext(
                "{file} holds over {megabytes} MB of text and coding, which is the "
                "limit. Split the study into parts.",
                file=path,
                megabytes=MAX_BYTES // 10**6,
            )
        )


def check_tags(path: Path, xml: bytes) -> None:
    if xml.count(b"<") > MAX_TAGS:
        raise InputError(
            gettext(
                "{file} has too many codings and variables for one project: the limit is "
                "{limit:,} XML tags. Split the study into parts.",
                file=path,
                limit=MAX_TAGS,
            )
        )


def check_theme_uses(path: Path, number: int, uses: int) -> None:
    if uses > MAX_THEME_USES:
        raise InputError(
            gettext(
                "{file}, text {number}: its selections overlap so much that its spans "
                "would have over {limit:,} themes and notes, which is the limit. Split "
                "the text.",
                file=path,
                number=number,
                limit=MAX_THEME_USES,
            )
        )
