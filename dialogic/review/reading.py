"""Reads a review file back: the original texts, with the analyst's corrections."""

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..formats.alignment import skeleton, visible
from ..formats.cells import as_text, is_blank
from ..formats.tables import Table, missing_column
from ..formats.xlsx_writing import SHORTENED, cell_value
from ..inference.errors import InputError, did_you_mean
from ..inference.repertoires import find_label, fold, known_names
from ..inference.spans import LabelledSpan, Span, trim
from ..records import Record, complete_span
from .layout import HEADERS, REVIEW_FORMAT, VERSION_HEADER, ReviewInfo, cell_pieces, suggestion_of
from .recutting import ReviewRow, place_rows

if TYPE_CHECKING:
    from ..formats.xlsx import Sheet

logger = logging.getLogger(__name__)

_REQUIRED = ("record", "span", "label", "suggestion")
_YES = {"si", "yes", "x", "ok", "v", "s", "y", "1", "true", "vero"}
_NO = {"no", "n", "0", "false", "falso"}
_ALTERNATIVE = re.compile(r"([^;]+?) (\d+)%")

Originals = dict[int, Record]


def is_review(table: Table) -> bool:
    return {"record", "suggestion"} <= _our_columns(table).keys()


def read_originals(path: Path, sheet: "Sheet") -> tuple[ReviewInfo, dict[str, str], Originals]:
    """The hidden sheet: the file's info, each header's field, and the records as written."""
    try:
        about, *entries = (json.loads("".join(map(as_text, row.cells))) for row in sheet.rows)
        _check_version(path, about["format_version"])
        info = ReviewInfo(**{each.name: about[each.name] for each in fields(ReviewInfo)})
        names = {header: name for name, header in about["columns"].items()}
        return info, names, {number: Record(**entry) for number, entry in enumerate(entries, 1)}
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f'{path}: the hidden sheet "{sheet.name}" is damaged. Copy the coding sheet into a '
            "new workbook, and read that."
        ) from None


def read_review(
    tables: Sequence[Table], originals: Originals, names: dict[str, str], labels: Sequence[str]
) -> list[Record]:
    """Without `originals`, as from .csv, the texts come from the text column."""
    rows = [row for table in tables for row in _rows(table, names)]
    _adopt(rows, originals or _visible_originals(rows))
    by_record: dict[int, list[ReviewRow]] = {}
    for row in rows:
        by_record.setdefault(row.record or 0, []).append(row)
    originals = originals or _visible_originals(rows)
    if deleted := originals.keys() - by_record.keys():
        logger.warning("%d records have no rows any more, and are left out.", len(deleted))
    return [_restore(originals[number], by_record[number], labels) for number in sorted(by_record)]


def _check_version(source: Path | str, version: Any) -> None:
    if _number(version) is None or float(version) > REVIEW_FORMAT:
        raise InputError(
            f"{source} has format version {version}, and this release reads up to "
            f"{REVIEW_FORMAT}. Upgrade dialogic."
        )


def _our_columns(table: Table) -> dict[str, int]:
    keys = {fold(name): key for key, names in HEADERS.items() for name in names}
    keys[fold(VERSION_HEADER)] = "version"
    columns: dict[str, int] = {}
    for index, name in enumerate(table.columns):
        if fold(name) in keys:
            columns.setdefault(keys[fold(name)], index)
    return columns


def _number(cell: Any) -> float | None:
    text = as_text(cell).strip().replace(",", ".")
    if not re.fullmatch(r"\d+(\.\d+)?%?", text):
        return None
    return round(float(text[:-1]) / 100, 6) if text.endswith("%") else float(text)


def _rows(table: Table, names: dict[str, str]) -> Iterator[ReviewRow]:
    ours = _our_columns(table)
    for key in _REQUIRED:
        if key not in ours:
            raise missing_column(table.source, table.columns, HEADERS[key], "")
    others = {
        at: names.get(name, name)
        for at, name in enumerate(table.columns)
        if at not in ours.values()
    }
    position = 0.0
    for row in table.rows:
        where = table.where(row)
        cells = dict.fromkeys(HEADERS) | {key: row.cells[at] for key, at in ours.items()}
        if not is_blank(cells.get("version")):
            _check_version(table.source, cells["version"])
        record = _number(cells["record"])
        if not is_blank(cells["record"]) and (record is None or not record.is_integer()):
            raise InputError(f'{where}: "{cells["record"]}" is not a record number.')
        if ours["span"] in row.merged or (record is None and is_blank(cells["span"])):
            continue
        position = _number(cells["position"]) or position  # a new row follows the one above
        values = {name: row.cells[at] for at, name in others.items()}
        yield ReviewRow(where, cells, values, None if record is None else int(record), position)


def _visible_originals(rows: Sequence[ReviewRow]) -> Originals:
    grouped: dict[int, list[ReviewRow]] = {}
    for row in rows:
        if row.record is not None:
            grouped.setdefault(row.record, []).append(row)
    originals = {}
    for number, own in grouped.items():
        text = max((as_text(row.cells["text"]) for row in own), key=len)
        if not text or text.endswith(SHORTENED):  # the first row is gone, or holds only a part
            text = " ".join(row.piece for row in sorted(own, key=lambda row: row.position))
        originals[number] = Record(text)
    return originals


