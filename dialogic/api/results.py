"""Plain lists that a notebook shows as coloured spans."""

from ..inference.spans import LabelledSpan
from ..records import Record
from ..rendering.notebook import notebook_html


class Spans(list[LabelledSpan]):
    """One text's spans."""

    source = ""  # the text, for what lies between the spans

    @classmethod
    def of(cls, text: str, spans: list[LabelledSpan]) -> "Spans":
        """Wraps the spans of a text."""
        shown = cls(spans)
        shown.source = text
        return shown

    def _repr_html_(self) -> str:
        return notebook_html([Record(self.source, spans=self)])


class Texts(list[Spans]):
    """Each text's spans."""

    def _repr_html_(self) -> str:
        return notebook_html([Record(spans.source, spans=spans) for spans in self])


class Records(list[Record]):
    """Records, each with its spans."""

    def _repr_html_(self) -> str:
        return notebook_html(self)
