"""What a report says of the dialogical weights: whose they are, and what was left out."""

from collections.abc import Iterator

from ...dialogical_weights import LEVEL_NUMERALS, LEVELS, WEIGHTS
from ...inference.message import Message, gettext, ngettext, pgettext
from ...rendering.tables import ReportTable
from ..data.measures import REPERTOIRE
from ..data.options import ReportOptions
from ..statistics.analysis import Analysis
from .wording import LEVEL_NAMES, ReportWording

WEIGHT, LEVEL = gettext("Weight"), pgettext("report", "Level")


def weights_source(options: ReportOptions) -> Message:
    """Says where the weights come from. It goes wherever they, or their mean, are shown."""
    if _are_mixed(options):
        return gettext(
            "The analyst changed some of the weights. The others were read from Figure 2.1 of "
            "Bortone (2022), and are approximate."
        )
    if options.weights:
        return gettext("The weights are those that the analyst supplied.")
    return gettext("The weights were read from Figure 2.1 of Bortone (2022), and are approximate.")


def places_source(options: ReportOptions) -> Message:
    """The same, for a table or a figure that shows the levels too."""
    if _are_mixed(options):
        return gettext(
            "The analyst changed some of the weights. The others, and the levels, were read from "
            "Figure 2.1 of Bortone (2022), and are approximate."
        )
    if options.weights:
        return gettext(
            "The weights are those that the analyst supplied. The levels were read from Figure "
            "2.1 of Bortone (2022), and are approximate."
        )
    return gettext(
        "Weights and levels were read from Figure 2.1 of Bortone (2022), and are approximate."
    )


def _are_mixed(options: ReportOptions) -> bool:
    """Whether she kept default weights. Any lab's table has a 0 and a 1, and may share another."""
    return sum(WEIGHTS.get(label) == own for label, own in (options.weights or {}).items()) > 3


def unweighted(analysis: Analysis) -> dict[str, int]:
    """The counted spans of each repertoire that has no weight."""
    weights = analysis.options.weights_in_use
    return {label: n for label, n in analysis.counts.spans.items() if n and label not in weights}


def left_out(analysis: Analysis, say: ReportWording) -> Message | str:
    """Counts the spans that the mean weight leaves out, if there are any."""
    if not (spans := unweighted(analysis)):
        return ""
    return ngettext(
        "The mean weight leaves out {count} counted span of {all}, whose repertoire has no "
        "weight ({names}).",
        "The mean weight leaves out {count} counted spans of {all}, whose repertoire has no "
        "weight ({names}).",
        sum(spans.values()),
        all=len(analysis.counted),
        names=say.listed([say.measure(REPERTOIRE, label) for label in spans]),
    )


def weight_methods(analysis: Analysis, say: ReportWording) -> Iterator[Message | str]:
    """The sentences of the methods on the mean weight."""
    low, high = analysis.options.weight_scale
    yield gettext(
        "Each repertoire has a dialogical weight, on a scale from {low:g} to {high:g}: the higher "
        "it is, the more the repertoire can generate new discourse.",
        low=low,
        high=high,
    )
    yield weights_source(analysis.options)
    yield gettext(
        "The mean of the weights is dialogic's own measure, and no index of the MADIT method."
    )
    yield left_out(analysis, say)


def weights_table(analysis: Analysis, say: ReportWording) -> ReportTable:
    """Each repertoire's weight and level, the lightest first."""
    weights = analysis.options.weights_in_use
    rows = [
        [say.measure(REPERTOIRE, label), float(weights[label]), level_of(label)]
        for label in sorted(weights, key=weights.__getitem__)
    ]
    columns, note = [LEVEL_NAMES[REPERTOIRE], WEIGHT, LEVEL], places_source(analysis.options)
    return say.table(gettext("Dialogical weights"), columns, rows, note, digits=2)


def level_of(label: str) -> str:
    """A repertoire's level as a Roman numeral. One outside the 24 has none."""
    return LEVEL_NUMERALS[LEVELS[label]] if label in LEVELS else ""
