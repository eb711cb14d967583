"""Fills the files in templates/."""

from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from ..inference.message import Message, gettext, ngettext, pgettext
from ..messages import PageWording
from .passages import passage


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("dialogic.rendering"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["passage"] = passage
    return environment


def render(template: str, **values: Any) -> str:
    """Fills a template, which can call `gettext` and its kin, in the `language` of `values`."""
    say = PageWording(values.get("language", "en"))

    def worded(mark: Callable[..., Message]) -> Callable[..., str]:
        return lambda *texts, **facts: say(mark(*texts, **facts))

    marks = {"gettext": worded(gettext), "ngettext": worded(ngettext), "pgettext": worded(pgettext)}
    return _environment().get_template(template).render(say=say, **marks | values)
