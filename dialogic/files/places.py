"""Places in a file, as facts of a message. A page shows the file's name, and never its path."""

from pathlib import Path

from ..inference.message import Message, gettext

Place = Path | Message | str


def in_sheet(path: Path, sheet: str | None) -> Place:
    """A sheet of a workbook, or the file itself if it has no sheets."""
    return path if sheet is None else gettext('{file}, sheet "{sheet}"', file=path, sheet=sheet)


def at_row(source: Place, row: object) -> Message:
    """A row of a table."""
    return gettext("{where}, row {row}", where=source, row=row)


def at_line(path: Path, line: int) -> Message:
    """A line of a text file."""
    return gettext("{file}, line {line}", file=path, line=line)
