"""Coded texts as training examples, and examples as padded batches."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from ..corpus.reading import CodedText
from ..cuts import candidate_cuts
from ..windows import TextReader, Tokens, Window

IGNORED = -100
Example = dict[str, Any]


def window_examples(
    texts: Sequence[CodedText], reader: TextReader, label_ids: Mapping[str, int], thinning: int = 1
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
        spans = [
            (tokens.inside(span), label_ids.get(span.label or "", IGNORED)) for span in coded.spans
        ]
        windows = [
            _example(reader, tokens, each, targets, spans) for each in reader.windows(tokens)
        ]
        for has_boundary, run in groupby(windows, lambda window: 1 in window["boundaries"]):
            alike = list(run)
            groups = len(alike) if has_boundary else -(-len(alike) // thinning)
            for group in range(groups):
                choices = alike[group::groups]
                examples.append({"input_ids": choices[0]["input_ids"], "choices": choices})
    return examples


def _example(
    reader: TextReader,
    tokens: Tokens,
    window: Window,
    targets: np.ndarray,
    spans: Sequence[tuple[slice, int]],
) -> Example:
    ids = reader.input_ids(tokens, window)
    shift = len(reader.prefix) - window.start
    boundaries = np.full(len(ids), IGNORED)
    own = slice(window.own_start, window.own_end)
    boundaries[own.start + shift : own.stop + shift] = targets[own]
    parts = [
        (span, label, (min(span.stop, own.stop) - max(span.start, own.start)))
        for span, label in spans
        if span.start < own.stop and span.stop > own.start
    ]
    return {
        "input_ids": ids,
        "boundaries": boundaries.tolist(),
        "labels": [label for _, label, _ in parts],
        "span_starts": [max(span.start, window.start) + shift for span, _, _ in parts],
        "span_ends": [min(span.stop, window.end) + shift for span, _, _ in parts],
        "span_opens": [float(span.start >= window.start) for span, _, _ in parts],
        # A span's parts weigh 1 together, however many windows it crosses.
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
    """Draws from torch's generator, whose state a resumed run restores."""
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
