"""What we tell a person, kept apart from its facts until a front puts it in her language.

`gettext`, `ngettext` and `pgettext` have the names by which Babel finds every message. They
translate nothing themselves: `dialogic.messages` holds the catalogues.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from gettext import NullTranslations
from string import Formatter
from typing import Any


@dataclass(frozen=True)
class Option:
    """An option that would help, by its Python name. A front words it as a flag or a control."""

    name: str


@dataclass(frozen=True)
class Command:
    """A `dialogic` command that would help, such as "suggest"."""

    name: str


@dataclass(frozen=True)
class Message:
    """An English template in the syntax of `str.format`, and the facts that fill it.

    A fact may be a number, a text, a path, an `Option`, a `Command`, a message, or a list.
    """

    template: str
    facts: Mapping[str, Any] = field(default_factory=dict, hash=False)
    plural: str | None = None
    context: str | None = None

    def __str__(self) -> str:
        return Wording()(self)


def gettext(template: str, /, **facts: object) -> Message:
    """A message, such as `gettext("{file} is empty.", file=path)`."""
    return Message(template, facts)


def ngettext(singular: str, plural: str, count: int, /, **facts: object) -> Message:
    """A message whose form depends on `count`, which is also one of its facts."""
    return Message(singular, {"count": count, **facts}, plural)


def pgettext(context: str, template: str, /, **facts: object) -> Message:
    """A message whose English has another translation elsewhere. `context` tells them apart."""
    return Message(template, facts, context=context)


class NoSuchControl(LookupError):
    """A front has no way to set the option, or run the command, that a sentence names."""


class Wording(Formatter):
    """Puts messages in words as a terminal shows them: in English, with options as flags."""

    translations: NullTranslations = NullTranslations()

    def __call__(self, *sentences: object) -> str:
        """Joins the sentences. One that names an option which this front lacks is left out."""
        said = []
        for sentence in sentences:
            try:
                said.append(self.format_field(sentence, ""))
            except NoSuchControl:
                continue
        return " ".join(filter(None, said))

    def option(self, name: str) -> str:
        return "--" + name.replace("_", "-")

    def command(self, name: str) -> str:
        return f"`dialogic {name}`"

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Message):
            return self.vformat(self._template(value), (), value.facts)
        if isinstance(value, Option):
            return self.option(value.name)
        if isinstance(value, Command):
            return self.command(value.name)
        if type(value) in (list, tuple):
            return ", ".join(self.format_field(each, format_spec) for each in value)
        return format(value, format_spec)

    def _template(self, message: Message) -> str:
        if message.plural is not None:
            count = message.facts["count"]
            return self.translations.ngettext(message.template, message.plural, count)
        if message.context is not None:
            return self.translations.pgettext(message.context, message.template)
        return self.translations.gettext(message.template)
