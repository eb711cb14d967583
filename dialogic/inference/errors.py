"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or usage. The message names the cause and, where there is one, the remedy.

    That is its wording in a terminal. A page words it from `code` and `facts`: see
    `rendering.messages`.
    """

    def __init__(
        self, message: object = "", /, *args: object, code: str = "", **facts: object
    ) -> None:
        super().__init__(message, *args)
        self.code, self.facts = code, facts


def did_you_mean(found: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest known name, or nothing when none is close."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(found.casefold(), by_folded, n=1, cutoff=0.75)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""


def first_line(error: BaseException) -> str:
    """The gist of a library's error, short enough to end a message of ours."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def needs_full_install(cause: str) -> InputError:
    return InputError(
        f"{cause}, which the light install leaves out. In the project's folder: pip install ."
    )
