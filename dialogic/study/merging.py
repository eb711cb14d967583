"""Brings in a colleague's copy of the study, or a file that was exported and corrected."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import LabelledSpan, trim
from ..records import Record, as_text, complete_span, is_checked
from .adding import insert_records
from .codebook import admit_labels
from .database import back_up, explained
from .decisions import Spans, annotated, decided, overlapping, stretches, uncoded
from .history import Action, acting, past_spans
from .store import AUDIT, BLIND, KEPT, SPANS, STUDY, Study
from .teams import SETTLED, compare, main_coder, shared_numbers, with_remarks

_SAME_TEXT = 70  # out of 100: a text with its names replaced is still about this similar
_IDS = ("id", "respondent", "speaker", "time", "file")


@dataclass
class Incoming:
    record: Record
    number: int | None  # its id in the study that it came from
    codings: dict[str, Spans] = field(default_factory=dict)  # by layer, beside the study's own
    retyped: bool = False  # from a file in which a label can change while its coder's name stays


class Merged(NamedTuple):
    matched: int  # texts
    added: int  # texts that this study did not have
    taken: int  # checks that this study did not have
    conflicts: list[int]  # texts
    backup: Path


def merge_study(study: Study, coder: str, path: Path, sender: str) -> Merged:
    """`sender` is the coder of the checks that name none."""
    with closing(Study.open(path, migrate=False)) as copy:
        incoming = {
            number: Incoming(record, number) for number, record in copy.records(copy.numbers())
        }
        for number in shared_numbers(copy):
            layers = copy.column("SELECT name FROM layers WHERE record = ?", number)
            incoming[number].codings = {
                name: copy.spans(number, name) for name in layers if name.startswith((BLIND, KEPT))
            }
        codebook = copy.get(STUDY, "codebook") or {}
    return _merge(study, coder, list(incoming.values()), sender, codebook)


def merge_records(
    study: Study,
    coder: str,
    records: Sequence[Record],
    sender: str,
    positions: Sequence[int | None] = (),
) -> Merged:
    """`positions` are a workbook's RECORD cells: each text's place in the export, from 1."""
    numbers = dict(enumerate(study.numbers(), 1))
    ids = [numbers.get(position or 0) for position in positions] or [None] * len(records)
    incoming = [Incoming(*pair, retyped=True) for pair in zip(records, ids, strict=True)]
    return _merge(study, coder, incoming, sender, {})


def _merge(
    study: Study, coder: str, incoming: list[Incoming], sender: str, codebook: dict[str, str]
) -> Merged:
    pairs, unmatched = _match(study, incoming)
    if not pairs:
        raise InputError(
            gettext("None of this file's texts is in the study."),
            gettext('To add them, use "Add files" under Study.'),
            code="merge_unrelated",
        )
    with study.transaction(write=False), explained(study.path):
        backup = back_up(study.database, study.path)
    taken, conflicts = 0, []
    with acting(study, coder, "merge") as action:
        for number, theirs in sorted(pairs.items()):
            if decided(theirs.record.spans) or theirs.codings or theirs.record.audit:
                count, kept = _merge_text(action, number, theirs, sender)
                taken += count
                parts = compare(study, number)[1] if kept else []
                if any(part["differs"] and not part["settled"] for part in parts):
                    conflicts.append(number)
        added = insert_records(action, (each.record for each in unmatched))
        for number, theirs in zip(added, unmatched, strict=True):
            for layer, spans in theirs.codings.items():
                action.put(number, layer, spans)
        admit_labels(study, (span["label"] for each in incoming for span in each.record.spans))
        if codebook:
            action.put(STUDY, "codebook", codebook | (study.get(STUDY, "codebook") or {}))
    return Merged(len(pairs), len(added), taken, conflicts, backup)


def _match(study: Study, incoming: list[Incoming]) -> tuple[dict[int, Incoming], list[Incoming]]:
    """By id where the text bears it out, and otherwise by what the record says."""
    free = {
        number: Record(record.text, record.fields, record.question_field)
        for number, record in study.records(study.numbers())
    }
    pairs: dict[int, Incoming] = {}

    def by_id(left: list[Incoming], same: Callable[[Record, Record], bool]) -> Iterator[Incoming]:
        for each in left:
            if each.number in free and same(free[each.number], each.record):
                pairs[each.number] = each
                del free[each.number]
            else:
                yield each

    def by_key(left: list[Incoming], key: Callable[[Record], Hashable]) -> Iterator[Incoming]:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for number, record in free.items() if left else ():
            waiting[key(record)].append(number)
        for each in left:
            if (found := key(each.record)) is not None and waiting[found]:
                pairs[number := waiting[found].popleft()] = each
                del free[number]
            else:
                yield each

    left = list(by_id(incoming, lambda ours, theirs: _content(ours) == _content(theirs)))
    left = list(by_key(left, _content))
    left = list(by_id(left, _edited))
    # Another wave of a survey has the same ids and questions, and other answers.
    if len(pairs) > len(left):
        left = list(by_id(left, _same_answer))
    # A file whose columns were dropped has only its texts to go by.
    return pairs, list(by_key(left, lambda record: _content(record)[:2]))


def _content(record: Record) -> tuple[str, ...]:
    ids = (as_text(record.fields.get(name)) for name in _IDS)
    return " ".join(record.text.split()), record.question.strip(), *ids


def _edited(ours: Record, theirs: Record) -> bool:
    """The same record, after someone replaced names in one copy or deleted its columns."""
    mine, other = _content(ours), _content(theirs)
    same_id = all(a == b or not (a and b) for a, b in zip(mine[2:], other[2:], strict=True))
    similar = fuzz.ratio(mine[0], other[0]) >= _SAME_TEXT
    return similar and (same_id or (mine[0] != other[0] and mine[1] == other[1]))


def _same_answer(ours: Record, theirs: Record) -> bool:
    """Whatever it says: a short answer may have been nothing but a name."""
    mine = _content(ours)
    return any(mine[2:]) and mine[1:] == _content(theirs)[1:]


def _merge_text(action: Action, number: int, incoming: Incoming, sender: str) -> tuple[int, bool]:
    """Returns how many checks it took, and whether the text has a new second coding."""
    study, source = action.study, incoming.record
    record = study.record(number)
    ours, taken, kept = record.spans or uncoded(record.text), 0, False
    if source.audit and not record.audit and source.text == record.text:
        action.put(number, AUDIT, source.audit)
    for layer, spans in incoming.codings.items():
        kept |= _keep(action, number, layer, _moved(spans, source.text, record.text))
    if not decided(theirs := _moved(source.spans, source.text, record.text)):
        return taken, kept

    past = {_check(span) for span in past_spans(study, number, SPANS) if is_checked(span)}
    if incoming.retyped:
        theirs = _without_stale_names(theirs, ours, past)
    merged: Spans = []
    second_opinion = False
    for start, end in stretches(ours, theirs):
        mine, other = overlapping(ours, start, end), overlapping(theirs, start, end)
        checks = [span for span in other if is_checked(span)]
        # Their copy may only repeat what this study held when the copy was made.
        news = [span for span in checks if _check(span) not in past | set(map(_check, mine))]
        if any(map(is_checked, mine)):
            same = {_check(span)[:3] for span in mine if is_checked(span)}
            second_opinion |= any(
                span.get("coder") or _check(span)[:3] not in same for span in news
            )
            merged += with_remarks(mine, other)
        elif news or (not checks and _cut_by_hand(other) and not _cut_by_hand(mine)):
            merged += with_remarks(_signed(other, sender), mine)
            taken += len(checks)
        else:
            aside = not checks and any(span.get("aside") for span in other)
            marked = [annotated(span, aside=True) for span in mine] if aside else mine
            merged += with_remarks(marked, other)
    if merged != ours:
        action.put(number, SPANS, merged, before=ours)
    if second_opinion:
        signed = _signed(theirs, sender)
        fresh = [span for span in signed if _check(span) not in past | set(map(_check, ours))]
        kept |= _keep(action, number, KEPT + main_coder(fresh), signed)
    return taken, kept


def _keep(action: Action, number: int, layer: str, spans: Spans) -> bool:
    """Stores another coder's coding. If she has an earlier one here, the history keeps that."""
    study = action.study
    stored = study.spans(number, layer)
    known = {_check(span) for span in (*stored, *past_spans(study, number, layer))}
    if stored and all(_check(span) in known for span in spans if is_checked(span)):
        return False
    action.put(number, layer, spans)
    if study.get(number, SETTLED):
        action.put(number, SETTLED, [])
    return True


