"""The scenario `mixed`, which trains the shipped model: every corpus, from one folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ....inference.errors import InputError
from ....inference.message import gettext
from ..arguments import TopicDataArguments
from .corpus import Passage, Stream, documents_of, sentences_of
from .data import load_documents
from .mixture import (
    Corpora,
    captions,
    chapter_runs,
    excerpt,
    monologue,
    short_passages,
    shortened,
    whole_sections,
)
from .streams import validators

_PATHS = {
    "articles": "wiki_articles.jsonl",
    "meetings": "",
    "news": "news.jsonl",
    "batches": "books",
}
# Joined text can be shuffled again and again, so a little of it is enough.
_NEWS_ARTICLES, _CHAPTERS = 450, 8  # in all, and in a row from each book
PARTS_OF_ARTICLES = ("whole sections", "single sections", "short articles", "excerpts")
KINDS = {  # of held-out stream, by the corpus that they are made from
    "articles": ("articles", *PARTS_OF_ARTICLES),
    "meetings": ("meetings", "monologues", "captions"),
    "news": ("news", "short passages", "single news"),
    "books": ("batches", "chapters in order"),
}
REWRITTEN_IN_ORDER = (*PARTS_OF_ARTICLES, "monologues", "captions", "chapters in order")

Item = TypeVar("Item")


class Mixed(NamedTuple):
    corpora: Corpora
    validation: dict[str, list[Stream]]
    test: dict[str, list[Stream]]


def load_mixed(data: TopicDataArguments) -> Mixed:
    """Load all four corpora: what the cue method trains on, and the streams to tune and test on."""
    if data.data is None:
        raise InputError(gettext("--scenario mixed needs --data, a folder with all four corpora."))
    splits = {
        scenario: load_documents(replace(data, scenario=scenario, data=str(Path(data.data, name))))
        for scenario, name in _PATHS.items()
    }
    corpora: dict[str, Sequence[Stream]] = {}
    for scenario, documents in splits.items():
        corpora |= cue_corpus(scenario, documents.train, data.split_seed)

    def held_out(split: str) -> dict[str, list[Stream]]:
        streams = {
            kind: validators(kind, getattr(each, split), data.streams, data.split_seed)[kind]
            for kind, each in splits.items()
        }
        generator = np.random.default_rng(data.split_seed)
        news = list(dict.fromkeys(article for stream in streams["news"] for article in stream))
        streams |= {
            "short articles": [shortened(x, generator) for x in streams["articles"] * 3],
            "monologues": [monologue(each, generator) for each in streams["meetings"]],
            "short passages": list(short_passages(news, generator)),
            "single news": [[article] for article in news],
            "excerpts": [excerpt(x, generator) for x in streams["articles"] * 4],
            "captions": [captions(each, generator) for each in streams["meetings"]],
            "chapters in order": [
                run
                for book in documents_of(getattr(splits["batches"], split))
                for run in chapter_runs(book)[:2]
            ],
        }
        runs = whole_sections(streams["articles"] * 10, generator)
        streams["whole sections"] = [each for each in runs if len(each) > 1]
        streams["single sections"] = [each for each in runs if len(each) == 1]
        with_gaps = {
            kind: [stream for stream in each if len(sentences_of(stream)) > 1]
            for kind, each in streams.items()
        }
        return {kind: each for kind, each in with_gaps.items() if each}

    return Mixed(corpora, held_out("validation"), held_out("test"))


def cue_corpus(scenario: str, passages: Sequence[Passage], seed: int) -> Corpora:
    """What the cue method trains on, of one scenario's training documents."""
    if scenario == "news":
        return {"news": documents_of(_sample(passages, _NEWS_ARTICLES, seed))}
    if scenario in ("chapters", "batches"):
        generator, books = np.random.default_rng(seed), documents_of(passages)
        starts = [int(generator.integers(max(0, len(each) - _CHAPTERS) + 1)) for each in books]
        return {"books": [x[at : at + _CHAPTERS] for x, at in zip(books, starts, strict=True)]}
    return {scenario: documents_of(passages)}


def _sample(items: Sequence[Item], count: int, seed: int) -> list[Item]:
    return [items[at] for at in sorted(np.random.default_rng(seed).permutation(len(items))[:count])]
