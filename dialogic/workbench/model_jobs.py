"""The model and the learner, as the child process runs them."""

from collections.abc import Iterable
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ..embeddings.store import PieceStore
from ..inference.checkpoint import Checkpoint
from ..inference.onnx_backend import usable_cores
from ..learning.learner import Learner
from ..learning.themes.learner import ThemeLearner
from ..operations.options import OutputOptions
from ..operations.phrases import Phrases, list_phrases
from ..operations.sampling import Progress, progress
from ..provenance import Provenance
from ..records import Record, is_checked, themes_are_decided
from ..study.database import connect
from ..study.queue import WITH_THEMES, teaching
from ..study.search import Filter
from ..study.store import Study

_PRECEDENTS = 4
_OUTLIERS = 50


class Fit(NamedTuple):
    name: str  # the same for the same checks and model, in any run
    learner: Learner
    themes: ThemeLearner
    labels_name: str  # of what the learner alone was given, and of what the other was
    themes_name: str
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
        with self._study() as study:
            records = dict(study.records(teaching(study)))
            given = self._store.checkpoint.digest, study.edition
        labels_name = _name(given, map(_lesson, records.items()))
        themed = {number: each for number, each in records.items() if themes_are_decided(each)}
        themes_name = _name(given, map(_theme_lesson, themed.items()))
        if (last := self._fit) is None or last.labels_name != labels_name:
            learner = Learner(list(records.values()), self._store)
        else:
            learner = last.learner
        if last is None or last.themes_name != themes_name:
            themes = ThemeLearner(themed.values(), self._store)
        else:
            themes = last.themes
        # Once themes were suggested, checked texts too may hold suggestions that have to go.
        with_themes = bool(themes.themes or (last and last.name.endswith(WITH_THEMES)))
        name = labels_name + (themes_name + WITH_THEMES) * with_themes
        starts = [[span["start"] for span in each.spans] for each in records.values()]
        self._fit = Fit(name, learner, themes, labels_name, themes_name, list(records), starts)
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
        return fit.name, list(fit.themes.suggest(fit.learner.suggest(records, keep_spans)))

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

    def progress(self, width: float) -> Progress:
        with self._study() as study:
            return progress(study, width)

    def phrases(self, among: Filter) -> Phrases:
        with self._study() as study:
            return list_phrases(study, among)

    def _study(self) -> closing[Study]:
        """A connection of its own for each job, since jobs run side by side."""
        return closing(Study(self.path, connect(self.path)))


def _name(given: object, lessons: Iterable[object]) -> str:
    return sha256(ascii([given, *lessons]).encode()).hexdigest()[:8]


def _theme_lesson(numbered: tuple[int, Record]) -> object:
    number, record = numbered
    return number, [(span["start"], span.get("themes")) for span in record.spans]


def _lesson(numbered: tuple[int, Record]) -> object:
    number, record = numbered
    return number, [
        (span["start"], is_checked(span) and span["label"], span.get("bulk"), span.get("cut"))
        for span in record.spans
    ]
