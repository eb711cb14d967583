"""The columns of a review file, and the rows that a record becomes."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

from ...inference.repertoires import family_name, family_of, fold, label_name
from ...inference.spans import LabelledSpan
from ...provenance import Provenance
from ...records import Record, as_text, free_name, is_blank, is_checked
from ..tables.cell_limits import CELL_LINE_FEEDS, CELL_UNITS, fitting_length
from .cells import join_alternatives, join_audit, join_suggested_themes, join_themes
from .invisibles import bare

REVIEW_FORMAT = 2
HIDDEN_SHEET = "_dialogic"
LANGUAGES = ("it", "en")
LEGEND_SHEETS = {"it": "Repertori", "en": "Repertoires"}
OWN_SHEETS = (HIDDEN_SHEET, *LEGEND_SHEETS.values())
HEADERS = {
    "record": ("RECORD", "RECORD"),
    "position": ("POSIZIONE", "POSITION"),
    "question": ("DOMANDA", "QUESTION"),
    "text": ("TESTO", "TEXT"),
    "span": ("STRALCIO", "SPAN"),
    "label": ("DENOMINAZIONE", "REPERTOIRE"),
    "checked": ("CONTROLLATO", "CHECKED"),
    "themes": ("ARCIPELAGHI", "THEMES"),
    "score": ("CONFIDENZA", "CONFIDENCE"),
    "doubt": ("DUBBIO", "DOUBT"),
    "alternatives": ("ALTERNATIVE", "ALTERNATIVES"),
    "suggestion": ("SUGGERIMENTO", "SUGGESTION"),
    "family": ("FAMIGLIA SUGGERITA", "SUGGESTED FAMILY"),
}
# Written only where a record uses them. They count only in capitals, since a survey may well have
# its own "Campione".
EXTRA_HEADERS = {
    "suggested_themes": ("ARCIPELAGHI SUGGERITI", "SUGGESTED THEMES"),
    "no_themes": ("SENZA ARCIPELAGHI", "NO THEMES"),
    "note": ("APPUNTO", "MEMO"),
    "aside": ("DA RIVEDERE", "SET ASIDE"),
    "starred": ("DA CITARE", "STARRED"),
    "coder": ("CODIFICATORE", "CODER"),
    "bulk": ("IN BLOCCO", "IN BULK"),
    "cut": ("TAGLIO A MANO", "CUT BY HAND"),
    "sample": ("CAMPIONE", "SAMPLE"),
    "audit": ("CODIFICA DEL MODELLO", "MODEL CODING"),
    "model": ("SUGGERITO DA", "SUGGESTED BY"),
    "origin": ("CODICE DIALOGIC", "DIALOGIC ID"),
}
THEME_HEADERS = (*HEADERS["themes"], "TEMI", "Ads")  # all are read. Ads is the lab's own word
VERSION_HEADER = "DIALOGIC"  # in .csv, which has no second sheet for the format version
YES = {"it": "sì", "en": "yes"}
MARKS = (
    "checked",
    "aside",
    "starred",
    "no_themes",
    "bulk",
    "cut",
    "sample",
)  # each holds YES or nothing
SPAN_SUFFIXES = {"it": " (stralcio)", "en": " (span)"}
CONTINUATION = re.compile(r"(.+) \[…\] (\d+)", re.DOTALL)  # the header of a long cell's next part
QUESTION_FIELD = "domanda"  # where a file does not say
UNREVIEWED_MARK = b"dialogic suggestions"

_FOLDED = {fold(name) for names in (*HEADERS.values(), [VERSION_HEADER, "TEMI"]) for name in names}
_EXTRAS = {name for names in EXTRA_HEADERS.values() for name in names}
_PERSONS_KEYS = ("cut", "aside", "starred", "note", "themes", "no_themes", "fields")
_OPTIONAL_KEYS = {*EXTRA_HEADERS, "fields"}
_REPEATED_CODING = 2_000  # characters


def question_field(others: Collection[str]) -> str:
    """Names the question's field beside these others, where a file does not say.

    A survey's or a transcript's is `question`.
    """
    taken = any(name in others for name in (QUESTION_FIELD, "respondent", "speaker"))
    return free_name("question", others) if taken else QUESTION_FIELD


def is_reserved(header: str) -> bool:
    """Tells whether a column of this name would be read as one of ours."""
    return (
        fold(header) in _FOLDED
        or header in _EXTRAS
        or header.endswith(tuple(SPAN_SUFFIXES.values()))
        or CONTINUATION.fullmatch(header) is not None
    )


@dataclass
class Columns:
    """What follows HEADERS in one file."""

    extras: list[str]  # keys of EXTRA_HEADERS
    fields: dict[str, str]  # each field's header
    apart: dict[str, str]  # the same for spans' fields, where one column could not tell them apart

    @classmethod
    def of(cls, records: Iterable[Record], language: str = "it") -> "Columns":
        """Works out the columns that these records need."""
        names: dict[str, None] = {}
        of_spans: dict[str, None] = {}
        used: set[str] = set()
        unclear: set[str] = set()
        on_later_rows: set[str] = set()
        for record in records:
            for name in record.fields:
                if name not in names and name != record.question_field:
                    names[name] = None
            if record.audit is not None:
                used |= {"sample", "audit"}
            if record.origin:
                used.add("origin")
            if all(map(_OPTIONAL_KEYS.isdisjoint, record.spans)):
                continue
            for at, span in enumerate(record.spans):
                used.update(key for key in span.keys() & EXTRA_HEADERS if span.get(key))
                if at and "fields" in span:
                    on_later_rows.update(span["fields"])
            for name in {name: None for span in record.spans for name in span.get("fields", ())}:
                of_spans[name] = None
                if name not in unclear and not _one_column_tells(record, name):
                    unclear.add(name)
        if "suggested_themes" in used:  # so that she can turn a suggestion down
            used.add("no_themes")
        apart = [name for name in of_spans if name in unclear or name not in on_later_rows]
        fields = _free_headers([*names, *(name for name in of_spans if name not in apart)])
        suffix = SPAN_SUFFIXES[language]
        return cls(
            [key for key in EXTRA_HEADERS if key in used],
            fields,
            {name: header + suffix for name, header in _free_headers(apart).items()},
        )

    def headers(self, language: str) -> list[str]:
        ours = [*HEADERS.values(), *(EXTRA_HEADERS[key] for key in self.extras)]
        at = LANGUAGES.index(language)
        return [*(names[at] for names in ours), *self.fields.values(), *self.apart.values()]


def _one_column_tells(record: Record, name: str) -> bool:
    """A reader gives the record its first row's value if no row is blank, and spans the others."""
    value = record.fields.get(name)
    cells = [span.get("fields", {}).get(name, value) for span in record.spans]
    return (
        name != record.question_field
        and all(isinstance(cell, str | int | float | None) for cell in cells)
        and value == (None if any(map(is_blank, cells)) else cells[0])
        and all(
            not is_blank(cell) and bare(as_text(cell)) != bare(as_text(value))
            for span, cell in zip(record.spans, cells, strict=True)
            if name in span.get("fields", ())
        )
    )


