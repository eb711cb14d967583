"""One gettext catalogue a language, and the wording of messages in a report or on a page."""

from collections.abc import Mapping
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from numbers import Number
from pathlib import Path, PurePath
from typing import Any

import polib

from ..inference.message import Message, NoSuchControl, Wording

LANGUAGES = ("it", "en")
_ITALIAN_SEPARATORS = str.maketrans(",.", ".,")


@cache
def catalogue(language: str) -> polib.POFile:
    """The translations into a language. English has none, since the source is in English."""
    if language == "en":
        return polib.POFile()
    return polib.pofile(str(Path(__file__).with_name(f"{language}.po")), encoding="utf-8")


@cache
def _translations(language: str) -> NullTranslations:
    # Compiled here, so that there is no .mo file to fall behind its source.
    entries = catalogue(language)
    return GNUTranslations(BytesIO(entries.to_binary())) if entries else NullTranslations()


class PageWording(Wording):
    """Puts messages in words for a page or a document: in her language, and with no flag or path.

    `controls` has the label of the page's control for each option that it can set.
    """

    def __init__(self, language: str, controls: Mapping[str, Message] | None = None) -> None:
        self.language, self.controls = language, controls or {}
        self.translations = _translations(language)

    def option(self, name: str) -> str:
        if name not in self.controls:
            raise NoSuchControl(name)
        label = self(self.controls[name])
        return f"«{label}»" if self.language == "it" else f"“{label}”"

    def command(self, name: str) -> str:
        raise NoSuchControl(name)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, PurePath):
            return value.name
        text = super().format_field(value, format_spec)
        if self.language == "it" and isinstance(value, Number):
            return text.translate(_ITALIAN_SEPARATORS)
        return text
