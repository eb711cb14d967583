"""Any coded file as records with spans: coded by hand, reviewed, or straight from the model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..inference.errors import InputError
from ..inference.message import Message, Option, gettext, ngettext
from ..inference.repertoires import LABELS, family_of, find_label, fold
from ..notices import collect_notices, warn
from ..pause_gc import without_collector
from ..provenance import Provenance
from ..records import Record, as_text, complete_span
from .checks.garbled import Accents, may_be_ours
from .hand_coded.coders import SPAN_NAMES, has_coding
from .hand_coded.layout import RawRecord, share_cells, table_records
from .hand_coded.placing import place
from .hand_coded.repair import EXACT, repair
from .hand_coded.report import NO_SPANS, repair_report
from .hand_coded.sheets import typed_records
from .hand_coded.suggestions import warn_if_suggested
from .jsonl import read_spans, take_audit
from .limits import check_file
from .options import ReadOptions
from .registry import (
    CODED_SUFFIXES,
    FORMATS,
    TABLE_SUFFIXES,
    WORKBOOK_SUFFIXES,
    kind_of,
    load,
)
from .tables.table import TEXT_NAMES, Table, read_tables, sheet_tables
from .text import read_json_lines, with_encoding
from .uncoded import json_record
from .workbook.hidden_sheet import HiddenSheet, read_hidden
from .workbook.layout import HEADERS, HIDDEN_SHEET, OWN_SHEETS
from .workbook.reading import restore_records
from .workbook.rows import is_review

_HEADER_NAMES = (*SPAN_NAMES, *HEADERS["family"])  # so that a renamed STRALCIO can be named
_ANY_HEADER = (*_HEADER_NAMES, "stralci*", *TEXT_NAMES)  # also of coders, and of uncoded sheets
_NO_OPTIONS = ReadOptions()


@dataclass
class CodedFile:
    """The records of one or more coded files, and what it took to read them."""

    name: str
    extra_labels: Sequence[str] = ()
    records: list[Record] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # each record's RECORD, in a review file
    info: Provenance = field(default_factory=Provenance)
    outcomes: Counter[str] = field(default_factory=Counter)  # records, by what became of them
    unusable_labels: Counter[str] = field(default_factory=Counter)  # spans, by spelling
    typed_texts: dict[int, str] = field(default_factory=dict)  # of the records that were rebuilt
    for_training: bool = False  # a hand-coded text is then repaired to fit its spans
    label_columns: list[str] = field(default_factory=list)  # where there are several to choose from

    def report(self) -> Message:
        """What became of its records, and which labels could not be used."""
        return repair_report(self.name, self.outcomes, self.unusable_labels)

    def add_exact(self, records: Sequence[Record]) -> None:
        """Adds records whose spans need no repair."""
        self.records += records
        self.outcomes[EXACT] += len(records)

    def add_typed(self, raws: Iterable[RawRecord]) -> None:
        """Adds records that were coded by hand. Each text stays whole, however little is coded."""
        unplaced = []
        for raw in raws:
            if not (text := raw.text if raw.text.strip() else " ".join(raw.pieces).strip()):
                continue
            fields, rows = share_cells(raw)
            keys = [
                {"label": self._label(label) if label.strip() or piece.strip() else None} | row
                for piece, label, row in zip(raw.pieces, raw.labels, rows, strict=True)
            ]
            for key, label in zip(keys, raw.labels, strict=True):
                if label.strip() and not key["label"]:  # so that what she typed is not lost
                    key["note"] = label.strip()
            placed = place(text, raw.pieces, keys)
            self.outcomes[placed.outcome] += 1
            unplaced += placed.unplaced
            question = {raw.question_field: raw.question} if raw.question else {}
            self.records.append(Record(text, question | fields, raw.question_field, placed.spans))
        if unplaced:
            warn(
                ngettext(
                    "{file}: {count:,} span has no place in its text, and is kept as a note: "
                    '"{words}".',
                    "{file}: {count:,} spans have no place in their text, and are kept as notes. "
                    'The first: "{words}".',
                    len(unplaced),
                    file=self.name,
                    words=unplaced[0][:60],
                )
            )

    def add_repaired(self, raws: Iterable[RawRecord]) -> None:
        """Adds hand-coded records to train on: only what is coded, in texts repaired to fit."""
        for raw in raws:
            coded = [at for at, piece in enumerate(raw.pieces) if piece.strip()]
            if not coded:
                self.outcomes[NO_SPANS] += 1
                continue
            labels = {at: self._label(raw.labels[at]) for at in coded}
            # Each piece's number stands in for its label, to find its row again afterwards.
            pieces = [raw.pieces[at] for at in coded]
            text, spans, outcome = repair(raw.text, pieces, list(map(str, coded)))
            self.outcomes[outcome] += 1
            if text != raw.text:
                self.typed_texts[len(self.records)] = raw.text
            question = {raw.question_field: raw.question} if raw.question else {}
            fields, rows = share_cells(raw)
            described = [
                complete_span(text, vars(span) | {"label": labels[at]} | rows[at])
                for span in spans
                for at in [int(span.label or 0)]
            ]
            self.records.append(Record(text, question | fields, raw.question_field, described))

    def add_json(self, where: Message | str, fields: dict[str, Any]) -> None:
        """Adds a JSONL line or a dataset's row: `text`, and `spans` with their ends and labels."""
        stored, audit = fields.pop("spans", None), take_audit(fields)
        record = json_record(where, fields, _NO_OPTIONS)
        spans, outcome = read_spans(where, stored, record.text, audit)
        self.outcomes[outcome] += 1
        for span in spans:
            span["label"] = self._json_label(span)
        record.spans, record.audit = [complete_span(record.text, span) for span in spans], audit
        self.records.append(record)

    def _json_label(self, span: dict[str, Any]) -> str | None:
        spelling = as_text(span.get("label"))
        ours = span.get("family") == family_of(spelling)  # so a retrained model's own label stays
        return spelling if ours and spelling else self._label(spelling)

    def _label(self, spelling: str) -> str | None:
        if (label := find_label(spelling, tuple(self.extra_labels))) is None:
            self.unusable_labels[spelling.strip().lower()] += 1
        return label


