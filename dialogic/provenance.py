"""What a coded file or a study says about itself, and about the models behind its suggestions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from .inference.repertoires import LABELS
from .records import Record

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

    def with_models_of(self, records: Iterable[Record]) -> "Provenance":
        """Takes the models that the spans name, if the file itself names none."""
        if self.models:
            return self
        names = (span.get("model") for record in records for span in record.spans)
        models = list(dict.fromkeys(name for name in names if name and isinstance(name, str)))
        return replace(self, models=models, quality={}) if models else self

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
