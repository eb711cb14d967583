"""The methods paragraph of a paper, filled from the facts of an analysis."""

from collections.abc import Sequence

from ... import __version__
from ...rendering.numbers import Share, shown
from ..agreement.coders import model_against_person, model_sentence
from ..data.span_table import NO_LABEL
from ..statistics.permutation import SEED
from .findings import Wording


def methods(
    wording: Wording, model_kind: str, agreement: Sequence[str], models: Sequence[str]
) -> str:
    """The model is "shipped", "assumed" to be, or "other". `agreement` is that between coders."""
    analysis, say = wording.analysis, wording.say
    table, options = analysis.table, analysis.options
    said = [say("method_coding", sizes=say.sizes(analysis.total.sizes), version=__version__)]
    if options.where:
        said.append(say("filtered", where="; ".join(options.where)))
    if (table.suggested != NO_LABEL).any():
        said.append(say(f"method_{model_kind}"))
        said += [say("method_models", models=", ".join(models))] if models else []
    checked = int(table.checked.sum())
    share = Share(checked / len(table))
    said.append(say("method_checked", checked=checked, spans=len(table), share=share))
    reviewed = table.select(table.checked)
    if bulk := sum(bool(span.get("bulk")) for _, span in reviewed.spans()):
        said.append(say("method_bulk", count=bulk))
    spans = zip(reviewed.respondent.tolist(), reviewed.spans(), strict=True)
    if model := model_against_person((respondent, span) for respondent, (_, span) in spans):
        said.append(model_sentence(model, say("this_study"), say))
    said += agreement or [say("method_no_agreement")]

    column = analysis.respondents.column
    said.append(
        say("method_respondent", column=say.quoted_column(column))
        if column
        else say("method_record")
    )
    said.append(say("method_shares", unit=wording.unit))
    said += [say("method_index")] if options.weights else []
    for comparison in analysis.all_comparisons:
        if test := comparison.test:
            column = say.quoted_column(comparison.column)
            said.append(say(f"method_{test.design}", column=column, count=test.permutations))
            said += [] if comparison.unmatched is None else [wording.pairs(comparison)]
    if any(comparison.test for comparison in analysis.all_comparisons):
        said.append(say("method_tests", seed=SEED))
    if (correction := analysis.correction) and correction.total:
        sample = {"audited": int(correction.audited.sum()), "drawn": int(correction.drawn.sum())}
        power = shown(correction.power, 2, say.language)
        said.append(say("method_correction", power=power, **sample))
    return " ".join(said)
