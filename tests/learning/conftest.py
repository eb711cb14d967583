"""Invented studies whose convention even a model with random weights lets one learn."""

import random

import pytest
from support import coded

from dialogic.embeddings.store import PieceStore
from dialogic.inference.checkpoint import Checkpoint
from dialogic.records import Record, complete_span

CUES = {"vorrei": "proposal", "temo": "prediction", "colpa": "judgment"}
WORDS = ["casa", "scuola", "parco", "treno", "mare", "pane", "sole", "libro", "via", "ponte"]


@pytest.fixture(scope="session")
def store(joint):
    return PieceStore(Checkpoint(joint), threads=1)


@pytest.fixture
def answers():
    """Makes checked JSONL lines. A span's first word gives its label, and a semicolon ends it."""

    def make(count, seed=0, cues=CUES, parts=1, **fields):
        generator = random.Random(seed)

        def part(cue):
            one, two, three = generator.choices(WORDS, k=3)
            return f"{cue} {one}, {two} {three};", cues[cue]

        return [
            coded(*map(part, generator.sample(list(cues), parts)), **fields) for _ in range(count)
        ]

    return make


@pytest.fixture
def as_records():
    def convert(lines, bare=False):
        """With `bare`, the texts have no spans."""
        return [
            Record(
                line["text"],
                {"question": line.get("question", "")},
                "question",
                [] if bare else [complete_span(line["text"], span) for span in line["spans"]],
            )
            for line in lines
        ]

    return convert


@pytest.fixture
def guessed():
    def convert(lines, label="comment"):
        """The same cuts, with a machine's wrong label."""
        guess = {"label": label, "score": 0.5}
        return [line | {"spans": [span | guess for span in line["spans"]]} for line in lines]

    return convert
