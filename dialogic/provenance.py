"""What a coded file or a study says about itself, and about the models behind its suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from .inference.repertoires import LABELS

if TYPE_CHECKING:
    from .inference.checkpoint import Checkpoint


@dataclass
class Provenance:
    """What a review file says about itself and about the model that filled it."""

    language: str = "it"
    labels: Sequence[str] = LABELS
    doubt_below: float = 0.5
    quality: dict[str, Any] | None = None  # None: the file does not say which model made it
    models: Sequence[str] = ()  # the identifiers of those that made suggestions, the latest last

    @classmethod
    def of_model(cls, checkpoint: "Checkpoint", language: str) -> "Provenance":
        labels, settings = list(dict.fromkeys([*LABELS, *checkpoint.labels])), checkpoint.settings
        return cls(
            language, labels, settings.doubt_below, settings.quality, [checkpoint.identifier]
        )

    def after(self, model: "Provenance") -> "Provenance":
        """Once `model` has suggested again. Checked spans keep what earlier ones suggested."""
        if self.models[-1:] == model.models:
            return self
        return replace(
            self,
            labels=list(dict.fromkeys([*self.labels, *model.labels])),
            doubt_below=model.doubt_below,
            quality=model.quality,
            models=[*(name for name in self.models if name not in model.models), *model.models],
        )
