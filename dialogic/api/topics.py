"""`dialogic.segment_topics`."""

from numbers import Integral
from os import PathLike
from pathlib import Path

from ..files.limits import check_text
from ..inference.errors import InputError
from ..topics.finding import TopicSegment, choose_segmenter, find_topics
from ..topics.layout import lay_out, read_document


def segment_topics(
    text: str | PathLike[str],
    *,
    segments: int | None = None,
    model: str | Path | None = None,
    encoder: str | None = None,
    threshold: float | None = None,
    min_sentences: int | None = None,
    encoding: str | None = None,
) -> list[TopicSegment]:
    """Cut English text where its topic changes, as `dialogic topics` does.

    A string is the text itself. A `Path` is a .txt, .docx, .vtt or .srt file.
    """
    if not isinstance(text, str | PathLike):
        raise TypeError(f"Expected one text or one Path, and got a {type(text).__name__}.")
    if None not in (model, encoder) or None not in (segments, threshold):
        raise TypeError("Give model= or encoder=, and segments= or threshold=, but not both.")
    for name, count in (("segments", segments), ("min_sentences", min_sentences)):
        if count is not None and not (isinstance(count, Integral) and count > 0):
            raise InputError(f"{name}= must be a whole number, 1 or more.")
    if isinstance(text, str):
        document = lay_out(check_text(text, "The text"))
    else:
        document = read_document(Path(text), encoding)
    segmenter = choose_segmenter(model, encoder, threshold, min_sentences)
    return find_topics(document, segmenter, segments).segments
