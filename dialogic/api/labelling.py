"""`dialogic.label`."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from ..files.checks.language import check_language
from ..files.limits import check_text
from ..inference.errors import InputError
from ..inference.loading import text_of
from ..inference.message import gettext
from ..notices import warn
from ..operations import label as labelling
from ..operations.inputs import Given
from ..operations.options import LabelOptions
from ..records import Record
from .arguments import studies, warn_if_path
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
    granularity: str = LabelOptions.granularity,
    keep_spans: bool = LabelOptions.keep_spans,
    merge: bool = LabelOptions.merge,
    top_k: int | None = LabelOptions.top_k,
    learn_from: Given = (),
    extra_labels: Sequence[str] = (),
    any_language: bool = False,
    backend: str = LabelOptions.backend,
    threads: int | None = None,
    batch_tokens: int | None = None,
) -> Any:
    """Cut Italian text into spans and suggest a repertoire for each, as `dialogic label` does.

    A string gives its spans, and strings a list of those. Records, as `read` gives them, give
    records. A DataFrame gives one row a span, with its other columns kept: name its `text_column`
    unless that is called testo, text, risposta or answer. A span gives its `top_k` most probable
    repertoires, as its `label` and `alternatives`: None gives all. `learn_from` names earlier
    studies, as files or records, whose checked spans are learnt from. Records or a DataFrame that
    are mostly not Italian are refused, unless `any_language`. Strings get a warning.
    """
    warn_if_path(texts)
    pandas = sys.modules.get("pandas")
    is_frame = pandas is not None and isinstance(texts, pandas.DataFrame)
    if text_column is not None and not is_frame:
        raise TypeError("text_column= goes with a DataFrame.")
    single = isinstance(texts, str | bytes | Mapping | Record) or not isinstance(texts, Iterable)
    items = frame_texts(texts, text_column) if is_frame else [texts] if single else list(texts)
    records = [each if isinstance(each, Record) else Record(text_of(each)) for each in items]
    for number, record in enumerate(records, 1):
        check_text(record.text, gettext("Text {number}", number=number))
    if not any_language:
        try:
            check_language((record.text for record in records), gettext("The input"))
        except InputError as refusal:
            if is_frame or any(isinstance(each, Record) for each in items):
                raise
            warn(*refusal.args[:2], code=refusal.code)
    options = LabelOptions(
        model=model,
        segmenter=segmenter,
        granularity=granularity,
        keep_spans=keep_spans,
        merge=merge,
        top_k=top_k,
        learn_from=studies(learn_from),
        extra_labels=extra_labels,
        backend=backend,
        threads=threads,
        batch_tokens=batch_tokens,
    )
    labelled = Records(labelling.label(records, options))
    if is_frame:
        return span_frame(texts, [record.spans for record in labelled])
    results: Records | Texts = labelled
    if not items or not all(isinstance(each, Record) for each in items):
        results = Texts(Spans.of(record.text, record.spans) for record in labelled)
    return results[0] if single else results
