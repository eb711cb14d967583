"""Writes labelled records in the format that a path's suffix names."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from ..atomic import as_open_as, atomic_path
from ..inference.errors import InputError
from ..inference.message import Option, gettext
from ..provenance import Provenance
from ..records import Record
from .overwriting import check_output, check_replacing, keeping_old
from .registry import FORMATS, OUTPUT_SUFFIXES, load
from .workbook.layout import Columns

_SPAN_CHARACTERS = 300  # well above the model's mean, so that a workbook which fits is not refused


def check_records_output(
    path: Path, inputs: Iterable[Path], overwrite: bool, keeps: Iterable[Record] = ()
) -> None:
    """Refuses, before any work, an output that we cannot write or whose checks would be lost.

    `keeps` are records whose checks the new file will hold.
    """
    check_output(path, OUTPUT_SUFFIXES, inputs, overwrite)
    check_replacing(path, overwrite, keeps)


def check_fits(
    path: Path, records: Iterable[Record], cut: bool = True, delimiter: str | None = None
) -> None:
    """Refuses, before any work, a workbook past Excel's limits. `cut` texts get several rows."""
    _delimiter(path, delimiter)
    if path.suffix.lower() != ".xlsx":
        return
    from .tables.cell_limits import check_size

    rows = 1

    def counted() -> Iterator[Record]:
        nonlocal rows
        for record in records:
            rows += len(record.spans) or max(1, cut * len(record.text) // _SPAN_CHARACTERS)
            yield record

    columns = len(Columns.of(counted()).headers("it"))
    check_size(rows, columns)


def write_records(
    path: Path,
    records: Callable[[], Iterable[Record]],
    info: Provenance,
    delimiter: str | None = None,
    keep_old: bool = True,
) -> None:
    """Writes records in the format that the path's suffix names. `records` starts a pass.

    With `keep_old`, a file that holds a person's work stays beside the one that replaces it.
    """
    check_output(path, OUTPUT_SUFFIXES, (), overwrite=True)
    chosen, delimiter = FORMATS[path.suffix.lower()], _delimiter(path, delimiter)
    options = {"delimiter": delimiter} if chosen.kind == "delimited" else {}
    with keeping_old(path) if keep_old else nullcontext():
        load(chosen.writer)(path, records if chosen.streamed else list(records()), info, **options)


def write_study(path: Path, records: Iterable[Record], info: Provenance) -> None:
    """Writes a study for the workbench."""
    from ..study import files

    with as_open_as([]):  # a study is its owner's alone
        files.write_study(path, records, info)


def one_line(line: str) -> str:
    """Escapes what JSON allows raw, but many readers take for the end of a line."""
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line


def write_json_lines(path: Path, records: Callable[[], Iterable[Record]], info: Provenance) -> None:
    """Writes one line for each record, as they come."""
    # Half an emoji cannot be UTF-8. With this handler it becomes its JSON escape.
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        for record in records():
            file.write(one_line(record.to_json()).encode(errors="backslashreplace") + b"\n")


def _delimiter(path: Path, chosen: str | None) -> str:
    suffix = path.suffix.lower()
    usual = "\t" if suffix == ".tsv" else ","
    delimiter = "\t" if chosen == "tab" else chosen or usual
    if chosen and suffix != ".csv" and (suffix, delimiter) != (".tsv", "\t"):
        raise InputError(
            gettext(
                "A delimiter can be chosen only for a .csv, and the output is {file}.", file=path
            ),
            gettext("Leave out {option}.", option=Option("output_delimiter")),
        )
    return delimiter
