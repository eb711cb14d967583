"""The thesis's design at its best: two stock pipelines at BERT-base size, batched by length.

Reads JSONL with `text` and `gold` offsets. The heads are untrained, which costs the same as trained
ones, so the second stage reads the gold spans.
"""

import json
import sys
from pathlib import Path

from transformers import logging, pipeline

MODEL = "google-bert/bert-base-multilingual-cased"
BATCH = 8


def main(path: Path) -> None:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    cut = pipeline(
        "token-classification", MODEL, aggregation_strategy="simple", stride=24, device=-1
    )
    label = pipeline("text-classification", MODEL, model_kwargs={"num_labels": 24}, device=-1)

    def by_length(texts: list[str]) -> list[tuple[int, str]]:
        return sorted(zip(map(len, cut.tokenizer(texts)["input_ids"]), texts, strict=True))

    texts = by_length([record["text"] for record in records])
    spans = by_length([each["text"][start:end] for each in records for start, end in each["gold"]])
    cut([text for length, text in texts if length <= 512], batch_size=BATCH)
    for length, text in texts:
        if length > 512:  # one at a time, so that a short last window is not padded to a full one
            cut(text)
    label([text for _, text in spans], batch_size=BATCH, truncation=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
