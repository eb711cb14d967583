"""Which model made the suggestions, and how far its shares may be wrong."""

from collections.abc import Mapping
from typing import Any

from ...inference.checkpoint import Checkpoint
from ...inference.message import Message, gettext, ngettext
from ...rendering.tables import ReportTable
from ..data.measures import FAMILY, REPERTOIRE
from ..statistics.counting import Counts
from .wording import ReportWording

_LISTS = {FAMILY: "families", REPERTOIRE: "repertoires"}


class ModelError:
    """A model's measured error. With no `quality` on file, the shipped model's is assumed."""

    def __init__(self, quality: Mapping[str, Any] | None) -> None:
        shipped = Checkpoint().settings.quality
        self.is_assumed, self.is_shipped = quality is None, quality == shipped
        self.quality = shipped if quality is None else quality

    def origin(self) -> Message:
        """The sentence of the methods that says which model it was."""
        if self.is_assumed:
            return gettext(
                "Cuts and labels were suggested by the model shipped with dialogic [to "
                "confirm: the file does not say which model made it]."
            )
        if self.is_shipped:
            return gettext("Cuts and labels were suggested by the model shipped with dialogic.")
        return gettext(
            "Cuts and labels were suggested by a model adapted to the study, or other "
            "than the one shipped with this version [say which]."
        )

    def sentences(self, counts: Counts) -> list[Message]:
        """How much a person checked, and how wrong the rest may be."""
        if not counts.unchecked:
            return [gettext("A person checked every span.")]
        unchecked = ngettext(
            "{count} of {spans} spans is the model's suggestion, which nobody has checked.",
            "{count} of {spans} spans are the model's suggestions, which nobody has checked.",
            counts.unchecked,
            spans=counts.spans.total(),
        )
        if not self.quality:
            return [unchecked, gettext("This model's error in the shares has not been measured.")]
        worst = {
            key: 100
            * max(abs(error) for test in self.quality.values() for error in test[key].values())
            for key in _LISTS.values()
        }
        size = gettext(
            "On test texts, the model missed a repertoire's share by up to "
            "{repertoires:.0f} percentage points, and a family's by up to {families:.0f}. "
            "On few texts, or on texts of another kind, the error can be larger.",
            **worst,
        )
        assumed = gettext(
            "The file does not say which model made it: the figures are those of the shipped model."
        )
        return [unchecked, size, assumed] if self.is_assumed else [unchecked, size]

    def tables(self, counts: Counts, say: ReportWording) -> list[ReportTable]:
        """The error in each share, if it was measured and any span is unchecked."""
        if not (counts.unchecked and self.quality):
            return []
        tests = self.quality.values()
        rows = [
            [
                say.measure(level, name),
                *(round(100 * test[_LISTS[level]].get(name, 0.0), 1) for test in tests),
            ]
            for level, names in ((FAMILY, counts.families), (REPERTOIRE, counts.labels))
            for name in names
        ]
        columns = [f"{source} (n = {test['texts']})" for source, test in self.quality.items()]
        note = gettext(
            "The model's share of spans minus the analysts', in percentage points, on "
            "test texts that it was never trained on."
        )
        return [say.table(gettext("The model's error"), ["", *columns], rows, note, digits=1)]
