"""Counts and compares the repertoires of a coded study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..atomic import as_open_as
from ..inference.errors import InputError
from ..inference.message import Option, gettext
from ..inference.repertoires import find_label
from ..pause_gc import without_collector
from ..records import Record
from ..reports.agreement.coders import Agreement
from ..reports.agreement.sources import agreement_in_study
from ..reports.content.results import Results, build_results
from ..reports.data.options import ReportOptions
from ..reports.data.weights import read_weights
from ..reports.output.writing import check_report_output, guarded, write_figures, write_report
from ..study.conventions import Conventions, read_conventions
from ..study.database import STUDY_SUFFIX
from .agree import Coding, compare_codings, warn_unless_shared
from .inputs import Inputs, labels_in

if TYPE_CHECKING:
    from ..learning.cross_prediction import CrossPredictor

Weights = str | Path | Mapping[str, float]


@without_collector()
def report(
    inputs: Inputs,
    options: ReportOptions,
    kept: Conventions | None = None,
    *,
    weights: Weights | None = None,
    agreement: Agreement | Sequence[Coding] | None = None,
) -> Results:
    """Works out a study's report.

    `weights` are the repertoires', or a table of them. `agreement` is for the methods paragraph:
    the other coders' codings, or the agreement itself. A study file brings its own coders', and
    the weights and definitions that it has `kept`.
    """
    coded = inputs.coded
    if inputs.sources and not labels_in(coded.records) and not options.of_model:
        raise InputError(gettext("{name} has no labelled spans.", name=inputs.name))
    kept = kept or _conventions(inputs)
    if weights is None:
        weights = options.weights or kept.weights
    if isinstance(weights, str | Path):
        labels = [*coded.info.labels, *inputs.options.extra_labels]
        weights = read_weights(Path(weights), labels)
    if weights is not None:
        by_label = {find_label(name) or name: float(weight) for name, weight in weights.items()}
        options = replace(options, weights=by_label)
    if not isinstance(agreement, Agreement):
        agreement = _agreement(inputs, agreement or ())
    records = _as_the_model_codes(coded.records) if options.of_model else coded.records
    results = build_results(records, options, coded.info, agreement, _predictor_of)
    results.definitions = kept.definitions
    return results


def save_report(results: Results, path: Path, name: str, overwrite: bool = False) -> None:
    """Writes a report in the format that the suffix names. `name` is the study's, for the title."""
    check_report_output(path, [], overwrite)
    with guarded(path):
        write_report(path, results, name)


@without_collector()
def report_to_files(
    inputs: Inputs,
    options: ReportOptions,
    output: Path,
    *,
    weights: Path | None = None,
    agreement: Sequence[Path] = (),
    figures: Path | None = None,
    overwrite: bool = False,
) -> tuple[Results, list[Path]]:
    """Works out a report and writes it, a page with its tables beside it. Gives what it wrote.

    An output that cannot be written is refused before any work.
    """
    read, outputs = [*inputs.paths, *agreement, *filter(None, [weights])], [output]
    if workbook := tables_beside(output):
        if workbook.resolve() in [path.resolve() for path in read]:  # coded.xlsx -o coded.html
            workbook = workbook.with_stem(f"{workbook.stem}-tables")
        outputs.append(workbook)
    for path in outputs:
        check_report_output(path, read, overwrite)
    if figures and figures.is_file():
        raise InputError(
            gettext("{file} is a file.", file=figures),
            gettext("{option} takes a folder.", option=Option("figures")),
        )
    results = report(inputs, options, weights=weights, agreement=agreement)
    with as_open_as(inputs.paths):
        for path in reversed(outputs):  # the workbook first, since Excel may hold it open
            save_report(results, path, inputs.name, overwrite)
        if figures:
            write_figures(figures, results)
            outputs.append(figures)
    return results, outputs


def tables_beside(output: Path) -> Path | None:
    """The workbook that goes with a report's page. No other format has one."""
    return output.with_suffix(".xlsx") if output.suffix.lower() == ".html" else None


def _predictor_of(records: Sequence[Record]) -> "CrossPredictor":
    """Always with the shipped model: a retrained one may have seen the sample's labels."""
    from ..embeddings.store import PieceStore  # which only a sample needs, and is slow to import
    from ..learning.cross_prediction import CrossPredictor

    return CrossPredictor(records, PieceStore())


def _as_the_model_codes(records: Sequence[Record]) -> list[Record]:
    from ..learning.models_coding import models_coding

    return models_coding(records)


def _conventions(inputs: Inputs) -> Conventions:
    if len(inputs.paths) == 1 and inputs.paths[0].suffix.lower() == STUDY_SUFFIX:
        return read_conventions(inputs.paths[0])
    return Conventions(None, {})


def _agreement(inputs: Inputs, others: Sequence[Coding]) -> Agreement | None:
    if not others:
        return agreement_in_study(inputs.sources[0].path) if len(inputs.sources) == 1 else None
    agreement = compare_codings([inputs, *others], inputs.options)
    warn_unless_shared(agreement)
    return agreement
