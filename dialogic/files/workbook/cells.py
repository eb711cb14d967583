"""How themes, scores and the model's coding are spelt in a cell, and read from one."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from ...inference.repertoires import find_label, label_name
from ...inference.spans import SuggestedTheme, Suggestion
from ...records import Audit, Prediction, as_text

_THEME = re.compile(r'\s*"((?:[^"]|"")+)"\s*(?=;|$)|[^;]+')
_SUGGESTED_THEME = re.compile(r"(.+) \((100|\d\d?)%\)", re.DOTALL)
_NUMBER = re.compile(r"\d+(\.\d+)?([eE][+-]?\d{1,3})?\s*%?")
_ALTERNATIVE = re.compile(r"([^;:%\n]{1,200}?):? +(\d+(?:[.,]\d+)?) ?%")
_PREDICTION = re.compile(r"(\d{1,9})-(\d{1,9}) (.+?)(?=; \d+-\d+ |\Z)", re.DOTALL)
_NO_SPANS = "/"
# A spreadsheet that splits at another delimiter than ours ignores our quotation marks, so a cell
# can begin after any of these, inside a text.
_INNER_FORMULA = re.compile(r"""([,;\t\r\n])(?=(?:['"]|[^\S\t\r\n])*[=+\-@])(?=(.))""")
_INNER_ESCAPE = re.compile(r"""([,;\t\r\n])'(?=(?:['"]|[^\S\t\r\n])*[=+\-@])""")


def join_themes(themes: Iterable[str]) -> str:
    """Joins themes with semicolons. One that holds a semicolon goes in quotation marks."""
    return "; ".join(
        '"' + each.replace('"', '""') + '"' if ";" in each or each.startswith('"') else each
        for each in themes
    )


def split_themes(cell: str) -> list[str]:
    """Reads the themes in a cell, as `join_themes` wrote them or an analyst typed them."""
    themes = (
        match[1].replace('""', '"') if re.search('[;"]', match[1] or "") else match[0].strip()
        for match in _THEME.finditer(cell)
    )
    return [theme for theme in themes if theme]


def join_suggested_themes(suggested: Iterable[SuggestedTheme]) -> str:
    """Spells suggested themes with their scores, as in "casa (82%); lavoro (61%)"."""
    return join_themes(f"{each['theme']} ({each['score']:.0%})" for each in suggested)


def split_suggested_themes(cell: str) -> dict[str, SuggestedTheme]:
    """Reads the suggested themes in a cell, each under its spelling there."""
    matches = filter(None, map(_SUGGESTED_THEME.fullmatch, split_themes(cell)))
    return {x[0]: SuggestedTheme(theme=x[1], score=int(x[2]) / 100) for x in matches}


def read_number(cell: Any) -> float | None:
    """Reads a number with a decimal point or comma, or a percentage. Anything else is None."""
    if type(cell) in (int, float):
        return cell
    text = as_text(cell).strip().replace(",", ".")
    if not _NUMBER.fullmatch(text):
        return None
    return round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)


def join_alternatives(alternatives: Iterable[Suggestion], language: str) -> str:
    return "; ".join(
        [_alternative(each["label"], round(each["score"] * 100), language) for each in alternatives]
    )


@lru_cache(maxsize=8192)
def _alternative(label: str, percent: int, language: str) -> str:
    return f"{label_name(label, language)} {percent}%"


def split_alternatives(cell: str, labels: Sequence[str]) -> list[Suggestion]:
    """Reads a cell's labels with their scores.

    They are ours, as in "sancire 11%; causa 4%", or the lab's, with a colon and a line each.
    """
    return [
        Suggestion(
            label=find_label(name, tuple(labels)) or name.strip(),
            score=read_number(percent + "%") or 0.0,
        )
        for name, percent in _ALTERNATIVE.findall(cell)
    ]


def join_audit(audit: Audit, language: str) -> str:
    """Spells the model's coding of a sampled record, as in "0-12 sancire; 13-30 causa"."""
    parts = (
        f"{each['start']}-{each['end']} {label_name(each['label'], language)}"
        for each in audit["spans"]
    )
    return "; ".join(parts) or _NO_SPANS


def split_audit(cell: str, labels: Sequence[str]) -> Audit | None:
    spans = [
        Prediction(start=int(start), end=int(end), label=find_label(name, tuple(labels)) or name)
        for start, end, name in _PREDICTION.findall(cell.strip())
    ]
    return {"spans": spans} if spans or cell.strip() == _NO_SPANS else None


def escape_inner_formulas(text: str, delimiter: str) -> str:
    """Puts an apostrophe before what could start a formula after a delimiter in a text.

    After our own delimiter, an apostrophe is added only to keep one that is there.
    """
    return _INNER_FORMULA.sub(
        lambda match: match[1] + "'" * (match[1] != delimiter or match[2] == "'"), text
    )


def unescape_inner_formulas(text: str) -> str:
    return _INNER_ESCAPE.sub(r"\1", text) if "'" in text else text
