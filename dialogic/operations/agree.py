"""Measures how far coders agree."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..atomic import as_open_as
from ..files.overwriting import check_output, check_replacing
from ..inference.errors import InputError
from ..inference.message import Option, gettext
from ..notices import warn
from ..records import Record
from ..reports.agreement.coders import Agreement
from ..reports.agreement.sources import agreement_in_file, agreement_of, coder_names
from ..reports.output.writing import AGREEMENT_SUFFIXES, guarded, write_agreement
from .inputs import Inputs
from .options import AgreeOptions, InputOptions, OutputOptions

Coding = str | Path | Iterable[Record]  # one coder's


def agree(
    codings: Sequence[Coding],
    options: AgreeOptions,
    reading: InputOptions | None = None,
    output: Path | None = None,
    writing: OutputOptions | None = None,
) -> Agreement:
    """Compares one coding a coder, or the coders of one file, and writes any `output`."""
    reading, writing = reading or InputOptions(), writing or OutputOptions()
    paths = [Path(each) for each in codings if isinstance(each, str | Path)]
    if not codings:
        raise InputError(gettext("Name each coder's file, or one file that has a column for each."))
    if output:
        check_output(output, AGREEMENT_SUFFIXES, paths, writing.overwrite)
        check_replacing(output, writing.overwrite)
    if len(codings) == len(paths) == 1:
        agreement = agreement_in_file(paths[0], options.columns, reading.extra_labels, reading)
    elif options.columns:
        raise InputError(
            gettext("{option} compares the columns of one file.", option=Option("columns")),
            gettext("Leave out the second file."),
        )
    else:
        agreement = compare_codings(codings, reading)
    agreement.check_not_empty()
    warn_unless_shared(agreement)
    if output:
        with as_open_as(paths):
            save_agreement(agreement, output, writing)
    return agreement


def save_agreement(agreement: Agreement, path: Path, writing: OutputOptions) -> None:
    """Writes the tables and every disagreement, in the format that the suffix names."""
    with guarded(path):
        write_agreement(path, agreement, writing.language)


def compare_codings(codings: Sequence[Coding | Inputs], reading: InputOptions) -> Agreement:
    """Matches the coders' texts and compares their labels. A coder is named after her file."""
    plain = replace(reading, attributes=None)
    inputs = [each if isinstance(each, Inputs) else Inputs(each, plain) for each in codings]
    names = iter(coder_names([each.sources[0].path for each in inputs if each.sources]))
    by_coder = {
        next(names) if each.sources else f"coder {number}": each.coded.records
        for number, each in enumerate(inputs, 1)
    }
    return agreement_of(by_coder, reading.id_column)


def warn_unless_shared(agreement: Agreement) -> None:
    """Warns when the coders have no span in common."""
    if not agreement.shared:
        warn(agreement.no_kappa())
