"""Each repertoire's place on MADIT's semi-radial table: its dialogical weight and its level.

A model read them off Figure 2.1 of Bortone's thesis (2022), which gives no table of numbers. So
they are approximate, and whatever shows them must say so.
"""

from typing import NamedTuple


class Place(NamedTuple):
    code: str  # as in that figure
    level: int  # the ring, from 1 to 6
    weight: float  # from 0, which maintains a discourse, to 1, which generates new ones


PLACES = {
    "certify_reality": Place("CR", 1, 0.0),
    "description": Place("DS", 1, 1.0),
    "specification": Place("SI", 2, 0.46),
    "possibility": Place("PS", 2, 0.50),
    "opinion": Place("OI", 3, 0.25),
    "cause_of_action": Place("CA", 3, 0.34),
    "confirmation": Place("CP", 3, 0.48),
    "targeting": Place("TG", 3, 0.57),
    "justification": Place("JT", 4, 0.18),
    "non_answer": Place("NA", 4, 0.25),
    "generalization": Place("GE", 4, 0.25),
    "comment": Place("CM", 4, 0.25),
    "judgment": Place("JM", 4, 0.25),
    "exemption_from_responsibility": Place("DE", 4, 0.33),
    "contraposition": Place("CT", 4, 0.37),
    "declaration_of_aim": Place("DA", 4, 0.44),
    "prediction": Place("PV", 4, 0.44),
    "implication": Place("IP", 4, 0.44),
    "evaluation": Place("EU", 4, 0.54),
    "proposal": Place("PP", 4, 0.57),
    "reshaping": Place("RS", 5, 0.47),
    "prescription": Place("PT", 5, 0.48),
    "consideration": Place("CS", 5, 0.64),
    "anticipation": Place("AT", 6, 0.55),
}
WEIGHTS = {label: place.weight for label, place in PLACES.items()}
LEVELS = {label: place.level for label, place in PLACES.items()}
LEVEL_NUMERALS = {1: "I", 2: "II", 3: "III", 4: "IV", 5: "V", 6: "VI"}
