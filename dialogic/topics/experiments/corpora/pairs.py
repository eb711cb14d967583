"""Pairs of sentences from one segment or from two, sampled as the thesis does."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....atomic import atomic_path
from ....files.limits import check_file
from ....files.tables.cells import escape_formula
from ....files.text import read_lines
from ....inference.errors import InputError
from ....inference.message import gettext, ngettext
from ....notices import warn
from .corpus import Passage

COLUMNS = ("id1", "id2", "sentence1", "sentence2", "new_segment")
_DRAWS_PER_PAIR = 20  # after this many, the texts have no more distinct pairs to give


class Pair(NamedTuple):
    id1: str
    id2: str
    sentence1: str
    sentence2: str
    label: int  # 1 for a new segment, or in MRPC for a paraphrase
    source: str


def natural_share(segments: Sequence[Passage]) -> float:
    """The share of neighbouring sentences that have a boundary between them."""
    return len(segments) / sum(len(each.sentences) for each in segments)


def filter_lengths(passages: Sequence[Passage], books: bool) -> list[Passage]:
    """Drops the shortest quarter of articles, or the outer quarters of books and of chapters."""
    if not books:
        shortest = np.percentile([len(each.sentences) for each in passages], 25)
        return [each for each in passages if len(each.sentences) >= shortest]
    chapters = Counter(each.document for each in passages)
    usual = _in_middle_half(chapters.values())
    kept = [each for each in passages if usual(chapters[each.document])]
    usual = _in_middle_half(len(each.sentences) for each in kept)
    return [each for each in kept if usual(len(each.sentences))]


def _in_middle_half(sizes: Iterable[int]) -> Callable[[int], bool]:
    values = list(sizes)
    low, high = (
        np.percentile(values, 25, method="lower"),
        np.percentile(values, 75, method="higher"),
    )
    return lambda size: bool(low <= size <= high)


def sample_pairs(
    segments: Sequence[Passage],
    count: int,
    new_share: float,
    seed: int,
    weighted: bool = False,
    filter_sentences: bool = False,
    neighbours: bool = False,
) -> list[Pair]:
    """Draw `count` pairs of sentences, `new_share` of them from two different segments.

    No pair comes twice, in either order. With `neighbours`, pairs are as a stream has them.

    With `weighted`, a book is drawn by its number of chapters and a chapter by its sentences.
    """
    generator = np.random.default_rng(seed)
    usual = _in_middle_half(len(text) for each in segments for text in each.sentences)
    usable = [
        [at for at, text in enumerate(each.sentences) if not filter_sentences or usual(len(text))]
        for each in segments
    ]
    chances = _chances(segments) if weighted else np.ones(len(segments))
    chosen: dict[frozenset[str], Pair] = {}
    new = round(count * new_share)
    for label, wanted in ((1, new), (0, count - new)):
        goal = len(chosen) + wanted
        shape = _DRAWS_PER_PAIR * wanted, 2
        for left, right in generator.choice(len(segments), shape, p=chances / chances.sum()):
            right = right if label else left
            if len(chosen) == goal:
                break
            if (label and left == right) or not (usable[left] and usable[right]):
                continue
            one, other = segments[left], segments[right]
            first, second = (
                usable[at][generator.integers(len(usable[at]))] for at in (left, right)
            )
            if neighbours:
                first, second = (len(one.sentences) - 1, 0) if label else (first, first + 1)
            if second < len(other.sentences) and one.sentences[first] != other.sentences[second]:
                texts = one.sentences[first], other.sentences[second]
                ids = one.sentence_id(first), other.sentence_id(second)
                chosen.setdefault(frozenset(texts), Pair(*ids, *texts, label, one.source))
    if not chosen:
        raise InputError(gettext("The texts are too short to give any pair of sentences."))
    if len(chosen) < count:
        warn(
            ngettext(
                "The texts gave {count} distinct pair, of {asked} asked for.",
                "The texts gave {count} distinct pairs, of {asked} asked for.",
                len(chosen),
                asked=count,
            )
        )
    pairs = list(chosen.values())
    return [pairs[at] for at in generator.permutation(len(pairs))]


def _chances(segments: Sequence[Passage]) -> np.ndarray:
    chapters: dict[str, set[str]] = {}
    sentences: Counter[str] = Counter()
    for each in segments:
        chapters.setdefault(each.document, set()).add(each.name)
        sentences[each.document] += len(each.sentences)
    return np.array(
        [len(chapters[x.document]) * len(x.sentences) / sentences[x.document] for x in segments]
    )


def write_pairs(path: Path, pairs: Iterable[Pair]) -> None:
    """Write pairs as a tab-separated file."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows([*map(escape_formula, pair[:4]), pair.label] for pair in pairs)


def read_mrpc(path: Path) -> list[Pair]:
    """Read a file of MRPC. Its quotation marks are not escaped, so only tabs split a line."""
    check_file(path)
    pairs = []
    for number, line in enumerate(read_lines(path), 1):
        cells = line.rstrip("\r\n").split("\t")
        if not line.strip() or (number == 1 and cells[0] not in ("0", "1")):  # the header
            continue
        if len(cells) != len(COLUMNS) or cells[0] not in ("0", "1"):
            raise InputError(
                gettext(
                    "{file}, line {line}: expected 0 or 1, two ids and two sentences.",
                    file=path,
                    line=number,
                )
            )
        pairs.append(Pair(cells[1], cells[2], cells[3], cells[4], int(cells[0]), path.name))
    if len(pairs) < 2:
        raise InputError(gettext("{file} has too few pairs.", file=path))
    return pairs
