"""A transcript's lines, from any kind of file."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

ASKING, ANSWERING = "Domanda", "Risposta"  # for speakers whom a file does not name
_UNSEEN = "\u200b\u200e\u200f\ufeff"  # pasted in with a tag


class Line(NamedTuple):
    text: str
    speaker: str | None = None  # where the format says who speaks; "" is somebody new, unnamed
    time: str = ""
    end_time: str = ""
    is_heading: bool = False
    emphasis: str = ""  # "b" if it is all in bold, "i" if in italics, or "bi"
    is_listed: bool = False  # whether a word processor gives it a number or a bullet
    title: str = ""  # that stands right above it
    fields: Mapping[str, Any] = MappingProxyType({})  # the other cells of its row
    emphasised: tuple[str, ...] = ()  # its stretches in bold or italics, if only those are

    def stripped(self) -> "Line":
        return self._replace(text=self.text.lstrip(_UNSEEN).strip())
