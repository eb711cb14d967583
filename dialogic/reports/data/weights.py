"""Reads a lab's own table of dialogical weights."""

import math
from collections.abc import Sequence
from pathlib import Path

from ...files.hand_coded.layout import LABEL_NAMES, required_column
from ...files.limits import check_file
from ...files.options import ReadOptions
from ...files.tables.table import read_tables
from ...inference.errors import InputError, did_you_mean
from ...inference.message import gettext
from ...inference.repertoires import find_label, known_names
from ...records import as_text

_WEIGHT_NAMES = ("peso", "weight", "peso dialogico")


def read_weights(path: Path, labels: Sequence[str]) -> dict[str, float]:
    """Reads a table of repertoires and weights. `labels` are those that the study adds."""
    check_file(path)
    weights: dict[str, float] = {}
    for table in read_tables(path, _WEIGHT_NAMES, ReadOptions()):
        columns = [required_column(table, names) for names in (LABEL_NAMES, _WEIGHT_NAMES)]
        for row in table.rows:
            name, number = (as_text(row.cells[at]).strip() for at in columns)
            place = table.where(row)
            if (label := find_label(name, tuple(labels))) is None:
                raise InputError(
                    gettext('{place}: "{name}" is not a repertoire.', place=place, name=name),
                    did_you_mean(name, known_names()),
                )
            if label in weights:
                raise InputError(
                    gettext('{place}: "{name}" already has a weight.', place=place, name=name)
                )
            if not number:
                continue
            try:
                weights[label] = float(number.replace(",", ".").replace("−", "-"))
            except ValueError:
                weights[label] = math.nan
            if not math.isfinite(weights[label]):
                raise InputError(
                    gettext('{place}: "{value}" is not a number.', place=place, value=number)
                )
    if not weights:
        raise InputError(gettext("{file} has no weights.", file=path))
    return weights
