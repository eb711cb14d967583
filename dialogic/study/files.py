"""A study as the commands see it: records in, and records out."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ..atomic import atomic_path
from ..provenance import Provenance
from ..records import Record
from .corrections.stamps import new_export, stamp
from .decisions import uncoded
from .history import acting
from .imports import insert_records
from .sample import with_sample_marks
from .store import Study


def each_record(study: Study) -> Iterator[Record]:
    """The records, each stamped as exported. One with no suggestions yet is one unlabelled span."""
    numbers, export = study.numbers(), new_export()
    ids = dict(zip(numbers, study.text_ids(numbers), strict=True))
    for number, record in with_sample_marks(study, study.records(numbers)):
        record.spans = record.spans or uncoded(record.text)
        record.origin = stamp(record, ids[number], export)
        yield record


def read_study(path: Path) -> tuple[list[Record], Provenance]:
    with closing(Study.open(path, migrate=False)) as study:
        return list(each_record(study)), provenance(study)


def provenance(study: Study) -> Provenance:
    """Which model made its suggestions. Learning from checks voids that model's measured error."""
    signs = "teaches = 'read'", "fit != ''"
    has_learnt = all(study.rows(f"SELECT 1 FROM queue WHERE {each} LIMIT 1") for each in signs)
    return replace(study.info, quality={}) if has_learnt and study.info.quality else study.info


def write_study(path: Path, records: Iterable[Record], info: Provenance) -> None:
    with (
        atomic_path(path, private=True) as scratch,
        closing(Study.create(scratch, info)) as study,
        acting(study, "", "add", undoable=False) as action,
    ):
        insert_records(action, records, whole=True)
