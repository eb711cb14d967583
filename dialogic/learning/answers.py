"""Records as the documents that a study's segmenter and labeller are asked about."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, cast

import numpy as np

from ..embeddings.store import PieceStore
from ..inference.analysis import Document, in_chunks
from ..inference.spans import LabelledSpan, Span, trim
from ..records import Prediction, Record
from .copies import copy_key

Item = TypeVar("Item")


@dataclass(eq=False)
class Answer(Document):
    """A text with the model's reading of it.

    `gold` has the spans that must be possible, whatever the model thinks of their cuts.
    """

    key: tuple[str, str] = ("", "")  # the same for its copies
    pieces: np.ndarray = field(default_factory=lambda: np.empty(0))

    @property
    def question(self) -> str:
        return self.key[0]


class GivenCuts:
    """The segmenter for texts whose cuts must stay."""

    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [list(document.gold) for document in documents]


def read_answers(
    store: PieceStore, records: Sequence[Record], spans: Sequence[Sequence[Span]]
) -> list[Answer]:
    """Has the model read each record, with the given spans. No record may be blank."""
    cuts = [[span.start for span in given] for given in spans]
    pieces = store.read([record.text for record in records], cuts)
    return [
        Answer(record.text, given, key=copy_key(record), pieces=of_text)
        for record, given, of_text in zip(records, spans, pieces, strict=True)
    ]


def as_answers(documents: Sequence[Document]) -> Sequence[Answer]:
    """Narrows the type of the documents that `analyze` hands back."""
    return cast(Sequence[Answer], documents)


def trimmed(text: str, spans: Iterable[LabelledSpan | Prediction]) -> list[Span]:
    """Takes the white space off the spans' ends, where other tools' files may count it."""
    return [
        trim(text, span["start"], span["end"], span["label"]) or Span(span["start"], span["end"])
        for span in spans
    ]


def batches(pairs: Iterable[tuple[Record, Item]]) -> Iterator[list[tuple[Record, Item]]]:
    """Groups records into chunks, so that memory does not grow with the study."""
    for chunk in in_chunks((record.text, (record, item)) for record, item in pairs):
        yield [pair for _, pair in chunk]
