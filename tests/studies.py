"""A small study with suggestions, and a coder to work on it."""

from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span, is_checked
from dialogic.study import teams
from dialogic.study.coding import Decision, decide
from dialogic.study.database import backups
from dialogic.study.files import each_record, write_study
from dialogic.study.history import acting
from dialogic.study.merging import merge_study
from dialogic.study.snapshots import snapshot
from dialogic.study.store import AUDIT
from dialogic.study.teams import working_layer

OTHERS = ["comment", "proposal", "prediction", "possibility"]
ANSWERS = [
    [("La piazza è chiusa.", "description"), ("Secondo me Rossi sbaglia tutto.", "opinion")],
    [("È un disastro 😷 davvero,", "judgment"), ("nessuno fa mai niente.", "generalization")],
    [("Non so.", "non_answer")],
    [("Il Comune deve agire subito.", "prescription")],
    [("Non so.", "non_answer")],
    [("Perché la città è così?", "judgment"), ("Lo dice Rossi.", "description")],
]


def suggested(parts, **fields):
    text, spans = "", []
    for at, (piece, label) in enumerate(parts):
        alternatives = [{"label": other, "score": 0.05} for other in OTHERS]
        span = {"start": len(text), "end": len(text + piece), "label": label}
        text += piece + " "
        span |= {"score": 0.3 if at else 0.7, "alternatives": alternatives}
        spans.append(complete_span(text, span))
    return Record(text.rstrip(), fields, "question" if "question" in fields else None, spans)


def survey(answers=ANSWERS):
    return [
        suggested(
            parts,
            respondent=f"P{at + 1}",
            zona=("centro", "periferia")[at % 2],
            question="Com'è il quartiere?" if at < 5 else "Che altro?",
        )
        for at, parts in enumerate(answers)
    ]


def interview():
    """A focus group of four turns, and then another file's interview of twelve."""
    asked = "Come si vive qui?"
    turns = [
        ("Ada", asked, [("Male.", "judgment"), ("La sera non esce nessuno.", "generalization")]),
        ("Ugo", asked, [("Dipende dalla zona.", "opinion")]),
        ("Lia", "Mmm.", [("Sì, anche per me è così.", "confirmation")]),
        ("Ada", "E il lavoro?", [("Manca da un anno.", "description")]),
    ]
    group = [
        suggested(parts, speaker=who, question=question, time=f"00:0{at}", file="gruppo.txt")
        for at, (who, question, parts) in enumerate(turns, 1)
    ]
    other = {"speaker": "Eva", "question": "Sì.", "file": "eva.txt"}
    return group + [suggested([(f"Frase {at}.", "comment")], **other) for at in range(12)]


def make_study(path, records=None):
    write_study(path, survey() if records is None else records, Provenance())
    return path


def contents(study):
    return list(each_record(study))


def checks(spans):
    return [(span["label"], span.get("coder")) for span in spans if is_checked(span)]


def seen(study, number, coder=""):
    return snapshot(study, number, working_layer(study, coder))[1]


def code(study, number, kind="label", coder="Anna", **details):
    return decide(study, coder, number, seen(study, number, coder), Decision(kind, **details))


def merge(study, other, coder="Anna", **options):
    return merge_study(study, coder, other.path, **options)


def originals(study, number):
    return {coder: checks(spans) for coder, spans in teams.originals(study, number).items()}


def frozen(study):
    """By coder, the labels that a kappa would count."""
    return {
        coder: [[span["label"] for span in record.spans] for record in records]
        for coder, records in teams.blind_codings(study).by_coder.items()
    }


def holds(path, words):
    """Whether a study's bytes, or those of any of its backups, have these words in any case."""
    files = [path, *backups(path)]
    return any(words.lower().encode() in each.read_bytes().lower() for each in files)


def mark_sample(study, coder, numbers):
    with acting(study, coder, "audit") as action:
        for number in numbers:
            action.put(number, AUDIT, {"spans": []})
