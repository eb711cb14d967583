"""Coded texts as training examples, and examples as padded batches."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from ..corpus.reading import CodedText
from ..inference.cuts import candidate_cuts
from ..inference.spans import Span
from ..inference.windows import TextReader, Tokens, Window
from .soft_labels import SoftLabels

IGNORED = -100
Example = dict[str, Any]


def window_examples(
    texts: Sequence[CodedText],
    reader: TextReader,
    label_ids: Mapping[str, int],
    thinning: int = 1,
    teacher: Mapping[str, SoftLabels] | None = None,
    source_weights: Mapping[str, float] | None = None,
) -> list[Example]:
    """One example a window, with boundary targets and the spans that it holds part of.

    Nearly half of Hyperion's words lie in a few very long spans. Up to `thinning` neighbouring
    windows inside one span become one example, of which each epoch reads a random window at the
    weight of them all. The expected loss is the same, for fewer tokens.
    """
    examples = []
    for coded, tokens in zip(texts, reader.tokenize([each.text for each in texts]), strict=True):
        targets = np.full(len(tokens.ids), IGNORED)
        targets[tokens.before(candidate_cuts(coded.text))] = 0
        targets[tokens.before([span.start for span in coded.spans[1:]])] = 1
        for index in coded.unchecked:  # where the model cut, or did not, is no evidence
            inside = tokens.inside(coded.spans[index])
            joined = index + 1 in coded.unchecked
            stop = tokens.inside(coded.spans[index + 1]).start if joined else inside.stop - 1
            targets[inside.start : stop] = IGNORED
        by_token = {"boundaries": targets}
        by_span: dict[Span, Example] = {
            Span(span.start, span.end): {"labels": label_ids.get(span.label or "", IGNORED)}
            for span in coded.spans
        }
        if teacher is not None:
            _add_soft_labels(teacher.get(coded.text), tokens, len(label_ids), by_token, by_span)
        weight = (source_weights or {}).get(coded.source, 1.0)
        spans = [
            (tokens.inside(span), fields, weight * share)
            for span, fields, share in _with_second_coding(by_span, coded.second, label_ids)
        ]
        windows = [
            _example(reader, tokens, each, by_token, spans) for each in reader.windows(tokens)
        ]
        for has_boundary, run in groupby(windows, lambda window: 1 in window["boundaries"]):
            alike = list(run)
            groups = len(alike) if has_boundary else -(-len(alike) // thinning)
            for group in range(groups):
                choices = alike[group::groups]
                examples.append({"input_ids": choices[0]["input_ids"], "choices": choices})
    return examples


def _with_second_coding(
    by_span: Mapping[Span, Example], second: Sequence[Span], label_ids: Mapping[str, int]
) -> Iterator[tuple[Span, Example, float]]:
    """Each span and its weight. Where two codings cut alike, the target is split between them."""
    later = {Span(span.start, span.end): label_ids.get(span.label or "") for span in second}
    blank = {
        name: np.zeros_like(value).tolist() for name, value in next(iter(by_span.values())).items()
    }
    for span, fields in by_span.items():
        twice = later.get(span) is not None and fields["labels"] != IGNORED
        yield span, fields, 0.5 if twice else 1.0
    for span, label in later.items():
        if label is not None:
            yield span, {**by_span.get(span, blank), "labels": label}, 0.5


def _add_soft_labels(
    soft: SoftLabels | None,
    tokens: Tokens,
    labels: int,
    by_token: dict[str, np.ndarray],
    by_span: dict[Span, Example],
) -> None:
    """Where the teacher gave no opinion, a boundary keeps its own target and a span is untaught."""
    probabilities = by_token["boundaries"].clip(0).astype(float)
    if soft is not None:
        probabilities[:] = 0
        probabilities[tokens.before(soft.cuts.tolist())] = soft.cut_probabilities
    by_token["teacher_boundaries"] = probabilities
    for fields in by_span.values():
        fields.update(teacher_logits=[0.0] * labels, taught=0.0)
    for span, logits in soft.spans.items() if soft else ():
        fields = by_span.setdefault(span, {"labels": IGNORED})
        fields.update(teacher_logits=logits.tolist(), taught=1.0)


def _example(
    reader: TextReader,
    tokens: Tokens,
    window: Window,
    by_token: Mapping[str, np.ndarray],
    spans: Sequence[tuple[slice, Example, float]],
) -> Example:
    ids = reader.input_ids(tokens, window)
    shift = len(reader.prefix) - window.start
    own = slice(window.own_start, window.own_end)
    margins = own.start + shift, len(ids) - own.stop - shift
    parts = [
        (span, fields, weight * (min(span.stop, own.stop) - max(span.start, own.start)))
        for span, fields, weight in spans
        if span.start < own.stop and span.stop > own.start
    ]
    return {
        "input_ids": ids,
        **{
            name: np.pad(targets[own], margins, constant_values=IGNORED).tolist()
            for name, targets in by_token.items()
        },
        **{name: [fields[name] for _, fields, _ in parts] for name in spans[0][1]},
        "span_starts": [max(span.start, window.start) + shift for span, _, _ in parts],
        "span_ends": [min(span.stop, window.end) + shift for span, _, _ in parts],
        "span_opens": [float(span.start >= window.start) for span, _, _ in parts],
        # A span's parts share its weight, however many windows it crosses.
        "span_shares": [owned / (span.stop - span.start) for span, _, owned in parts],
    }


def span_examples(
    texts: Sequence[CodedText], reader: TextReader, label_ids: Mapping[str, int]
) -> list[Example]:
    """One example a labelled span. Of a long span, each epoch reads a random window."""
    return [
        {
            "input_ids": inputs[0],
            "choices": [{"input_ids": ids, "labels": [label_ids[span.label]]} for ids in inputs],
        }
        for coded in texts
        for span, inputs in zip(
            coded.spans, reader.span_inputs(coded.text, coded.spans), strict=True
        )
        if span.label and span.label in label_ids
    ]


def collate(examples: Sequence[Example]) -> dict[str, torch.Tensor]:
    """Pad examples into one batch.

    Draws from torch's generator, whose state a resumed run restores.
    """
    counts = [len(example["choices"]) for example in examples]
    chosen = [
        example["choices"][int(torch.randint(count, ())) if count > 1 else 0]
        for example, count in zip(examples, counts, strict=True)
    ]
    rows = [{**each, "attention_mask": [1] * len(each["input_ids"])} for each in chosen]
    batch = {
        name: pad_sequence(
            [torch.tensor(row[name]) for row in rows],
            batch_first=True,
            padding_value=IGNORED if name in ("labels", "boundaries") else 0,
        )
        for name in rows[0]
    }
    return {**batch, "stands_for": torch.tensor(counts, dtype=torch.float32)}
