"""What every file becomes: a text, its fields and its spans."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, cast

from .inference.repertoires import family_of
from .inference.spans import LabelledSpan

# The field that every record gets when a sample is drawn from it, whether it is drawn or not.
STRATUM_FIELD = "sample_stratum"
FILE_FIELD, RESPONDENT_FIELD = "file", "respondent"

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class RowCount(str):
    """A respondent who has no id, by their place in the table. Another file has the same ones."""


class Prediction(TypedDict):
    start: int
    end: int
    label: str


class Audit(TypedDict):
    """Marks a record of a random sample, and keeps the machine's coding apart from the person's."""

    spans: list[Prediction]


@dataclass
class Record:
    text: str
    fields: dict[str, Any] = field(default_factory=dict)  # its other cells, or any JSON
    question_field: str | None = None  # which of `fields` holds the question
    spans: list[LabelledSpan] = field(default_factory=list)
    audit: Audit | None = None
    origin: str = field(default="", compare=False, repr=False)  # a study's stamp on its export

    @property
    def question(self) -> str:
        question = self.fields.get(self.question_field or "")
        return "" if question is None else str(question)

    def to_json(self) -> str:
        """The other fields, then `text` and `spans`. A field of either name gets a number."""
        ours: dict[str, object] = {"text": self.text, "spans": self.spans}
        if self.audit is not None:
            ours["audit"] = self.audit
        line = {
            free_name(name, self.fields) if name in ours else name: value
            for name, value in self.fields.items()
        }
        return _encode(line | ours)


def is_checked(span: LabelledSpan) -> bool:
    """Whether a person gave or confirmed the label. Unmarked, a label with no score is theirs."""
    return bool(span.get("label")) and bool(span.get("checked", "score" not in span))


def is_read(record: Record) -> bool:
    """Whether a person has read and checked every span. One accepted in bulk was not read."""
    return bool(record.spans) and all(is_checked(x) and not x.get("bulk") for x in record.spans)


def themes_are_decided(record: Record) -> bool:
    """Whether a person has looked at a text's themes: she gave it one, or marked it as having none.

    Only such texts teach themes, and only such texts are counted in a report's themes.
    """
    return any(span.get("themes") or span.get("no_themes") for span in record.spans)


def are_suggested_themes(stored: object) -> bool:
    """Whether a value from a file has the form of a span's `suggested_themes`."""
    return isinstance(stored, list) and all(
        isinstance(each, dict)
        and isinstance(each.get("theme"), str)
        and isinstance(each.get("score"), int | float)
        and 0 <= each["score"] <= 1
        for each in stored
    )


def stratum_of(record: Record) -> str:
    """The name of the records that a sample was drawn from, if this one was among them."""
    # In a spreadsheet, a row inserted with this cell blank leaves the name on the other rows.
    holders = (record.fields, *(span.get("fields", {}) for span in record.spans))
    return next(filter(None, (as_text(each.get(STRATUM_FIELD)).strip() for each in holders)), "")


def in_stratum(record: Record, name: str) -> Record:
    """A copy of the record that belongs to this stratum."""
    return replace(record, fields=record.fields | {STRATUM_FIELD: name})


def stratum_name(parts: Iterable[str]) -> str:
    """Makes a name from any texts. It has letters only, so a spreadsheet leaves it as it is."""
    digest = hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).digest()
    return "".join("bcdfghjklmnpqrstvwxz"[byte % 20] for byte in digest[:8])


def with_named_stratum(records: Sequence[Record], source: str = "") -> list[Record]:
    """Names the stratum of a sample that has none, so that other records can join its file.

    Such a sample was drawn from all the records of its file that name no stratum.
    """
    unnamed = [record for record in records if not stratum_of(record)]
    if all(record.audit is None for record in unnamed):
        return list(records)
    name = stratum_name([source, *(record.text for record in unnamed)])
    return [record if stratum_of(record) else in_stratum(record, name) for record in records]


def complete_span(text: str, stored: Mapping[str, Any]) -> LabelledSpan:
    """A span as a file gave it, with its text and family, and marked if it is checked."""
    start, end, label = stored["start"], stored["end"], stored["label"]
    derived = {"text": text[start:end], "label": label, "family": label and family_of(label)}
    span = cast(LabelledSpan, {"start": start, "end": end, **derived, **stored, **derived})
    if is_checked(span):
        span["checked"] = True
    return span


def free_name(name: str, taken: Collection[str]) -> str:
    """`name`, or else the first of "name (2)", "name (3)"... that is not taken."""
    free, copy = name, 1
    while free in taken:
        copy += 1
        free = f"{name} ({copy})"
    return free


def as_text(value: object) -> str:
    """A field's or a cell's value as text. A missing one is empty."""
    return "" if value is None else str(value)


def is_blank(value: object) -> bool:
    """Whether a field or a cell is missing, or holds only white space."""
    return value is None or not str(value).strip()
