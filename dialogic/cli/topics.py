"""`dialogic topics`."""

import json
from argparse import Namespace

from ..atomic import write_text
from ..files.overwriting import check_output, check_replacing, keeping_old
from ..files.writing import one_line
from ..rendering.console import harmless
from ..topics.finding import TopicSegment, choose_segmenter, find_topics
from ..topics.layout import read_document
from ..topics.page import topics_page
from .options import input_path


def run(arguments: Namespace) -> None:
    output = arguments.output
    with input_path(arguments.input, "txt") as path:
        if output:
            check_output(output, [".jsonl", ".html"], [path], arguments.overwrite)
            check_replacing(output, arguments.overwrite)
        document = read_document(path, arguments.encoding)
    segmenter = choose_segmenter(
        arguments.model, arguments.encoder, arguments.threshold, arguments.min_sentences
    )
    topics = find_topics(document, segmenter, arguments.segments)
    if not output:
        for number, segment in enumerate(topics.segments, 1):
            heading = f"--- {number} of {len(topics.segments)} --- {_caption(segment)}".rstrip()
            print(harmless(heading), harmless(segment["text"]), "", sep="\n")
    elif output.suffix.lower() == ".html":
        name = "standard input" if arguments.input == "-" else path.name
        write_text(output, topics_page(name, document.text, topics))
    else:
        lines = (one_line(json.dumps(each, ensure_ascii=False)) + "\n" for each in topics.segments)
        with keeping_old(output):
            write_text(output, "".join(lines))


def _caption(segment: TopicSegment) -> str:
    if "time" not in segment:
        return segment["title"]
    end = f" to {segment['end_time']}" if "end_time" in segment else ""
    return f"[{segment['time']}{end}] {segment['title']}"
