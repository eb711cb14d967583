"""Varies the learner's settings, one at a time, and compares the orders of review.

    python benchmarks/learning_settings.py data/repertoires --model MODEL

It uses the twelve questions of two_coders.xlsx that learning.py does not score, as two studies.
So the model must not have been trained on that file: release 479e1d7's was not.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from learning_replay import (
    DRAWS,
    Scores,
    compare_orders,
    cut_scores,
    drawn,
    mean_of,
    score_labels,
    table,
)
from learning_studies import Study, new_parser, open_store, read_studies

from dialogic.atomic import write_json
from dialogic.embeddings.store import PieceStore
from dialogic.learning.learner import Learner
from dialogic.learning.recipe import RECIPE, Recipe
from dialogic.rendering.console import run_for_user

CHECKS, FEW_CHECKS = (200, 1000), (20, 50)
OF_LABELS = {
    "question": (0, 3),
    "words": (0, 1, 9),
    "meaning": (0, 2),
    "meaning_in_question": (0, 5),
    "softening": (1, 2),
    "copy_votes": (0,),
}
OF_CUTS = {"cut_threshold": (0.1, 0.25, 0.35)}
OF_THE_START = {"fading": (1, 50, 200)}


def recipes(values: Mapping[str, Sequence[float]]) -> Iterator[tuple[str, Recipe]]:
    yield "as chosen", RECIPE
    for name, tried in values.items():
        for value in tried:
            yield f"{name} {value}", replace(RECIPE, **{name: value})


def score(studies: Sequence[Study], store: PieceStore, recipe: Recipe, part: str) -> Scores:
    found: Scores = {}
    for checks in FEW_CHECKS if part == "start" else CHECKS:
        draws = []
        for checked, rest in (drawn(x, checks, draw) for x in studies for draw in range(DRAWS)):
            learner = Learner(checked, store, recipe=recipe)
            draws.append(
                cut_scores(learner.label(rest), rest)
                if part == "cuts"
                else score_labels(learner, rest)
            )
        found |= {f"{name} at {checks}": value for name, value in mean_of(draws).items()}
    return found


def main() -> None:
    arguments = new_parser(__doc__, "learning_settings.json").parse_args()
    store = open_store(arguments)
    studies = list(read_studies(arguments.folder)[0].values())
    results = {"orders": compare_orders(studies, store)}
    for part, values in (("cuts", OF_CUTS), ("labels", OF_LABELS), ("start", OF_THE_START)):
        results[part] = {
            name: score(studies, store, recipe, part) for name, recipe in recipes(values)
        }
    write_json(arguments.output, {"model": store.checkpoint.identifier, **results})
    print(*(table(part, rows) for part, rows in results.items()), sep="\n\n")


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
