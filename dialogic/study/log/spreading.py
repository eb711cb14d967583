"""Carries a replaced name to what a colleague wrote meanwhile, which its replacer never saw.

A mask does not hold the name. But the copy that lacks the mask still has the name under it, so a
merge can read it there, once, and look for it in that copy's notes, edits and fields.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...editing.anonymising import Replacements
from ..store import Study, decode
from .entries import TEXT, read_masks
from .masks import Mask, overwritten, strings
from .union import Key, Side, Union, add_masks
from .wording import differences

_NEAR = 20  # characters in which a neighbouring word is looked for
_WORD = re.compile(r"\w+")


@dataclass
class Replaced:
    """The names that one side has replaced and the other still has."""

    side: Side
    masks: dict[str, Mask] = field(default_factory=dict)  # one for each spelling
    strings: set[str] = field(default_factory=set)  # in which they stood


def replaced_names(union: Union) -> list[Replaced]:
    """Call it before the union takes anything."""
    pairs = (union.ours, union.theirs), (union.theirs, union.ours)
    return [found for side, other in pairs if (found := _replaced(side, other)).masks]


def spread(study: Study, replaced: Replaced) -> set[int]:
    """Masks the names in the changes that their side had not seen. Returns the texts.

    A passage is spared if that side left one like it. So is a text that it never had: nobody has
    read that for names.
    """
    names = Replacements({name: name for name in replaced.masks})
    known = {number for number, _, _ in replaced.side.changes}
    left: set[tuple[str, str, str]] = set()
    unseen = []
    query = "SELECT changes.rowid, record, id, changes.kind, value FROM changes JOIN steps"
    for row, number, step, kind, value in study.rows(f"{query} ON number = step"):
        for at, (_, string) in enumerate(strings(decode(value))):
            for match in names.find(string):
                passage = _passage(string, match.start, match.end)
                if (number, step, kind) in replaced.side.changes:
                    left.add(passage)
                elif kind != TEXT or number in known or string in replaced.strings:
                    mask = replaced.masks[match.name]._replace(
                        string=at, start=match.start, end=match.end
                    )
                    unseen.append((row, number, passage, mask))
    spared = {spelling for _, spelling, _ in left} - replaced.masks.keys()
    return {
        number
        for row, number, passage, mask in unseen
        if passage not in left and passage[1] not in spared and add_masks(study, row, [mask])
    }


def mask_older_editions(union: Union) -> tuple[set[int], list[Replaced]]:
    """Once the union is taken: where format 1 replaced a name in one copy, masks it in the other.

    Returns the texts, and the names.
    """
    study, touched = union.study, set()
    found = Replaced(union.ours), Replaced(union.theirs)
    query = "SELECT changes.rowid, id, value FROM changes JOIN steps ON number = step"
    for number in union.reworded.values():
        rows = study.rows(f"{query} WHERE record = ? AND changes.kind = ?", number, TEXT)
        editions = sorted(
            (decode(value).get("edition", 0), row, step, value) for row, step, value in rows
        )
        if not editions or editions[0][0] == editions[-1][0]:
            continue
        (_, row, _, old), (_, _, step, new) = editions[0], editions[-1]
        replaced, masks = found[(number, step, TEXT) not in union.ours.changes], []
        pairs = zip(strings(decode(old)), strings(decode(new)), strict=False)
        for at, ((_, before), (_, after)) in enumerate(pairs):
            for start, end, replacement in _joined(differences(before, after)):
                masks.append(Mask(at, start, end, 0, replacement))
                if _WORD.search(before[start:end]):
                    replaced.masks[before[start:end].strip()] = masks[-1]
        if masks and add_masks(study, row, masks):
            touched.add(number)
    return touched, [each for each in found if each.masks]


def _replaced(side: Side, other: Side) -> Replaced:
    found, imports = Replaced(side), other.imports()
    for key, (_, stored) in side.changes.items():
        if stored is None or (key in other.changes and other.changes[key].masks == stored):
            continue
        masks = read_masks(stored)
        ours = [string for _, string in strings(side.value(key))]
        for twin in _twins(key, other, imports):
            theirs = [string for _, string in strings(other.value(twin))]
            for mask in masks:
                covered = [each._replace(string=0) for each in masks if each.string == mask.string]
                for string in theirs:
                    name = string[mask.start : mask.end].strip()
                    alike = len(string) == len(ours[mask.string]) and name.strip("#")
                    if (
                        alike
                        and overwritten({"text": string}, covered)["text"] == ours[mask.string]
                    ):
                        found.masks[name] = mask
                        found.strings.add(string)
    return found


def _twins(key: Key, other: Side, imports: dict[int, list[Key]]) -> Iterable[Key]:
    """The same change in the other copy or, for a text that each imported apart, its own import."""
    if key in other.changes:
        return [key]
    return imports.get(key[0], []) if key[2] == TEXT else []


def _passage(string: str, start: int, end: int) -> tuple[str, str, str]:
    """A name as it is spelt, between its neighbours."""
    before = _WORD.findall(string[max(0, start - _NEAR) : start])[-1:]
    after = _WORD.findall(string[end : end + _NEAR])[:1]
    return "".join(before), string[start:end], "".join(after)


def _joined(edits: Iterable[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
    """Edits that touch, as one."""
    run: tuple[int, int, str] | None = None
    for start, end, new in edits:
        if run and run[1] == start:
            run = run[0], end, run[2] + new
            continue
        if run:
            yield run
        run = start, end, new
    if run:
        yield run
