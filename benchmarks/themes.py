"""Replays an analyst who gives themes to sentences, and scores what is suggested for others.

    python benchmarks/themes.py data/themes/absita.csv

The first half of the file is for choosing settings, which --settings varies. The second half only
reports. The analyst's sentences are drawn from a half, and the rest of that half is scored.
"""

import csv
import random
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
from learning_replay import Scores, mean_of, standard_error, table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from dialogic.atomic import write_json
from dialogic.embeddings.store import PieceStore
from dialogic.inference.checkpoint import Checkpoint
from dialogic.learning.recipe import THEME_RECIPE, ThemeRecipe
from dialogic.learning.themes.learner import ThemeLearner
from dialogic.records import Record, complete_span
from dialogic.rendering.console import run_for_user

Sentence = tuple[str, list[str]]  # with its themes
System = Callable[[Sequence[Sentence], Sequence[str]], list[list[str]]]

SIZES = 50, 100, 200, 500
DRAWS = 10
_SCORED = 1000  # sentences in each draw
_SUFFIX = "_presence"


def read_sentences(path: Path) -> list[Sentence]:
    """Each sentence once, with the aspects that its annotators gave it, but for `other`."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = {row["sentence"].strip(): row for row in csv.DictReader(file, delimiter=";")}
    columns = [name for name in next(iter(rows.values())) if name.endswith(_SUFFIX)]
    columns.remove(f"other{_SUFFIX}")
    return [
        (text, [name.removesuffix(_SUFFIX) for name in columns if row[name] == "1"])
        for text, row in rows.items()
        if text
    ]


def as_record(text: str, **marks: object) -> Record:
    span = {"start": 0, "end": len(text), "label": None, **marks}
    return Record(text, spans=[complete_span(text, span)])


def fitted(given: Sequence[Sentence], store: PieceStore, recipe: ThemeRecipe) -> ThemeLearner:
    records = (as_record(text, themes=themes, no_themes=not themes) for text, themes in given)
    return ThemeLearner(records, store, recipe)


def ours(
    store: PieceStore, recipe: ThemeRecipe, given: Sequence[Sentence], texts: Sequence[str]
) -> list[list[str]]:
    suggested = fitted(given, store, recipe).suggest(map(as_record, texts))
    spans = (record.spans[0] for record in suggested)
    return [[each["theme"] for each in span.get("suggested_themes", ())] for span in spans]


def words_alone(given: Sequence[Sentence], texts: Sequence[str]) -> list[list[str]]:
    """A class-balanced logistic regression on TF-IDF of words, cut at one half."""
    vectorizer, binarizer = TfidfVectorizer(sublinear_tf=True), MultiLabelBinarizer()
    known = vectorizer.fit_transform(text for text, _ in given)
    gold, new = binarizer.fit_transform(themes for _, themes in given), vectorizer.transform(texts)
    model = LogisticRegression(class_weight="balanced")
    found = np.array([model.fit(known, column).predict(new) for column in gold.T]).T
    return list(map(list, binarizer.inverse_transform(found)))


def commonest(given: Sequence[Sentence], texts: Sequence[str]) -> list[list[str]]:
    """Gives every sentence the theme that was given most."""
    used = [theme for _, themes in given for theme in themes]
    return [[max(sorted(set(used)), key=used.count)] for _ in texts]


def replay(system: System, sentences: Sequence[Sentence], size: int, draws: int) -> Scores:
    binarizer = MultiLabelBinarizer().fit(themes for _, themes in sentences)
    found = []
    for draw in range(draws):
        chosen = random.Random(draw).sample(sentences, size + _SCORED)
        texts, themes = zip(*chosen[size:], strict=True)
        gold, suggested = map(binarizer.transform, (themes, system(chosen[:size], texts)))
        scores = {
            f"{mean}_f1": f1_score(gold, suggested, average=mean, zero_division=0)
            for mean in ("micro", "macro")
        }
        found.append(scores | {"suggested_over_given": suggested.sum() / gold.sum()})
    return mean_of(found) | {"micro_f1_error": standard_error([x["micro_f1"] for x in found])}


def vary_settings(store: PieceStore, sentences: Sequence[Sentence]) -> dict[str, Scores]:
    recipes = {"as shipped": THEME_RECIPE}
    for name in (each.name for each in fields(ThemeRecipe)):
        for factor in (0.9, 1.1) if name == "frequency" else (0, 0.5, 2):
            value = round(factor * getattr(THEME_RECIPE, name), 3)
            recipes[f"{name} = {value}"] = replace(THEME_RECIPE, **{name: value})
    return {
        name: {
            str(size): replay(partial(ours, store, recipe), sentences, size, DRAWS // 2)["micro_f1"]
            for size in (100, 200)
        }
        for name, recipe in recipes.items()
    }


def refit_seconds(store: PieceStore, given: Sequence[Sentence]) -> float:
    """Of processor time, with the model's reading cached."""
    fitted(given, store, THEME_RECIPE)
    started = time.process_time()
    fitted(given, store, THEME_RECIPE)
    return round(time.process_time() - started, 2)


def report(store: PieceStore, sentences: Sequence[Sentence]) -> dict[str, object]:
    systems: dict[str, System] = {
        "dialogic": partial(ours, store, THEME_RECIPE),
        "words alone": words_alone,
        "commonest theme": commonest,
    }
    scores = {
        name: {size: replay(system, sentences, size, DRAWS) for size in SIZES}
        for name, system in systems.items()
    }
    for name, by_size in scores.items():
        print(table(name, {str(size): each for size, each in by_size.items()}))
    seconds = {size: refit_seconds(store, sentences[:size]) for size in (200, 500, 1000)}
    print("Seconds for a refit:", seconds)
    return {"scores": scores, "refit_seconds": seconds}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("file", type=Path, help="the training set of ABSITA")
    add("--settings", action="store_true", help="vary the settings on the first half")
    add("--model", help="default: the shipped one")
    add("--work", type=Path, default=Path("runs/learning"), help="for features")
    add("-o", "--output", type=Path, help="default: results/themes.json, or themes_settings.json")
    arguments = parser.parse_args()
    store = PieceStore(Checkpoint(arguments.model), "onnx", folder=arguments.work / "spans")
    sentences = read_sentences(arguments.file)
    validation, test = sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]
    results: dict[str, object] = {"model": store.checkpoint.identifier}
    if arguments.settings:
        results["micro_f1"] = varied = vary_settings(store, validation)
        print(table("Micro F1 on the validation part", varied))
    else:
        results |= report(store, test)
    name = "themes_settings.json" if arguments.settings else "themes.json"
    write_json(arguments.output or Path("results", name), results)


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
