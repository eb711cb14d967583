"""Records as coloured spans, for a notebook's cell."""

from collections.abc import Sequence

from ..inference.repertoires import family_name
from ..records import Record
from .palette import COLOURS, SIGNS
from .templating import render

_SHOWN = 50  # texts; a whole corpus would freeze the notebook


def notebook_html(records: Sequence[Record]) -> str:
    """Shows the first records as HTML, and says how many more there are."""
    return render(
        "notebook.html",
        records=records[:_SHOWN],
        hidden=max(0, len(records) - _SHOWN),
        language="en",
        family_name=lambda family: family_name(family, "en"),
        colours=COLOURS,
        signs=SIGNS,
    )
