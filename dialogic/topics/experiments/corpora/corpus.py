"""Articles, chapters and batches of sentences, split by document."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, groupby, pairwise
from pathlib import Path

import numpy as np

from ....files.limits import check_file
from ....files.text import read_json_lines, read_lines
from ....inference.errors import InputError, did_you_mean
from ....inference.message import gettext
from ....notices import warn
from ...sentences import as_read, split_sentences
from .gutenberg import find_chapters

SHORTEST_BATCH, LONGEST_BATCH = 6, 12


@dataclass(frozen=True)
class Passage:
    """One segment: an article, a chapter, or a part of one."""

    source: str  # the corpus
    document: str  # an article, or a book: what a split keeps together
    name: str  # a9, or b23c4
    sentences: tuple[str, ...]
    paragraphs: tuple[int, ...] = ()  # the sentences at which they start
    category: str = ""
    first: int = 0  # the number of its first sentence, in a part

    def part(self, start: int, end: int) -> "Passage":
        return replace(
            self, sentences=self.sentences[start:end], paragraphs=(), first=self.first + start
        )

    def sentence_id(self, index: int) -> str:
        return f"{self.name}s{self.first + index}"


Stream = Sequence[Passage]


def sentences_of(stream: Stream) -> list[str]:
    """List a stream's sentences, in order."""
    return [sentence for passage in stream for sentence in passage.sentences]


def documents_of(passages: Sequence[Passage]) -> list[Stream]:
    """Each document's passages, in their own order."""
    return [list(each) for _, each in groupby(passages, lambda passage: passage.document)]


def boundaries_of(stream: Stream) -> np.ndarray:
    """For each gap between two sentences, whether a new segment starts there."""
    ends = [np.arange(len(each.sentences)) == len(each.sentences) - 1 for each in stream]
    return np.concatenate(ends)[:-1]


@cache
def read_articles(path: Path) -> list[Passage]:
    """Read JSONL with `text`, and optionally `category`. Titles and repeats are left out."""
    check_file(path)
    articles: dict[str, Passage] = {}
    for number, (where, fields) in enumerate(read_json_lines(path)):
        if not isinstance(text := fields.get("text"), str):
            raise InputError(
                gettext(
                    "{place}: expected an article such as {example}.",
                    place=where,
                    example='{"text": "..."}',
                )
            )
        key = re.sub(r"\W+", "", text.lower())
        if key and key not in articles:
            digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()
            article = _passage(path.name, digest, f"a{number}", [text])
            articles[key] = replace(article, category=str(fields.get("category") or ""))
    return list(articles.values())


@cache
def read_books(folder: Path) -> list[Passage]:
    """Read a folder of .txt books, as one passage a chapter."""
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() == ".txt")
    if not paths:
        raise InputError(gettext("{folder} is not a folder of .txt books.", folder=folder))
    passages = []
    for book, path in enumerate(paths):
        chapters = find_chapters("".join(read_lines(path)))
        if not chapters:
            warn(gettext("{file}: found no chapter headings, so it is left out.", file=path))
        for number, paragraphs in enumerate(chapters, 1):
            passages.append(_passage(folder.name, path.stem, f"b{book}c{number}", paragraphs))
    return passages


def read_segmented(path: Path) -> list[Stream]:
    """Read JSONL with `segments`: lists of sentences. Each line is one stream."""
    check_file(path)
    streams: list[Stream] = []
    for number, (where, fields) in enumerate(read_json_lines(path)):
        segments = fields.get("segments")
        if not isinstance(segments, list) or not all(
            isinstance(own, list) and all(isinstance(each, str) for each in own) for own in segments
        ):
            raise InputError(
                gettext('{place}: expected "segments", a list of lists of sentences.', place=where)
            )
        name = f"d{number}"
        parts = enumerate(tuple(map(as_read, each)) for each in segments if each)
        streams.append([Passage(path.name, name, f"{name}p{at}", each) for at, each in parts])
    streams = [stream for stream in streams if len(sentences_of(stream)) > 1]
    if not streams:
        raise InputError(gettext("{file} has no document of two sentences or more.", file=path))
    return streams


def _passage(source: str, document: str, name: str, paragraphs: Iterable[str]) -> Passage:
    split = [
        [as_read(text[each.start : each.end]) for each in split_sentences(text)]
        for text in paragraphs
    ]
    starts = tuple(accumulate(map(len, split[:-1]), initial=0))
    return Passage(source, document, name, tuple(each for own in split for each in own), starts)


def of_category(articles: Sequence[Passage], category: str) -> list[Passage]:
    """Keep the articles of one category, whatever its case."""
    chosen = [each for each in articles if each.category.casefold() == category.casefold()]
    if not chosen:
        hint = did_you_mean(category, {each.category for each in articles})
        raise InputError(gettext('No text has the category "{name}".', name=category), hint)
    return chosen


def split_documents(
    passages: Sequence[Passage], folds: int, fold: int, seed: int
) -> tuple[list[Passage], list[Passage], list[Passage]]:
    """Split into training, validation and test. Test is the fold, and validation the next one."""
    documents = sorted(
        {each.document for each in passages},
        key=lambda name: hashlib.sha256(f"{seed} {name}".encode(errors="replace")).digest(),
    )
    if not (3 <= folds <= len(documents) and 0 <= fold < folds):
        raise InputError(
            gettext(
                "--folds must be from 3 to the number of documents ({documents}), and --fold "
                "from 0 to one less than that.",
                documents=len(documents),
            )
        )
    place = {name: min((at - fold) % folds, 2) for at, name in enumerate(documents)}
    test, validation, train = (
        [each for each in passages if place[each.document] == at] for at in range(3)
    )
    return train, validation, test


def batches_of(chapters: Sequence[Passage], generator: np.random.Generator) -> Iterator[Passage]:
    """Cuts each chapter into batches of random length, from a random first sentence."""
    for chapter in chapters:
        count = len(chapter.sentences)
        lengths = generator.integers(SHORTEST_BATCH, LONGEST_BATCH + 1, count // SHORTEST_BATCH)
        cuts = accumulate(lengths.tolist(), initial=int(generator.integers(SHORTEST_BATCH)))
        yield from (chapter.part(start, end) for start, end in pairwise(cuts) if end <= count)
