"""Limits how deep JSON may be, since whatever walks a deeper value would run out of stack."""

import json
from typing import Any

from ...inference.errors import InputError
from ...inference.message import gettext
from ..places import Place

MAX_DEPTH = 100


def is_too_deep(value: object) -> bool:
    """Tells whether lists and objects lie inside each other past the limit."""
    level: list[Any] = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        if not level:
            break
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
    return bool(level)


def too_deep(where: Place) -> InputError:
    """The error for JSON that is nested past the limit."""
    return InputError(
        gettext(
            "{where}: its JSON is nested more than {limit} levels deep. Remove or flatten that "
            "field.",
            where=where,
            limit=MAX_DEPTH,
        )
    )


def load_shallow(text: str) -> Any:
    """Parses JSON, and raises `ValueError` also where it is nested past the limit."""
    try:
        if not is_too_deep(value := json.loads(text)):
            return value
    except RecursionError:
        pass
    raise ValueError(f"nested more than {MAX_DEPTH} levels deep")
