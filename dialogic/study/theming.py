"""A person's decisions on themes that cover a whole text, or spans of many texts."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..inference.errors import InputError
from ..inference.message import gettext
from .decisions import Spans, annotated
from .history import acting
from .search import as_spelt, themes
from .store import SPANS, Study


class Given(NamedTuple):
    name: str  # as the study spells it
    changed: int  # spans that did not have it


def with_suggested_themes(spans: Spans) -> Spans:
    """Makes every theme that is suggested in a text the person's own."""
    taken = []
    for span in spans:
        if offered := [each["theme"] for each in span.get("suggested_themes", ())]:
            span = annotated(span, themes=list(dict.fromkeys([*span.get("themes", ()), *offered])))
        taken.append(span)
    return settled(taken)


def with_no_themes(spans: Spans) -> Spans:
    """Marks a text as having no theme, or takes that mark away."""
    if any(span.get("themes") for span in spans):
        raise InputError(gettext("This text has a theme. Take it off first."))
    if any(span.get("no_themes") for span in spans):
        return [annotated(span, no_themes=False) for span in spans]
    return [annotated(span, no_themes=True, suggested_themes=[]) for span in spans]


def settled(spans: Spans) -> Spans:
    """Once a text has a theme, it has no suggested ones, and no mark of having none."""
    if not any(span.get("themes") for span in spans):
        return spans
    return [annotated(span, no_themes=False, suggested_themes=[]) for span in spans]


def give_theme(
    study: Study, coder: str, places: Iterable[tuple[int, int, int]], theme: str
) -> Given:
    """Adds a theme to spans, each named by its text's number, its start and its end."""
    if not (theme := " ".join(theme.split())):
        raise InputError(gettext("Type the theme's name."))
    wanted, changed = defaultdict(set), 0
    for number, start, end in places:
        wanted[number].add((start, end))
    with acting(study, coder, "themes") as action:
        theme = as_spelt(theme, themes(study))
        for number, chosen in wanted.items():
            before = study.spans(number)
            if not chosen <= {(span["start"], span["end"]) for span in before}:
                raise InputError(
                    gettext(
                        "The list has changed since you saw it, so nothing was decided. Look at "
                        "it again."
                    ),
                    code="list_changed",
                )
            spans = list(before)
            for at, span in enumerate(before):
                if (span["start"], span["end"]) in chosen and theme not in span.get("themes", ()):
                    spans[at] = annotated(span, themes=[*span.get("themes", ()), theme])
                    changed += 1
            action.put(number, SPANS, settled(spans), before=before)
    return Given(theme, changed)
