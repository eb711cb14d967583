"""Coded files as the texts and character spans that training and scoring use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..files.coded import CodedFile, read_coded
from ..files.surveys.reading import SHEET_FIELD
from ..inference.message import ngettext
from ..inference.spans import Span
from ..records import as_text, is_checked

if TYPE_CHECKING:
    from datasets import Dataset


@dataclass(frozen=True)
class CodedText:
    """A text and the spans that partition it. A span with no usable label has None."""

    text: str
    spans: Sequence[Span]
    question: str = ""
    original: str = ""  # the text as typed, where `text` had to be rebuilt
    unchecked: frozenset[int] = frozenset()  # which spans are only the model's suggestion
    second: Sequence[Span] = ()  # another coding's spans, which may leave parts out
    source: str = ""
    sheet: str = ""

    @property
    def fully_labelled(self) -> bool:
        return all(span.label is not None for span in self.spans)


@dataclass
class Corpus:
    texts: list[CodedText]
    report: str  # how many records were repaired or left out, and why

    def to_dataset(self) -> "Dataset":
        """Builds a dataset of text, question, sheet, and spans with start, end and label."""
        from datasets import Dataset, Features, List, Value

        string, offset = Value("string"), Value("int32")
        spans = List({"start": offset, "end": offset, "label": string})
        features = Features(text=string, question=string, sheet=string, spans=spans)
        columns = {name: [getattr(text, name) for text in self.texts] for name in features}
        columns["spans"] = [[vars(span) for span in own] for own in columns["spans"]]
        return Dataset.from_dict(columns, features)


def read_corpus(
    path: str | Path, extra_labels: Sequence[str] = (), include_unchecked: bool = False
) -> Corpus:
    """Reads any coded or reviewed file as texts to train on or to score."""
    return build_corpus(read_coded(path, extra_labels, for_training=True), include_unchecked)


def build_corpus(coded: CodedFile, include_unchecked: bool = False) -> Corpus:
    """Keeps the records that have checked spans. An unchecked span loses its label.

    With `include_unchecked`, the model's suggestions count as checked.
    """
    texts = []
    blank = unread = 0
    for index, record in enumerate(coded.records):
        unchecked = frozenset(
            at
            for at, span in enumerate(record.spans)
            if span["label"] and not (is_checked(span) or include_unchecked)
        )
        if not record.spans:
            blank += 1
        elif len(unchecked) == len(record.spans):
            unread += 1
        else:
            spans = [
                Span(span["start"], span["end"], None if at in unchecked else span["label"])
                for at, span in enumerate(record.spans)
            ]
            texts.append(
                CodedText(
                    record.text,
                    spans,
                    record.question,
                    original=coded.typed_texts.get(index, ""),
                    unchecked=unchecked,
                    source=coded.name,
                    sheet=as_text(record.fields.get(SHEET_FIELD)),
                )
            )
    left_out = (
        ngettext("{count:>7,} then left out: no text", "{count:>7,} then left out: no text", blank),
        ngettext(
            "{count:>7,} then left out: nobody checked the suggestions",
            "{count:>7,} then left out: nobody checked the suggestions",
            unread,
        ),
    )
    lines = [f"  {line}" for line in left_out if line.facts["count"]]
    return Corpus(texts, "\n".join([str(coded.report()), *lines]))