def _check(span: LabelledSpan) -> tuple[object, ...]:
    return span["start"], span["end"], is_checked(span) and span["label"], span.get("coder")


def _without_stale_names(theirs: Spans, ours: Spans, past: set[tuple[object, ...]]) -> Spans:
    """A label that was changed in a spreadsheet still has the first coder's name beside it."""
    known = past | set(map(_check, ours))
    return [
        annotated(span, coder="")
        if _check(span) not in known
        and any(
            each.get("coder") == span.get("coder")
            for each in overlapping(ours, span["start"], span["end"])
        )
        else span
        for span in theirs
    ]


def _cut_by_hand(spans: Spans) -> bool:
    return any(span.get("cut") for span in spans)


def _signed(spans: Spans, sender: str) -> Spans:
    return [
        annotated(span, coder=span.get("coder") or sender) if is_checked(span) else span
        for span in spans
    ]


def _moved(spans: Spans, source: str, target: str) -> Spans:
    """The spans of one wording of a text, on another."""
    if source == target or not spans:
        return spans
    edits = Levenshtein.opcodes(source, target)

    def place(offset: int) -> int:
        edit = next(edit for edit in edits if offset < edit.src_end)
        return min(edit.dest_start + offset - edit.src_start, edit.dest_end)

    edges = [0, *(place(span["start"]) for span in spans[1:]), len(target)]
    return [
        complete_span(target, {**span, "start": found.start, "end": found.end})
        for at, span in enumerate(spans)
        if (found := trim(target, edges[at], edges[at + 1]))
    ]
