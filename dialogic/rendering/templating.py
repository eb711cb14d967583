"""Fills the files in templates/."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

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
    return _environment().get_template(template).render(**values)
