"""Replaces a name at the passages that someone has chosen, in the study and in its history."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from ..editing.anonymising import Replacements
from ..editing.edits import Edit
from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import as_text
from .history import acting
from .log.entries import format1_first_step, identity, read_masks
from .log.masks import Mask, showing, strings
from .log.union import add_masks
from .log.wording import followed, reversed_changes
from .store import Study, decode
from .sweeping import show_masks, sweep

Place = Literal["text", "field", "note", "theme", "other"]
CONTEXT = 40  # characters on each side of a name
_PLACES: dict[str, Place] = {"text": "text", "note": "note", "theme": "theme"}
_PLACES |= dict.fromkeys(("fields", "question", "file", "column", "custom"), "field")


class Passage(NamedTuple):
    """A name between the same words is one passage in a text, and in all fields or themes."""

    key: str
    number: int  # the first text that has it, or 0 for the study as a whole
    place: Place
    before: str
    found: str
    after: str
    texts: int
    past: bool  # it is only in the history


class _Occurrence(NamedTuple):
    passage: Passage
    row: int  # of its change
    string: int
    edit: Edit  # from the stored string to the one that is shown
    start: int
    end: int


def find_passages(study: Study, name: str) -> list[Passage]:
    """Where a name stands, in any case: those of the study as it is first, then its history's."""
    with study.transaction(write=False):
        grouped = defaultdict(list)
        for each in _occurrences(study, name):
            grouped[each.passage.key].append(each.passage)
        listed, passages = set(study.numbers()), []
        for same in grouped.values():
            numbers = sorted({each.number for each in same})
            present = [number for number in numbers if number in listed]
            standing = next((number for number in present if _stands(study, number, same[0])), None)
            past = standing is None and same[0].place != "other"
            passages.append(
                same[0]._replace(number=standing or numbers[0], texts=len(numbers), past=past)
            )
    return sorted(passages, key=lambda each: (each.past, each.number))


def replace_name(
    study: Study, coder: str, name: str, replacement: str, keys: Collection[str] | None = None
) -> int:
    """Replaces a name at the passages that have these keys, or at all. Returns how many they were.

    It cannot be undone, since that would mean keeping the name. A coder's own name stays.
    """
    if not (replacement := replacement.strip()):
        raise _name_missing()
    chosen = None if keys is None else set(keys)
    with acting(study, coder, "replace", undoable=False) as action:
        found = [
            each
            for each in _occurrences(study, name)
            if chosen is None or each.passage.key in chosen
        ]
        by_string = defaultdict(list)
        for each in found:
            by_string[each.row, each.string].append(each)
        for (row, _), together in by_string.items():
            add_masks(study, row, list(_masks(together, replacement, action.step.clock)))
        if found:
            action.tell({"did": "replace"})
            show_masks(action.deriver, (each.passage.number for each in found))
    sweep(study)
    return len({each.passage.key for each in found})


def count_replacements(study: Study) -> int:
    """How many times someone has replaced a name."""
    return int(study.column("SELECT count(*) FROM steps WHERE kind = 'replace'")[0])


def ever_replaced(study: Study) -> bool:
    """Whether a name was ever replaced, in this format or the first."""
    query = "SELECT 1 FROM steps WHERE kind = 'replace' OR (clock = 0 AND id != ?) LIMIT 1"
    return bool(study.rows(query, format1_first_step(0)))


def _occurrences(study: Study, name: str) -> Iterator[_Occurrence]:
    if not name.strip():
        raise _name_missing()
    names, searched = Replacements({name: name}), {}
    for row, number, value, stored in study.rows("SELECT rowid, record, value, masks FROM changes"):
        masks = read_masks(stored)
        for at, (key, string) in enumerate(strings(decode(value))):
            edit = (
                showing(string, (mask for mask in masks if mask.string == at))
                if masks
                else Edit(string, ())
            )
            if (text := edit.text) not in searched:
                searched[text] = list(names.find(text))
            place = _PLACES.get(key, "other")
            for start, end, _ in searched[text]:
                words = (
                    text[max(0, start - CONTEXT) : start],
                    text[start:end],
                    text[end : end + CONTEXT],
                )
                own = study.text_ids([number]) if place in ("text", "note") else None
                passage = Passage(
                    f"{identity(own, place, *words):016x}", number, place, *words, 1, False
                )
                yield _Occurrence(passage, row, at, edit, start, end)


def _masks(found: list[_Occurrence], replacement: str, clock: int) -> Iterator[Mask]:
    """A name inside an earlier replacement makes a new mask for the whole of that."""
    edit, back = found[0].edit, reversed_changes(found[0].edit)
    groups: list[tuple[int, int, list[_Occurrence]]] = []
    for each in found:
        start = next((old for old, end, _ in back if old < each.start < end), each.start)
        end = next((end for old, end, _ in back if old < each.end < end), each.end)
        if groups and start < groups[-1][1]:
            groups[-1] = groups[-1][0], end, [*groups[-1][2], each]
        else:
            groups.append((start, end, [each]))
    for start, end, group in groups:
        inside = ((each.start - start, each.end - start, replacement) for each in group)
        new = Edit.of(edit.text[start:end], inside).text
        yield Mask(found[0].string, followed(back, start), followed(back, end), clock, new)


def _stands(study: Study, number: int, passage: Passage) -> bool:
    record, words = study.record(number), passage.before + passage.found + passage.after
    cells = [
        record.fields,
        *map(dict, record.spans),
        *(span.get("fields", {}) for span in record.spans),
    ]
    here = {
        "text": [record.text],
        "note": [span.get("note", "") for span in record.spans],
        "theme": [theme for span in record.spans for theme in span.get("themes", ())],
        "field": [as_text(part) for each in cells for pair in each.items() for part in pair],
    }
    return any(words in string for string in here.get(passage.place, ()))


def _name_missing() -> InputError:
    return InputError(gettext('Fill in both "Name" and "Replace with".'), code="name_missing")
