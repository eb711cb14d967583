"""`dialogic.suggest`."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from ..embeddings.store import PieceStore
from ..files.sources import read_files
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError
from ..learning.labeller import Estimate
from ..learning.order import DEFAULT_ORDER, review_order
from ..learning.precedents import Outlier, Precedent
from ..learning.suggesting import Round, read_earlier, refuse_unknown_labels, suggest_again
from ..notices import warn
from ..records import Record
from .results import Records

Source = str | Path | Record


class Suggested(Records):
    """The records with their new suggestions, and what was learnt on the way."""

    _round: Round

    @classmethod
    def of(cls, done: Round) -> "Suggested":
        records = cls(done.records)
        records._round = done
        return records

    @property
    def summary(self) -> str:
        """What the command says."""
        return "\n".join(self._round.account())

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
    study: Source | Iterable[Source],
    *,
    learn_from: Source | Iterable[Source] = (),
    keep_spans: bool = False,
    audit: int | None = None,
    seed: int = 0,
    decide_copies: bool = False,
    extra_labels: Sequence[str] = (),
    model: str | Path | None = None,
    backend: str = "auto",
) -> Suggested:
    """Learn from a study's checks and suggest again for the rest, as `dialogic suggest` does.

    `study` and `learn_from` are records, as `read` gives them, or files. They are not changed.
    """
    if audit is not None and audit < 1:
        raise InputError(f"audit= takes a whole number above 0, and found {audit}.")
    records, paths = _sorted_out(study)
    if paths:
        coded = read_files(paths, extra_labels=extra_labels)
        refuse_unknown_labels(coded)
        records += coded.records
    earlier, paths = _sorted_out(learn_from)
    earlier += read_earlier(paths, extra_labels)
    store = PieceStore(Checkpoint(model), backend)
    done = suggest_again(records, store, earlier, keep_spans, audit, seed, decide_copies)
    if not done.learner.checks:
        warn(" ".join(done.account()), code="nothing_to_learn")
    return Suggested.of(done)


def _sorted_out(given: Source | Iterable[Source]) -> tuple[list[Record], list[Path]]:
    items = [given] if isinstance(given, str | PathLike | Record) else list(given)
    if not all(isinstance(item, str | PathLike | Record) for item in items):
        raise TypeError("Expected records, as `read` gives them, or the paths of files.")
    records = [item for item in items if isinstance(item, Record)]
    return records, [Path(item) for item in items if not isinstance(item, Record)]
