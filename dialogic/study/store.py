"""An open study: its records, and the named layers of JSON that lie over each.

Both follow from the log, but for the model's suggestions. People change them through `history`.
"""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import LabelledSpan
from ..provenance import Provenance
from ..records import Record, complete_span
from .database import FORMAT, create_database, explained, format_of, open_database
from .decisions import Spans, decided
from .index import index_spans

STUDY = 0  # the record under which the study's own layers lie
SPANS = "spans"  # the study's coding, which reports and exports use
AUDIT = "audit"
BLIND = "blind:"  # and a coder's key: her coding without suggestions, while her sample is open
FROZEN = "frozen:"  # the same, once it has ended
SHARED = "shared"  # several coders have openly checked the same words
UNSWEPT = "unswept"  # of the study: what was erased may still be in a backup
_CHUNK = 200  # records read at a time, so that a long read never keeps a decision waiting
_as_json = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), default=str
).encode


def encode(value: object) -> bytes | None:
    if value is None:
        return None
    return _as_json(value).encode(errors="surrogatepass")


def decode(stored: bytes | None) -> Any:
    return None if stored is None else json.loads(stored.decode(errors="surrogatepass"))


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
    def open(cls, path: Path, migrate: bool = True, backed_up: bool = True) -> Self:
        """Opens a study. An older format is migrated or, without `migrate`, read into memory."""
        study = cls(path, open_database(path, migrate, backed_up))
        try:
            if format_of(study.database) < FORMAT:
                from .format1.migrating import migrate_format_1

                migrate_format_1(study)
            if migrate and study.get(STUDY, UNSWEPT):  # a kill or a full disk cut an erasure short
                from .sweeping import sweep

                with suppress(InputError):
                    sweep(study)
        except BaseException:
            study.close()
            raise
        return study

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

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction whose changes are all taken back at its end."""
        with self._lock:
            outermost = not self.database.in_transaction
            with self.transaction():
                self.database.execute("SAVEPOINT rehearsal")
                try:
                    yield
                finally:
                    if self.database.in_transaction:
                        self.database.execute("ROLLBACK TO rehearsal")
                if outermost:  # a commit would still write to the file
                    self.database.rollback()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, explained(self.path):
            return self.database.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def get(self, number: int, layer: str) -> Any:
        found = self.column("SELECT value FROM layers WHERE record = ? AND name = ?", number, layer)
        return decode(found[0]) if found else None

    def put(self, number: int, layer: str, value: Any, indexed: bool = False) -> None:
        """Stores a layer, inside a transaction. People's changes go through `history.acting`."""
        if value is None:
            self.rows("DELETE FROM layers WHERE record = ? AND name = ?", number, layer)
        else:
            self.rows(
                "INSERT INTO layers VALUES (?, ?, ?) "
                "ON CONFLICT (record, name) DO UPDATE SET value = excluded.value",
                number,
                layer,
                encode(bare(value) if layer == SPANS else value),
            )
        if layer == SPANS and not indexed:
            index_spans(self.database, number, self.text(number), value or [])
        if layer == AUDIT and value and not value["spans"]:  # the model's coding is yet to be kept
            self.rows("UPDATE queue SET fit = '' WHERE record = ?", number)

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
        labels = dict.fromkeys([*info.labels, *(self.get(STUDY, "codebook") or ())])
        retired = self.get(STUDY, "retired") or ()
        info.labels = [label for label in labels if label not in retired]
        return info

    def name_model(self, model: Provenance) -> None:
        """The one whose suggestions are being stored, which may be later than the study."""
        with self.transaction():
            info = Provenance(**self.get(STUDY, "info"))
            if (named := info.after(model)) != info:
                self.put(STUDY, "info", asdict(named))

    @property
    def edition(self) -> int:
        """Goes up whenever a text or its fields are rewritten, or a text goes."""
        return self.get(STUDY, "edition") or 0

    @property
    def clock(self) -> int:
        """The latest of any step in the log."""
        return self.column("SELECT max(clock) FROM steps")[0] or 0

    def text_ids(self, numbers: Sequence[int]) -> list[str]:
        """The ids of these texts. Unlike a number, an id is the same in every copy."""
        query = "SELECT texts.id FROM json_each(?) JOIN texts ON number = value ORDER BY key"
        return [f"{each:016x}" for each in self.column(query, json.dumps(list(numbers)))]

    def totals(self) -> dict[str, int]:
        names = "texts", "waiting", "done", "spans", "checked", "aside", "bulk"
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
        for number, stored, fields, question_field, coding, audit in self.stored(numbers, layer):
            text = stored.decode(errors="surrogatepass")
            spans = [complete_span(text, span) for span in decode(coding) or ()]
            yield number, Record(text, decode(fields), decode(question_field), spans, decode(audit))

    def stored(self, numbers: Sequence[int], layer: str = SPANS) -> Iterator[Sequence[Any]]:
        """Each record's number, then its text, fields, question field, spans and audit, encoded."""
        for at in range(0, len(numbers), _CHUNK):
            yield from self.rows(
                "SELECT records.id, text, fields, question_field, coding.value, audit.value "
                "FROM json_each(?) AS wanted JOIN records ON records.id = wanted.value "
                "LEFT JOIN layers AS coding ON coding.record = records.id AND coding.name = ? "
                "LEFT JOIN layers AS audit ON audit.record = records.id AND audit.name = ? "
                "ORDER BY wanted.key",
                json.dumps(list(numbers[at : at + _CHUNK])),
                layer,
                AUDIT,
            )

    def store_suggestions(
        self, read: Mapping[int, Record], suggested: Iterable[Record], fit: str
    ) -> None:
        """The model's spans, for each text that no person has changed since it was `read`."""
        with self.transaction():
            for (number, before), record in zip(read.items(), suggested, strict=True):
                if (current := dict(self.records([number])).get(number)) is None:  # erased since
                    continue
                if current.text != before.text or decided(current.spans) != decided(before.spans):
                    continue
                if current.spans != record.spans:
                    self.put(number, SPANS, record.spans)
                if current.audit and not before.audit:  # drawn since, so it is to be read again
                    continue
                if current.audit and record.audit:
                    self.put(number, AUDIT, record.audit)
                self.rows("UPDATE queue SET fit = ? WHERE record = ?", fit, number)


def no_such_record(number: int) -> InputError:
    return InputError(
        gettext("Text {number} is not available.", number=number), code="record_missing"
    )
