"""A study as the commands see it: records in, and records out."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from ..atomic import atomic_path
from ..provenance import Provenance
from ..records import Record
from .codebook import admit_labels
from .decisions import uncoded
from .store import Study
from .teams import codings


def each_record(study: Study) -> Iterator[Record]:
    """A text that the model has not read yet is one span with no label."""
    for _, record in study.records(study.numbers()):
        record.spans = record.spans or uncoded(record.text)
        yield record


def read_study(path: Path) -> tuple[list[Record], Provenance]:
    with closing(Study.open(path, migrate=False)) as study:
        return list(each_record(study)), study.info


def read_codings(path: Path) -> dict[str, list[Record]]:
    """By coder, her own coding of the texts that several people coded. The lists run in step."""
    with closing(Study.open(path, migrate=False)) as study:
        return codings(study)


def write_study(path: Path, records: Iterable[Record], info: Provenance) -> None:
    with atomic_path(path) as scratch:
        scratch.unlink(missing_ok=True)
        with closing(Study.create(scratch, info)) as study, study.transaction():
            labels: dict[str | None, None] = {}
            for record in records:
                study.insert(record)
                labels |= dict.fromkeys(span["label"] for span in record.spans)
            admit_labels(study, labels)
