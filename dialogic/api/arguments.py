"""Arguments that may be one thing or several."""

from collections.abc import Sequence
from os.path import isfile

from ..files.registry import READABLE_SUFFIXES
from ..inference.message import gettext
from ..notices import warn
from ..operations.inputs import Given, records_and_paths
from ..operations.options import PathOrRecord


def several(names: str | Sequence[str]) -> Sequence[str]:
    """Lists one name or several."""
    return [names] if isinstance(names, str) else names


def warn_if_path(text: object) -> None:
    """Warns of a string that is taken as a text, though it names a file."""
    if isinstance(text, str) and text.lower().endswith(READABLE_SUFFIXES) and isfile(text):  # noqa: PTH113 (false for any text that cannot be a name)
        warn(
            gettext('"{name}" is taken as the text itself, and not as a file.', name=text),
            code="path_as_text",
        )


def studies(given: Given) -> list[PathOrRecord]:
    """Lists one or several records and paths."""
    records, paths = records_and_paths(given)
    return [*records, *paths]
