"""The methods paragraph of a paper, filled from the facts of an analysis."""

from collections.abc import Iterator, Sequence

from ... import __version__
from ...inference.message import Message, gettext, ngettext
from ..agreement.against_model import model_against_person, model_sentence
from ..data.span_table import NO_LABEL
from ..statistics.analysis import Analysis
from ..statistics.permutation import BETWEEN, SEED, WITHIN
from .findings import Findings
from .wording import counted


def methods(
    findings: Findings, origin: Message, models: Sequence[str], agreement: Sequence[str]
) -> str:
    """Writes the methods: how the texts were coded, how far coders agree, and the statistics.

    `origin` says which model made the suggestions, and `models` are the identifiers on file.
    """
    return findings.say(
        gettext(
            "The texts ({sizes}) were cut into spans and coded into the MADIT discursive "
            "repertoires, and analysed with dialogic {version}.",
            sizes=counted(findings.analysis.total.sizes),
            version=__version__,
        ),
        findings.filter(),
        *_coding(findings.analysis, origin, models),
        *(agreement or [gettext("Agreement between coders is not reported in this analysis.")]),
        *_statistics(findings),
    )


def _coding(analysis: Analysis, origin: Message, models: Sequence[str]) -> Iterator[Message]:
    table, counts = analysis.table, analysis.counts
    if (table.suggested != NO_LABEL).any():
        yield origin
        if models:
            yield gettext(
                "Models on record in the file, by identifier: {models}.", models=list(models)
            )
    yield ngettext(
        "A person gave or confirmed the label of {checked} of the {count} span ({share}).",
        "A person gave or confirmed the label of {checked} of the {count} spans ({share}).",
        len(table),
        checked=counts.checked,
        share=counts.checked_share,
    )
    reviewed = table.select(table.checked)
    if bulk := sum(bool(span.get("bulk")) for _, span in reviewed.spans()):
        yield ngettext(
            "Of these, {count} was accepted in bulk.",
            "Of these, {count} were accepted in bulk.",
            bulk,
        )
    spans = zip(reviewed.respondent.tolist(), reviewed.spans(), strict=True)
    if model := model_against_person((respondent, span) for respondent, (_, span) in spans):
        yield model_sentence(model, gettext("this study"))


def _statistics(findings: Findings) -> Iterator[Message]:
    analysis, say = findings.analysis, findings.say
    if column := analysis.respondents.column:
        yield gettext("The respondent is identified by {column}.", column=say.quoted_column(column))
    else:
        yield gettext("Each answer is treated as a different respondent.")
    yield gettext(
        "Shares are pooled, as shares {unit}. The 95% intervals resample respondents "
        "(jackknife), with Wilson's method on the effective sample size.",
        unit=findings.unit,
    )
    if analysis.options.weights:
        yield gettext(
            "The weighted index is the mean of the weights supplied, with a t interval on "
            "the same jackknife."
        )
    for comparison in analysis.all_comparisons:
        if test := comparison.test:
            yield _design(
                test.design, column=say.quoted_column(comparison.column), count=test.permutations
            )
            yield from findings.matching(comparison)
    if any(comparison.test for comparison in analysis.all_comparisons):
        yield gettext(
            "Tests are two-sided, with seed {seed}. After one overall test, each measure "
            "has the larger of its permutation p and that of a robust chi-square test, "
            "corrected by Holm's method, among the families and among the repertoires. "
            "Intervals of differences follow Newcombe's method, with Bonferroni's "
            "correction over pairs where there are more than two groups.",
            seed=SEED,
        )
    if (correction := analysis.correction) and correction.total:
        yield gettext(
            "Shares were corrected for the model's error by prediction-powered inference "
            "(Angelopoulos et al., 2023), with the power tuning of PPI++ (λ = "
            "{power:.2f}), on {audited} checked records of {drawn} drawn at random. "
            "Corrected differences have Wald tests, with Holm's correction.",
            power=correction.power,
            audited=int(correction.audited.sum()),
            drawn=int(correction.drawn.sum()),
        )


def _design(design: str, **facts: object) -> Message:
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
