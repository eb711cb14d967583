"""`dialogic topics`."""

from argparse import Namespace

from ..inference.message import gettext
from ..operations.options import TopicOptions
from ..operations.topics import segment_topics, topics_to_file
from ..rendering.console import harmless
from ..topics.finding import TopicSegment
from .options import STANDARD_INPUT, chosen, input_path


def run(arguments: Namespace) -> None:
    """Writes a document's topics, or prints each under a heading."""
    options = chosen(TopicOptions, arguments)
    with input_path(arguments.input, "txt") as path:
        if arguments.output:
            name = str(STANDARD_INPUT) if arguments.input == "-" else path.name
            topics_to_file(path, arguments.output, options, name, arguments.overwrite)
            return
        segments = segment_topics(path, options).segments
    for number, segment in enumerate(segments, 1):
        place = gettext("{number} of {total}", number=number, total=len(segments))
        heading = f"--- {place} --- {_caption(segment)}".rstrip()
        print(harmless(heading), harmless(segment["text"]), "", sep="\n")


def _caption(segment: TopicSegment) -> str:
    if "time" not in segment:
        return segment["title"]
    time: object = segment["time"]
    if "end_time" in segment:
        time = gettext("{start} to {end}", start=time, end=segment["end_time"])
    return f"[{time}] {segment['title']}"
