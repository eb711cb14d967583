"""Writes a report or an agreement, in the format that the path's suffix names."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ...atomic import atomic_path, write_json, write_text
from ...files.overwriting import check_output, check_replacing, keeping_old
from ...files.tables.result_sheets import TABLES_MARK, write_tables
from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ..agreement.coders import Agreement
from ..content.results import Results
from ..drawing.figures import png
from .exporting import report_data, respondent_table
from .page import render_part

REPORT_SUFFIXES = (".html", ".xlsx", ".docx", ".json")
AGREEMENT_SUFFIXES = (".xlsx", ".html", ".json")


def check_report_output(path: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """Refuses a path that a report may not be written to.

    A report replaces an earlier one, but never a file that someone may have worked in.
    """
    overwrite = overwrite or _is_untouched(path)
    check_output(path, REPORT_SUFFIXES, inputs, overwrite)
    check_replacing(path, overwrite)
    if path.suffix.lower() == ".docx" and path.exists() and not overwrite:
        raise InputError(
            gettext("{file} exists, and may hold your writing. Choose another name.", file=path),
            gettext("To replace it, add {option}.", option=Option("overwrite")),
        )


def guarded(path: Path) -> AbstractContextManager[None]:
    """Keeps a copy of the file that the block replaces, if someone may have worked in it."""
    is_ours = path.suffix.lower() == ".html" or _is_untouched(path)
    return nullcontext() if is_ours else keeping_old(path)


def write_report(path: Path, results: Results, name: str) -> None:
    """Writes a report in the format of the path's suffix. `name` is the study's, for the title."""
    suffix = _suffix(path, REPORT_SUFFIXES)
    if suffix == ".html":
        write_text(path, results.page(name))
    elif suffix == ".xlsx":
        write_tables(path, results.sheets(), results.options.language, respondent_table(results))
    elif suffix == ".json":
        write_json(path, report_data(results))
    else:
        from .paper import write_paper  # python-docx and scikit-learn are slow to import

        write_paper(path, results, name)


def write_figures(folder: Path, results: Results) -> None:
    """Writes each figure into the folder, as SVG and as PNG."""
    for figure in results.figures:
        write_text(folder / f"{figure.name}.svg", figure.svg)
        with atomic_path(folder / f"{figure.name}.png") as scratch:
            scratch.write_bytes(png(figure))


def write_agreement(path: Path, agreement: Agreement, language: str) -> None:
    """Writes an agreement report in the format of the path's suffix."""
    suffix = _suffix(path, AGREEMENT_SUFFIXES)
    findings = agreement.findings(language)
    if suffix == ".json":
        write_json(path, agreement.results() | {"findings": findings})
    elif suffix == ".xlsx":
        write_tables(path, agreement.tables(language), language)
    else:
        values = {"tables": agreement.tables(language), "names": agreement.names}
        write_text(path, render_part("agreement.html", language, findings=findings, **values))


def _is_untouched(path: Path) -> bool:
    """Whether we wrote this workbook or document, and no other program has saved it since."""
    try:
        with ZipFile(path) as archive:
            return archive.comment == TABLES_MARK
    except (OSError, BadZipFile):
        return False


def _suffix(path: Path, suffixes: tuple[str, ...]) -> str:
    if path.suffix.lower() not in suffixes:
        raise InputError(
            gettext("{file}: the output must end in {suffixes}.", file=path, suffixes=suffixes)
        )
    return path.suffix.lower()
