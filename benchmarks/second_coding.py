"""How often a second coding agrees with the first, beside the model, on Hyperion's test texts.

python benchmarks/second_coding.py data/repertoires
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from sklearn.metrics import accuracy_score, cohen_kappa_score

from dialogic.atomic import write_json
from dialogic.corpus.codings import with_second_coding
from dialogic.corpus.reading import read_corpus
from dialogic.evaluation.classification import rank_gold_spans
from dialogic.evaluation.measures import documents_of
from dialogic.inference.loading import find_checkpoints, load_analyzer
from dialogic.inference.spans import Span
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable


def agreement(one: Sequence[str], other: Sequence[str]) -> dict[str, float]:
    return {"accuracy": accuracy_score(one, other), "kappa": cohen_kappa_score(one, other)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of hyperion_recoded.xlsx")
    parser.add_argument("--model", help="default: the one in the package")
    parser.add_argument("--output", type=Path, default=Path("results/second_coding.json"))
    arguments = parser.parse_args()
    test, later = (
        read_corpus(arguments.corpora / name).texts
        for name in ("hyperion_test.csv", "hyperion_recoded.xlsx")
    )
    twice = [
        coded
        for coded in with_second_coding(test, later)
        if coded.fully_labelled and {*_edges(coded.spans)} & {*_edges(coded.second)}
    ]
    _, labeller = load_analyzer(*find_checkpoints(arguments.model)).stages(keep_spans=True)
    rows = []
    for coded, ranked in zip(twice, rank_gold_spans(documents_of(twice), labeller), strict=True):
        seconds = dict(zip(_edges(coded.second), coded.second, strict=True))
        for edges, (gold, order) in zip(_edges(coded.spans), ranked, strict=True):
            if edges in seconds:
                rows.append((gold, str(seconds[edges].label), order[0]))
    first, second, model = zip(*rows, strict=True)
    scores = {
        "second coding against the first": agreement(second, first),
        "model against the first": agreement(model, first),
        "model against the second": agreement(model, second),
    }
    write_json(arguments.output, {"spans": len(rows), **scores})
    table = [[name, *figures.values()] for name, figures in scores.items()]
    title = f"{len(rows):,} spans that both codings cut alike"
    print(ReportTable(title, ["", "accuracy", "kappa"], table).markdown())


def _edges(spans: Sequence[Span]) -> list[tuple[int, int]]:
    return [(span.start, span.end) for span in spans]


if __name__ == "__main__":
    sys.exit(run_for_user(main))
