"""HTML for reports and the demo. The templates escape every text."""

from functools import partial
from typing import Any

from ...inference.repertoires import family_name, family_of, label_name
from ...rendering.numbers import shown
from ...rendering.palette import COLOURS, SIGNS
from ...rendering.templating import render


def render_part(template: str, language: str, **values: Any) -> str:
    """Fills a template that shows repertoires, with their names, colours and signs at hand."""
    return render(
        template,
        language=language,
        label_name=lambda label: label_name(label, language),
        family_name=lambda family: family_name(family, language),
        family_of=family_of,
        shown=partial(shown, language=language),
        colours=COLOURS,
        signs=SIGNS,
        **values,
    )
