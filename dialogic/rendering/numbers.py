"""Numbers that know how they read: as a percentage, in points, or with an interval."""

import math
from dataclasses import dataclass
from typing import Any


class Share(float):
    """A number from 0 to 1 that reads as a percentage."""


class Points(float):
    """A difference of two shares, which reads in percentage points."""


class Probability(float):
    """A test's p."""


@dataclass(frozen=True)
class Ranged:
    """An estimate and its interval: one cell on a page, and three in a workbook."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, kind: type[float], value: float, low: float, high: float) -> "Ranged":
        return cls(kind(value), kind(low), kind(high))


def shown(value: Any, digits: int = 3, language: str = "en") -> str:
    """Writes a number as a reader sees it, by its kind and in her language."""
    if isinstance(value, Ranged):
        centre, low, high = (shown(each, digits, language) for each in vars(value).values())
        interval = f"[{low.rstrip('%')};\u00a0{high.rstrip('%')}]"
        return centre if math.isnan(value.low) else f"{centre} {interval}"
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if math.isnan(value):
        return "–"
    if isinstance(value, Share):
        text = f"{value:.1%}"
    elif isinstance(value, Points):
        text = f"{100 * value:+z.1f}".replace("-", "−")
    elif isinstance(value, Probability):
        # Rounded, 0.0496 would read as 0.050, which is no longer under the threshold.
        text = (
            "<\u00a00.001" if value < 0.001 else f"{value:.{4 if 0.0495 <= value < 0.05 else 3}f}"
        )
    else:
        text = f"{value:.{digits}f}"
    return text.replace(".", ",") if language == "it" else text
