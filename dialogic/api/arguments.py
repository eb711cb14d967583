"""Arguments that may be one thing or several."""

from collections.abc import Sequence

from ..operations.inputs import Given, records_and_paths
from ..operations.options import PathOrRecord


def several(names: str | Sequence[str]) -> Sequence[str]:
    """Lists one name or several."""
    return [names] if isinstance(names, str) else names


def studies(given: Given) -> list[PathOrRecord]:
    """Lists one or several records and paths."""
    records, paths = records_and_paths(given)
    return [*records, *paths]
