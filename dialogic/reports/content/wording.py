"""Puts a report's messages, numbers, names and lists in the reader's language."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...inference.message import Message, gettext, ngettext, pgettext
from ...inference.repertoires import family_name, label_name
from ...messages import PageWording
from ...rendering.numbers import Probability, shown
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, INDEX, REPERTOIRE
from ..data.span_table import Sizes

# What a row of each level is, and the heading over all of them.
LEVEL_NAMES = {
    FAMILY: gettext("Family"),
    REPERTOIRE: gettext("Repertoire"),
    INDEX: pgettext("report", "Measure"),
}
LEVEL_TITLES = {
    FAMILY: gettext("Families"),
    REPERTOIRE: gettext("Repertoires"),
    INDEX: gettext("Mean weight"),
}
UNIT_NAMES = {"spans": gettext("Spans"), "words": gettext("Words")}
UNIT_SHARES = {"spans": gettext("% of spans"), "words": gettext("% of words")}
# The fields that the readers add have English names in either language.
_FIELDS = {
    "question": pgettext("field", "question"),
    "respondent": pgettext("field", "respondent"),
    "speaker": pgettext("field", "speaker"),
    "themes": pgettext("field", "themes"),
}
_NAME_LENGTH = 80  # characters of a group's name in a sentence; a question can be a paragraph


class ReportWording(PageWording):
    """Words messages as a page does, and shows a share, a p or points as a report's tables do."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, float) and not format_spec:
            return shown(value, language=self.language)
        return super().format_field(value, format_spec)

    def table(
        self,
        title: object,
        columns: Sequence[object],
        rows: Sequence[Sequence[Any]],
        note: object = "",
        *,
        digits: int = 3,
        matrix: bool = False,
        keys: Sequence[Mapping[str, str]] = (),
    ) -> ReportTable:
        """A table whose title, headers and note are put in words."""
        return ReportTable(
            self(title),
            [*map(self, columns)],
            rows,
            self(note),
            digits=digits,
            matrix=matrix,
            keys=keys,
        )

    def measure(self, level: str, name: str) -> str:
        """The name of a family, of a repertoire or of the index."""
        if level == INDEX:
            return self(LEVEL_TITLES[INDEX])
        return (family_name if level == FAMILY else label_name)(name, self.language)

    def group(self, name: str) -> str:
        """A group's name, or a word for the group that has none."""
        return name or self(pgettext("report", "(blank)"))

    def place(self, name: str) -> int:
        """A key by which to sort groups, for a wording that gives them an order of its own."""
        return 0

    def column(self, name: str) -> str:
        """The name of a column, or of several crossed."""
        return "+".join(self(_FIELDS.get(part, part)) for part in name.split("+"))

    def quoted(self, name: str) -> str:
        """A name in quotation marks, shortened if it is long."""
        return self(
            gettext("“{name}”", name=name[:_NAME_LENGTH] + "…" * (len(name) > _NAME_LENGTH))
        )

    def quoted_column(self, name: str) -> str:
        return self.quoted(self.column(name))

    def listed(self, items: Sequence[object], most: int = 4) -> str:
        """The items as "a, b and c". Several past `most` are only counted."""
        if len(items) > most + 1:
            items = [*items[:most], gettext("{count} more", count=len(items) - most)]
        *first, last = items
        return self(gettext("{items} and {last}", items=first, last=last) if first else last)

    def p(self, p: float) -> str:
        """A test's p, as "p = 0.012" or "p < 0.001"."""
        if p > 0.99:  # which corrections for many tests reach, and nothing measures as exactly 1
            return self(gettext("p\u00a0>\u00a0{bound:.2f}", bound=0.99))
        written = self(Probability(p))
        return f"p\u00a0{written}" if written.startswith("<") else f"p\u00a0=\u00a0{written}"


def counted(sizes: Sizes) -> list[Message]:
    """The respondents, answers and spans behind a figure, each with its number."""
    return [
        ngettext("{count} respondent", "{count} respondents", sizes.respondents),
        ngettext("{count} answer", "{count} answers", sizes.answers),
        ngettext("{count} span", "{count} spans", sizes.spans),
    ]


def interval(low: float | None, high: float | None) -> Message | str:
    """The clause that follows an estimate, or nothing where it has no interval."""
    return (
        ""
        if low is None or math.isnan(low)
        else gettext(", 95% CI {low} to {high}", low=low, high=high)
    )


def with_interval(header: object) -> Message:
    """The header of a column whose figures have intervals."""
    return gettext("{header} [95% CI]", header=header)
