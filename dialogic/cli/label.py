"""`dialogic label`."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from functools import cache, partial

from .. import __version__
from ..corpus.collection import Unreviewed
from ..corpus.folders import Source
from ..corpus.writing import check_fits, check_records_output, write_records
from ..inference.checkpoint import digest_files
from ..inference.errors import InputError
from ..inference.loading import Analyzer, find_checkpoints, load_analyzer
from ..inference.onnx_backend import usable_cores
from ..inference.spans import LabelledSpan
from ..labelling.journal import Journal, Process, label_records
from ..rendering.terminal import print_records
from ..review.layout import ReviewInfo
from .options import input_names, input_path, input_sources, read_options

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    process, names = Process.current(), input_names(arguments)
    if process.count > 1 and ("-" in names or arguments.output is None):
        raise InputError("Several processes need an input file and -o.")
    if "-" not in names:
        _label(input_sources(arguments), arguments, process)
    elif len(names) > 1:
        raise InputError("Standard input is read alone. Name either files, or -.")
    else:
        with input_path("-", arguments.input_format) as path:
            _label([Source(path, "")], arguments, process)


def _label(sources: Sequence[Source], arguments: Namespace, process: Process) -> None:
    output, delimiter = arguments.output, arguments.output_delimiter
    inputs = [source.path for source in sources] + [*filter(None, [arguments.attributes])]
    if output is not None:
        check_records_output(output, inputs, arguments.overwrite)
    elif delimiter:
        raise InputError("--output-delimiter needs -o with a .csv file.")
    options = read_options(arguments)
    records = Unreviewed(sources, options, arguments.attributes)
    if output is not None:
        check_fits(output, records(), not arguments.keep_spans, delimiter)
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

    def label(texts: list[str]) -> Iterable[list[LabelledSpan]]:
        return analyzer().label(texts, **cut)

    if output is None:
        print_records(label_records(records(), label), sys.stdout, arguments.language)
        return
    models = [each.digest for each in (labelling, cutting) if each]
    backend = arguments.backend, arguments.batch_tokens
    reading = [digest_files([path]) for path in inputs], options
    journal = Journal(output, repr([__version__, reading, models, cut, backend]))
    journal.fill(records, records.total, label, process)
    if process.rank == 0:
        check_records_output(output, inputs, arguments.overwrite)  # it may have appeared
        info = ReviewInfo.of_model(labelling, arguments.language)
        labelled = partial(journal.labelled, records)
        write_records(output, labelled, info, delimiter, keep_old=arguments.overwrite)
        journal.remove()
        logger.info("Wrote %s records to %s.", f"{records.total:,}", output)
