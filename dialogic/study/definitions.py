"""A reminder of each repertoire.

The wording is ours. Bortone's thesis (2022) names the repertoires and explains their families, and
gives no definition of each. A model wrote these, and read them against spans that MADIT analysts
coded. They do not replace the MADIT manual, and a study can edit them.
"""

from ..inference.message import gettext

DEFINITIONS = {
    "anticipation": gettext(
        "From the present state of things, opens several uncertain futures and picks none."
    ),
    "consideration": gettext(
        "Frames a situation by criteria or sources that others can share, often from several sides."
    ),
    "description": gettext(
        "Reports what anyone could recognise, with no judgment or personal theory."
    ),
    "proposal": gettext("Offers a way towards a goal, which others can discuss and change."),
    "targeting": gettext(
        "Names the goal that an action or a proposal serves: in order to, so that."
    ),
    "confirmation": gettext(
        "Backs up something said before, often with a further fact, instance or reason."
    ),
    "declaration_of_aim": gettext(
        "Announces an intention or a wish, without saying how it will be met."
    ),
    "evaluation": gettext(
        "Appraises something and states the criteria, which remain the speaker's own."
    ),
    "implication": gettext("Links two things as condition and consequence: if this, then that."),
    "possibility": gettext(
        "Presents something as open or uncertain: it may be, perhaps, it depends."
    ),
    "prescription": gettext("Says what must be done, as a rule, an order or a duty."),
    "reshaping": gettext("Narrows the reach of what was said, or plays it down."),
    "specification": gettext(
        "Adds a detail or an example to another part of the text, on which it depends."
    ),
    "cause_of_action": gettext("Explains one fact as the certain effect of another."),
    "certify_reality": gettext(
        "States that things are so, as a given that leaves room for nothing else."
    ),
    "comment": gettext(
        "Reacts with a personal remark, often ironic or a rhetorical question, and gives no "
        "criteria."
    ),
    "contraposition": gettext(
        "Sets two sides, things or times against each other, so that one rules the other out."
    ),
    "exemption_from_responsibility": gettext(
        "Leaves to others, or to circumstances, the blame or the task that also concerns the "
        "speaker."
    ),
    "generalization": gettext(
        "Speaks in sweeping or vague terms that fit any case: always, everyone, various things."
    ),
    "judgment": gettext("Assigns a quality or a moral worth, without saying on what grounds."),
    "justification": gettext(
        "Gives a reason that excuses what was done, or makes it right that things stay as they are."
    ),
    "non_answer": gettext(
        "Does not take up what is asked: it avoids the question, cannot say, or speaks of "
        "other things."
    ),
    "opinion": gettext("Presents what it says as the speaker's own view: I think, to my mind."),
    "prediction": gettext("Takes one future for certain, as the outcome of the present."),
}
