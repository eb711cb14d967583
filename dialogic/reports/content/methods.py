"""The methods paragraph of a paper, filled from the facts of an analysis."""

from collections.abc import Iterator, Sequence

import numpy as np

from ... import __version__
from ...inference.checkpoint import Checkpoint
from ...inference.message import Message, gettext, ngettext
from ...provenance import Provenance
from ...records import RESPONDENT_FIELD
from ...rendering.numbers import Share
from ..agreement.against_model import model_against_person, model_sentence
from ..data.span_table import NO_LABEL
from ..statistics.analysis import Analysis
from ..statistics.basis import MODEL, NONE, SAMPLE, SAMPLE_TOLERANCE, TOLERANCE
from ..statistics.permutation import BETWEEN, SEED, WITHIN
from .findings import Findings
from .weighting import weight_methods
from .wording import counted


def methods(findings: Findings, info: Provenance | None, agreement: Sequence[str]) -> list[str]:
    """Writes the methods' paragraphs: the coding and agreement, the weight, and the statistics.

    `info` says which models made the suggestions.
    """
    coding = findings.say(
        gettext(
            "The texts ({sizes}) were cut into spans and coded into the MADIT discursive "
            "repertoires, and analysed with dialogic {version}.",
            sizes=counted(findings.analysis.total.sizes),
            version=__version__,
        ),
        findings.filter(),
        *_coding(findings.analysis, info),
        *agreement,
        "" if agreement else gettext("Agreement between coders is not reported in this analysis."),
    )
    weight = findings.say(*weight_methods(findings.analysis, findings.say))
    return [coding, weight, findings.say(*_statistics(findings))]


def _coding(analysis: Analysis, info: Provenance | None) -> Iterator[Message]:
    table = analysis.table
    if (table.suggested != NO_LABEL).any():
        yield from _origin(info)
    if analysis.basis == MODEL:
        yield gettext(
            "The analysis is of the model's labels alone, for every span. It describes the model, "
            "and says nothing of how a person would code the texts."
        )
        return
    read = table.select(table.read)
    yield ngettext(
        "A person gave or confirmed the label of {checked} of the {count} span ({share}).",
        "A person gave or confirmed the label of {checked} of the {count} spans ({share}).",
        len(table),
        checked=len(read),
        share=Share(len(read) / len(table)),
    )
    if bulk := int(table.checked.sum()) - len(read):
        yield ngettext(
            "Another {count} was accepted in bulk, and counts as unchecked.",
            "Another {count} were accepted in bulk, and count as unchecked.",
            bulk,
        )
    if analysis.uncoded:
        yield ngettext(
            "Text as long as about {count} span has no label.",
            "Text as long as about {count} spans has no label.",
            analysis.uncoded,
        )
    seen = read.select(read.suggested != NO_LABEL)
    spans = zip(seen.respondent.tolist(), seen.spans(), strict=True)
    if model := model_against_person((respondent, span) for respondent, (_, span) in spans):
        yield model_sentence(model, gettext("this study"))


def _origin(info: Provenance | None) -> Iterator[Message]:
    """Says which model made the suggestions: by its identifier or, in older files, its scores."""
    shipped = Checkpoint()
    models, quality = (info.models, info.quality) if info else ((), None)
    if models and set(models) != {shipped.identifier}:
        is_other = True
    else:
        is_other = bool(not models and quality and quality != shipped.settings.quality)
    if is_other:
        yield gettext(
            "Cuts and labels were suggested by a model adapted to the study, or other "
            "than the one shipped with this version [say which]."
        )
    elif models or quality:
        yield gettext("Cuts and labels were suggested by the model shipped with dialogic.")
    else:
        yield gettext(
            "Cuts and labels were suggested by the model shipped with dialogic [to "
            "confirm: the file does not say which model made it]."
        )
    if quality == {} and not is_other:  # learning from checks voids the model's measured error
        yield gettext("Its suggestions were adapted to the spans that had been checked.")
    if models:
        yield gettext("Models on record in the file, by identifier: {models}.", models=list(models))


