"""The results of one annotation or prediction, as selections."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from ....inference.repertoires import find_label
from ..losses import Losses
from ..offsets import from_units
from ..selections import Range, Selection
from ..sidecar import is_score
from .config import THEMES


class ResultReader:
    """For one task's text."""

    def __init__(self, text: str, extra_labels: Sequence[str], losses: Losses) -> None:
        self.text, self.extra_labels, self.losses = text, tuple(extra_labels), losses
        self.misplaced = False

    def selections(
        self, results: Sequence[object], checked: bool, coder: str
    ) -> Iterator[Selection]:
        for result in results:
            if not isinstance(result, dict):
                self.losses.add("results")
                continue
            match result:
                case {"value": dict(value)} if (names := _names(value)) is not None:
                    pass
                case {"type": "textarea", "value": {"text": str() | list()} as value}:
                    names = []
                case _:
                    self.losses.add("results")
                    continue
            if (place := self._place(value)) is None:
                self.losses.add("results")
                continue
            other = Selection(*place, checked=checked)
            if result.get("type") == "textarea":
                other.notes = _strings(value.get("text"))
            for name in names:
                label = find_label(name, self.extra_labels)
                if label is None or result.get("from_name") == THEMES:
                    other.themes.append(name)
                else:
                    score = result.get("score")
                    yield Selection(
                        *place, label, checked, coder, score if is_score(score) else None
                    )
            yield other

    @cached_property
    def _from_utf16(self) -> Callable[[int], int]:
        return from_units(self.text, utf16=True)

    def _place(self, value: dict[str, Any]) -> Range | None:
        """None for a region of a picture, a recording or a web page."""
        if not value.keys() & {"start", "end", "x", "points", "rle"}:
            return 0, len(self.text)  # a choice or a note on the whole text
        start, end, quoted = (
            _offset(value.get("start")),
            _offset(value.get("end")),
            value.get("text"),
        )
        if start is None or end is None or "startOffset" in value:
            return None
        if not isinstance(quoted, str) or "labels" not in value:
            return start, end
        # Early versions counted UTF-16 units. Only the quoted text tells.
        for place in (start, end), (self._from_utf16(start), self._from_utf16(end)):
            if _letters(self.text[place[0] : place[1]]) == _letters(quoted):
                return place
        if quoted and (at := self.text.find(quoted)) >= 0 and at == self.text.rfind(quoted):
            return at, at + len(quoted)
        self.misplaced = True
        return start, end


def quotes_from(text: str, result: dict[str, Any]) -> bool:
    """Tells whether a result quotes words that stand in this text."""
    match result:
        case {"value": {"start": _, "text": str(quoted)}} if quoted.strip():
            return _letters(quoted) in _letters(text)
    return False


def _letters(text: str) -> str:
    """Label Studio quotes a line break as a backslash and an n."""
    return "".join(text.replace("\\n", "").split())


def _offset(value: object) -> int | None:
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def _strings(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str) and each]


def _names(value: dict[str, Any]) -> list[str] | None:
    if isinstance(paths := value.get("taxonomy"), list):
        return [name for path in paths for name in _strings(path)[-1:]]
    return next((_strings(value[key]) for key in ("labels", "choices") if key in value), None)