@without_collector()
def read_coded(
    path: str | Path,
    extra_labels: Sequence[str] = (),
    options: ReadOptions | None = None,
    for_training: bool = False,
) -> CodedFile:
    """Reads a file's texts and spans. `extra_labels` are admitted beside the 24 repertoires."""
    path, options = Path(path), options or ReadOptions()
    check_file(path)
    coded = CodedFile(path.name, extra_labels, for_training=for_training)
    if path.suffix.lower() not in CODED_SUFFIXES:
        raise InputError(
            gettext("{file}: a coded file must be {suffixes}.", file=path, suffixes=CODED_SUFFIXES),
            code="not_coded_format",
        )
    load(FORMATS[path.suffix.lower()].coded_reader)(path, with_encoding(path, options), coded)
    used = (span["label"] for record in coded.records for span in record.spans if span["label"])
    coded.info.labels = list(dict.fromkeys([*LABELS, *coded.info.labels, *used]))
    coded.info = coded.info.with_models_of(coded.records)
    return coded


def is_coded(path: Path, options: ReadOptions) -> bool:
    """Whether a file has spans, and is not only texts."""
    check_file(path)
    if kind_of(path) == "json_lines":
        return any("spans" in fields for _, fields in read_json_lines(path, options.encoding))
    with collect_notices(), suppress(InputError):  # a bad row is for its reader to name
        if any(is_review(table) or has_coding(table) for table in _headers(path, options)):
            return True
    return kind_of(path) == "project"


def is_review_file(path: Path, options: ReadOptions) -> bool:
    """Whether a file is a project, or a spreadsheet in our own layout."""
    return kind_of(path) == "project" or any(map(is_review, _headers(path, options)))


def _headers(path: Path, options: ReadOptions) -> list[Table]:
    if path.suffix.lower() in TABLE_SUFFIXES:
        with collect_notices(), suppress(InputError):
            return list(read_tables(path, _ANY_HEADER, options))
    return []


def read_json_spans(path: Path, options: ReadOptions, coded: CodedFile) -> None:
    """Fills `coded` from a .jsonl file."""
    is_ours = True
    for where, fields in read_json_lines(path, options.encoding):
        is_ours = is_ours and may_be_ours(fields.get("spans"))
        coded.add_json(where, fields)
    Accents(path, (record.text for record in coded.records)).check(is_ours)


def read_study(path: Path, options: ReadOptions, coded: CodedFile) -> None:
    """Fills `coded` from a study of the workbench."""
    from ..study import files

    records, coded.info = files.read_study(path)
    coded.add_exact(records)


def read_refi(path: Path, options: ReadOptions, coded: CodedFile) -> None:
    """Fills `coded` from a REFI-QDA project."""
    from .qda.refi import read_qdpx

    coded.add_exact(read_qdpx(path, coded.extra_labels))


def read_label_studio(path: Path, options: ReadOptions, coded: CodedFile) -> None:
    """Fills `coded` from Label Studio's tasks."""
    from .qda.label_studio import read_tasks

    coded.add_exact(read_tasks(path, coded.extra_labels, next(iter(options.text_columns), None)))


def read_spreadsheet(path: Path, options: ReadOptions, coded: CodedFile) -> None:
    """Fills `coded` from a review file of ours, or from a table that was coded by hand."""
    hidden = HiddenSheet()
    tables: list[Table]
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from .tables.xlsx import read_sheets

        sheets = read_sheets(path)
        if found := [sheet for sheet in sheets if sheet.name == HIDDEN_SHEET]:
            hidden = read_hidden(path, found[0])
            coded.info = hidden.info
            sheets = [sheet for sheet in sheets if sheet.name not in OWN_SHEETS]
        names = _HEADER_NAMES if found else SPAN_NAMES if coded.for_training else _ANY_HEADER
        tables = sheet_tables(path, sheets, names, options, quiet_rows=bool(found))
    else:
        tables = list(
            read_tables(path, _HEADER_NAMES if coded.for_training else _ANY_HEADER, options)
        )
    if hidden.version or any(map(is_review, tables)):
        tables = [table for table in tables if not _is_aside(table)] or tables
        if options.label_column and fold(options.label_column) not in map(fold, HEADERS["label"]):
            raise InputError(
                gettext(
                    "{file} is a review file, whose labels are in {column}.",
                    file=path,
                    column=HEADERS["label"][0],
                ),
                gettext("Leave out {option}.", option=Option("label_column")),
            )
        labels = [*coded.info.labels, *coded.extra_labels]
        numbered = restore_records(tables, hidden, labels)
        coded.add_exact(list(numbered.values()))
        coded.numbers = list(numbered)
    else:
        if coded.for_training:
            coded.add_repaired(raw for table in tables for raw in table_records(table))
        else:
            raws, coded.label_columns = typed_records(tables, options.label_column)
            coded.add_typed(raws)
        Accents(path, (record.text for record in coded.records)).check()
        warn_if_suggested(tables)


def _is_aside(table: Table) -> bool:
    """Whether it is only a sheet of texts that someone added beside a review."""
    return not is_review(table) and table.find(SPAN_NAMES) is None