def _free_headers(names: Iterable[str]) -> dict[str, str]:
    """A name that reads like a header of ours gets a number."""
    columns: dict[str, str] = {}
    taken: set[str] = set()
    for name in dict.fromkeys(names):
        header = name.strip() or "_"
        if is_reserved(header):
            taken.add(header)
        columns[name] = free_name(header, taken)
        taken.add(columns[name])
    return columns


def suggestion_of(span: Mapping[str, Any]) -> Mapping[str, Any]:
    """Gives the model's label and score for a span, also after an analyst changed the label."""
    if "score" in span and "suggestion" not in span:
        return span
    if span.get("label") and not is_checked(cast(LabelledSpan, span)):
        return span
    return span.get("suggestion") or (span if "score" in span else {})


def persons_work(span: LabelledSpan) -> list[tuple[str, object]]:
    """Lists what a person put into a span, and no model would give again."""
    work = [(key, span.get(key)) for key in _PERSONS_KEYS if span.get(key)]
    return [*work, ("label", span["label"])] if is_checked(span) else work


def cell_pieces(
    text: str, start: int, end: int, fitting: Callable[[str], int] = fitting_length
) -> list[tuple[int, int]]:
    """Cuts a span into parts that fit in a cell, between words where it can."""
    pieces = []
    while end - start > CELL_LINE_FEEDS:
        if (stop := start + fitting(text[start : min(end, start + CELL_UNITS)])) == end:
            break
        space = text.rfind(" ", (start + stop) // 2, stop)
        stop = space + 1 if space > 0 else stop
        if text[start:stop].strip():
            pieces.append((start, stop))
        start = stop
    return [*pieces, (start, end)]


def record_rows(
    number: int, record: Record, columns: Columns, info: Provenance, fit_cells: bool
) -> Iterator[tuple[LabelledSpan, list[Any]]]:
    """Yields a record's rows, each as its span and its cells in the order of `columns`.

    With `fit_cells`, a span too long for one of Excel's cells takes several rows.
    """
    language, text = info.language, record.text
    yes, others, apart = YES[language], columns.fields, columns.apart
    shared = [None if name == record.question_field else record.fields.get(name) for name in others]
    coding = "" if record.audit is None else join_audit(record.audit, language)
    position = 0
    for span in record.spans or [LabelledSpan(start=0, end=0, text="", label=None, family=None)]:
        whole = span["start"], span["end"]
        suggestion = suggestion_of(span)
        score, suggested = suggestion.get("score"), suggestion.get("label")
        verdict = [
            label_name(span.get("label") or "", language),
            yes if is_checked(span) else "",
            join_themes(span["themes"]) if "themes" in span else "",
            score,
            "?" if score is not None and score < info.doubt_below else "",
            join_alternatives(span.get("alternatives", ()), language),
            label_name(suggested or "", language),
            family_name(family_of(suggested), language) if suggested else "",
        ]
        fields, spans_fields = shared, span.get("fields", {})
        if spans_fields:
            fields = [
                value if name in apart else spans_fields.get(name, value)
                for name, value in zip(others, shared, strict=True)
            ]
        if apart:
            fields = [*fields, *map(spans_fields.get, apart)]
        for start, end in cell_pieces(text, *whole) if fit_cells else [whole]:
            position += 1
            first = position == 1
            cells = [number, position, record.question if first else "", text if first else ""]
            cells += [text[start:end], *verdict]
            for key in columns.extras:
                if key in ("audit", "origin"):  # on every row, so that it outlives a join
                    mark = coding if key == "audit" else record.origin
                    cells.append(mark if first or len(mark) < _REPEATED_CODING else "")
                elif key == "suggested_themes":
                    cells.append(join_suggested_themes(span.get("suggested_themes", ())))
                else:
                    value = bool(coding) if key == "sample" else span.get(key)
                    cells.append(yes if value and key in MARKS else value or "")
            yield span, cells + fields
