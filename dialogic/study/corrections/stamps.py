"""The stamp on an exported record: which text it is, and a digest of each thing that it said.

The digests are keyed with the text's id, which stays in the study. So a stamp tells nothing of a
word or a column that someone takes out of the file.
"""

import json
import re
import secrets
from base64 import b32encode
from collections.abc import Iterator
from hashlib import blake2b

from ...inference.spans import LabelledSpan
from ...records import STRATUM_FIELD, Record, as_text, is_checked

Fact = tuple[object, ...]
Remark = tuple[str, str]  # its kind, and its value

FLAGS = ("aside", "starred", "no_themes")
CELL = "cell:"  # and a column's name: the kind of a remark in a column of the span's own
_HANDLE, _DIGEST = 12, 6  # characters, of five bits each
_STAMP = re.compile(rf"D1-([A-Z2-7]{{{_HANDLE}}})-[A-Z2-7]{{8}}-(?:[A-Z2-7]{{{_DIGEST}}})+")
_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffd-\uffff]+")
_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d+)?")
_ISO_DATE = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)(?:[ T](\d\d?)[:.](\d\d)(?:[:.]\d\d)?)?")
_DATE = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})(?: (\d\d?)[:.](\d\d)(?:[:.]\d\d)?)?")
_TRUTHS = {"true": "True", "vero": "True", "false": "False", "falso": "False"}


class Stamp:
    """What a record said when it was exported, and in each version of its file merged since.

    The study remembers one coder's versions under `name`. Their digests need the file's stamp too,
    so they tell nothing of a name that is replaced later.
    """

    def __init__(self, written: str, text_id: str, coder: str) -> None:
        *_, export, digests = written.strip().split("-")
        self._key, self._version_key = text_id, text_id + export
        self._exported = {digests[at : at + _DIGEST] for at in range(0, len(digests), _DIGEST)}
        self.name = _digest(("versions", coder), self._version_key, _HANDLE)
        self.versions: list[list[int]] = []

    def add_version(self, record: Record) -> None:
        self.versions.append(sorted(set(map(self._version_digest, _facts(record)))))

    def said(self, fact: Fact) -> bool:
        """Whether the export or any merged version said so. It is then no news."""
        return _digest(fact, self._key) in self._exported or any(self._in_versions(fact))

    def always_said(self, fact: Fact) -> bool:
        """Whether all of them said so. A file that lacks it has then had it removed."""
        return _digest(fact, self._key) in self._exported and all(self._in_versions(fact))

    def _in_versions(self, fact: Fact) -> Iterator[bool]:
        return (self._version_digest(fact) in version for version in self.versions)

    def _version_digest(self, fact: Fact) -> int:
        """A number, since a search for a name would find one among letters now and then."""
        return int(_digest(fact, self._version_key), 36)


def new_export() -> str:
    """Tells one export from another of the same study."""
    return b32encode(secrets.token_bytes(5)).decode()


def stamp(record: Record, text_id: str, export: str) -> str:
    """Makes the stamp of a study's record."""
    digests = sorted({_digest(fact, text_id) for fact in _facts(record)})
    return f"D1-{handle(text_id)}-{export}-{''.join(digests)}"


def handle(text_id: str) -> str:
    """What a stamp calls a text."""
    return _digest(("handle",), text_id, _HANDLE)


def handle_in(written: str) -> str | None:
    """The text that a stamp names, or None if it is missing or damaged."""
    return match[1] if (match := _STAMP.fullmatch(written.strip())) else None


def text_fact(text: str) -> Fact:
    return "text", visible(text)


def field_fact(name: str, value: object) -> Fact:
    return "field", visible(name), shown(value)


def place(text: str, span: LabelledSpan) -> Fact:
    """A span by its words, so that an edit elsewhere in the text leaves it the same."""
    words = text[span["start"] : span["end"]]
    return visible(words), text.count(words, 0, span["start"])


def coding(span: LabelledSpan) -> str | None:
    """A person's label, "" where she only cut the span, and None where she did neither."""
    return span["label"] if is_checked(span) else "" if span.get("cut") else None


def remarks(span: LabelledSpan) -> dict[Remark, object]:
    """A span's note, themes, flags and cells, each as it is compared and as it is stored."""
    found: list[tuple[str, object]] = [("themes", theme) for theme in span.get("themes", ())]
    found += [(kind, value) for kind in ("note", *FLAGS) if (value := span.get(kind))]
    cells = span.get("fields", {}).items()
    found += [(CELL + name, value) for name, value in cells if name != STRATUM_FIELD]
    return {(kind, shown(value)): value for kind, value in found if shown(value)}


def visible(text: str) -> str:
    """Without the characters that a spreadsheet may rewrite."""
    return _INVISIBLE.sub("", text)


def shown(value: object) -> str:
    """A value without what a spreadsheet changes by opening and saving: "07" is 7, and so on."""
    is_json = isinstance(value, dict | list)
    text = (json.dumps(value, ensure_ascii=False) if is_json else as_text(value)).strip()
    if _NUMBER.fullmatch(text):
        return f"{float(text.replace(',', '.')):.15g}"
    if date := _ISO_DATE.fullmatch(text):
        return str([int(part or 0) for part in date.groups()])
    if date := _DATE.fullmatch(text):
        return str([int(part or 0) for part in date.group(3, 2, 1, 4, 5)])
    return _TRUTHS.get(text.lower()) or visible(text)


def _facts(record: Record) -> Iterator[Fact]:
    yield text_fact(record.text)
    for name, value in record.fields.items():
        if shown(value):
            yield field_fact(name, value)
    for span in record.spans:
        if (label := coding(span)) is not None:
            yield "coding", label, place(record.text, span)
        for remark in remarks(span):
            yield from (remark, (*remark, place(record.text, span)))


def _digest(fact: Fact, key: str, length: int = _DIGEST) -> str:
    digest = blake2b(json.dumps(fact).encode(), digest_size=10, key=key.encode()).digest()
    return b32encode(digest)[:length].decode()
