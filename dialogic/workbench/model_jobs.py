"""The model and the learner, as the child process runs them."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ..embeddings.store import PieceStore
from ..inference.checkpoint import Checkpoint
from ..inference.onnx_backend import usable_cores
from ..learning.learner import Learner
from ..operations.options import OutputOptions
from ..provenance import Provenance
from ..records import Record, is_checked
from ..study.database import connect
from ..study.queue import teaching
from ..study.store import Study

_PRECEDENTS = 4
_OUTLIERS = 50


class Fit(NamedTuple):
    name: str  # the same for the same checks and model, in any run
    learner: Learner
    numbers: list[int]  # of the records that it was given
    starts: list[list[int]]  # of their spans


class ModelJobs:
    def __init__(self, path: Path, model: str | None) -> None:
        self.path, self.model = path, model
        self._store: PieceStore | None = None
        self._fit: Fit | None = None

    @property
    def _fitted(self) -> Fit:
        if self._fit is None:  # the process was started again
            self.fit()
        assert self._fit is not None
        return self._fit

    def fit(self) -> tuple[str, dict[str, object]]:
        """Learns from the study as it stands. Returns the fit's name, and what it learnt from."""
        if self._store is None:
            self._store = PieceStore(Checkpoint(self.model), threads=max(1, usable_cores() - 1))
        study = Study(self.path, connect(self.path))
        try:
            records = dict(study.records(teaching(study)))
            lessons = [self._store.checkpoint.digest, study.edition, *map(_lesson, records.items())]
        finally:
            study.close()
        name = sha256(ascii(lessons).encode()).hexdigest()[:8]
        if self._fit is None or self._fit.name != name:
            starts = [[span["start"] for span in each.spans] for each in records.values()]
            learner = Learner(list(records.values()), self._store)
            self._fit = Fit(name, learner, list(records), starts)
        learner = self._fit.learner
        estimate = learner.estimate and [learner.estimate.before, learner.estimate.after]
        return name, {"checks": len(learner.checks), "estimate": estimate}

    def about(self) -> Provenance:
        return Provenance.of_model(self._fitted.learner.store.checkpoint, OutputOptions.language)

    def suggest(self, records: list[Record]) -> tuple[str, list[Record]]:
        """Returns the fit's name, and the records with its suggestions.

        Before anything is checked, spans that came cut in a file keep their cuts.
        """
        fit = self._fitted
        keep_spans = not fit.learner.checks and all(record.spans for record in records)
        return fit.name, list(fit.learner.suggest(records, keep_spans))

    def precedents(self, record: Record, number: int, span: int) -> list[tuple[int, int]]:
        """The record and start of each of the checked spans that are most like this one."""
        fit = self._fitted
        place = fit.numbers.index(number) if number in fit.numbers else None
        found = (each.checked for each in fit.learner.precedents(record, span, _PRECEDENTS, place))
        return [(fit.numbers[at.record], fit.starts[at.record][at.span]) for at in found]

    def outliers(self) -> list[tuple[int, int, str]]:
        """The record, start and expected label of the checks that fit the others least."""
        fit = self._fitted
        return [
            (fit.numbers[at.record], fit.starts[at.record][at.span], suggestion["label"])
            for at, _, suggestion in fit.learner.outliers(_OUTLIERS)
        ]


def _lesson(numbered: tuple[int, Record]) -> object:
    number, record = numbered
    if record.audit is not None:
        return number
    return number, [
        (span["start"], is_checked(span) and span["label"], span.get("bulk"), span.get("cut"))
        for span in record.spans
    ]
