"""Finds the same record, and the same stretch of it, in the codings of several people."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ...files.alignment import skeleton
from ...inference.message import Option, gettext, ngettext
from ...inference.repertoires import fold
from ...inference.spans import LabelledSpan
from ...notices import warn
from ...records import Record, is_checked
from ..data.respondents import find_field, no_column, plain

_SAME_TEXT = 0.6  # how alike two texts with one id must be; less, and the id is a mere row number

Item = list[Record | None]  # one text, with each coder's record of it


class _Entry(NamedTuple):
    item: Item
    record: Record
    letters: str
    id: str
    respondent: str
    question: str


def persons_label(span: LabelledSpan) -> str | None:
    """The label, if a person read the span and gave or confirmed it."""
    return span["label"] if is_checked(span) and not span.get("bulk") else None


def match_records(
    names: Sequence[str], codings: Sequence[Sequence[Record]], id_column: str | None = None
) -> list[Item]:
    """Finds each coder's record of the same text.

    It goes by id, by respondent and question, and otherwise by text: never by order.
    """
    known: list[_Entry] = []
    unclear = 0
    for coder, records in enumerate(codings):
        entries = [*_entries(records, coder, len(codings), id_column)]
        waiting = list(known)
        for key in _KEYS:
            for earlier, later in _pairs(waiting, entries, key):
                earlier.item[coder], later.item[coder] = later.record, None
            waiting = [entry for entry in waiting if entry.item[coder] is None]
            entries = [entry for entry in entries if entry.item[coder] is not None]
        repeated = {entry.letters for entry in waiting}
        unclear += sum(entry.letters in repeated for entry in entries)
        known += entries
    if unclear:
        warn(
            ngettext(
                "{count:,} text is repeated with different labels, and nothing tells which "
                "copy is which, so it is left out.",
                "{count:,} texts are repeated with different labels, and nothing tells which "
                "copy is which, so they are left out.",
                unclear,
            ),
            gettext(
                "Give each an id, and name its column with {option}.", option=Option("id_column")
            ),
        )
    for coder, name in enumerate(names):
        others = {entry.letters for entry in known if entry.item[coder] is None}
        alone = (entry for entry in known if sum(map(bool, entry.item)) == 1 and entry.item[coder])
        if count := sum(entry.letters not in others for entry in alone):
            warn(
                ngettext(
                    "{count:,} text is only in {name}, and is left out.",
                    "{count:,} texts are only in {name}, and are left out.",
                    count,
                    name=name,
                )
            )
    return [entry.item for entry in known]


def cut_places(record: Record, reference: Record) -> list[int]:
    """Where each span starts, counted in the letters of the reference's text."""
    starts, letters, end = [], 0, 0
    for span in record.spans:
        letters += len(skeleton(record.text[end : span["start"]]))
        starts.append(letters)
        end = span["start"]
    if record.text != reference.text:
        ours, theirs = skeleton(record.text), skeleton(reference.text)
        if ours != theirs:  # one coder mended a typo, or removed a name
            edits = Levenshtein.opcodes(ours, theirs)
            moved = [
                min(edit.dest_start + step, edit.dest_end)
                for edit in edits
                for step in range(edit.src_end - edit.src_start)
            ]
            starts = [[*moved, len(theirs)][start] for start in starts]
    return [0, *starts[1:]]


def stretches(
    records: Sequence[Record], places: Sequence[Sequence[int]]
) -> Iterator[tuple[str, list[LabelledSpan]]]:
    """Each piece of the first record that nobody cut, and each coder's span over it."""
    text, edges = records[0].text, sorted({place for each in places for place in each})
    offsets = {
        place: span["start"]
        for place, span in zip(places[0][::-1], records[0].spans[::-1], strict=True)
    }
    if len(edges) > len(offsets):
        letters = [*(at for at, character in enumerate(text) if skeleton(character)), len(text)]
        offsets = {edge: offsets.get(edge, letters[edge]) for edge in edges}
    bounds = pairwise([*(offsets[edge] for edge in edges), len(text)])
    for edge, (start, end) in zip(edges, bounds, strict=True):
        spans = [
            record.spans[bisect_right(starts, edge) - 1]
            for record, starts in zip(records, places, strict=True)
        ]
        yield text[start:end].strip(), spans


def _entries(
    records: Sequence[Record], coder: int, coders: int, id_column: str | None
) -> Iterator[_Entry]:
    fields = list(dict.fromkeys(name for record in records for name in record.fields))
    identifier = find_field(fields, id_column or "id")
    person = find_field(fields, "respondent") or find_field(fields, "speaker")
    if id_column and not (identifier or person):
        raise no_column(id_column, fields)
    for record in records:
        item: Item = [record if at == coder else None for at in range(coders)]
        names = (plain(record.fields.get(name or "")).casefold() for name in (identifier, person))
        yield _Entry(item, record, skeleton(record.text), *names, fold(record.question))  # type: ignore[call-arg]


def _other_fields(entry: _Entry) -> Hashable:
    filled = ((fold(name), plain(value)) for name, value in entry.record.fields.items())
    return frozenset(pair for pair in filled if pair[1]), entry.letters


# From the surest to the least sure. A key that is "" says that the record lacks it.
_KEYS: list[Callable[[_Entry], Hashable]] = [
    lambda entry: entry.id and (entry.id, entry.question, entry.letters),
    lambda entry: entry.id and (entry.id, entry.letters),
    lambda entry: entry.respondent and (entry.respondent, entry.question, entry.letters),
    _other_fields,
    lambda entry: (entry.question, entry.letters),
    lambda entry: (entry.letters,),
    lambda entry: entry.id and (entry.id, entry.question),
    lambda entry: entry.respondent and (entry.respondent, entry.question),
]


def _pairs(
    earlier: Sequence[_Entry], later: Sequence[_Entry], key: Callable[[_Entry], Hashable]
) -> Iterator[tuple[_Entry, _Entry]]:
    """Copies with one key are paired only if every way of pairing them gives the same result."""
    sides: dict[Hashable, tuple[list[_Entry], list[_Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((earlier, later) if earlier and later else ()):
        for entry in entries:
            if found := key(entry):
                sides[found][side].append(entry)
    for first, second in sides.values():
        fewer, more = sorted((first, second), key=len)
        if not fewer or not (_alike(more) or (len(fewer) == len(more) and _alike(fewer))):
            continue
        for one, other in zip(first, second, strict=False):
            if one.letters == other.letters or (
                len(more) == 1
                and Levenshtein.normalized_similarity(one.letters, other.letters) >= _SAME_TEXT
            ):
                yield one, other


def _alike(entries: Sequence[_Entry]) -> bool:
    def coding(record: Record | None) -> Hashable:
        return record and tuple(
            (skeleton(each["text"]), persons_label(each)) for each in record.spans
        )

    return len(entries) == 1 or len({tuple(map(coding, entry.item)) for entry in entries}) == 1
