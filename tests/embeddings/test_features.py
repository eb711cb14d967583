"""The scikit-learn transformer, and the script that compares feature sets."""

import csv
import json
import pickle

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from support import SHARED

from dialogic.downstream import svm
from dialogic.downstream.experiment import Outcome, task_results
from dialogic.downstream.tasks import LabelledTexts
from dialogic.embeddings.features import FEATURE_SETS, RepertoireFeatures
from dialogic.files.options import ReadOptions
from dialogic.inference.errors import InputError

TEXTS = ["Piove da giorni, ma esco. Che noia!", "", "la casa " * 60]
EASY = [(f"{'la casa' if at % 2 else 'NO!!! ???'} {at}", at % 2) for at in range(30)]


def extract(name, model, texts=TEXTS, **options):
    return RepertoireFeatures(name, model, **options).fit_transform(texts)


def test_frequencies_count_the_spans(joint):
    from transformers import pipeline

    transformer = RepertoireFeatures("absolute_frequencies", joint).fit(TEXTS)
    names, counts = transformer.get_feature_names_out(), transformer.transform(TEXTS)
    labelled = pipeline("dialogic-repertoires", model=str(joint), backend="onnx")(TEXTS)
    for row, spans in zip(counts, labelled, strict=True):
        assert row.tolist() == [sum(span["label"] == name for span in spans) for name in names]
    assert counts[0].sum() > 1
    assert extract("relative_frequencies", joint).sum(axis=1) == pytest.approx([1, 0, 1])


def test_probabilities_average_the_spans_scores(joint):
    from transformers import pipeline

    transformer = RepertoireFeatures("probabilities", joint).fit()
    assert transformer.transform(TEXTS).sum(axis=1) == pytest.approx([1, 0, 1])
    spans = pipeline("dialogic-repertoires", model=str(joint), backend="onnx")(TEXTS[0])
    row = transformer.transform(TEXTS[:1])[0]
    offered = [
        {each["label"]: each["score"] for each in (span, *span["alternatives"])} for span in spans
    ]
    for name, found in zip(transformer.get_feature_names_out(), row, strict=True):
        least = np.mean([own.get(name, 0) for own in offered])
        most = np.mean([own.get(name, min(own.values())) for own in offered])
        assert least - 1e-4 <= found <= most + 1e-4


def test_all_layers_end_with_the_last_four(joint, tiny_encoder, tmp_path):
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    config = AutoConfig.from_pretrained(tiny_encoder, num_hidden_layers=6)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    found = extract("all_layers", joint, encoder=tmp_path)
    assert found.shape == (3, 6 * 32)
    assert found[:, 2 * 32 :] == pytest.approx(extract("last_four_layers", joint, encoder=tmp_path))


def test_embeddings_average_spans_that_are_read_alone(joint, tiny_encoder):
    import torch
    from transformers import AutoModel, AutoTokenizer, pipeline

    spans = pipeline("dialogic-repertoires", model=str(joint), backend="onnx")(TEXTS[0])
    model, tokenizer = (each.from_pretrained(tiny_encoder) for each in (AutoModel, AutoTokenizer))
    with torch.no_grad():
        states = [model(**tokenizer(span["text"], return_tensors="pt"))[0][0] for span in spans]
    for name, pool in (("last_layer", lambda x: x.mean(0)), ("first_token", lambda x: x[0])):
        found = extract(name, joint, encoder=tiny_encoder)
        assert found[0] == pytest.approx(np.mean([pool(x) for x in states], axis=0), abs=1e-4)
        assert not found[1].any()
    combined = RepertoireFeatures("combined", joint).fit()
    assert combined.transform(TEXTS).shape == (3, 24 + 4 * 32)
    assert len(combined.get_feature_names_out()) == 24 + 4 * 32
    assert combined.transform(TEXTS)[:, -32:] == pytest.approx(extract("last_layer", joint))


def test_a_grid_search_extracts_each_text_once(joint, tmp_path, monkeypatch):
    from dialogic.embeddings import features

    seen, document = [], features.Document
    monkeypatch.setattr(features, "Document", lambda text: seen.append(text) or document(text))
    texts, labels = zip(*EASY, strict=True)
    steps = make_pipeline(RepertoireFeatures(model=joint, cache_dir=tmp_path), LogisticRegression())
    grid = {"repertoirefeatures__features": FEATURE_SETS}
    found = GridSearchCV(steps, grid, cv=2, error_score="raise").fit(texts, labels)
    assert found.best_score_ == 1
    assert pickle.loads(pickle.dumps(found)).predict(texts[:2]).tolist() == [0, 1]
    assert sorted(seen) == sorted(texts)


