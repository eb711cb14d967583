"""What an operation reads: files, folders, or records that are already in memory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from ..files.attributes import FILE_FIELD, Attributes
from ..files.checks.language import check_new_texts
from ..files.coded import CodedFile
from ..files.folders import list_sources
from ..files.hand_coded.repair import EXACT
from ..files.registry import CODED_SUFFIXES, READABLE_SUFFIXES
from ..files.sources import read_sources
from ..inference.checkpoint import Checkpoint
from ..notices import warn
from ..provenance import Provenance
from ..records import Record, as_text, with_named_stratum
from .options import InputOptions, OutputOptions, PathOrRecord

Given = PathOrRecord | Iterable[PathOrRecord]

_NAMED = 3  # files in a title


class Inputs:
    """Finds the files at once, so that an output can be checked against them, and reads them later.

    With `uncoded`, files of mere texts are read too. `leave_out` are not taken from a folder, which
    may hold the output. `info` says which model labelled the records that are given in memory.
    """

    def __init__(
        self,
        given: Given,
        options: InputOptions | None = None,
        *,
        uncoded: bool = False,
        leave_out: Iterable[Path | None] = (),
        info: Provenance | None = None,
    ) -> None:
        self.options, self._uncoded, self._info = options or InputOptions(), uncoded, info
        self.records, self.named = records_and_paths(given)
        self.attributes = Path(self.options.attributes) if self.options.attributes else None
        suffixes = READABLE_SUFFIXES if uncoded else CODED_SUFFIXES
        self.sources = list_sources(self.named, suffixes, [*leave_out, self.attributes])

    @property
    def paths(self) -> list[Path]:
        """Every file that is read."""
        return [*(source.path for source in self.sources), *filter(None, [self.attributes])]

    @property
    def name(self) -> str:
        """The first files' or folders' names, for a title."""
        names = [path.resolve().name for path in self.named] or ["dialogic"]
        more = f" (+{len(names) - _NAMED})" if len(names) > _NAMED else ""
        return ", ".join(names[:_NAMED]) + more

    @cached_property
    def coded(self) -> CodedFile:
        """Everything as one file, the given records first. It warns of what needed repair."""
        options = self.options
        if self.sources:
            coded = read_sources(self.sources, options, options.extra_labels, None, self._uncoded)
            if coded.unusable_labels or coded.outcomes.keys() - {EXACT}:
                warn(coded.report())
        else:
            coded = CodedFile(self.name, info=self._info or _unknown_model(self.records))
        if self.sources and self.records:
            coded.records = [*with_named_stratum(self.records), *with_named_stratum(coded.records)]
        else:
            coded.records[:0] = self.records
        if self.attributes:
            alone = self.sources[0].path.name if self.sources else ""
            table = Attributes(self.attributes, coded.records, options.id_column, alone)
            coded.records = list(table.joined(coded.records))
        return coded

    def check_language(self) -> None:
        """Refuses a file whose texts have no spans yet and are not Italian."""
        names = {source.name for source in self.sources if source.name}
        by_file = defaultdict(list)
        for record in self.coded.records:
            name = as_text(record.fields.get(FILE_FIELD))
            by_file[name if name in names else self.name].append(record)
        for name, records in by_file.items():
            check_new_texts(records, name, self.options.any_language)


def records_and_paths(given: Given) -> tuple[list[Record], list[Path]]:
    """Sorts one or several records and paths into the two kinds."""
    items = [given] if isinstance(given, str | PathLike | Record) else list(given)
    if not all(isinstance(item, str | PathLike | Record) for item in items):
        raise TypeError("Expected records, as `read` gives them, or the paths of files.")
    records = [item for item in items if isinstance(item, Record)]
    return records, [Path(item) for item in items if not isinstance(item, Record)]


def labels_in(records: Iterable[Record]) -> list[str]:
    """The labels that the spans have, in the order of their first use."""
    labels = (span["label"] for record in records for span in record.spans)
    return list(dict.fromkeys(filter(None, labels)))


def _unknown_model(records: Iterable[Record]) -> Provenance:
    shipped = Provenance.of_model(Checkpoint(), OutputOptions.language)
    labels = list(dict.fromkeys([*shipped.labels, *labels_in(records)]))
    return replace(shipped, labels=labels, quality=None, models=()).with_models_of(records)
