"""What a study keeps of its lab's own: dialogical weights, and wordings of the definitions."""

import math
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ..inference.errors import InputError
from ..inference.message import gettext
from .codebook import check_label
from .history import acting
from .store import STUDY, Study


class Conventions(NamedTuple):
    weights: Mapping[str, float] | None  # None: the default ones
    definitions: Mapping[str, str]


def conventions(study: Study) -> Conventions:
    """Gives what the study's reports should use in the place of the defaults."""
    return Conventions(study.get(STUDY, "weights") or None, study.get(STUDY, "codebook") or {})


def read_conventions(path: Path) -> Conventions:
    with closing(Study.open(path, migrate=False)) as study:
        return conventions(study)


def set_weights(study: Study, coder: str, weights: Mapping[str, float] | None) -> None:
    """Keeps a lab's weights in the study. None brings back the default ones."""
    with acting(study, coder, "weights") as action:
        for label in weights or ():
            check_label(study, label)
        if weights is not None and not (weights and all(map(math.isfinite, weights.values()))):
            raise InputError(gettext("Give at least one weight, and only numbers."))
        action.put(STUDY, "weights", weights and dict(weights))