def _adopt(rows: Sequence[ReviewRow], originals: Originals) -> None:
    """Gives each inserted row its record: the one whose other rows lack its text."""
    held = dict.fromkeys(originals, 0)
    for row in rows:
        if row.record is not None:
            if row.record not in originals:
                raise InputError(f"{row.where}: this file has no record {row.record}.")
            held[row.record] += len(visible(row.piece))
    if all(row.record is not None for row in rows):
        return
    letters = {number: visible(record.text) for number, record in originals.items()}
    above = None
    for row in rows:
        if row.record is None:
            piece = visible(row.piece)
            lacking = [n for n, own in letters.items() if held[n] < len(own) and piece in own]
            if above in lacking or (
                not lacking and above and skeleton(piece) in skeleton(letters[above])
            ):
                row.record = above
            elif len(lacking) == 1:
                row.record = lacking[0]
            else:
                raise InputError(
                    f"{row.where}: cannot tell which text this row belongs to. "
                    "Type its number in RECORD."
                )
            held[row.record or 0] += len(piece)
        above = row.record


def _restore(original: Record, rows: Sequence[ReviewRow], labels: Sequence[str]) -> Record:
    rows = sorted(rows, key=lambda row: row.position)
    record = replace(original, fields=dict(original.fields), spans=[])
    questions = [row.cells["question"] for row in rows if not is_blank(row.cells["question"])]
    if questions and not _shows(questions[0], original.question):
        record.question_field = original.question_field or "domanda"
        record.fields[record.question_field] = questions[0]
    # An inserted row has blank cells, and after a sort it may come first.
    lead = next((row for row in rows if not is_blank(row.cells["position"])), rows[0])
    for name in lead.others:
        # The record takes its first row's value, unless that is a note on this row alone. Any
        # other value stays with its span.
        cell = lead.others[name]
        alone = any(is_blank(row.others.get(name)) for row in rows if row.cells["suggestion"])
        own = name != record.question_field and not (alone and not is_blank(cell))
        if own and not _shows(cell, original.fields.get(name)):
            record.fields[name] = cell

    written = {(span["start"], span["end"]): span for span in original.spans}
    # Where a span was too long for one cell, and went on in the next row.
    joints = {
        start for whole in written for start, _ in list(cell_pieces(original.text, *whole))[1:]
    }
    joined: list[tuple[Span, ReviewRow | None]] = []
    for span, row in place_rows(original, rows):
        label = None if row is None else _label(row, "label", labels)
        if joined and span.start in joints and _same_verdict(joined[-1][1], row):
            joined[-1] = Span(joined[-1][0].start, span.end, label), joined[-1][1]
        else:
            joined.append((replace(span, label=label), row))
    for span, row in joined:
        span = trim(original.text, span.start, span.end, span.label) or span
        record.spans.append(
            _describe(record, span, row, written.get((span.start, span.end), {}), labels)
        )
    return record


def _same_verdict(one: ReviewRow | None, other: ReviewRow | None) -> bool:
    if one is None or other is None:
        return False
    return all(one.cells[key] == other.cells[key] for key in ("label", "checked", "themes"))


def _shows(cell: Any, value: Any) -> bool:
    """Whether a cell still shows the value that was written to it."""
    return visible(as_text(cell)) == visible(as_text(cell_value(value))) or (
        not isinstance(cell, str) and cell is not None and cell == value
    )


def _label(row: ReviewRow, key: str, labels: Sequence[str]) -> str | None:
    spelling = as_text(row.cells[key]).strip()
    label = find_label(spelling, tuple(labels))
    if label is None and spelling and key == "label":
        if spelling == as_text(row.cells["suggestion"]):
            return spelling  # a retrained model's own label
        hint = did_you_mean(spelling, known_names()) or " Admit it with --extra-labels."
        raise InputError(f'{row.where}: "{spelling}" is not a repertoire.{hint}')
    return label or spelling or None


def _is_marked(row: ReviewRow) -> bool:
    mark = as_text(row.cells["checked"]).strip()
    if mark and fold(mark) not in _YES | _NO and mark not in "✓✔":
        raise InputError(f'{row.where}: "{mark}" does not say if the row is checked. Use sì or no.')
    return bool(mark) and fold(mark) not in _NO


def _describe(
    record: Record,
    span: Span,
    row: ReviewRow | None,
    written: Mapping[str, Any],
    labels: Sequence[str],
) -> LabelledSpan:
    """A span as `dialogic label` gives it, and what the analyst added."""
    described: dict[str, Any] = {**vars(span)}
    if row is None:
        return complete_span(record.text, described)
    suggested = suggestion_of(written).get("label") or _label(row, "suggestion", labels)
    score = suggestion_of(written).get("score", _number(row.cells["score"]))
    if suggested:
        same = suggested == span.label
        described |= (
            {"score": score} if same else {"suggestion": {"label": suggested, "score": score}}
        )
        described["alternatives"] = written.get("alternatives") or [
            {"label": find_label(name, tuple(labels)) or name.strip(), "score": int(percent) / 100}
            for name, percent in _ALTERNATIVE.findall(as_text(row.cells["alternatives"]))
        ]
    if _is_marked(row) and span.label:
        described["checked"] = True
    if themes := [each.strip() for each in as_text(row.cells["themes"]).split(";") if each.strip()]:
        described["themes"] = themes
    differing = {
        name: cell
        for name, cell in row.others.items()
        if not is_blank(cell) and not _shows(cell, record.fields.get(name))
    }
    return complete_span(record.text, described | ({"fields": differing} if differing else {}))
