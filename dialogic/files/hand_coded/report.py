"""Tells what became of a coded file's records, and which of its labels could not be used."""

from collections import Counter

from ...inference.errors import did_you_mean
from ...inference.message import Message, ngettext
from ...inference.repertoires import known_names
from ..jsonl import GAPS, MOVED, OVERLAPS
from .placing import PARTLY_CODED, UNCODED
from .repair import ALIGNED, EXACT, NESTED, REBUILT

NO_SPANS = "left out: no spans"


def repair_report(name: str, outcomes: Counter[str], unusable_labels: Counter[str]) -> Message:
    """Counts the records by outcome and the unusable labels by spelling, one line for each."""
    lines = [
        ngettext(
            "{file}: {count:,} record", "{file}: {count:,} records", outcomes.total(), file=name
        )
    ]
    lines += [_outcome(outcome, count) for outcome, count in sorted(outcomes.items())]
    lines += [_unusable(spelling, count) for spelling, count in unusable_labels.most_common()]
    facts = {f"line{at}": line for at, line in enumerate(lines)}
    return Message("\n  ".join(f"{{{key}}}" for key in facts), facts)


def _outcome(outcome: str, count: int) -> Message:
    return {
        EXACT: ngettext("{count:>7,} exact", "{count:>7,} exact", count),
        UNCODED: ngettext("{count:>7,} not coded yet", "{count:>7,} not coded yet", count),
        PARTLY_CODED: ngettext("{count:>7,} coded in part", "{count:>7,} coded in part", count),
        NO_SPANS: ngettext(
            "{count:>7,} left out: no spans", "{count:>7,} left out: no spans", count
        ),
        ALIGNED: ngettext(
            "{count:>7,} repaired: retyped spans aligned",
            "{count:>7,} repaired: retyped spans aligned",
            count,
        ),
        NESTED: ngettext(
            "{count:>7,} repaired: a span held later ones",
            "{count:>7,} repaired: a span held later ones",
            count,
        ),
        REBUILT: ngettext(
            "{count:>7,} repaired: text rebuilt from its spans",
            "{count:>7,} repaired: text rebuilt from its spans",
            count,
        ),
        GAPS: ngettext(
            "{count:>7,} repaired: text between spans has no label",
            "{count:>7,} repaired: text between spans has no label",
            count,
        ),
        MOVED: ngettext(
            "{count:>7,} repaired: spans found again in an edited text",
            "{count:>7,} repaired: spans found again in an edited text",
            count,
        ),
        OVERLAPS: ngettext(
            "{count:>7,} repaired: overlapping spans cut apart",
            "{count:>7,} repaired: overlapping spans cut apart",
            count,
        ),
    }[outcome]


def _unusable(spelling: str, count: int) -> Message:
    if not spelling:
        return ngettext(
            "{count:>7,} span not counted: no label.",
            "{count:>7,} spans not counted: no label.",
            count,
        )
    line = ngettext(
        '{count:>7,} span not counted: "{name}" is not a repertoire.',
        '{count:>7,} spans not counted: "{name}" is not a repertoire.',
        count,
        name=spelling,
    )
    hint = did_you_mean(spelling, known_names())
    return Message("{line} {hint}", {"line": line, "hint": hint}) if hint else line
