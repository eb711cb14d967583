"""The columns of a workbook's legend that say what each repertoire is."""

from typing import Any

from ...inference.message import gettext
from ...messages import PageWording
from ...study.definitions import DEFINITIONS
from ...study.telling_apart import GUIDES

_HEADINGS = (
    gettext("DEFINITION"),
    gettext("HOW TO TELL IT APART"),
    gettext("EXAMPLES INVENTED BY A MODEL"),
)
_FIRST, _WIDTH = 2, 52  # the first column, and the width of each in characters


def write_definitions(book: Any, sheet: Any, labels: list[str], say: PageWording) -> None:
    """Writes beside each label, from the second row on, its definition and its guide."""
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.set_column(_FIRST, _FIRST + len(_HEADINGS) - 1, _WIDTH)
    sheet.write_row(0, _FIRST, map(say, _HEADINGS), book.add_format({"bold": True}))
    for row, label in enumerate(labels, 1):
        if guide := GUIDES.get(label):
            cells = say(DEFINITIONS[label]), say(guide.difference), "\n".join(guide.examples)
            sheet.write_row(row, _FIRST, cells, wrapped)
