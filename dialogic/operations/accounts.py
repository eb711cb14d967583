"""What a merge or an import takes into a study and what it leaves out, in words.

The lines name things and have no tense, so that they serve a dry run as well.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..inference.message import Message, gettext, ngettext
from ..study.corrections.comparing import LeftOut
from ..study.corrections.merging import Corrected
from ..study.corrections.stamps import CELL
from ..study.imports import Added
from ..study.merging import Merged

_NAMED = 8  # texts in a line


class Account(NamedTuple):
    taken: list[Message]
    left_out: list[Message]
    erases: bool = False  # it takes texts or names out of the study, for good
    backup: Path | None = None


def of_adding(added: Added) -> Account:
    """Words what files add to a study."""
    known = ngettext(
        "{count:,} text that the study has already",
        "{count:,} texts that the study has already",
        added.known,
    )
    return Account(_some(_new_texts(len(added.numbers))), _some(known, _erased(added.erased)))


def of_copy(merged: Merged) -> Account:
    """Words the merge of a colleague's copy."""
    taken = _some(
        _new_texts(merged.added),
        *(_decisions(count, coder) for coder, count in merged.decisions.items()),
        ngettext(
            "Changes to the coding or wording of {count:,} text",
            "Changes to the coding or wording of {count:,} texts",
            len(merged.changed),
        ),
        ngettext(
            "Disagreements to settle, in {count:,} text",
            "Disagreements to settle, in {count:,} texts",
            len(merged.conflicts),
        ),
        ngettext(
            "The erasure, for good, of {count:,} text that was erased in that copy",
            "The erasure, for good, of {count:,} texts that were erased in that copy",
            merged.erased,
        ),
        ngettext(
            "The replacement, for good, of a name in {count:,} text",
            "The replacement, for good, of names in {count:,} texts",
            merged.replaced,
        ),
    )
    taken += [gettext("A blind sample for {coder}", coder=coder) for coder in merged.samples]
    if not taken and not merged.nothing_new:
        taken = [gettext("Other changes, such as to fields, definitions or the history")]
    erases = bool(merged.erased or merged.replaced)
    overruled = [
        gettext(
            "{what}, in {texts}: both copies changed it, and only the later change stands",
            what=_part(part),
            texts=_texts(numbers),
        )
        for part, numbers in merged.overruled.items()
    ]
    return Account(taken, overruled + _some(_erased(merged.left_out)), erases, merged.backup)


def of_corrections(done: Corrected, coder: str) -> Account:
    """Words the merge of a corrected file, whose decisions are `coder`'s."""
    taken = _some(
        _decisions(done.decisions, coder),
        ngettext(
            "Changes to the themes or notes of {count:,} span",
            "Changes to the themes or notes of {count:,} spans",
            done.remarks,
        ),
    )
    if done.second_opinions:
        taken.append(
            gettext(
                "A second coding of {texts}, beside that of whoever coded there since the export",
                texts=_texts(done.second_opinions),
            )
        )
    if done.edited:
        taken.append(gettext("The corrected wording of {texts}", texts=_texts(done.edited)))
    taken += [
        gettext('New values of the field "{name}", in {texts}', name=name, texts=_texts(numbers))
        for name, numbers in done.fields.items()
    ]
    unmatched = ngettext(
        "{count:,} text that is not in the study: it was erased, or never added",
        "{count:,} texts that are not in the study: they were erased, or never added",
        done.unmatched,
    )
    left_out = [_left_out(each, _texts(numbers)) for each, numbers in done.left_out.items()]
    return Account(taken, left_out + _some(unmatched))


def _left_out(each: LeftOut, texts: Message) -> Message:
    what = _part(each.part)
    return {
        "changed_since": gettext(
            "{what}, in {texts}: it was changed in the study too, whose version stays",
            what=what,
            texts=texts,
        ),
        "unstamped": gettext(
            "{what}, in {texts}: it differs, and the file does not tell which is newer, so the "
            "study's version stays",
            what=what,
            texts=texts,
        ),
        "emptied": gettext(
            "{what}, in {texts}: the whole column is empty or deleted, and the study keeps its own",
            what=what,
            texts=texts,
        ),
        "other_coder": gettext(
            "Decisions by {coder}, in {texts}: to take them in, merge the file under that name",
            coder=each.part,
            texts=texts,
        ),
        "other_copy": gettext(
            "Checks that were there at the export, in {texts}: they were since removed, or were "
            "made in another copy, which you can merge",
            texts=texts,
        ),
    }[each.reason]


def _part(part: str) -> Message:
    if part.startswith(CELL):
        return gettext('The field "{name}"', name=part.removeprefix(CELL))
    parts = {
        "text": gettext("The wording"),
        "coding": gettext("The coding"),
        "fields": gettext("A field"),
        "consensus": gettext("The consensus"),
        "note": gettext("The note"),
        "themes": gettext("The list of themes"),
    }
    return parts.get(part) or gettext("The marking of spans")


def _texts(numbers: Sequence[int]) -> Message:
    if len(numbers) > _NAMED:
        return ngettext(
            "{count:,} text ({numbers}…)",
            "{count:,} texts ({numbers}…)",
            len(numbers),
            numbers=list(numbers[:_NAMED]),
        )
    return ngettext("text {numbers}", "texts {numbers}", len(numbers), numbers=list(numbers))


def _new_texts(count: int) -> Message:
    return ngettext("{count:,} new text", "{count:,} new texts", count)


def _decisions(count: int, coder: str) -> Message:
    if not coder:
        return ngettext("{count:,} decision", "{count:,} decisions", count)
    return ngettext(
        "{count:,} decision by {coder}", "{count:,} decisions by {coder}", count, coder=coder
    )


def _erased(count: int) -> Message:
    return ngettext(
        "{count:,} text that was erased from this study",
        "{count:,} texts that were erased from this study",
        count,
    )


def _some(*lines: Message) -> list[Message]:
    return [line for line in lines if line.facts["count"]]
