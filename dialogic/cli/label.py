"""`dialogic label`."""

import logging
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import TypedDict

from .. import __version__
from ..files.folders import Source, list_sources
from ..files.registry import CODED_SUFFIXES
from ..files.sources import Unreviewed
from ..files.writing import check_fits, check_records_output, write_records
from ..inference.checkpoint import Checkpoint, digest_files
from ..inference.errors import InputError
from ..inference.loading import Analyzer, find_checkpoints, load_analyzer
from ..inference.onnx_backend import usable_cores
from ..inference.repeats import LabelOnce
from ..operations.journal import Journal, Label, OfRecords, Process, label_records
from ..provenance import Provenance
from ..rendering.terminal import print_records
from .options import input_names, input_path, input_sources, read_options

logger = logging.getLogger(__name__)


class _Cutting(TypedDict):
    merge: bool
    granularity: str
    keep_spans: bool


def run(arguments: Namespace) -> None:
    process, names = Process.current(), input_names(arguments)
    if process.count > 1 and ("-" in names or arguments.output is None):
        raise InputError("Several processes need an input file and -o.")
    if arguments.learn_from and arguments.segmenter:
        raise InputError("--learn-from learns the cuts too, so it takes no --segmenter.")
    if arguments.extra_labels and not arguments.learn_from:
        raise InputError("--extra-labels needs --learn-from, a study that has examples of them.")
    if "-" not in names:
        _label(input_sources(arguments), arguments, process)
    elif len(names) > 1:
        raise InputError("Standard input is read alone. Name either files, or -.")
    else:
        with input_path("-", arguments.input_format) as path:
            _label([Source(path, "")], arguments, process)


def _label(sources: Sequence[Source], arguments: Namespace, process: Process) -> None:
    output, delimiter = arguments.output, arguments.output_delimiter
    earlier = [each.path for each in list_sources(arguments.learn_from, CODED_SUFFIXES, [output])]
    inputs = [source.path for source in sources] + [*earlier, *filter(None, [arguments.attributes])]
    if output is not None:
        check_records_output(output, inputs, arguments.overwrite)
    elif delimiter:
        raise InputError("--output-delimiter needs -o with a .csv file.")
    options = read_options(arguments)
    records = Unreviewed(sources, options, arguments.attributes)
    if output is not None:
        check_fits(output, records(), not arguments.keep_spans, delimiter)
    labelling, cutting = find_checkpoints(arguments.model, arguments.segmenter)
    cut = _Cutting(
        merge=not arguments.no_merge,
        granularity=arguments.granularity,
        keep_spans=arguments.keep_spans,
    )
    if earlier:
        label, info = _learnt(labelling, earlier, cut, arguments, process)
    else:
        label = _plain(labelling, cutting, cut, arguments, process)
        info = Provenance.of_model(labelling, arguments.language)

    if output is None:
        print_records(label_records(records(), label), sys.stdout, arguments.language)
        return
    models = [each.digest for each in (labelling, cutting) if each], arguments.extra_labels
    backend = arguments.backend, arguments.batch_tokens
    reading = [digest_files([path]) for path in inputs], len(sources), options
    journal = Journal(output, repr([__version__, reading, models, cut, backend]))
    journal.fill(records, records.total, label, process)
    if process.rank == 0:
        check_records_output(output, inputs, arguments.overwrite)  # it may have appeared
        labelled = partial(journal.labelled, records)
        write_records(output, labelled, info, delimiter, keep_old=arguments.overwrite)
        journal.remove()
        logger.info("Wrote %s records to %s.", f"{records.total:,}", output)


def _plain(
    labelling: Checkpoint,
    cutting: Checkpoint | None,
    cut: _Cutting,
    arguments: Namespace,
    process: Process,
) -> Label:
    """The model alone, which is loaded only if a resumed run has texts left."""

    @cache
    def analyzer() -> Analyzer:
        return load_analyzer(
            labelling,
            cutting,
            arguments.backend,
            threads=_threads(arguments, process),
            batch_tokens=arguments.batch_tokens,
            gpu=process.rank,
        )

    return LabelOnce(lambda texts: analyzer().label(texts, **cut))  # across chunks too


def _learnt(
    checkpoint: Checkpoint,
    earlier: Sequence[Path],
    cut: _Cutting,
    arguments: Namespace,
    process: Process,
) -> tuple[Label, Provenance]:
    from ..embeddings.store import PieceStore
    from ..learning.suggesting import info_after, learn_from, learnt_from  # slow to import

    store = PieceStore(checkpoint, arguments.backend, _threads(arguments, process))
    learner = learn_from(earlier, store, arguments.extra_labels)
    for line in learnt_from(learner) if process.rank == 0 else ():
        logger.info("%s", line)
    info = info_after(learner, Provenance.of_model(checkpoint, arguments.language))
    return OfRecords(partial(learner.label, **cut)), info


def _threads(arguments: Namespace, process: Process) -> int:
    return arguments.threads or max(1, usable_cores() // process.count)
