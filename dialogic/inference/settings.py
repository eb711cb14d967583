"""How a checkpoint reads text and cuts it: the "dialogic" entry of its config.json."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from .errors import InputError
from .message import gettext

CHECKPOINT_FORMAT = 1


@dataclass
class Settings:
    format_version: int = CHECKPOINT_FORMAT
    weights: str = ""  # a digest, which tells two revisions of a checkpoint apart
    window: int = 192  # tokens, the special ones included
    overlap: int = 24  # tokens that two neighbouring windows share
    cleaning: list[str] = field(default_factory=list)  # names from `cleaning.STEPS`
    line_break_id: int | None = None  # the token that stands for a line break
    threshold: float = 0.5  # the boundary probability from which to cut
    context: bool = False  # whether a classifier also reads the neighbouring spans
    paired: bool = False  # whether a classifier has its segmenter in a subfolder
    label_bias: list[float] = field(default_factory=list)  # added to the joint model's logits
    repeat_odds: float = 1.0  # multiplies the odds of one label on both sides of a sure cut
    temperature: float = 1.0  # divides the label logits, to calibrate the confidence
    doubt_below: float = 0.5  # the confidence under which a review workbook marks a row
    quality: dict[str, Any] = field(default_factory=dict)  # measured error, quoted by reports

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "Settings":
        stored = config.get("dialogic") or {}
        if stored.get("format_version", CHECKPOINT_FORMAT) > CHECKPOINT_FORMAT:
            raise InputError(
                gettext(
                    "The model has format version {found}, and this release reads up to {newest}.",
                    found=stored["format_version"],
                    newest=CHECKPOINT_FORMAT,
                ),
                gettext("Upgrade dialogic."),
            )
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
