"""What a user may choose about a report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...dialogical_weights import WEIGHTS
from ...inference.errors import InputError
from ...inference.message import gettext

UNITS = ("spans", "words")
DATE_STEPS = ("day", "week", "month", "year")


@dataclass(frozen=True)
class ReportOptions:
    """The options of a report, with the defaults that every front shares."""

    language: str = "it"
    by: Sequence[str] = ()  # columns whose groups to compare; "a+b" crosses two
    paired: str | None = None  # the column that tells before from after
    where: Sequence[str] = ()  # conditions such as "ruolo=docente" or "eta>=30"
    bands: Mapping[str, Sequence[float]] = field(default_factory=dict)  # where each band starts
    dates: str = "day"  # the step by which dates are grouped
    unit: str = "spans"  # what the compared shares are shares of
    id_column: str | None = None  # the column that tells who answered
    weights: Mapping[str, float] | None = None  # a lab's own, in place of the default ones
    title: str | None = None  # by default, one made of the study's name
    texts: bool = True  # whether the report may quote the texts
    columns: Sequence[str] = ()  # those that the outputs may hold, besides the compared ones
    own_ids: bool = False  # whether respondents go by the study's ids, and not by neutral codes
    of_model: bool = False  # whether to study the model's own labels, and not a person's

    def __post_init__(self) -> None:
        for name, choices in (("language", ("it", "en")), ("dates", DATE_STEPS), ("unit", UNITS)):
            if (found := getattr(self, name)) not in choices:
                raise InputError(
                    gettext(
                        '"{found}" is no choice for {name}. Choose from {choices}.',
                        found=found,
                        name=name,
                        choices=choices,
                    )
                )
        if self.weights is not None and not (
            self.weights and all(map(math.isfinite, self.weights.values()))
        ):
            raise InputError(gettext("Give at least one weight, and only numbers."))

    @property
    def weights_in_use(self) -> Mapping[str, float]:
        return self.weights or WEIGHTS

    @property
    def weight_scale(self) -> tuple[float, float]:
        """The ends of the weights' scale: 0 and 1, or -1 and 1, or else the extremes given."""
        low, high = min(self.weights_in_use.values()), max(self.weights_in_use.values())
        if low >= -1 and high <= 1:
            return -1 if low < 0 else 0, 1
        return (low, high) if low < high else (min(low, 0), max(high, 0))
