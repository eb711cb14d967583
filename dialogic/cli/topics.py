"""`dialogic topics`."""

import json
import math
from argparse import Namespace

from ..corpus.writing import one_line
from ..formats.atomic import check_output, write_text
from ..formats.records import read_records
from ..formats.tables import ReadOptions
from ..inference.errors import InputError
from ..rendering.console import harmless
from .options import input_path

_SUFFIXES = (".txt", ".docx")


def run(arguments: Namespace) -> None:
    with input_path(arguments.input, "txt") as path:
        if path.suffix.lower() not in _SUFFIXES:
            raise InputError(f"{path}: expected one running text, as {' or '.join(_SUFFIXES)}.")
        if arguments.output:
            check_output(arguments.output, [".jsonl"], [path], arguments.overwrite)
        (record,) = read_records(path, ReadOptions(encoding=arguments.encoding, split="file"))
    if arguments.threshold is not None and not math.isfinite(arguments.threshold):
        raise InputError("--threshold must be a number.")
    from ..topics.loading import ENCODER, load_topic_segmenter  # slow, so after the checks

    segmenter = load_topic_segmenter(arguments.model, arguments.encoder or ENCODER)
    asked = {name: getattr(arguments, name) for name in segmenter.rule._fields}
    segmenter.rule = segmenter.rule._replace(**{k: x for k, x in asked.items() if x is not None})
    segments = [
        {"start": span.start, "end": span.end, "text": record.text[span.start : span.end]}
        for span in segmenter.segment(record.text)
    ]
    if arguments.output:
        lines = (one_line(json.dumps(each, ensure_ascii=False)) + "\n" for each in segments)
        write_text(arguments.output, "".join(lines))
        return
    for number, segment in enumerate(segments, 1):
        print(f"--- {number} of {len(segments)} ---", harmless(str(segment["text"])), "", sep="\n")
