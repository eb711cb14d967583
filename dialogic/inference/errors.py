"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches

from .message import Message, Wording, gettext


class InputError(ValueError):
    """Bad input or usage: a sentence that names the cause, then any that name a remedy.

    `str` gives the wording of a terminal, and a page words `args` itself. `code` names the kind of
    error, for a program that acts on it, and `facts` holds what the sentences were filled with.
    """

    def __init__(
        self, message: object = "", /, *args: object, code: str = "", **facts: object
    ) -> None:
        super().__init__(message, *args)
        self.code, self.facts = code, {**getattr(message, "facts", {}), **facts}

    def __str__(self) -> str:
        return Wording()(*self.args)


def did_you_mean(found: str, known: Iterable[str]) -> Message | str:
    """A sentence that suggests the closest known name, or nothing when none is close."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(found.casefold(), by_folded, n=1, cutoff=0.75)
    return gettext('Did you mean "{name}"?', name=by_folded[close[0]]) if close else ""


def first_line(error: BaseException) -> str:
    """The gist of a library's error, short enough to end a message of ours."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def needs_full_install(package: str) -> InputError:
    """The error for work that needs a package of the full install, such as torch."""
    return InputError(
        gettext("This needs {package}, which the light install leaves out.", package=package),
        gettext("In the project's folder: {command}", command="pip install ."),
    )
