"""Writes labelled records in the format that a path's suffix names."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from ..atomic import atomic_path, check_output
from ..inference.errors import InputError
from ..provenance import Provenance
from ..records import Record
from .overwriting import check_replacing, keeping_old
from .workbook.layout import Columns

OUTPUT_SUFFIXES = (".xlsx", ".csv", ".tsv", ".jsonl", ".dialogic", ".qdpx", ".json")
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
    from .tables.xlsx_writing import check_size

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
    """`records` starts a pass over them. CSV and JSONL are written as they come.

    With `keep_old`, a file that holds a person's work stays beside the one that replaces it.
    """
    suffix, delimiter = path.suffix.lower(), _delimiter(path, delimiter)
    with keeping_old(path) if keep_old else nullcontext():
        if suffix == ".xlsx":
            from .workbook.writing import write_workbook

            write_workbook(path, list(records()), info)
        elif suffix == ".dialogic":
            from ..study.files import write_study

            write_study(path, list(records()), info)
        elif suffix == ".qdpx":
            from .qda.refi import write_qdpx

            write_qdpx(path, list(records()), info)
        elif suffix == ".json":
            from .qda.label_studio import write_tasks

            write_tasks(path, list(records()), info)
        elif suffix == ".jsonl":
            _write_json_lines(path, records())
        else:
            from .workbook.delimited import write_delimited

            write_delimited(path, records, info, delimiter)


def one_line(line: str) -> str:
    """Escapes what JSON allows raw, but many readers take for the end of a line."""
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line


def _write_json_lines(path: Path, records: Iterable[Record]) -> None:
    # Half an emoji cannot be UTF-8. With this handler it becomes its JSON escape.
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        for record in records:
            file.write(one_line(record.to_json()).encode(errors="backslashreplace") + b"\n")


def _delimiter(path: Path, chosen: str | None) -> str:
    suffix = path.suffix.lower()
    usual = "\t" if suffix == ".tsv" else ","
    delimiter = "\t" if chosen == "tab" else chosen or usual
    if chosen and suffix != ".csv" and (suffix, delimiter) != (".tsv", "\t"):
        raise InputError(f"--output-delimiter is for a .csv, and the output is {path.name}.")
    return delimiter
