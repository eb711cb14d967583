"""The method of Utiyama and Isahara (2001), a baseline that needs no training and no rule.

Each segment has its own frequencies of words, with Laplace's smoothing, and costs the logarithm of
the text's length. The cheapest segmentation is found by dynamic programming.
"""

from collections.abc import Sequence

import numpy as np

from ..tokens import split_speakers, wording

_LONGEST = 1000  # sentences in a segment, which keeps a whole book from taking quadratic time


def utiyama(streams: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """Cut by the method of Utiyama and Isahara. As a `Scorer`, it gives 1 at a cut and else 0."""
    return [_cuts([wording(x).stems for x in split_speakers(units)[1]]) for units in streams]


def _cuts(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    count = len(sentences)
    marks = np.zeros(count - 1)
    vocabulary, words = np.unique([x for each in sentences for x in each], return_inverse=True)
    if len(words) < 2:
        return marks
    order = np.argsort(words, kind="stable")
    earlier = np.empty_like(words)  # how often each word has been used before
    earlier[order] = np.arange(len(words)) - np.searchsorted(words[order], words[order])
    uses = np.arange(len(words) + 1)
    savings = np.diff(uses * np.log(uses + 1))  # of one more use of a word in its segment
    edges = np.r_[0, np.cumsum([len(each) for each in sentences])]

    costs, starts = np.r_[0, np.full(count, np.inf)], np.zeros(count + 1, int)
    passed = np.zeros(len(vocabulary), int)
    for start in range(count):
        ends = np.arange(start + 1, min(count, start + _LONGEST) + 1)
        inside, lengths = slice(edges[start], edges[ends[-1]]), edges[ends] - edges[start]
        saved = np.r_[0, savings[earlier[inside] - passed[words[inside]]].cumsum()][lengths]
        total = costs[start] + lengths * np.log(lengths + len(vocabulary)) - saved
        total += np.log(len(words))
        better = total < costs[ends]
        costs[ends[better]], starts[ends[better]] = total[better], start
        np.add.at(passed, words[edges[start] : edges[start + 1]], 1)
    end = count
    while end := starts[end]:
        marks[end - 1] = 1
    return marks
