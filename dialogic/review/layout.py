"""The columns of a review file, and the rows that a record becomes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..formats.xlsx_writing import fitting_length
from ..inference.repertoires import LABELS, family_name, family_of, fold, label_name
from ..inference.spans import LabelledSpan
from ..records import Record, free_name, is_checked

if TYPE_CHECKING:
    from ..inference.checkpoint import Checkpoint

REVIEW_FORMAT = 1
ORIGINALS_SHEET = "_dialogic"
LANGUAGES = ("it", "en")
LEGEND_SHEETS = {"it": "Repertori", "en": "Repertoires"}
OWN_SHEETS = (ORIGINALS_SHEET, *LEGEND_SHEETS.values())
HEADERS = {
    "record": ("RECORD", "RECORD"),
    "position": ("POSIZIONE", "POSITION"),
    "question": ("DOMANDA", "QUESTION"),
    "text": ("TESTO", "TEXT"),
    "span": ("STRALCIO", "SPAN"),
    "label": ("DENOMINAZIONE", "REPERTOIRE"),
    "checked": ("CONTROLLATO", "CHECKED"),
    "themes": ("TEMI", "THEMES"),
    "score": ("CONFIDENZA", "CONFIDENCE"),
    "doubt": ("DUBBIO", "DOUBT"),
    "alternatives": ("ALTERNATIVE", "ALTERNATIVES"),
    "suggestion": ("SUGGERIMENTO", "SUGGESTION"),
    "family": ("FAMIGLIA SUGGERITA", "SUGGESTED FAMILY"),
}
VERSION_HEADER = "DIALOGIC"  # in .csv, which has no second sheet for the format version
YES = {"it": "sì", "en": "yes"}


@dataclass
class ReviewInfo:
    """What a review file says about itself and about the model that filled it."""

    language: str = "it"
    labels: Sequence[str] = LABELS
    doubt_below: float = 0.5
    quality: dict[str, Any] | None = None  # None: the file does not say which model made it

    @classmethod
    def of_model(cls, checkpoint: "Checkpoint", language: str) -> "ReviewInfo":
        labels = list(dict.fromkeys([*LABELS, *checkpoint.labels]))
        return cls(language, labels, checkpoint.settings.doubt_below, checkpoint.settings.quality)


def headers(language: str) -> list[str]:
    return [names[LANGUAGES.index(language)] for names in HEADERS.values()]


def other_columns(records: Iterable[Record]) -> dict[str, str]:
    """Each field's header. One that reads like a header of ours gets a number."""
    ours = {fold(name) for names in (*HEADERS.values(), [VERSION_HEADER]) for name in names}
    columns: dict[str, str] = {}
    for record in records:
        spans_fields = (name for span in record.spans for name in span.get("fields", ()))
        for name in (*record.fields, *spans_fields):
            if name not in columns and name != record.question_field:
                header = name.strip() or "_"
                taken = [*columns.values(), *([header] if fold(header) in ours else [])]
                columns[name] = free_name(header, taken)
    return columns


def suggestion_of(span: Mapping[str, Any]) -> Mapping[str, Any]:
    """The model's label and score for a span, also after an analyst has changed the label."""
    return span.get("suggestion") or (span if "score" in span else {})


def cell_pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A span in parts that fit in a cell, cut between words where it can be."""
    while (stop := start + fitting_length(text[start:end])) < end:
        space = text.rfind(" ", (start + stop) // 2, stop)
        stop = space + 1 if space > 0 else stop
        if text[start:stop].strip():
            yield start, stop
        start = stop
    yield start, end


def record_rows(
    number: int, record: Record, others: Iterable[str], info: ReviewInfo, fit_cells: bool
) -> Iterator[tuple[LabelledSpan, list[Any]]]:
    """Each row's span, and its cells: those of HEADERS, then the other columns."""
    language = info.language
    position = 0
    for span in record.spans or [LabelledSpan(start=0, end=0, text="", label=None, family=None)]:
        whole = span["start"], span["end"]
        suggestion = suggestion_of(span)
        score, suggested = suggestion.get("score"), suggestion.get("label")
        fields = record.fields | span.get("fields", {})
        for start, end in cell_pieces(record.text, *whole) if fit_cells else [whole]:
            position += 1
            cells = {
                "record": number,
                "position": position,
                "question": record.question if position == 1 else "",
                "text": record.text if position == 1 else "",
                "span": record.text[start:end],
                "label": label_name(span.get("label") or "", language),
                "checked": YES[language] if is_checked(span) else "",
                "themes": "; ".join(span.get("themes", ())),
                "score": score,
                "doubt": "?" if score is not None and score < info.doubt_below else "",
                "alternatives": "; ".join(
                    f"{label_name(other['label'], language)} {other['score']:.0%}"
                    for other in span.get("alternatives", ())
                ),
                "suggestion": label_name(suggested or "", language),
                "family": family_name(family_of(suggested), language) if suggested else "",
            }
            yield span, [*(cells[key] for key in HEADERS), *(fields.get(name) for name in others)]
