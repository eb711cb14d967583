"""A cell's value as a spreadsheet shows it, but never rounded, and with dates in ISO form."""

import datetime
import re
from collections.abc import Callable
from functools import lru_cache

from .cells import ErrorValue, UnsavedFormula

Shown = str | int | float | bool | None

_LARGEST_EXACT = 2**53
# The parts of a number format: quoted or escaped text, padding, a [colour or locale], the rest.
_PART = re.compile(r'"([^"]*)"|\\(.)|([_*].|\[[^\]]*\])|(.)', re.DOTALL)
# A cell, a range, a function or a string. People also type "=)" and "- bene", which have none.
_COMPUTES = re.compile(
    r"(?<![\w'’])\$?[A-Z]{1,3}(\$?\d+|:\$?[A-Z]{1,3})(?!\w)|[A-Z][A-Z\d.]+\(|_xl|#REF!|\w\[.*\]|^\".*\"$"
)


def plain_number(value: float) -> int | float:
    """A number as an integer, if it is exactly one."""
    return int(value) if value.is_integer() and abs(value) < _LARGEST_EXACT else value


def moment_text(value: datetime.date | datetime.time | datetime.timedelta) -> str:
    """A date, a time or a duration as text, to the second."""
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value.total_seconds() < 0 else ""
        return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if not isinstance(value, datetime.datetime):
        return value.isoformat()
    if value.microsecond >= 500_000 and value.year < datetime.MAXYEAR:
        value += datetime.timedelta(seconds=1)
    return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")


def formula_cell(formula: str | None, error: str | None) -> str:
    """A cell whose saved value is an `error`, or which has none. `formula` lacks its "="."""
    if formula and not _COMPUTES.search(formula) and error != "#DIV/0!":
        return "=" + formula  # typed text that the spreadsheet took for a formula
    return ErrorValue(error) if error else UnsavedFormula("=" + (formula or ""))


@lru_cache(maxsize=1024)
def number_display(number_format: str) -> Callable[[float], Shown] | None:
    """Shows a number in this format. None if it only sets decimals, separators or a currency."""
    parts: list[tuple[str, bool]] = []  # each with whether it is literal text
    for quoted, escaped, _, code in _PART.findall(number_format.replace("General", "#")):
        if code == ";":  # the sections for negative numbers and zero say the same in other ways
            break
        if code or quoted or escaped:
            parts.append((code or quoted or escaped, not code or code not in "0#?.,%"))
        if code.isalpha() or code in ("@", "/"):  # a date, an exponent, text or a fraction
            return None
    digits = [at for at, (part, literal) in enumerate(parts) if not literal and part != "%"]
    if not digits:
        return None
    mask = parts[digits[0] : digits[-1] + 1]
    before, after = (
        "".join(part for part, _ in side) for side in (parts[: digits[0]], parts[digits[-1] + 1 :])
    )
    scale = 100 if ("%", False) in parts else 1
    zeros = mask.count(("0", False))
    whole = not any(part in ".," and not literal for part, literal in mask)
    padded = whole and (zeros > 1 or any(literal for _, literal in mask))
    if not any(sign.isalnum() or sign in "%°" for sign in before + after):
        before = after = ""
        if not padded:
            return None

    def show(value: float) -> Shown:
        if not (padded and scale == 1 and value >= 0 and value.is_integer()):
            worded = f"{before}{value * scale:.12g}{after}"
            return worded.strip() if before or after else plain_number(value)
        left = list(str(int(value)).zfill(zeros))
        placed = [part if literal else left.pop() if left else "" for part, literal in mask[::-1]]
        return f"{before}{''.join(left + placed[::-1])}{after}".strip()

    return show
