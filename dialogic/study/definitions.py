"""A reminder of each repertoire.

The wording is ours. Bortone's thesis (2022) names the repertoires and explains their families, and
gives no definition of each. These do not replace the MADIT manual, and a study can edit them.
"""

from ..inference.message import gettext

DEFINITIONS = {
    "anticipation": gettext(
        "From the present state of things, opens several uncertain futures and picks none."
    ),
    "consideration": gettext(
        "Weighs a situation from several sides, by stated criteria that others can use too."
    ),
    "description": gettext(
        "Reports what anyone could recognise, with no judgment or personal theory."
    ),
    "proposal": gettext("Offers a way towards a goal, which others can discuss and change."),
    "targeting": gettext("Ties what is said or done to a shared goal that guides action."),
    "confirmation": gettext("Restates or endorses something already said, and adds nothing to it."),
    "declaration_of_aim": gettext(
        "Announces an intention or a wish, without saying how it will be met."
    ),
    "evaluation": gettext(
        "Appraises something and states the criteria, which remain the speaker's own."
    ),
    "implication": gettext(
        "Has one thing follow from another, as a consequence yet to come: if this, then that."
    ),
    "possibility": gettext("Presents something as open: it may be so, or otherwise."),
    "prescription": gettext("Says what must be done, as a rule, an order or a duty."),
    "reshaping": gettext("Narrows the reach of what was said, or plays it down."),
    "specification": gettext(
        "Adds a detail or an example to another part of the text, on which it depends."
    ),
    "cause_of_action": gettext("Explains one fact as the certain effect of another."),
    "certify_reality": gettext("States that things are so, as a certainty that cannot change."),
    "comment": gettext(
        "Adds a personal remark on the side, which neither answers nor gives criteria."
    ),
    "contraposition": gettext(
        "Sets two sides against each other, so that one rules the other out."
    ),
    "exemption_from_responsibility": gettext(
        "Hands over to others, or to circumstances, what also concerns the speaker."
    ),
    "generalization": gettext("Stretches a claim to every case: always, never, everyone, nobody."),
    "judgment": gettext("Assigns a quality or a moral worth, without saying on what grounds."),
    "justification": gettext(
        "Gives a reason why things stay as they are, and so makes them legitimate."
    ),
    "non_answer": gettext("Avoids the question, or does not take up what it asks."),
    "opinion": gettext("Presents what it says as the speaker's own view: I think, to my mind."),
    "prediction": gettext("Takes one future for certain, as the outcome of the present."),
}
