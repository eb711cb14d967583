"""Cuts an English document where its topic changes."""

import json
from pathlib import Path

from ..atomic import as_open_as, write_text
from ..files.checks.language import check_language
from ..files.limits import check_text
from ..files.overwriting import check_output, check_replacing, keeping_old
from ..files.writing import one_line
from ..inference.errors import InputError
from ..inference.message import gettext
from ..notices import warn
from ..topics.finding import Topics, choose_segmenter, find_topics
from ..topics.layout import Document, lay_out, read_document
from ..topics.page import topics_page
from .options import TopicOptions

_SUFFIXES = (".jsonl", ".html")


def segment_topics(source: str | Path, options: TopicOptions) -> Topics:
    """Finds the topics of a text, or of the file at a `Path`."""
    return _topics(_document(source, options), options)


def topics_to_file(
    path: Path, output: Path, options: TopicOptions, name: str, overwrite: bool = False
) -> None:
    """Writes a file's topics, one a line or as a page. `name` is the page's title."""
    check_output(output, _SUFFIXES, [path], overwrite)
    check_replacing(output, overwrite)
    document = _document(path, options)
    topics = _topics(document, options)
    if output.suffix.lower() == ".html":
        with as_open_as([path]):
            write_text(output, topics_page(name, document.text, topics))
    else:
        lines = (one_line(json.dumps(each, ensure_ascii=False)) + "\n" for each in topics.segments)
        with keeping_old(output), as_open_as([path]):
            write_text(output, "".join(lines))


def _document(source: str | Path, options: TopicOptions) -> Document:
    name = gettext("The text") if isinstance(source, str) else source
    if isinstance(source, str):
        document = lay_out(check_text(source, name))
    else:
        document = read_document(source, options.encoding)
    if document.text.lstrip().startswith("WEBVTT"):
        raise InputError(
            gettext("These are subtitles. Give the .vtt file itself, so that its times are read.")
        )
    if isinstance(source, Path) and not document.units:
        warn(gettext("{file} has no texts.", file=source))
    if not options.any_language:
        check_language((unit.words for unit in document.units), name, "en")
    return document


def _topics(document: Document, options: TopicOptions) -> Topics:
    segmenter = choose_segmenter(
        options.model, options.encoder, options.threshold, options.min_sentences
    )
    return find_topics(document, segmenter, options.segments)
