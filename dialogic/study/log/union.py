"""Takes into one log what another has: texts, steps, changes, replaced names and erasures."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..store import STUDY, Study, decode, encode
from .entries import MERGE, TEXT, read_masks
from .masks import Mask, overwritten, united

Key = tuple[int, int, str]  # of a change: our number of its text, its step's id, and its kind


class Text(NamedTuple):
    number: int
    id: int
    series: int
    row: int
    cells: int
    answer: int
    words: int
    who: int
    telling: int
    format1_number: int | None
    erased: str | None


class Stored(NamedTuple):
    row: int
    masks: bytes | None


@dataclass
class Side:
    """What one copy holds, without the changes' values."""

    study: Study
    texts: dict[int, Text] = field(default_factory=dict)  # by its own numbers
    steps: dict[int, bool] = field(default_factory=dict)  # by id, whether it is hidden
    changes: dict[Key, Stored] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.texts = {row[0]: Text(*row) for row in self.study.rows("SELECT * FROM texts")}
        self.steps = dict(self.study.rows("SELECT id, hidden FROM steps WHERE kind != ?", MERGE))

    def read_changes(self, numbers: dict[int, int], hidden: bool) -> None:
        """`numbers` are ours for this side's own."""
        query = "SELECT record, id, changes.kind, changes.rowid, masks FROM changes JOIN steps"
        self.changes = {
            (numbers[record], step, kind): Stored(row, masks)
            for record, step, kind, row, masks in self.study.rows(
                f"{query} ON number = step WHERE ? OR NOT hidden", hidden
            )
            if record in numbers
        }

    def value(self, key: Key) -> Any:
        query = "SELECT value FROM changes WHERE rowid = ?"
        return decode(self.study.column(query, self.changes[key].row)[0])

    def unseen_by(self, other: "Side", kind: str) -> dict[int, list[Key]]:
        """By text, its standing changes of this kind that the other copy lacks."""
        undone = set(self.study.column("SELECT id FROM steps WHERE undone OR hidden"))
        found = defaultdict(list)
        for key in self.changes:
            if key[2] == kind and key not in other.changes and key[1] not in undone:
                found[key[0]].append(key)
        return found

    def imports(self) -> dict[int, list[Key]]:
        """By text, the changes that brought it in."""
        found = defaultdict(list)
        for key in self.changes:
            if key[2] == TEXT:
                found[key[0]].append(key)
        return found


