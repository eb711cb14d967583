"""`dialogic.segment_topics`."""

from os import PathLike
from pathlib import Path

from ..operations import topics
from ..operations.options import TopicOptions
from ..topics.finding import TopicSegment
from .arguments import warn_if_path


def segment_topics(
    text: str | PathLike[str],
    *,
    segments: int | None = None,
    model: str | Path | None = None,
    encoder: str | None = None,
    threshold: float | None = None,
    min_sentences: int | None = None,
    encoding: str | None = None,
    any_language: bool = False,
) -> list[TopicSegment]:
    """Cut English text where its topic changes, as `dialogic topics` does.

    A string is the text itself. A `Path` is a .txt, .docx, .vtt or .srt file. A text that is
    not English is refused, unless `any_language`.
    """
    warn_if_path(text)
    if not isinstance(text, str | PathLike):
        raise TypeError(f"Expected one text or one Path, and got a {type(text).__name__}.")
    if None not in (model, encoder) or None not in (segments, threshold):
        raise TypeError("Give model= or encoder=, and segments= or threshold=, but not both.")
    options = TopicOptions(
        segments=segments,
        model=model,
        encoder=encoder,
        threshold=threshold,
        min_sentences=min_sentences,
        encoding=encoding,
        any_language=any_language,
    )
    return topics.segment_topics(text if isinstance(text, str) else Path(text), options).segments
