"""HTML for reports and the demo. The templates escape every text."""

from typing import Any

from ..palette import COLOURS, SIGNS
from ..repertoires import family_name, family_of, label_name
from ..templating import render
from .tables import shown
from .words import words_in


def render_part(template: str, language: str, **values: Any) -> str:
    return render(
        template,
        language=language,
        words=words_in(language),
        label_name=lambda label: label_name(label, language),
        family_name=lambda family: family_name(family, language),
        family_of=family_of,
        shown=shown,
        colours=COLOURS,
        signs=SIGNS,
        **values,
    )
