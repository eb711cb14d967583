"""The repertoires and themes that an export offers to the other tool."""

from collections.abc import Iterable

from ...inference.repertoires import LABELS
from ...provenance import Provenance
from ...records import Record


def labels_of(records: Iterable[Record], info: Provenance) -> list[str]:
    used = (span["label"] for record in records for span in record.spans if span["label"])
    return list(dict.fromkeys([*LABELS, *info.labels, *used]))


def themes_of(records: Iterable[Record]) -> list[str]:
    spans = (span for record in records for span in record.spans)
    return sorted({theme for span in spans for theme in span.get("themes", ())})
