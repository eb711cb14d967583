"""`dialogic report`."""

import logging
from argparse import Namespace
from pathlib import Path

from ..files.coded import CodedFile
from ..inference.errors import InputError
from ..pause_gc import without_collector
from ..rendering.console import harmless
from ..reports.agreement.coders import Agreement, agreement_in_study, agreement_of, coder_names
from ..reports.content.results import build_results
from ..reports.data.options import ReportOptions
from ..reports.data.weights import read_weights
from ..reports.output.writing import check_report_output, guarded, write_figures, write_report
from .options import input_files, input_name, open_coded, open_input

logger = logging.getLogger(__name__)

# A caller that builds its own Namespace may know only the flags of an earlier release.
_DEFAULTS = {
    "agreement": (),
    "bands": (),
    "figures": None,
    "id_column": None,
    "paired": None,
    "unit": "spans",
    "where": (),
}


@without_collector()
def run(arguments: Namespace) -> None:
    arguments = Namespace(**_DEFAULTS | vars(arguments))
    outputs = _checked_outputs(arguments)
    coded, name = open_input(arguments), input_name(arguments)
    if not any(span["label"] for record in coded.records for span in record.spans):
        raise InputError(f"{name} has no labelled spans.")
    options = ReportOptions(
        language=arguments.language,
        by=arguments.by,
        paired=arguments.paired,
        where=arguments.where,
        bands=dict(arguments.bands),
        dates=arguments.dates,
        unit=arguments.unit,
        id_column=arguments.id_column,
        weights=arguments.weights
        and read_weights(arguments.weights, coded.info.labels, _used(coded)),
        texts=not arguments.no_texts,
    )
    results = build_results(coded.records, options, coded.info, _agreement(arguments, coded))
    for path in reversed(outputs):  # the workbook first, since Excel may hold it open
        with guarded(path):
            write_report(path, results, name)
    if arguments.figures:
        write_figures(arguments.figures, results)
        outputs.append(arguments.figures)
    said = [*results.findings, *results.cautions]
    said += [] if results.counts.unchecked else [results.counts.caution()]
    logger.info("%s\nWrote %s.", harmless("\n".join(said)), ", ".join(map(str, outputs)))


def _checked_outputs(arguments: Namespace) -> list[Path]:
    outputs = [arguments.output]
    inputs = [*input_files(arguments), *arguments.agreement]
    inputs += filter(None, [arguments.weights, getattr(arguments, "attributes", None)])
    if arguments.output.suffix.lower() == ".html":
        workbook = arguments.output.with_suffix(".xlsx")
        if workbook.resolve() in [path.resolve() for path in inputs]:  # coded.xlsx -o coded.html
            workbook = workbook.with_name(f"{workbook.stem}-tables.xlsx")
        outputs.append(workbook)
    for path in outputs:
        check_report_output(path, inputs, arguments.overwrite)
    if arguments.figures and arguments.figures.is_file():
        raise InputError(f"{arguments.figures} is a file. --figures takes a folder.")
    return outputs


def _used(coded: CodedFile) -> list[str]:
    return sorted({span["label"] for each in coded.records for span in each.spans if span["label"]})


def _agreement(arguments: Namespace, coded: CodedFile) -> Agreement | None:
    first, *more = input_files(arguments)
    if not arguments.agreement:
        return None if more else agreement_in_study(first)
    codings = [
        coded.records,
        *(open_coded(path, arguments).records for path in arguments.agreement),
    ]
    names = coder_names([first, *arguments.agreement])
    agreement = agreement_of(dict(zip(names, codings, strict=True)), arguments.id_column)
    if not agreement.shared:
        logger.warning("No kappa: no span was labelled by two people.")
    return agreement
