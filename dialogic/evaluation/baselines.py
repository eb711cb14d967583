"""Segmenters and labellers that need no encoder: the floors and ceilings of every table."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..corpus.reading import CodedText
from ..files.limits import check_file
from ..files.text import read_json_lines
from ..inference.analysis import Document, Labeller
from ..inference.decoding import softmax
from ..inference.errors import InputError
from ..inference.message import gettext, ngettext
from ..inference.spans import Span, partition


class GoldSegmenter:
    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [[Span(span.start, span.end) for span in each.gold] for each in documents]


class PunktSegmenter:
    """NLTK's sentence splitter, trained on the given texts: it needs none of NLTK's downloads."""

    def __init__(self, texts: Sequence[str]) -> None:
        from nltk.tokenize.punkt import PunktSentenceTokenizer  # slow to import

        self.punkt = PunktSentenceTokenizer("\n".join(texts))

    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        return [
            partition(each.text, (start for start, _ in self.punkt.span_tokenize(each.text)))
            for each in documents
        ]


class FileSegmenter:
    """An outside tool's cuts: JSONL lines with `text`, and the offsets where spans start."""

    def __init__(self, path: Path) -> None:
        check_file(path)
        self.path = path
        self.cuts: dict[str, list[int]] = {}
        for where, fields in read_json_lines(path):
            text, cuts = fields.get("text"), fields.get("boundaries")
            if not (
                isinstance(text, str)
                and isinstance(cuts, list)
                and all(isinstance(cut, int) and 0 <= cut <= len(text) for cut in cuts)
            ):
                raise InputError(
                    gettext(
                        '{place}: expected "text", and "boundaries" as offsets in it.', place=where
                    )
                )
            self.cuts[text] = cuts

    def segment(self, documents: Sequence[Document]) -> list[list[Span]]:
        if missing := [each.text for each in documents if each.text not in self.cuts]:
            raise InputError(
                ngettext(
                    '{file} has no line for {count} text: "{text}".',
                    '{file} has no line for {count} texts, such as "{text}".',
                    len(missing),
                    file=self.path,
                    text=missing[0][:40],
                ),
                gettext("Cut the texts that --write_texts gives."),
            )
        return [partition(each.text, self.cuts[each.text]) for each in documents]


class _SpanLabeller(Labeller):
    def probabilities(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[np.ndarray]]:
        certain = np.eye(len(self.labels))
        return [
            [certain[self.choose(document, span)] for span in own]
            for document, own in zip(documents, spans, strict=True)
        ]

    def choose(self, document: Document, span: Span) -> int:
        raise NotImplementedError


def most_overlapped(span: Span, gold: Sequence[Span]) -> Span:
    """Find the gold span that shares the most characters with `span`."""
    return max(gold, key=lambda other: min(span.end, other.end) - max(span.start, other.start))


class OracleLabeller(_SpanLabeller):
    """The label of the gold span that a span overlaps most."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels

    def choose(self, document: Document, span: Span) -> int:
        return self.labels.index(most_overlapped(span, document.gold).label)


class ChanceLabeller(_SpanLabeller):
    """A uniform draw, which depends only on the seed, the text and where the span starts."""

    def __init__(self, labels: Sequence[str], seed: int) -> None:
        self.labels, self.seed = labels, seed

    def choose(self, document: Document, span: Span) -> int:
        text = zlib.crc32(document.text.encode(errors="replace"))
        return int(np.random.default_rng([self.seed, text, span.start]).integers(len(self.labels)))


class TfidfLabeller(Labeller):
    """Words and word pairs, and a linear SVM. Its scores rank labels and are not calibrated."""

    def __init__(self, texts: Sequence[CodedText], seed: int) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        spans = [(each.text, span) for each in texts for span in each.spans if span.label]
        if len({span.label for _, span in spans}) < 3:
            raise InputError(
                gettext("The TF-IDF baseline needs training texts with three labels or more.")
            )
        self.model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=1 + (len(spans) > 1000)),
            LinearSVC(C=0.3, random_state=seed),
        ).fit(
            [text[span.start : span.end] for text, span in spans], [span.label for _, span in spans]
        )
        self.labels: Sequence[str] = self.model.classes_.tolist()

    def probabilities(
        self, documents: Sequence[Document], spans: Sequence[Sequence[Span]]
    ) -> list[list[np.ndarray]]:
        pieces = [
            document.text[span.start : span.end]
            for document, own in zip(documents, spans, strict=True)
            for span in own
        ]
        margins = iter(self.model.decision_function(pieces) if pieces else ())
        return [[softmax(next(margins)) for _ in own] for own in spans]
