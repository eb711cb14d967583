"""The cue model's training streams: documents as they are, cut short, joined, and as if spoken."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from ...segmenter.cue_model import read_units
from .corpus import Passage, Stream, batches_of, sentences_of

# The documents of "articles", "meetings", "news" and "books", or of some of those.
Corpora = Mapping[str, Sequence[Stream]]
_PLAIN_SHARE, _TURNS_SHARE = 0.2, 0.07  # of written streams: without capitals, and with speakers
_RUN = 4  # chapters


def mixed_streams(corpora: Corpora, seed: int) -> Iterator[tuple[str, Stream]]:
    """Build training streams of every kind of text, each with the name of its kind."""
    generator = np.random.default_rng(seed)
    for meeting in corpora.get("meetings", ()):
        yield "meetings", meeting
        yield "monologues", monologue(meeting, generator)
        yield "long turns", _long_turns(meeting, generator)
    for kind, stream in _written(corpora, generator):
        draw = generator.random()
        if draw < _PLAIN_SHARE:
            stream = [
                _reworded(x, [" ".join(y.words) for y in read_units(x.sentences)[1]])
                for x in stream
            ]
        elif draw < _PLAIN_SHARE + _TURNS_SHARE:
            stream = _with_speakers(stream, generator)
        yield kind, stream


def shortened(article: Stream, generator: np.random.Generator) -> Stream:
    """A short article: the lead and a few sections, each without its end."""
    count = min(len(article) - 1, int(generator.integers(1, 7)))
    kept = [0, *sorted(generator.choice(len(article) - 1, count, replace=False) + 1)]
    lengths = generator.lognormal(generator.uniform(1.6, 3), 0.8, len(kept)) + 1
    lengths[0] = generator.lognormal(1.3, 0.7) + 1
    return [article[at].part(0, int(length)) for at, length in zip(kept, lengths, strict=True)]


def excerpt(article: Stream, generator: np.random.Generator) -> Stream:
    """A few sections in a row, which need not open as an article does. They may lack their ends."""
    count = min(len(article), int(generator.integers(1, 7)))
    first = int(generator.integers(min(1, len(article) - count), len(article) - count + 1))
    lengths = generator.lognormal(generator.uniform(1.8, 3.6), 0.8, count) + 1
    return [article[first + at].part(0, int(length)) for at, length in enumerate(lengths)]


def whole_sections(articles: Sequence[Stream], generator: np.random.Generator) -> list[Stream]:
    """Draw one section, or a few in a row, from each article. The same draw is given only once.

    Text that is cut short has more changes for its length, and fewer turns that only look like one.
    A model that knew no other short text would cut every short text too often.
    """
    runs = []
    for article in articles:
        first, enough = int(generator.integers(len(article))), generator.lognormal(3.35, 0.6)
        lengths = np.cumsum([len(each.sentences) for each in article[first:]])
        runs.append(tuple(article[first : first + int(np.searchsorted(lengths, enough)) + 1]))
    return list(dict.fromkeys(runs))


def chapter_runs(book: Stream) -> list[Stream]:
    """A book's chapters, four at a time."""
    return [book[start : start + _RUN] for start in range(0, len(book), _RUN)]


def short_passages(passages: Sequence[Passage], generator: np.random.Generator) -> Iterator[Stream]:
    """Streams of ten unrelated passages of 3 to 11 sentences. Half start as their sources do."""
    for group in _groups(passages, 10, generator):
        lengths, opens = generator.integers(3, generator.integers(6, 13), 10), generator.random()
        stream = []
        for passage, length in zip(group, lengths.tolist(), strict=False):
            room = 1 if opens < 0.5 else max(1, len(passage.sentences) - length)
            start = int(generator.integers(room))
            stream.append(passage.part(start, start + length))
        yield stream


def _written(corpora: Corpora, generator: np.random.Generator) -> Iterator[tuple[str, Stream]]:
    articles = corpora.get("articles", ())
    sections, news, chapters = (
        [passage for stream in corpora.get(name, ()) for passage in stream]
        for name in ("articles", "news", "books")
    )
    for article in articles:
        yield "articles", article
        yield "short articles", shortened(article, generator)
        yield "excerpts", excerpt(article, generator)
        yield from (("whole sections", each) for each in whole_sections([article] * 7, generator))
    for book in corpora.get("books", ()):
        yield from (("chapters in order", each) for each in chapter_runs(book))
    for chapter in chapters:
        start = int(generator.integers(len(chapter.sentences) // 2 + 1))
        yield "scenes", [chapter.part(start, start + int(generator.lognormal(3.9, 0.6)) + 1)]
    yield from (("whole", [each]) for each in news)
    for size in (20, 20, 8, 3):
        yield from (("news", each) for each in _groups(news, size, generator))
    for size in (40, 40, 10):
        batches = list(batches_of(chapters, generator))
        yield from (("batches", each) for each in _groups(batches, size, generator))
    for passages in (news, news, sections, [*news, *sections[::4], *chapters * 3] * 2):
        yield from (("passages", each) for each in short_passages(passages, generator))


def _groups(passages: Sequence[Passage], size: int, generator: np.random.Generator) -> list[Stream]:
    shuffled = [passages[at] for at in generator.permutation(len(passages))]
    return [shuffled[start : start + size] for start in range(0, len(shuffled), size)]


def monologue(meeting: Stream, generator: np.random.Generator) -> Stream:
    """Rewrite a meeting like a lecture's subtitles: no speakers, no "yeah", often no capitals."""
    said, plain = iter(read_units(sentences_of(meeting))[1]), generator.random() < 0.6
    parts = []
    for passage in meeting:
        kept = [each for each in islice(said, len(passage.sentences)) if len(each.words) > 5]
        parts.append(_reworded(passage, [" ".join(x.words) if plain else x.text for x in kept]))
    return [each for each in parts if each.sentences]


def captions(meeting: Stream, generator: np.random.Generator) -> Stream:
    """Rewrite a meeting like a recogniser's output: lines of bare words, cut wherever they fill."""
    width, parts = int(generator.integers(10, 26)), []
    for passage in monologue(meeting, generator):
        words = [word for each in read_units(passage.sentences)[1] for word in each.words]
        lines = [" ".join(words[at : at + width]) for at in range(0, len(words), width)]
        parts.append(_reworded(passage, lines))
    return parts


def _with_speakers(stream: Stream, generator: np.random.Generator) -> Stream:
    """Share written sentences out among speakers, whose turns say nothing of the segments."""
    steps = generator.choice([-1, 0, 1], len(sentences_of(stream)), p=[0.45, 0.1, 0.45])
    names = (f"P{each}" for each in steps.cumsum() % generator.integers(2, 7))
    return [_reworded(x, [f"{next(names)}: {y}" for y in x.sentences]) for x in stream]


def _long_turns(meeting: Stream, generator: np.random.Generator) -> Stream:
    """As an edited interview is."""
    fewest = int(generator.integers(15, 40))  # words
    parts = (_reworded(x, [y for y in x.sentences if len(y.split()) > fewest]) for x in meeting)
    return [each for each in parts if each.sentences]


def _reworded(passage: Passage, sentences: Sequence[str]) -> Passage:
    return replace(passage, sentences=tuple(sentences), paragraphs=())
