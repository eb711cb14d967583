"""A study's repertoires: the 24, those that it adds, and its own wording of each definition."""

from collections.abc import Iterable
from typing import TypedDict

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.repertoires import LABELS, family_of, find_label, fold, label_name
from ..messages import PageWording
from .definitions import DEFINITIONS
from .history import Action, acting
from .store import STUDY, Study
from .telling_apart import GUIDES


class Repertoire(TypedDict):
    label: str
    name: str
    other_name: str  # in the other language, so that either finds it
    family: str
    definition: str
    edited: bool
    difference: str  # from the repertoire that coders most confuse it with
    examples: list[str]  # invented


def repertoires(study: Study, language: str) -> list[Repertoire]:
    edits = study.get(STUDY, "codebook") or {}
    say = PageWording(language)
    return [
        Repertoire(
            label=label,
            name=label_name(label, language),
            other_name=label_name(label, "en" if language == "it" else "it"),
            family=family_of(label),
            definition=edits.get(label) or say(DEFINITIONS.get(label, "")),
            edited=bool(edits.get(label)),
            difference=say(GUIDES[label].difference) if label in GUIDES else "",
            examples=list(GUIDES[label].examples) if label in GUIDES else [],
        )
        for label in dict.fromkeys([*LABELS, *study.info.labels])
    ]


def check_label(study: Study, label: str) -> None:
    if label not in LABELS and label not in study.info.labels:
        raise InputError(
            gettext('"{label}" is not one of this study\'s repertoires.', label=label),
            code="label_unknown",
        )


def define(study: Study, coder: str, label: str, definition: str) -> None:
    """An empty definition brings ours back."""
    with acting(study, coder, "define") as action:
        check_label(study, label)
        if action.overview.codebook.get(label, "") != definition.strip():
            action.tell({"did": "define", "label": label, "definition": definition.strip()})


def add_repertoire(study: Study, coder: str, name: str, definition: str) -> None:
    name = " ".join(name.split())
    with acting(study, coder, "define") as action:
        if not fold(name) or find_label(name, tuple(study.info.labels)):
            raise InputError(
                gettext(
                    'Choose another name: "{label}" is empty, or is a repertoire already.',
                    label=name,
                ),
                code="label_taken",
            )
        action.use_names("label", [name])
        action.tell({"did": "define", "label": name, "definition": definition.strip()})


def admit_labels(action: Action, labels: Iterable[str | None]) -> None:
    """The labels that a file brings become the study's."""
    known = action.study.info.labels
    new = [label for label in dict.fromkeys(labels) if label and label not in known]
    action.use_names("label", new)
    action.tell(*({"did": "define", "label": label} for label in new))
