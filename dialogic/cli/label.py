"""`dialogic label`."""

import logging
import sys
from argparse import Namespace
from functools import cache, partial
from pathlib import Path
from typing import Any

from .. import __version__
from ..corpus.writing import OUTPUT_SUFFIXES, write_records
from ..formats.atomic import check_output
from ..formats.records import read_records
from ..inference.checkpoint import digest_files
from ..inference.errors import InputError
from ..inference.loading import Analyzer, find_checkpoints, load_analyzer
from ..inference.onnx_backend import usable_cores
from ..labelling.journal import Journal, Process, Records, label_records
from ..rendering.terminal import print_records
from ..review.layout import ReviewInfo
from .options import input_path, read_options

logger = logging.getLogger(__name__)

_STREAMED = (".csv", ".tsv", ".jsonl", ".txt")


def run(arguments: Namespace) -> None:
    process = Process.current()
    if process.count > 1 and (arguments.input == "-" or arguments.output is None):
        raise InputError("Several processes need an input file and -o.")
    with input_path(arguments.input, arguments.input_format) as path:
        _label(path, arguments, process)


def _label(path: Path, arguments: Namespace, process: Process) -> None:
    output = arguments.output
    if output is not None:
        check_output(output, OUTPUT_SUFFIXES, [path], arguments.overwrite)
    options = read_options(arguments)
    records: Records = partial(read_records, path, options)
    if path.suffix.lower() not in _STREAMED:
        records = list(records()).copy
    total = sum(1 for _ in records())  # so bad input is refused before any work
    if not total:
        logger.warning("%s has no records.", arguments.input)
    labelling, cutting = find_checkpoints(arguments.model, arguments.segmenter)
    cut = {
        "merge": not arguments.no_merge,
        "granularity": arguments.granularity,
        "keep_spans": arguments.keep_spans,
    }

    @cache
    def analyzer() -> Analyzer:
        return load_analyzer(
            labelling,
            cutting,
            arguments.backend,
            threads=arguments.threads or max(1, usable_cores() // process.count),
            batch_tokens=arguments.batch_tokens,
            gpu=process.rank,
        )

    def label(texts: list[str]) -> Any:
        return analyzer().label(texts, **cut)

    if output is None:
        print_records(label_records(records(), label), sys.stdout, arguments.language)
        return
    models = [each.digest for each in (labelling, cutting) if each]
    backend = arguments.backend, arguments.batch_tokens
    journal = Journal(
        output, repr([__version__, digest_files([path]), options, models, cut, backend])
    )
    journal.fill(records, total, label, process)
    if process.rank == 0:
        check_output(output, OUTPUT_SUFFIXES, [path], arguments.overwrite)  # it may have appeared
        info = ReviewInfo.of_model(labelling, arguments.language)
        write_records(output, partial(journal.labelled, records), info)
        journal.remove()
        logger.info("Wrote %s records to %s.", f"{total:,}", output)
