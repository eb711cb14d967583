"""`dialogic.suggest`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..learning.labels.labeller import Estimate
from ..learning.labels.precedents import Outlier, Precedent
from ..learning.order import DEFAULT_ORDER, review_order
from ..learning.suggesting import Round, naming_model
from ..notices import warn
from ..operations import suggest as suggesting
from ..operations.inputs import Given, Inputs
from ..operations.options import InputOptions, SuggestOptions
from .arguments import studies
from .results import Records


class Suggested(Records):
    """The records with their new suggestions, and what was learnt on the way."""

    _round: Round

    @classmethod
    def of(cls, done: Round) -> "Suggested":
        """Wraps a round's records."""
        records = cls(naming_model(done.records, done.learner))
        records._round = done
        return records

    @property
    def summary(self) -> str:
        """What was learnt and what changed, as the command says it."""
        return "\n".join(map(str, self._round.account()))

    @property
    def estimate(self) -> Estimate | None:
        """Its accuracy `before` and `after` learning. None while there are too few checks."""
        return self._round.learner.estimate

    def review_order(self, order: str = DEFAULT_ORDER, seed: int = 0) -> list[int]:
        """The indices of the records that are left to check, the first to review first."""
        return review_order(self, self._round.learner.store, order, seed)

    def precedents(self, record: int, span: int = 0, count: int = 5) -> list[Precedent]:
        """The checked spans most like one span, which is named by its two indices."""
        record = range(len(self))[record]
        span = range(len(self[record].spans))[span]
        return self._round.learner.precedents(self[record], span, count, record)

    def outliers(self, count: int = 20) -> list[Outlier]:
        """The checked spans that disagree most with the rest of the study."""
        return self._round.learner.outliers(count)


def suggest(
    study: Given,
    *,
    learn_from: Given = (),
    keep_spans: bool = SuggestOptions.keep_spans,
    audit: int | None = None,
    seed: int = SuggestOptions.seed,
    decide_copies: bool = SuggestOptions.decide_copies,
    extra_labels: Sequence[str] = (),
    model: str | Path | None = None,
    backend: str = SuggestOptions.backend,
    threads: int | None = None,
    **reading: Any,
) -> Suggested:
    """Learn from a study's checks and suggest again for the rest, as `dialogic suggest` does.

    `study` and `learn_from` are records, as `read` gives them, or files. They are not changed.
    `reading` takes the options of `read`.
    """
    options = SuggestOptions(
        learn_from=studies(learn_from),
        keep_spans=keep_spans,
        audit=audit,
        seed=seed,
        decide_copies=decide_copies,
        extra_labels=extra_labels,
        model=model,
        backend=backend,
        threads=threads,
    )
    inputs = Inputs(study, InputOptions(extra_labels=extra_labels, **reading), uncoded=True)
    done = suggesting.suggest(inputs, options)
    if not (done.learner.checks or done.themes.themes):
        warn(*done.account(), code="nothing_to_learn")
    return Suggested.of(done)
