"""Sizes past which an exchange file is refused, on the way in and on the way out."""

from pathlib import Path

from ...inference.errors import InputError

MAX_BYTES = 300_000_000  # of a .json file, or of a project's XML and texts, unpacked
MAX_TAGS = 10_000_000  # of a project's XML, which is held in memory
MAX_THEME_USES = 1_000_000  # themes and notes on the spans of one text, which overlaps multiply


def check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{path} holds over {MAX_BYTES // 10**6} MB of text and coding, which is the limit. "
            "Split the study into parts.",
            code="exchange_too_large",
            file=path.name,
            megabytes=MAX_BYTES // 10**6,
        )


def check_tags(path: Path, xml: bytes) -> None:
    if xml.count(b"<") > MAX_TAGS:
        raise InputError(
            f"{path} has over {MAX_TAGS:,} XML tags, which is the limit. Split the study into "
            "parts.",
            code="exchange_too_many_tags",
            file=path.name,
        )


def check_theme_uses(path: Path, number: int, uses: int) -> None:
    if uses > MAX_THEME_USES:
        raise InputError(
            f"{path}, text {number}: its selections overlap so much that its spans would have over "
            f"{MAX_THEME_USES:,} themes and notes, which is the limit. Split the text.",
            code="exchange_too_many_overlaps",
            file=path.name,
            number=number,
        )