class Union:
    """Compares two copies. Nothing is written until one of the `take_` methods is called."""

    def __init__(self, study: Study, copy: Study) -> None:
        self.study, self.ours, self.theirs = study, Side(study), Side(copy)
        by_id = {text.id: number for number, text in self.ours.texts.items()}
        self.shared = {
            number: by_id[text.id] for number, text in self.theirs.texts.items() if text.id in by_id
        }
        self.reworded = self._format1_pairs()
        self.shared |= self.reworded
        listed = set(copy.numbers())
        # A text whose import they undid stays with them.
        unknown = [
            number
            for number, text in self.theirs.texts.items()
            if number not in self.shared and (number in listed or text.erased)
        ]
        self.new = self._numbered(unknown)
        self.numbers = {STUDY: STUDY} | self.shared | self.new
        self.ours.read_changes({number: number for number in (STUDY, *self.ours.texts)}, True)
        self.theirs.read_changes(self.numbers, False)

        self.erased = {number for number, text in self.ours.texts.items() if text.erased}
        self.to_erase = {
            self.numbers[number]: text.erased
            for number, text in self.theirs.texts.items()
            if text.erased and number in self.shared
            if text.erased > (self.ours.texts[self.shared[number]].erased or "")
        }
        self.steps = [
            step
            for step, hidden in self.theirs.steps.items()
            if not hidden and self.ours.steps.get(step, True)
        ]
        self.changes = [
            key
            for key in self.theirs.changes
            if key not in self.ours.changes and key[0] not in self.erased
        ]
        self.masks: dict[Key, list[Mask]] = {}
        for key, (_, masks) in self.theirs.changes.items():
            if masks and key in self.ours.changes:
                ours = read_masks(self.ours.changes[key].masks)
                if (both := united(ours, read_masks(masks))) != ours:
                    self.masks[key] = both

    def __bool__(self) -> bool:
        """Whether their copy has anything that ours has not."""
        return bool(self.new or self.to_erase or self.steps or self.changes or self.masks)

    def made_apart(self, kind: str) -> dict[int, tuple[list[Any], list[Any]]]:
        """For each text that both copies changed so, what each did that the other has not seen."""
        ours, theirs = (
            self.ours.unseen_by(self.theirs, kind),
            self.theirs.unseen_by(self.ours, kind),
        )
        return {
            number: ([*map(self.ours.value, ours[number])], [*map(self.theirs.value, keys)])
            for number, keys in sorted(theirs.items())
            if number in ours
        }

    def take_additions(self, merge: int) -> None:
        """Their texts, steps and changes. The steps are marked as brought by this `merge`."""
        database, copy = self.study.database, self.theirs.study
        database.executemany(
            "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self.theirs.texts[theirs]._replace(number=ours) for theirs, ours in self.new.items()),
        )
        wanted, columns = set(self.steps), "id, clock, coder, time, kind, took_first, target"
        database.executemany(
            f"INSERT INTO steps ({columns}, merge) VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET hidden = 0, merge = excluded.merge",
            (
                (*row, merge)
                for row in copy.rows(f"SELECT {columns} FROM steps")
                if row[0] in wanted
            ),
        )
        steps = dict(self.study.rows("SELECT id, number FROM steps"))
        stored = "SELECT value, masks FROM changes WHERE rowid = ?"
        database.executemany(
            "INSERT INTO changes (record, step, kind, value, masks) VALUES (?, ?, ?, ?, ?)",
            (
                (key[0], steps[key[1]], key[2], *copy.rows(stored, self.theirs.changes[key].row)[0])
                for key in self.changes
            ),
        )

    def take_masks(self) -> set[int]:
        """The names that they replaced. Returns the texts that had them."""
        for key, masks in self.masks.items():
            add_masks(self.study, self.ours.changes[key].row, masks)
        return {number for number, _, _ in self.masks}

    def _numbered(self, unknown: list[int]) -> dict[int, int]:
        """A new text keeps their number, unless that is one of ours."""
        numbers, last = {}, max(self.ours.texts, default=0)
        for number in sorted(unknown):
            numbers[number] = last = max(number, last + 1)
        return numbers

    def _format1_pairs(self) -> dict[int, int]:
        """Texts that one copy reworded in format 1, by replacing a name: that changed their ids.

        They have the same number, in a file whose other answers are mostly the same.
        """
        paired = set(self.shared.values())
        ours = {
            text.format1_number: text
            for text in self.ours.texts.values()
            if text.number not in paired
        }
        series = defaultdict(list)
        for number, text in self.theirs.texts.items():
            if number not in self.shared and text.format1_number and text.format1_number in ours:
                series[text.series].append((text, ours[text.format1_number]))
        return {
            theirs.number: mine.number
            for pairs in series.values()
            if 2 * sum(theirs.answer == mine.answer for theirs, mine in pairs) > len(pairs)
            for theirs, mine in pairs
        }


def add_masks(study: Study, row: int, masks: list[Mask]) -> bool:
    """Overwrites what these masks cover in a stored change. Says whether any was new."""
    ((value, stored),) = study.rows("SELECT value, masks FROM changes WHERE rowid = ?", row)
    if (both := united(had := read_masks(stored), masks)) == had:
        return False
    value = encode(overwritten(decode(value), both))
    study.rows("UPDATE changes SET value = ?, masks = ? WHERE rowid = ?", value, encode(both), row)
    return True
