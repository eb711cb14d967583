"""Records to and from pandas."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..files.limits import check_text
from ..files.places import at_row
from ..files.tables.table import TEXT_NAMES, find_column, missing_column
from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import LabelledSpan
from ..records import free_name

if TYPE_CHECKING:
    from pandas import DataFrame

# The columns that a span adds, and its key for each. "text" is often the frame's own.
_SPAN_COLUMNS = {
    "start": "start",
    "end": "end",
    "span": "text",
    "label": "label",
    "family": "family",
    "score": "score",
    "alternatives": "alternatives",
}
_NO_SPAN: list[Mapping[str, object]] = [{}]


def frame_texts(frame: "DataFrame", text_column: str | int | None) -> list[str]:
    """Reads a frame's column of texts. A missing value is a blank text."""
    names, source, option = (
        [str(name) for name in frame.columns],
        gettext("The DataFrame"),
        "text_column=",
    )
    chosen = None if text_column is None else str(text_column)
    if (at := find_column(names, TEXT_NAMES, chosen, source, option)) is None:
        raise missing_column(source, names, TEXT_NAMES, option)
    if names.count(names[at]) > 1:
        raise InputError(
            gettext('The DataFrame has two columns "{name}". Rename one.', name=names[at])
        )
    column = frame.iloc[:, at]
    return [
        "" if missing else check_text(str(value), at_row(source, index))
        for index, value, missing in zip(column.index, column, column.isna(), strict=True)
    ]


def span_frame(frame: "DataFrame", spans: Sequence[Sequence[LabelledSpan]]) -> "DataFrame":
    """Makes one row a span, under its text's index. A blank text keeps its row, with no span."""
    rows: list[tuple[int, Mapping[str, object]]] = [
        (at, span) for at, own in enumerate(spans) for span in own or _NO_SPAN
    ]
    result = frame.iloc[[at for at, _ in rows]].copy()
    for name, key in _SPAN_COLUMNS.items():
        column = free_name(name, list(result.columns))
        result[column] = [span.get(key) for _, span in rows]
        if key in ("start", "end"):
            result[column] = result[column].astype("Int64")
    return result
