"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or usage. The message names the cause and, where there is one, the remedy."""


def did_you_mean(found: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest known name, or nothing when none is close."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(found.casefold(), by_folded, n=1, cutoff=0.75)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""


def first_line(error: BaseException) -> str:
    """The gist of a library's error, short enough to end a message of ours."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__
