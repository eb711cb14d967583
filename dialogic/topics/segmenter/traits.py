"""What a sentence is like, and how it stands to the text before it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..tokens import Wording

_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_RECENT = 10  # sentences, after which a word counts as new again


def traits(speakers: Sequence[str], said: Sequence[Wording], meaning: np.ndarray) -> np.ndarray:
    """Describe each sentence or turn by numbers, for the cue model.

    A row for each sentence. `meaning` is each one's likeness to each other.
    """
    typical = np.c_[meaning[0], meaning.mean(axis=1) / np.sqrt(max(meaning.mean(), 1e-6))]
    columns = [*map(_shape, said)], [*_subjects(said)], [*_years(said)], [*_novelties(said)]
    return np.hstack([*columns, [*_roles(speakers)], typical - typical.mean(axis=0)])


def _shape(said: Wording) -> list[float]:
    text = said.text
    return [
        np.log1p(len(said.words)),
        np.log1p(len(said.stems)),
        text.endswith(("?", '?"')),
        text.endswith(":"),
        text.startswith('"'),
        text.endswith('"'),
        text.count('"') % 2,
    ]


def _roles(speakers: Sequence[str]) -> Iterator[list[float]]:
    """A chair speaks first and often, and calls on those who have been silent."""
    counts, spoke = Counter(speakers), dict.fromkeys(speakers, 0)
    most = max(counts.values())
    for at, name in enumerate(speakers):
        role = [name == speakers[0], counts[name] / most - 0.5, np.log(max(1, at - spoke[name]))]
        yield role if name else [0, 0, 0]
        spoke[name] = at


def _subjects(said: Sequence[Wording]) -> Iterator[list[bool]]:
    """A section names the text's subject anew, where the one before had come to say "it"."""
    counts = Counter(stem for each in said for stem in dict.fromkeys(each.stems))
    commonest, first = {stem for stem, _ in counts.most_common(3)}, set(said[0].stems[:4])
    for each in said:
        pairs = (first, each.stems), (first, each.stems[:2]), (commonest, each.stems[:2])
        yield [not subject.isdisjoint(stems) for subject, stems in pairs]


def _years(said: Sequence[Wording]) -> Iterator[list[float]]:
    """Whether it has a year, and how far forward or back that is from the last."""
    last = 0
    for each in said:
        years = [*map(int, _YEAR.findall(each.text))]
        step = years[0] - last if years and last else 0
        last = years[-1] if years else last
        yield [bool(years), np.log1p(max(step, 0)), np.log1p(max(-step, 0))]


def _novelties(said: Sequence[Wording]) -> Iterator[list[float]]:
    """The shares of its words that were not used lately, and not used at all."""
    used: dict[str, int] = {}
    for at, each in enumerate(said):
        ages = [at - used[stem] for stem in each.stems if stem in used]
        counts = sum(age <= _RECENT for age in ages), len(ages)
        yield [(len(each.stems) - count) / max(1, len(each.stems)) for count in counts]
        used |= dict.fromkeys(each.stems, at)
