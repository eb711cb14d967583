"""`dialogic.label`."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from ..files.limits import check_text
from ..inference.errors import InputError
from ..inference.loading import find_checkpoints, shared_analyzer, text_of
from ..records import Record, is_checked
from .frames import frame_texts, span_frame
from .results import Records, Spans, Texts

if TYPE_CHECKING:
    from pandas import DataFrame


@overload
def label(texts: str, **options: Any) -> Spans: ...  # type: ignore[overload-overlap]
@overload
def label(texts: list[Record], **options: Any) -> Records: ...
@overload
def label(texts: Iterable[str], **options: Any) -> Texts: ...
@overload
def label(texts: "DataFrame", **options: Any) -> "DataFrame": ...
def label(  # type: ignore[misc]
    texts: Any,
    *,
    text_column: str | int | None = None,
    model: str | Path | None = None,
    segmenter: str | Path | None = None,
    granularity: str = "normal",
    keep_spans: bool = False,
    merge: bool = True,
    backend: str = "auto",
) -> Any:
    """Cut Italian text into spans and suggest a repertoire for each, as `dialogic label` does.

    A string gives its spans, and strings a list of those. Records, as `read` gives them, give
    records. A DataFrame gives one row a span, with its other columns kept: name its `text_column`
    unless that is called testo, text, risposta or answer.
    """
    pandas = sys.modules.get("pandas")
    is_frame = pandas is not None and isinstance(texts, pandas.DataFrame)
    if text_column is not None and not is_frame:
        raise TypeError("text_column= goes with a DataFrame.")
    single = isinstance(texts, str | bytes | Mapping | Record) or not isinstance(texts, Iterable)
    items = frame_texts(texts, text_column) if is_frame else [texts] if single else list(texts)
    records = [each for each in items if isinstance(each, Record)]
    if any(is_checked(span) for record in records for span in record.spans):
        raise InputError("These records hold a review, which labelling would undo. Use suggest.")
    strings = [
        check_text(each.text if isinstance(each, Record) else text_of(each), f"Text {number}")
        for number, each in enumerate(items, 1)
    ]

    analyzer = shared_analyzer(*find_checkpoints(model, segmenter), backend)
    spans = list(analyzer.label(strings, merge, granularity, keep_spans))
    if is_frame:
        return span_frame(texts, spans)
    results: Records | Texts
    if records and len(records) == len(items):
        results = Records(replace(one, spans=own) for one, own in zip(records, spans, strict=True))
    else:
        results = Texts(map(Spans.of, strings, spans))
    return results[0] if single else results
