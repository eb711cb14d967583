"""An open study: records, and the named layers of JSON that lie over each.

Everything that can change is a layer, so one history can undo all of it.
"""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import LabelledSpan
from ..provenance import Provenance
from ..records import Record, complete_span
from .database import create_database, explained, open_database
from .decisions import Spans, decided, uncoded
from .index import forget_record, index_record, index_spans

STUDY = 0  # the record under which the study's own layers lie
SPANS = "spans"  # the study's coding, which reports and exports use
AUDIT = "audit"
REMOVED = "removed"  # adding its file was undone
BLIND = "blind:"  # and a coder's name: her coding without suggestions
KEPT = "kept:"  # and a coder's name: her coding as it was before a merge or a consensus
_CHUNK = 200  # records read at a time, so that a long read never keeps a decision waiting


def encode(value: object) -> bytes | None:
    if value is None:
        return None
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return text.encode(errors="surrogatepass")


def decode(stored: bytes | None) -> Any:
    return None if stored is None else json.loads(stored.decode(errors="surrogatepass"))


def holds_spans(layer: str) -> bool:
    return layer == SPANS or layer.startswith((BLIND, KEPT))


def bare(spans: Iterable[LabelledSpan]) -> list[dict[str, object]]:
    """Without what follows from the text and the label."""
    return [
        {key: value for key, value in span.items() if key not in ("text", "family")}
        for span in spans
    ]


class Study:
    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self.path, self.database = path, database
        self._lock = threading.RLock()

    @classmethod
    def open(cls, path: Path, migrate: bool = True) -> Self:
        return cls(path, open_database(path, migrate))

    @classmethod
    def create(cls, path: Path, info: Provenance) -> Self:
        study = cls(path, create_database(path))
        with study.transaction():
            study.put(STUDY, "info", asdict(info))
        return study

    def close(self) -> None:
        with self._lock:
            self.database.close()

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """All or nothing. When the outermost one ends, its changes are on the disk."""
        with self._lock, explained(self.path):
            if self.database.in_transaction:
                yield
                return
            self.database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self.database:
                yield

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, explained(self.path):
            return self.database.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def get(self, number: int, layer: str) -> Any:
        found = self.column("SELECT value FROM layers WHERE record = ? AND name = ?", number, layer)
        return decode(found[0]) if found else None

    def put(self, number: int, layer: str, value: Any) -> None:
        """Inside a transaction. What a person does goes through `history.Action` instead."""
        if value is None:
            self.rows("DELETE FROM layers WHERE record = ? AND name = ?", number, layer)
        else:
            self.rows(
                "INSERT INTO layers VALUES (?, ?, ?) "
                "ON CONFLICT (record, name) DO UPDATE SET value = excluded.value",
                number,
                layer,
                encode(bare(value) if holds_spans(layer) else value),
            )
        if layer == SPANS:
            index_spans(self.database, number, self.text(number), value or [])
        elif layer == REMOVED:
            forget_record(self.database, number)
            if not value:
                index_record(self.database, number, self.record(number))

    def having(self, layer: str) -> list[int]:
        return self.column(
            "SELECT record FROM layers JOIN queue USING (record) WHERE name = ? ORDER BY record",
            layer,
        )

    def layer_names(self, prefix: str) -> list[str]:
        query = "SELECT DISTINCT name FROM layers WHERE name > ? AND name < ?"
        return self.column(query, prefix, prefix + "\U0010ffff")

    @property
    def info(self) -> Provenance:
        info = Provenance(**self.get(STUDY, "info"))
        info.labels = list(dict.fromkeys([*info.labels, *(self.get(STUDY, "codebook") or ())]))
        return info

    def name_model(self, model: Provenance) -> None:
        """The one whose suggestions are being stored, which may be later than the study."""
        with self.transaction():
            info = Provenance(**self.get(STUDY, "info"))
            if (named := info.after(model)) != info:
                self.put(STUDY, "info", asdict(named))

    @property
    def edition(self) -> int:
        """Goes up whenever the texts themselves are rewritten."""
        return self.get(STUDY, "edition") or 0

    def totals(self) -> dict[str, int]:
        names = "texts", "waiting", "done", "spans", "checked", "aside"
        return dict(zip(names, self.rows(f"SELECT {', '.join(names)} FROM totals")[0], strict=True))

    def numbers(self) -> list[int]:
        return self.column("SELECT record FROM queue ORDER BY record")

    def text(self, number: int) -> str:
        if not (found := self.column("SELECT text FROM records WHERE id = ?", number)):
            raise no_such_record(number)
        return str(found[0].decode(errors="surrogatepass"))

    def spans(self, number: int, layer: str = SPANS) -> Spans:
        text = self.text(number)
        return [complete_span(text, span) for span in self.get(number, layer) or ()]

    def record(self, number: int, layer: str = SPANS) -> Record:
        for _, record in self.records([number], layer):
            return record
        raise no_such_record(number)

    def records(self, numbers: Sequence[int], layer: str = SPANS) -> Iterator[tuple[int, Record]]:
        """A text that the model has not read yet has no spans."""
        for at in range(0, len(numbers), _CHUNK):
            rows = self.rows(
                "SELECT records.id, text, fields, question_field, coding.value, audit.value "
                "FROM json_each(?) AS wanted JOIN records ON records.id = wanted.value "
                "LEFT JOIN layers AS coding ON coding.record = records.id AND coding.name = ? "
                "LEFT JOIN layers AS audit ON audit.record = records.id AND audit.name = ? "
                "ORDER BY wanted.key",
                json.dumps(list(numbers[at : at + _CHUNK])),
                layer,
                AUDIT,
            )
            for number, stored, fields, question_field, coding, audit in rows:
                text = stored.decode(errors="surrogatepass")
                spans = [complete_span(text, span) for span in decode(coding) or ()]
                yield (
                    number,
                    Record(text, decode(fields), decode(question_field), spans, decode(audit)),
                )

    def insert(self, record: Record) -> int:
        """Inside a transaction. Returns the record's number, which never changes."""
        row = record.text.encode(errors="surrogatepass"), encode(record.fields)
        number = self.database.execute(
            "INSERT INTO records (text, fields, question_field) VALUES (?, ?, ?)",
            (*row, encode(record.question_field)),
        ).lastrowid
        assert number is not None
        spans = [] if record.spans == uncoded(record.text) else record.spans
        layers = [(SPANS, bare(spans)), (AUDIT, record.audit)]
        self.database.executemany(
            "INSERT INTO layers VALUES (?, ?, ?)",
            [(number, name, encode(value)) for name, value in layers if value],
        )
        stored = Record(record.text, record.fields, record.question_field, spans)
        index_record(self.database, number, stored)
        return number

    def store_suggestions(
        self, read: Mapping[int, Record], suggested: Iterable[Record], fit: str
    ) -> None:
        """The model's spans, for each text that no person has changed since it was `read`."""
        with self.transaction():
            for (number, before), record in zip(read.items(), suggested, strict=True):
                current = self.record(number)
                if current.text != before.text or decided(current.spans) != decided(before.spans):
                    continue
                if current.spans != record.spans:
                    self.put(number, SPANS, record.spans)
                if current.audit and record.audit:
                    self.put(number, AUDIT, record.audit)
                self.rows("UPDATE queue SET fit = ? WHERE record = ?", fit, number)


def no_such_record(number: int) -> InputError:
    return InputError(
        gettext("Text {number} is not available.", number=number), code="record_missing"
    )