@pytest.mark.parametrize("texts", ["una stringa", [None], np.array([["a", "b"]])])
def test_the_input_must_be_one_column_of_strings(joint, texts):
    with pytest.raises(InputError, match="one column of strings"):
        extract("relative_frequencies", joint, texts)


@pytest.mark.slow
def test_the_search_equals_scikit_learns():
    generator = np.random.default_rng(0)
    rows = generator.integers(0, 3, (200, 4)).astype(np.float32) / 3  # many are equal
    labels = (rows[:, 0] + rows[:, 1] + generator.normal(0, 0.25, 200) > 0.9).astype(int)[:150]
    best, score, guesses = svm.search(svm.Space(rows, 150), labels, 64, seed=1, threads=1)
    grid = [{name: [x] for name, x in each._asdict().items()} for each in svm.GRID]
    folds = StratifiedKFold(5, shuffle=True, random_state=1)
    theirs = GridSearchCV(SVC(class_weight="balanced"), grid, scoring="f1_macro", cv=folds)
    assert score == pytest.approx(theirs.fit(rows[:150], labels).best_score_, abs=0.01)
    same = SVC(class_weight="balanced", **best._asdict()).fit(rows[:150], labels)
    assert guesses.tolist() == same.predict(rows[150:]).tolist()


def test_polarity_is_the_mean_of_two_macro_scores():
    generator = np.random.default_rng(0)
    parts = {name: Outcome(*generator.integers(0, 3, (2, 50)), 0.5) for name in ("opos", "oneg")}
    outcomes = {"last_layer": parts, "untrained_last_layer": parts}
    found = task_results(outcomes, list(parts), 200, 0)["last_layer"]
    expected = np.mean([f1_score(x.truth, x.guesses, average="macro") for x in parts.values()])
    assert found["interval"][0] < found["f1"] == pytest.approx(expected)
    assert found["gain"]["interval"] == [0, 0]  # the resamples are paired


def test_both_ways_of_quoting(tmp_path):
    text = 'dice "basta", e poi \\o/'
    for quote in ('""', '\\"'):
        written = text.replace('"', quote)
        (tmp_path / "a.csv").write_text(f'"label","text"\n"1","{written}"\n')
        assert LabelledTexts.read(tmp_path / "a.csv", ReadOptions()).texts == [text]


def test_every_tweet_is_read():
    paths = sorted((SHARED / "data" / "sentipolc").glob("*.csv"))
    if not paths:
        pytest.skip("SENTIPOLC is not here")
    test, train = (LabelledTexts.read(path, ReadOptions()) for path in paths)
    assert (len(train.texts), len(test.texts)) == (7410, 2000)
    assert train.labels("subj").count("1") == 5098
    assert not any('\\"' in text for text in test.texts)


@pytest.fixture
def script(joint, tiny_encoder, tmp_path):
    import run_sentipolc

    with (tmp_path / "a.csv").open("w", newline="") as file:
        rows = ([text, label, 1 - label, "ab"[label], at] for at, (text, label) in enumerate(EASY))
        csv.writer(file).writerows([["text", "opos", "oneg", "tono", "id"], *rows])

    def run(*flags):
        files = "--train_file", tmp_path / "a.csv", "--test_file", tmp_path / "a.csv"
        models = "--model", joint, "--untrained_encoder", tiny_encoder
        run_sentipolc.main([*map(str, (*files, *models, "--output_dir", tmp_path, *flags))])
        return json.loads((tmp_path / "test_results.json").read_text())

    return run


def test_the_script(script, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(svm, "SCREENING_TEXTS", 20)
    found = script("--features", "combined", "untrained_first_token", "tfidf")["polarity"]
    assert [own["f1"] for own in found.values()] == pytest.approx([1, 1, 1, 1 / 3], abs=1e-4)
    assert "thesis" in capsys.readouterr().out
    assert (tmp_path / "polarity_repertoires.png").exists()
    assert script("--tasks", "tono", "--features", "last_layer")["tono"]["last_layer"]["chosen"]
    assert "thesis" not in capsys.readouterr().out


@pytest.mark.parametrize(("task", "message"), [("irony", 'no column "iro"'), ("id", "at least 5")])
def test_a_task_that_cannot_be_learnt(script, task, message):
    with pytest.raises(InputError, match=message):
        script("--tasks", task)