def _statistics(findings: Findings) -> Iterator[Message]:
    analysis, say = findings.analysis, findings.say
    groups = [analysis.total, *(g for each in analysis.all_comparisons for g in each.groups)]
    bases = {group.basis for group in groups}
    if NONE in bases:
        yield gettext(
            "Counts called provisional cover texts that were neither all checked nor sampled at "
            "random, and have no intervals or tests."
        )
    if bases == {NONE}:
        return
    if (column := analysis.respondents.column) == RESPONDENT_FIELD:
        yield gettext("The respondent is the unit of the intervals and the tests.")
    elif column:
        yield gettext("The respondent is identified by {column}.", column=say.quoted_column(column))
    else:
        yield gettext("Each answer is treated as a different respondent.")
    yield gettext(
        "Shares are pooled, as shares {unit}. The 95% intervals resample respondents "
        "(jackknife), with Wilson's method on the effective sample size.",
        unit=findings.unit,
    )
    yield gettext("The mean weight has a t interval on the same jackknife.")
    if SAMPLE in bases:
        yield from _sample(analysis)
    if any(np.any(group.estimate.above) for group in groups):
        yield gettext(
            "Unread spans were left out where they were few: at most {tolerance:.0%} of the spans "
            "or {in_sample:.0%} of a sample's, and up to a tenth in a group. Intervals and tests "
            "allow for any labels that they may have.",
            tolerance=TOLERANCE,
            in_sample=SAMPLE_TOLERANCE,
        )
    designs: dict[tuple[str, int], list[str]] = {}
    for comparison in analysis.all_comparisons:
        if test := comparison.test:
            columns = designs.setdefault((test.design, test.permutations), [])
            columns.append(say.quoted_column(comparison.column))
    for (design, count), columns in designs.items():
        yield _design(design, column=say.listed(columns, most=len(columns)), count=count)
    if analysis.paired and analysis.paired.test:
        yield from findings.matching(analysis.paired)
    if any(each.test and each.basis != SAMPLE for each in analysis.all_comparisons):
        yield gettext(
            "Tests are two-sided, with seed {seed}. After one overall test, each measure "
            "has the larger of its permutation p and that of a robust chi-square test, "
            "corrected by Holm's method, among the families and among the repertoires. "
            "Intervals of differences follow Newcombe's method, with Bonferroni's "
            "correction over pairs where there are more than two groups.",
            seed=SEED,
        )


def _sample(analysis: Analysis) -> Iterator[Message]:
    sample = analysis.evidence.sample
    yield ngettext(
        "Shares were estimated from a simple random sample of {drawn} out of {members} "
        "texts, which a person checked.",
        "Shares were estimated from a random sample of {drawn} out of {members} texts, "
        "which a person checked. It was drawn in {count} strata, each weighted by its size.",
        len(sample.stratum_weights),
        drawn=int(sample.drawn.sum()),
        members=int(sample.in_strata.sum()),
    )
    if not sample.in_strata[analysis.counted.record].all():
        yield gettext("The other texts that are counted were checked in full.")
    if power := analysis.evidence.correction.power(analysis.options.unit):
        yield gettext(
            "The estimates use prediction-powered inference (Angelopoulos et al., 2023a), with the "
            "power tuning of PPI++ (Angelopoulos et al., 2023b; λ = {power}). Each text was "
            "predicted by a fit to the checks that left out its respondent (cross-prediction; "
            "Zrnic and Candès, 2024).",
            power=round(power, 2),
        )


def _design(design: str, **facts: object) -> Message:
    if design == SAMPLE:
        return gettext(
            "The groups of {column} were compared by two-sided Wald tests on the same jackknife, "
            "with Newcombe's intervals, Bonferroni's correction over pairs, and Holm's among the "
            "families and among the repertoires. The overall test is Simes's.",
            **facts,
        )
    if design == BETWEEN:
        return gettext(
            "The groups of {column} were compared by {count} permutations of respondents.", **facts
        )
    if design == WITHIN:
        return gettext(
            "The values of {column} were compared by {count} permutations within respondents.",
            **facts,
        )
    return gettext(
        "The groups of {column} were compared by {count} permutations, both of "
        "respondents and within respondents.",
        **facts,
    )
