"""Keeps the tables that make queues, counts and searches quick."""

import re
import sqlite3
import unicodedata
from hashlib import blake2b
from zlib import crc32

from ..inference.spans import LabelledSpan
from ..records import Record, as_text, is_checked
from .decisions import decided

LONGEST_VALUE = 200  # characters: a longer field is prose, and nothing to filter by
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSTORABLE = re.compile("[\x00\x1e\x1f\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def searchable(text: str) -> str:
    """Without case, accents, curly apostrophes and runs of white space."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("’", "'")
    return storable(" ".join(plain.split()))


def entry(*parts: str) -> str:
    """How a theme, or a field with its value, stands in a string of several."""
    return "\x1e" + "\x1f".join(map(storable, parts)) + "\x1e"


def span_state(span: LabelledSpan) -> str:
    if span.get("aside"):
        return "aside"
    if is_checked(span):
        return "bulk" if span.get("bulk") else "checked"
    return "suggested"


def index_record(
    database: sqlite3.Connection, number: int, record: Record, text_id: int, import_id: int
) -> None:
    wording = storable(record.question)
    database.execute("INSERT OR IGNORE INTO questions (wording) VALUES (?)", (wording,))
    (question,) = database.execute(
        "SELECT id FROM questions WHERE wording = ?", (wording,)
    ).fetchone()
    values = [
        (storable(name), storable(shown))
        for name, value in record.fields.items()
        if len(shown := as_text(value).strip()) <= LONGEST_VALUE and shown
    ]
    database.executemany("INSERT OR IGNORE INTO field_values VALUES (?, ?)", values)
    pairs = "".join(entry(*pair) for pair in values)
    database.execute("INSERT INTO record_fields VALUES (?, ?)", (number, pairs))
    database.execute(
        "INSERT INTO queue (record, question, twin, shuffle, import_id, state) "
        "VALUES (?, ?, ?, ?, ?, 'waiting')",
        (
            number,
            question,
            digest(f"{question} {record.text.rstrip().lower()}"),
            digest(str(text_id)),
            import_id,
        ),
    )
    index_spans(database, number, record.text, record.spans)


def index_spans(
    database: sqlite3.Connection, number: int, text: str, spans: list[LabelledSpan]
) -> None:
    found = database.execute("SELECT question FROM queue WHERE record = ?", (number,)).fetchone()
    if found is None:  # its file was taken out of the study
        return
    _forget(database, number, "span_index", "themes")
    rows, states = [], [span_state(span) for span in spans]
    for span, state in zip(spans, states, strict=True):
        start, end, label = span["start"], span["end"], storable(span["label"] or "")
        mark = crc32(f"{number} {start} {end} {label} {state}".encode())
        themes = "".join(map(entry, span.get("themes", ())))
        words = searchable(f"{text[start:end]} {span.get('note', '')}")
        score = None if is_checked(span) else span.get("score", 0)
        rows.append((number, start, end, found[0], label, state, score, mark, themes, words))
    database.executemany("INSERT INTO span_index VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    used = {(storable(theme), number) for span in spans for theme in span.get("themes", ())}
    database.executemany("INSERT INTO themes VALUES (?, ?)", used)

    if not spans and text.strip():
        state = "waiting"
    else:
        state = "open" if "suggested" in states else "aside" if "aside" in states else "done"
    scores = [span.get("score", 0) for span in spans if not is_checked(span)]
    counts = len(spans), len(spans) - len(scores), states.count("aside"), bool(decided(spans))
    database.execute(
        "UPDATE queue SET state = ?, confidence = ?, spans = ?, checked = ?, aside = ?, "
        "touched = ?, bulk = ?, teaches = ?, fit = '' WHERE record = ?",
        (state, min(scores, default=1), *counts, states.count("bulk"), _teaches(spans), number),
    )


def forget_record(database: sqlite3.Connection, number: int) -> None:
    _forget(database, number, "span_index", "themes", "queue", "record_fields")


def forget_unused_values(database: sqlite3.Connection) -> None:
    """Drops the questions and the fields' values that no text has any longer."""
    database.execute("DELETE FROM questions WHERE id NOT IN (SELECT question FROM queue)")
    used = {
        pair
        for (pairs,) in database.execute("SELECT pairs FROM record_fields")
        for pair in pairs.split("\x1e")
    }
    known = database.execute("SELECT name, value FROM field_values").fetchall()
    unused = [pair for pair in known if "\x1f".join(pair) not in used]
    database.executemany("DELETE FROM field_values WHERE name = ? AND value = ?", unused)


def _teaches(spans: list[LabelledSpan]) -> str | None:
    """Suggestions accepted in bulk say nothing new, and a large study has very many."""
    if any(not span.get("bulk") and (is_checked(span) or span.get("cut")) for span in spans):
        return "read"
    if any(span.get("themes") or span.get("no_themes") for span in spans):
        return "read"
    return "bulk" if any(span.get("bulk") and "score" not in span for span in spans) else None


def _forget(database: sqlite3.Connection, number: int, *tables: str) -> None:
    for table in tables:
        database.execute(f"DELETE FROM {table} WHERE record = ?", (number,))


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=6).digest())
