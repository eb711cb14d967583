"""Cuts texts into spans, and suggests a repertoire for each."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from .. import __version__
from ..editing.carrying import carry_work
from ..files.sources import Unreviewed
from ..files.writing import check_fits, check_records_output
from ..inference.analysis import Document, Labeller, Segmenter, analyze
from ..inference.checkpoint import digest_files
from ..inference.errors import InputError
from ..inference.loading import find_checkpoints, load_analyzer, shared_analyzer
from ..inference.message import Option, gettext
from ..inference.onnx_backend import usable_cores
from ..inference.repeats import LabelOnce
from ..inference.spans import LabelledSpan
from ..provenance import Provenance
from ..records import Record, is_checked
from .convert import write
from .inputs import Inputs
from .journal import Journal, Process, chunks
from .options import LabelOptions, OutputOptions

if TYPE_CHECKING:
    from ..learning.learner import Learner

logger = logging.getLogger(__name__)


class Labelling:
    """A model with its options, after whatever it learns from earlier studies.

    It is loaded on its first use, since a resumed run may have no text left.
    """

    def __init__(self, options: LabelOptions, process: Process | None = None) -> None:
        learn_from = Option("learn_from")
        if options.learn_from and options.segmenter:
            raise InputError(
                gettext(
                    "{option} learns the cuts too, so it takes no {other}.",
                    option=learn_from,
                    other=Option("segmenter"),
                )
            )
        if options.extra_labels and not options.learn_from:
            raise InputError(
                gettext(
                    "{option} needs {other}, a study that has examples of them.",
                    option=Option("extra_labels"),
                    other=learn_from,
                )
            )
        self.options, self.process = options, process or Process()
        self.checkpoint, self.cutting = find_checkpoints(options.model, options.segmenter)
        self._label_once = LabelOnce(self._analyze)

    def label(self, records: Iterable[Record]) -> Iterator[Record]:
        """Gives a copy of each record with new spans, in order, reading one chunk ahead."""
        for chunk in chunks(records):
            for record, spans in zip(chunk, self.spans(chunk), strict=True):
                yield replace(record, spans=carry_work(record, spans))

    def spans(self, records: Sequence[Record]) -> Iterable[list[LabelledSpan]]:
        """Finds each record's spans."""
        options = self.options
        if options.learn_from:
            return self._learner.label(
                [replace(record, spans=[]) for record in records],
                options.merge,
                options.granularity,
                options.keep_spans,
                options.top_k,
            )
        return self._label_once([record.text for record in records])

    def info(self, language: str) -> Provenance:
        """What a file of these labels says about its model."""
        info = Provenance.of_model(self.checkpoint, language)
        if not self.options.learn_from:
            return info
        from ..learning.suggesting import info_after

        return info_after(self._learner, info)

    @cached_property
    def stages(self) -> tuple[Segmenter, Labeller]:
        """Loads the model. One that runs with the usual settings stays loaded for the next call."""
        options, model = self.options, (self.checkpoint, self.cutting, self.options.backend)
        if self._threads or options.batch_tokens:
            analyzer = load_analyzer(
                *model,
                threads=self._threads,
                batch_tokens=options.batch_tokens,
                gpu=self.process.rank,
            )
        else:
            analyzer = shared_analyzer(*model)
        return analyzer.stages(options.granularity, options.keep_spans)

    @cached_property
    def _learner(self) -> "Learner":
        from ..embeddings.store import PieceStore
        from ..learning.learner import Learner  # slow to import
        from ..learning.suggesting import learnt_from
        from .suggest import read_earlier

        store = PieceStore(self.checkpoint, self.options.backend, self._threads)
        learner = Learner([], store, read_earlier(self.options))
        for line in learnt_from(learner):
            logger.info("%s", line)
        return learner

    @property
    def _threads(self) -> int | None:
        share = max(1, usable_cores() // self.process.count) if self.process.count > 1 else None
        return self.options.threads or share

    def _analyze(self, texts: list[str]) -> Iterable[list[LabelledSpan]]:
        return analyze(
            [*map(Document, texts)], *self.stages, self.options.merge, self.options.top_k
        )


def label(records: Sequence[Record], options: LabelOptions) -> Iterator[Record]:
    """Labels records that are in memory. Those that hold a review are refused."""
    if any(is_checked(span) for record in records for span in record.spans):
        raise InputError(
            gettext("These records hold a review, which labelling would undo. Use suggest.")
        )
    return Labelling(options).label(records)


def label_files(inputs: Inputs, options: LabelOptions) -> Iterator[Record]:
    """Labels the texts of files, as they are read."""
    return Labelling(options).label(_texts(inputs)())


def label_to_file(
    inputs: Inputs, output: Path, options: LabelOptions, writing: OutputOptions, process: Process
) -> int:
    """Labels files of any size into one, and gives the number of its records.

    A run that was interrupted goes on where it stopped. Of several processes, the first writes.
    """
    earlier = Inputs(options.learn_from, leave_out=[output])
    options = replace(options, learn_from=[*earlier.records, *earlier.paths])
    read = [*inputs.paths, *earlier.paths]
    check_records_output(output, read, writing.overwrite)
    records = _texts(inputs)
    check_fits(output, records(), not options.keep_spans, writing.output_delimiter)
    labelling = Labelling(options, process)
    info = labelling.info(writing.language)
    models = [each.digest for each in (labelling.checkpoint, labelling.cutting) if each]
    files = [digest_files([path]) for path in read], len(inputs.sources), inputs.options
    identity = [__version__, files, models, replace(options, threads=None)]
    journal = Journal(output, repr(identity))
    journal.fill(records, records.total, labelling.spans, process)
    if process.rank == 0:
        check_records_output(output, read, writing.overwrite)  # it may have appeared since
        write(partial(journal.labelled, records), output, info, writing, read)
        journal.remove()
    return records.total


def _texts(inputs: Inputs) -> Unreviewed:
    return Unreviewed(inputs.sources, inputs.options, inputs.attributes)
