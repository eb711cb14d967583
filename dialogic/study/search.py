"""Finding spans, and deciding all that were found at once."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.repertoires import family_of
from ..records import STRATUM_FIELD
from .codebook import check_label
from .decisions import checked
from .history import acting
from .index import entry, searchable, storable
from .store import AUDIT, SPANS, Study

OFFERED_VALUES = 200  # of one field, in a menu. Any other can be typed
MOST_WORDS = 50
_TERM = re.compile(r'["“”«»]([^"“”«»]+)["“”«»]|([^\s"“”«»]+)')
_BETWEEN_WORDS = "[^0-9a-z\u00df-\u1fff]"  # for GLOB: no digit, and no letter of an alphabet
_LONGEST_PATTERN = 1000  # characters, since SQLite limits them
_MOST_SPELLINGS = 100  # of one value of a field
# The same test twice: looking records up is quicker once words have left few of them.
_FIELD_OF_A_MATCH = "(SELECT {} FROM record_fields WHERE record = span_index.record)"
_FIELD_OF_ANY = "+record IN (SELECT record FROM record_fields WHERE {})"
_STATES = {
    "suggested": "state = 'suggested'",
    "checked": "score IS NULL",
    "bulk": "state = 'bulk'",
    "aside": "state = 'aside'",
}


@dataclass(frozen=True)
class Filter:
    words: str = (
        ""  # each must begin a word of the span or its note. In quotes, whole words in a row
    )
    question: int | None = None
    fields: dict[str, str] = field(default_factory=dict)
    label: str | None = None
    family: str | None = None
    theme: str | None = None
    doubt: Literal["doubtful", "sure"] | None = None
    state: Literal["suggested", "checked", "bulk", "aside"] | None = None


class Found(NamedTuple):
    total: int
    stamp: str  # changes when any of the spans does
    places: list[tuple[int, int]]  # of one page: the record, and where the span starts


def search(study: Study, wanted: Filter, offset: int = 0, limit: int = 50) -> Found:
    with study.transaction(write=False):
        where, values = _conditions(study, wanted)
        total, marks = study.rows(f"SELECT count(*), sum(mark) FROM span_index {where}", *values)[0]
        page = f"SELECT record, start FROM span_index {where} ORDER BY record, start LIMIT ?, ?"
        shown = min(limit, max(0, total - offset))
        return Found(total, f"{total} {marks}", study.rows(page, *values, offset, shown))


def matching_texts(study: Study, wanted: Filter) -> set[int]:
    """The numbers of the texts in which a search finds a span."""
    where, values = _conditions(study, wanted)
    return set(study.column(f"SELECT record FROM span_index {where}", *values))


class Bulk(NamedTuple):
    changed: int
    in_audit: int  # left alone: an audit counts only what was read one by one
    aside: int  # left alone: she put them off, and has yet to decide


def decide_all(study: Study, coder: str, wanted: Filter, stamp: str, label: str | None) -> Bulk:
    """Gives `label` to all that a search found, or accepts its suggestions but those put aside."""
    with acting(study, coder, "bulk_label" if label else "bulk_accept") as action:
        if label:
            check_label(study, label)
        if search(study, wanted, limit=0).stamp != stamp:
            raise InputError(
                gettext(
                    "The list has changed since you saw it, so nothing was decided. Look at "
                    "it again."
                ),
                gettext('If the model is still reading, press "Stop" first.'),
                code="list_changed",
            )
        where, values = _conditions(study, wanted)
        to_change = (
            "(score IS NOT NULL OR label != ?)" if label else "score IS NOT NULL AND label != ?"
        )
        starts, audited, in_audit = defaultdict(set), set(study.having(AUDIT)), 0
        query, aside = f"SELECT record, start, state FROM span_index {where} AND {to_change}", 0
        for number, start, state in study.rows(query, *values, storable(label or "")):
            if number in audited:
                in_audit += 1
            elif state == "aside" and not label:
                aside += 1
            else:
                starts[number].add(start)
        for number, record in study.records(list(starts)):
            spans = [
                checked(span, label, coder, bulk=True) if span["start"] in starts[number] else span
                for span in record.spans
            ]
            action.put(number, SPANS, spans, before=record.spans)
    return Bulk(sum(map(len, starts.values())), in_audit, aside)


def questions(study: Study) -> list[tuple[int, str]]:
    return study.rows("SELECT id, wording FROM questions WHERE wording != '' ORDER BY id")


def field_values(study: Study) -> dict[str, list[str]]:
    query = "SELECT value FROM field_values WHERE name = ? LIMIT ?"
    names = study.column("SELECT DISTINCT name FROM field_values")
    return {
        name: study.column(query, name, OFFERED_VALUES) for name in names if name != STRATUM_FIELD
    }


def themes(study: Study) -> list[str]:
    """The most used first."""
    return study.column("SELECT theme FROM themes GROUP BY theme ORDER BY count(*) DESC, theme")


def as_spelt(theme: str, among: Iterable[str]) -> str:
    """The one of these themes that differs from it in letter case alone, or else itself."""
    return next((each for each in among if each.lower() == theme.lower()), theme)


def absent(study: Study, wanted: Filter) -> list[str]:
    """The filters that ask for something which the study does not have, or has no longer."""
    asked = "SELECT 1 FROM queue WHERE question = CAST(? AS INTEGER) LIMIT 1"
    missing = {
        "question": wanted.question is not None and not study.rows(asked, str(wanted.question)),
        "label": wanted.label and wanted.label not in study.info.labels,
        "theme": wanted.theme and storable(wanted.theme) not in themes(study),
        "fields": not all(_spellings(study, *pair) for pair in wanted.fields.items()),
    }
    return [name for name, is_missing in missing.items() if is_missing]


def _spellings(study: Study, name: str, value: str) -> list[str]:
    """The values of a field that are this one, in any case."""
    value = storable(value.strip())
    query = "SELECT value FROM field_values WHERE name = ? AND length(value) = ?"
    found = study.column(query, storable(name), len(value))
    return [each for each in found if each.lower() == value.lower()][:_MOST_SPELLINGS]


def _as_words(term: str, whole: bool) -> str:
    """A GLOB pattern for the term at the start of a word and, if `whole`, up to the end of one."""
    literal = re.sub(r"[*?\[]", r"[\g<0>]", term[:_LONGEST_PATTERN])
    closed = whole and term[-1:].isalnum() and len(term) <= _LONGEST_PATTERN
    return f"*{_BETWEEN_WORDS * term[:1].isalnum()}{literal}{_BETWEEN_WORDS * closed}*"


def _conditions(study: Study, wanted: Filter) -> tuple[str, list[object]]:
    conditions: list[tuple[str, *tuple[object, ...]]] = [("1",)]
    if wanted.question is not None:
        conditions.append(("question = CAST(? AS INTEGER)", str(wanted.question)))
    if wanted.label:
        conditions.append(("label = ?", storable(wanted.label)))
    if wanted.family:
        labels = [storable(each) for each in study.info.labels if family_of(each) == wanted.family]
        conditions.append((f"label IN ({', '.join('?' * len(labels))})", *labels))
    if wanted.state:
        conditions.append((_STATES[wanted.state],))
    if wanted.doubt:
        relation = "<" if wanted.doubt == "doubtful" else ">="
        conditions.append((f"score {relation} ?", study.info.doubt_below))
    if wanted.theme:
        conditions.append(("instr(themes, ?)", entry(wanted.theme)))
    terms = [
        (searchable(phrase or word), bool(phrase)) for phrase, word in _TERM.findall(wanted.words)
    ]
    if len(terms) > MOST_WORDS:
        terms = [(searchable(wanted.words), False)]
    # `instr` is several times quicker, and leaves few spans for the pattern.
    conditions += [("instr(words, ?)", term) for term, _ in terms]
    conditions += [("' ' || words || ' ' GLOB ?", _as_words(*term)) for term in terms]
    having = _FIELD_OF_A_MATCH if terms else _FIELD_OF_ANY
    for name, value in wanted.fields.items():
        entries = [entry(name, each) for each in _spellings(study, name, value)]
        either = " OR ".join(["instr(pairs, ?)"] * len(entries)) or "0"
        conditions.append((having.format(either), *entries))
    where = " AND ".join(condition[0] for condition in conditions)
    return f"WHERE {where}", [value for condition in conditions for value in condition[1:]]
