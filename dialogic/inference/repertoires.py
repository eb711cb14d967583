"""The 24 discursive repertoires, their families, and the ways that people spell them.

A published metric module carries a copy of this file, so it imports nothing of the package.
"""

import re
import unicodedata
from functools import lru_cache

_TABLE = {
    "generative": {
        "anticipation": "anticipazione",
        "consideration": "considerazione",
        "description": "descrizione",
        "proposal": "proposta",
        "targeting": "riferimento all'obiettivo",
    },
    "hybrid": {
        "confirmation": "conferma",
        "declaration_of_aim": "dichiarazione di intenti",
        "evaluation": "valutazione",
        "implication": "implicazione",
        "possibility": "possibilità",
        "prescription": "prescrizione",
        "reshaping": "ridimensionamento",
        "specification": "specificazione",
    },
    "maintenance": {
        "cause_of_action": "causa",
        "certify_reality": "sancire",
        "comment": "commento",
        "contraposition": "contrapposizione",
        "exemption_from_responsibility": "deresponsabilizzazione",
        "generalization": "generalizzazione",
        "judgment": "giudizio",
        "justification": "giustificazione",
        "non_answer": "non risposta",
        "opinion": "opinione",
        "prediction": "previsione",
    },
}
_VARIANTS = {
    "riferimento obiettivo": "targeting",
    "dichiarazione d'intenti": "declaration_of_aim",
    "implicazioni": "implication",
    "previsioni": "prediction",
    "sancire la realtà": "certify_reality",
    "judgement": "judgment",
    "generalisation": "generalization",
}

OTHER_FAMILY = "other"  # of the labels that a group adds to the 24
FAMILIES = tuple(_TABLE)
LABELS = tuple(label for family in _TABLE.values() for label in family)
_FAMILY_OF = {label: family for family, labels in _TABLE.items() for label in labels}
_ITALIAN = {label: name for family in _TABLE.values() for label, name in family.items()}
_ITALIAN_FAMILIES = {
    "generative": "generativi",
    "hybrid": "ibridi",
    "maintenance": "mantenimento",
    OTHER_FAMILY: "altro",
}


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


_BY_SPELLING = {
    **{fold(label): label for label in LABELS},
    **{fold(name): label for label, name in _ITALIAN.items()},
    **{fold(name): label for name, label in _VARIANTS.items()},
}


def find_label(spelling: str, extra_labels: tuple[str, ...] = ()) -> str | None:
    """The label that an Italian or English spelling stands for, or None."""
    folded = fold(spelling)
    extra = (label for label in extra_labels if fold(label) == folded)
    return _BY_SPELLING.get(folded) or next(extra, None)


def family_of(label: str) -> str:
    """Give the family that a label belongs to."""
    return _FAMILY_OF.get(label, OTHER_FAMILY)


def label_name(label: str, language: str) -> str:
    """How a label reads in Italian ("it") or English ("en")."""
    if label not in _ITALIAN:
        return label
    return _ITALIAN[label] if language == "it" else label.replace("_", " ")


def family_name(family: str, language: str) -> str:
    """Give a family's name in Italian ("it") or English ("en")."""
    return _ITALIAN_FAMILIES[family] if language == "it" else family


def known_names() -> list[str]:
    """Every repertoire's Italian and English name."""
    return [label_name(label, language) for language in ("it", "en") for label in LABELS]
