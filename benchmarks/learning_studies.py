"""The studies on which an analyst is replayed, and the flags that the replays share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from dialogic.corpus.codings import hold_out_questions, read_senior_coding
from dialogic.corpus.reading import CodedText, read_corpus
from dialogic.corpus.splitting import without
from dialogic.embeddings.store import PieceStore
from dialogic.inference.checkpoint import Checkpoint
from dialogic.records import Record, complete_span

Study = list[Record]  # with the analysts' spans, all checked

TWO_CODERS = "two_coders.xlsx, held-out questions"
INTERVIEWS = "interviews.xlsx, Politiche Pubbliche"
_OTHERS = "hyperion.xlsx", "interviews.xlsx", "hyperion_recoded.xlsx"


def read_studies(folder: Path) -> tuple[dict[str, Study], dict[str, Study]]:
    """The two that settings are chosen on, of six questions each, and the two that only report."""
    corpora = {name: read_corpus(folder / name).texts for name in _OTHERS}
    elsewhere = [coded for texts in corpora.values() for coded in texts]
    senior = read_senior_coding(folder / "two_coders.xlsx").texts
    twelve, six = (without(part, elsewhere) for part in hold_out_questions(senior))
    questions = list(dict.fromkeys(coded.question for coded in twelve))
    choosing = {
        name: _study(coded for coded in twelve if coded.question in questions[first::2])
        for first, name in enumerate(("odd questions", "even questions"))
    }
    sheet = (coded for coded in corpora["interviews.xlsx"] if coded.sheet == "Politiche Pubbliche")
    return choosing, {TWO_CODERS: _study(six), INTERVIEWS: _study(sheet)}


def _study(texts: Iterable[CodedText]) -> Study:
    return [
        Record(
            coded.text,
            {"question": coded.question},
            "question",
            [complete_span(coded.text, vars(span)) for span in coded.spans],
        )
        for coded in texts
        if coded.fully_labelled
    ]


def new_parser(description: str | None, output: str) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    add = parser.add_argument
    add("folder", type=Path, help="with two_coders.xlsx and the other corpora")
    add("--model", help="default: the shipped one")
    add("--work", type=Path, default=Path("runs/learning"), help="for features and models")
    add("-o", "--output", type=Path, default=Path("results", output))
    return parser


def open_store(arguments: Namespace) -> PieceStore:
    return PieceStore(Checkpoint(arguments.model), "onnx", folder=arguments.work / "spans")
