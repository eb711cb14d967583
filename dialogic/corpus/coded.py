"""Any coded file as records with spans: coded by hand, reviewed, or straight from the model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..formats.cells import as_text
from ..formats.limits import check_file
from ..formats.plain import read_json_lines
from ..formats.records import json_record
from ..formats.tables import (
    TABLE_SUFFIXES,
    WORKBOOK_SUFFIXES,
    ReadOptions,
    Table,
    read_tables,
    sheet_tables,
)
from ..inference.errors import InputError, did_you_mean
from ..inference.repertoires import LABELS, family_of, find_label, known_names
from ..inference.spans import trim
from ..records import Record, complete_span
from ..review.layout import ORIGINALS_SHEET, OWN_SHEETS, ReviewInfo
from ..review.reading import Originals, is_review, read_originals, read_review
from .convention import SPAN_NAMES, RawRecord, table_records
from .repair import EXACT, repair


@dataclass
class CodedFile:
    name: str
    extra_labels: Sequence[str] = ()
    records: list[Record] = field(default_factory=list)
    info: ReviewInfo = field(default_factory=ReviewInfo)
    outcomes: Counter[str] = field(default_factory=Counter)  # records, by what became of them
    unusable_labels: Counter[str] = field(default_factory=Counter)  # spans, by spelling
    typed_texts: dict[int, str] = field(default_factory=dict)  # of the records that were rebuilt

    def report(self) -> str:
        lines = [f"{self.name}: {self.outcomes.total():,} records"]
        lines += [f"  {count:>7,} {outcome}" for outcome, count in sorted(self.outcomes.items())]
        for name, count in self.unusable_labels.most_common():
            reason = f'"{name}" is not a repertoire.' if name else "no label."
            lines.append(
                f"  {count:>7,} spans not counted: {reason}{did_you_mean(name, known_names())}"
            )
        return "\n".join(lines)

    def add_typed(self, raws: Iterable[RawRecord]) -> None:
        """Records coded by hand, which may need repair."""
        for raw in raws:
            coded = [pair for pair in zip(raw.pieces, raw.labels, strict=True) if pair[0].strip()]
            if not coded:
                self.outcomes["left out: no spans"] += 1
                continue
            labels = [self._label(spelling) for _, spelling in coded]
            text, spans, outcome = repair(raw.text, [piece for piece, _ in coded], labels)
            self.outcomes[outcome] += 1
            if text != raw.text:
                self.typed_texts[len(self.records)] = raw.text
            question = {"domanda": raw.question} if raw.question else {}
            described = [complete_span(text, vars(span)) for span in spans]
            self.records.append(Record(text, question | raw.fields, "domanda", described))

    def add_json(self, where: str, fields: dict[str, Any]) -> None:
        """A JSONL line or a dataset's row: `text`, and `spans` with `start`, `end` and `label`."""
        spans = fields.pop("spans", None)
        record = json_record(where, fields, ReadOptions())
        if not isinstance(spans, list) or not all(_is_span(span, record.text) for span in spans):
            raise InputError(
                f'{where}: expected "spans", each with a "start" and "end" inside the text. '
                "Label the file first."
            )
        if _is_partition(record.text, spans):
            self.outcomes[EXACT] += 1
            record.spans = [
                complete_span(record.text, {**span, "label": self._json_label(span)})
                for span in spans
            ]
            self.records.append(record)
        else:
            pieces = [record.text[span["start"] : span["end"]] for span in spans]
            labels = [as_text(span.get("label")) for span in spans]
            self.add_typed([RawRecord(record.text, record.question, record.fields, pieces, labels)])

    def _json_label(self, span: dict[str, Any]) -> str | None:
        spelling = as_text(span.get("label"))
        ours = span.get("family") == family_of(spelling)  # so a retrained model's own label stays
        return spelling if ours and spelling else self._label(spelling)

    def _label(self, spelling: str) -> str | None:
        if (label := find_label(spelling, tuple(self.extra_labels))) is None:
            self.unusable_labels[spelling.strip().lower()] += 1
        return label


def read_coded(
    path: str | Path, extra_labels: Sequence[str] = (), options: ReadOptions | None = None
) -> CodedFile:
    path, options = Path(path), options or ReadOptions()
    check_file(path)
    coded = CodedFile(path.name, extra_labels)
    if path.suffix.lower() == ".jsonl":
        for where, fields in read_json_lines(path, options.encoding):
            coded.add_json(where, fields)
    elif path.suffix.lower() in TABLE_SUFFIXES:
        _read_spreadsheet(path, options, coded)
    else:
        raise InputError(f"{path}: a coded file must be .xlsx, .csv, .tsv or .jsonl.")
    used = (span["label"] for record in coded.records for span in record.spans if span["label"])
    coded.info.labels = list(dict.fromkeys([*LABELS, *coded.info.labels, *used]))
    return coded


def is_coded(path: Path, options: ReadOptions) -> bool:
    """Whether a file has spans, and is not only texts."""
    check_file(path)
    if path.suffix.lower() == ".jsonl":
        return any("spans" in fields for _, fields in read_json_lines(path, options.encoding))
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return False
    try:
        tables = list(read_tables(path, SPAN_NAMES, options, flag=""))
    except InputError:
        return False
    return any(table.find(SPAN_NAMES) is not None for table in tables)


def _read_spreadsheet(path: Path, options: ReadOptions, coded: CodedFile) -> None:
    originals: Originals = {}
    names: dict[str, str] = {}
    tables: list[Table]
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from ..formats.xlsx import read_sheets

        sheets = read_sheets(path)
        if hidden := [sheet for sheet in sheets if sheet.name == ORIGINALS_SHEET]:
            coded.info, names, originals = read_originals(path, hidden[0])
            sheets = [sheet for sheet in sheets if sheet.name not in OWN_SHEETS]
        tables = sheet_tables(path, sheets, SPAN_NAMES, options, flag="")
    else:
        tables = list(read_tables(path, SPAN_NAMES, options, flag=""))
    if originals or any(map(is_review, tables)):
        labels = [*coded.info.labels, *coded.extra_labels]
        coded.records = read_review(tables, originals, names, labels)
        coded.outcomes[EXACT] = len(coded.records)
    else:
        coded.add_typed(raw for table in tables for raw in table_records(table))


def _is_span(span: Any, text: str) -> bool:
    return (
        isinstance(span, dict)
        and all(isinstance(span.get(edge), int) for edge in ("start", "end"))
        and 0 <= span["start"] < span["end"] <= len(text)
    )


def _is_partition(text: str, spans: Sequence[dict[str, Any]]) -> bool:
    end = 0
    for span in spans:
        if span["start"] < end or trim(text, end, span["start"]):
            return False
        end = span["end"]
    return not text[end:].strip()
