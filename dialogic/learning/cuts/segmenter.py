"""A study's segmenter: the model's boundary logits, plus a residual fitted to people's cuts."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from ...inference.analysis import Document
from ...inference.decoding import logit
from ...inference.spans import Span, partition
from ..answers import Answer, as_answers
from ..checks import Lesson, is_cut_by_hand
from ..labels.regression import fit_with_folds, text_folds
from ..labels.vocabulary import Vocabulary

_SHIFT = -1.0  # the log odds of a cut at the model's threshold, before anything is learnt
_LOWEST_MARGIN = -3.5  # so that a study's habit can outweigh the model's certainty
_FEWEST_PLACES = 20
_SCALES = {  # the prior deviation of each kind of weight
    "any": 1.0,
    "question": 0.5,
    "logit": 0.3,
    "sign": 0.7,
    "word": 0.7,
    "before": 0.3,  # the length of the text on that side
    "after": 0.3,
}
_WORD = re.compile(r"\w+|\S")


class Place(NamedTuple):
    """Where the model might cut, and whether a person did."""

    text: str
    margin: float  # its boundary logit over the threshold's
    features: dict[str, float]
    cut: bool


class CutEstimate(NamedTuple):
    """Boundary F1 before equal neighbours merge, each text cut by a fit without it."""

    before: float
    after: float


class StudySegmenter:
    """Cuts text as a study does, or as the model does where that matches the analyst better."""

    def __init__(self, threshold: float) -> None:
        self._threshold = logit(threshold)
        self._extra = 0.0  # what a granularity adds to the threshold's logit
        self._weights: dict[str, float] = {}
        self._copies: dict[tuple[str, str], Counter[tuple[int, ...]]] = {}
        self._places: list[Place] = []
        self._missed = 0  # people's cuts where the model would never cut
        self.estimate: CutEstimate | None = None

    @property
    def learnt(self) -> bool:
        """Whether it uses the study's cuts in place of the model's."""
        return bool(self._weights)

    def add(self, lesson: Lesson, answer: Answer) -> None:
        """Notes where a person did and did not cut a text.

        A cut is a person's at both ends of a checked span, and none lies inside it.
        """
        checks, spans = set(lesson.checks), answer.gold
        starts = [span.start for span in spans]
        theirs = [
            at in checks or is_cut_by_hand(span) for at, span in enumerate(lesson.record.spans)
        ]
        cuts = {starts[at] for at in range(1, len(spans)) if theirs[at - 1] or theirs[at]}
        self._missed += len(cuts)
        for start, margin, features in self._candidates(answer):
            at = bisect_right(starts, start) - 1
            if start in cuts or theirs[at]:
                self._places.append(Place(answer.key[1], margin, features, start in cuts))
                self._missed -= start in cuts
        if len(checks) == len(spans):
            self._copies.setdefault(answer.key, Counter())[tuple(starts[1:])] += 1

    def fit(self, threshold: float) -> None:
        """Learns from the added texts. `threshold` is the probability from which to cut."""
        places, self._places = self._places, []
        if len(places) < _FEWEST_PLACES:
            return
        named = [place.features for place in places]
        vocabulary = Vocabulary(named)
        design = vocabulary.sums(named, np.array([x for each in named for x in each.values()]))
        margins = np.array([place.margin for place in places])
        gold = np.array([place.cut for place in places])
        offsets = np.stack([np.zeros_like(margins), margins + _SHIFT], axis=1)
        duals, held_out = fit_with_folds(
            lambda rows: (design @ (design.T @ rows.T)).T,
            offsets,
            gold,
            text_folds([place.text for place in places]),
        )
        bar = logit(threshold) - _SHIFT
        before, after = margins >= 0, margins + held_out[:, 1] - held_out[:, 0] >= bar
        self.estimate = CutEstimate(self._f1(before, gold), self._f1(after, gold))
        # A study that never cuts has no F1 to raise, and still shows that it wants fewer cuts.
        better = self.estimate.after > self.estimate.before
        if better or (not (before & gold).any() and after.sum() < before.sum()):
            weights = (design.T @ (duals[1] - duals[0])).tolist()
            self._weights = dict(zip(vocabulary.columns, weights, strict=True))
            self._weights["any"] -= bar / _SCALES["any"]

    def copied_spans(self, key: tuple[str, str], text: str) -> list[Span]:
        """Gives the spans that people gave this very answer, if they have checked it in full."""
        ways = self._copies.get(key)
        return partition(text, ways.most_common(1)[0][0]) if ways else []

    def at(self, threshold: float) -> "StudySegmenter":
        """Makes a copy that is as much coarser or finer as the model is at that threshold."""
        shifted = copy(self)
        shifted._extra = logit(threshold) - self._threshold
        return shifted

    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        """Cuts each document into spans."""
        return [partition(answer.text, self._cuts(answer)) for answer in as_answers(documents)]

    def _cuts(self, answer: Answer) -> Iterator[int]:
        if not self._weights:
            likely = answer.pieces["boundary"] >= self._threshold + self._extra
            yield from answer.pieces["start"][likely].tolist()
            return
        for start, margin, features in self._candidates(answer):
            residual = sum(self._weights.get(name, 0) * x for name, x in features.items())
            if margin + residual >= self._extra:
                yield start

    def _candidates(self, answer: Answer) -> Iterator[tuple[int, float, dict[str, float]]]:
        pieces, text = answer.pieces, answer.text
        if len(pieces) == 1:
            return
        read = pieces["tokens"].cumsum().tolist()
        rows = zip(pieces["start"].tolist(), pieces["boundary"].tolist(), [0, *read], strict=False)
        for start, boundary, before in rows:
            if boundary == -np.inf:
                continue
            gap = text[max(0, start - 8) : start]
            sign = "\n" if "\n" in gap[len(gap.rstrip()) :] else gap.rstrip()[-1:]
            word = _WORD.search(text, start)
            names = {
                "any": "any",
                "question": f"question {answer.question}",
                "sign": f"sign {'a' if sign.isalnum() else sign}",
                "word": f"word {word and word[0].lower()}",
                "before": f"before {min(round(before).bit_length(), 7)}",
                "after": f"after {min(round(read[-1] - before).bit_length(), 7)}",
            }
            margin = max(boundary - self._threshold, _LOWEST_MARGIN)
            features = {name: _SCALES[kind] for kind, name in names.items()}
            yield start, margin, features | {"logit": _SCALES["logit"] * margin}

    def _f1(self, made: np.ndarray, gold: np.ndarray) -> float:
        return float(2 * (made & gold).sum() / max(made.sum() + gold.sum() + self._missed, 1))
