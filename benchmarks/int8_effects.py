"""What int8 changes in the results: saturation, and a text's dependence on its batch."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dialogic.corpus.reading import CodedText
from dialogic.evaluation.measures import documents_of, measures, tally
from dialogic.inference.analysis import as_spans
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.encoder import Encoder
from dialogic.inference.loading import Analyzer, load_encoder
from dialogic.inference.onnx_backend import open_session
from dialogic.inference.onnx_export import build_graph


def int8_effects(checkpoint: Checkpoint, texts: Sequence[CodedText]) -> list[list[Any]]:
    """Each variant's seconds, pipeline F1, and share of texts as in fp32 and as by default."""
    alone = load_encoder(checkpoint, "onnx")
    full = open_session(build_graph(checkpoint, bits=8))
    variants: dict[str, Encoder] = {
        "fp32": load_encoder(checkpoint, "torch"),
        "7-bit weights, each window alone (default)": alone,
        "7-bit weights, batches of 256 tokens": replace(alone, batch_tokens=256),
        "7-bit weights, batches of 1,024 tokens": replace(alone, batch_tokens=1024),
        "8-bit weights, each window alone": replace(
            alone,
            forward=lambda ids, mask: full.run(None, {"input_ids": ids, "attention_mask": mask})[0],
        ),
    }
    timed = []
    for encoder in variants.values():
        start = time.perf_counter()
        results = Analyzer.of(checkpoint, encoder).label(each.text for each in texts)
        timed.append(([as_spans(spans) for spans in results], time.perf_counter() - start))
    references = [spans for spans, _ in timed[:2]]
    return [
        [
            name,
            round(seconds, 1),
            measures(tally(documents_of(texts), spans))["f1"],
            *(
                sum(a == b for a, b in zip(spans, other, strict=True)) / len(texts)
                for other in references
            ),
        ]
        for name, (spans, seconds) in zip(variants, timed, strict=True)
    ]
