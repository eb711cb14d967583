"""What a learner makes of a study."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax
from support import assert_contract, awkward_texts, coded, cuts_and_labels, random_texts

from dialogic.embeddings.store import PieceStore
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.errors import InputError
from dialogic.inference.loading import load_analyzer
from dialogic.inference.repertoires import LABELS
from dialogic.learning.labels import features
from dialogic.learning.labels.regression import fit_residuals
from dialogic.learning.labels.vocabulary import Vocabulary
from dialogic.learning.learner import Learner
from dialogic.learning.order import ORDERS, review_order
from dialogic.records import Record


def labels(records):
    return [span["label"] for record in records for span in record.spans]


def scores(records):
    return [span["score"] for record in records for span in record.spans]


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_without_checks_it_is_the_model(joint, backend):
    texts = [text for text in awkward_texts() if len(text) < 2000] + random_texts(15)
    checkpoint = Checkpoint(joint)
    learner = Learner([], PieceStore(checkpoint, backend))
    analyzer = load_analyzer(checkpoint, backend=backend)
    for options in ({}, {"merge": False, "granularity": "fine"}, {"keep_spans": True}):
        ours = learner.label(map(Record, texts), **options)
        for text, one, other in zip(texts, ours, analyzer.label(texts, **options), strict=True):
            assert_contract(text, one)
            assert cuts_and_labels(one) == cuts_and_labels(other)
            assert [x["score"] for x in one] == pytest.approx([x["score"] for x in other], abs=2e-3)


def test_the_regression_reaches_the_penalised_optimum():
    generator = np.random.default_rng(0)
    rows, offsets = generator.normal(size=(60, 5)), generator.normal(size=(60, 4))
    gold = (rows[:, :4] + generator.normal(size=(60, 4))).argmax(axis=1)
    subsets = np.stack([np.ones(60, bool), np.arange(60) % 3 > 0])
    fit = fit_residuals(lambda duals: duals @ (rows @ rows.T), offsets, gold, subsets)
    for subset, duals, residuals in zip(subsets, *fit, strict=True):

        def loss(weights, subset=subset):
            logs = log_softmax(offsets + rows @ weights.reshape(5, 4), axis=1)
            return weights @ weights / 2 - logs[np.arange(60), gold][subset].sum()

        weights = (duals @ rows).T
        assert loss(weights.ravel()) == pytest.approx(minimize(loss, np.zeros(20)).fun, rel=5e-3)
        assert pytest.approx(rows @ weights, abs=1e-3) == residuals.T
        assert not duals[:, ~subset].any()


def test_tf_idf_is_scikit_learns():
    from sklearn.feature_extraction.text import TfidfVectorizer

    known = list(map(features.terms, random_texts(30)))
    others = [*map(features.terms, [*random_texts(10, 1), "ignoto", ""])]
    vocabulary = Vocabulary(known)
    theirs = TfidfVectorizer(analyzer=list, sublinear_tf=True, vocabulary=vocabulary.columns)
    expected = theirs.fit(known).transform(others).toarray()
    assert vocabulary.tf_idf(others).toarray() == pytest.approx(expected, abs=1e-6)


def test_the_label_bias_counts_at_first_and_then_goes(joint, answers, as_records):
    plain, biased = PieceStore(Checkpoint(joint)), PieceStore(Checkpoint(joint))
    biased.checkpoint.settings.label_bias = [50.0 * (x == "comment") for x in LABELS]
    rest = as_records(answers(10, 1), bare=True)
    assert set(labels(Learner(as_records(answers(2)), biased).suggest(rest))) == {"comment"}
    one, other = (list(Learner(as_records(answers(100)), x).suggest(rest)) for x in (plain, biased))
    assert one == other


def test_each_question_has_its_convention(store, answers, as_records, guessed):
    def study(seed):
        first = answers(15, seed, {"boh": "non_answer"}, question="Che cosa propone?")
        return first + answers(15, seed, {"boh": "opinion"}, question="Che ne pensa?")

    learner = Learner(as_records(study(0)), store)
    suggested = learner.suggest(as_records(guessed(study(1))), keep_spans=True)
    assert labels(suggested) == labels(as_records(study(1)))


def test_a_large_study_gets_the_same_fit_without_all_inner_products(
    store, answers, as_records, monkeypatch
):
    study = as_records(answers(20, question="A") + answers(20, 1, question="B"))
    rest = as_records(answers(10, 2, question="A"), bare=True)
    expected = list(Learner(study, store).suggest(rest))
    monkeypatch.setattr(features, "_GRAM_ROWS", 0)
    found = list(Learner(study[::-1], store).suggest(rest))
    assert labels(found) == labels(expected)
    assert scores(found) == pytest.approx(scores(expected), abs=5e-3)


def test_chance_labels_get_a_low_estimate_and_low_scores(store, answers, as_records, guessed):
    """Each text stands three times, so folds that were not by text would promise far more."""
    generator = random.Random(0)
    lines = answers(120)
    for line in lines:
        line["spans"][0]["label"] = generator.choice(["judgment", "opinion", "comment", "proposal"])
    learner = Learner(as_records(lines * 3), store)
    assert learner.estimate.spans == 360
    assert learner.estimate.after < 0.4
    unseen = as_records(guessed(answers(50, 1, {"forse": "comment"})))
    assert np.mean(scores(learner.suggest(unseen, keep_spans=True))) < 0.4


@pytest.mark.parametrize("cuts", [True, False])
def test_it_learns_where_a_study_cuts(store, answers, as_records, cuts):
    def study(count, seed):
        lines = answers(count, seed, parts=2)
        return lines if cuts else [coded((line["text"], "judgment")) for line in lines]

    def right(learner):
        truth = as_records(study(30, 1))
        starts = ([x["start"] for x in spans] for spans in learner.label(truth, merge=False))
        return sum(x == [y["start"] for y in z.spans] for x, z in zip(starts, truth, strict=True))

    learner = Learner(as_records(study(60, 0)), store)
    assert learner.segmenter.learnt
    assert right(learner) >= 25 > 15 > right(Learner([], store))


def test_it_keeps_the_models_cuts_where_people_confirm_them(store, answers, as_records):
    study = as_records(answers(40, parts=2), bare=True)
    for record, spans in zip(study, Learner([], store).label(study, merge=False), strict=True):
        record.spans = [span | {"checked": True} for span in spans]
    segmenter = Learner(study, store).segmenter
    assert segmenter.estimate.before == 1
    assert not segmenter.learnt


def test_a_copy_is_suggested_what_was_decided(store, as_records):
    (decided,) = as_records([coded(("non so", "non_answer"), ("proprio", "ironia"), question="A")])
    copy = replace(decided, text="Non so PROPRIO \n", spans=[])
    (suggested,) = Learner([decided], store).suggest([copy])
    assert cuts_and_labels(suggested.spans) == cuts_and_labels(decided.spans)
    assert not any(span.get("checked") for span in suggested.spans)


@pytest.mark.parametrize("order", ORDERS)
def test_an_order_lists_each_record_left_to_check(store, answers, as_records, guessed, order):
    study = [*as_records(answers(3) + guessed(answers(8, 1) * 2)), Record(" ")]
    found = review_order(study, store, order)
    assert sorted(found) == list(range(3, 19))
    assert found == review_order(study, store, order)
    assert (found == sorted(found)) == (order in ("file", "least_sure"))


def test_the_least_sure_and_the_most_representative(store, answers, as_records, guessed):
    study = as_records(guessed(answers(10) + [coded(("non saprei", "comment"))] * 30))
    study[7].spans[0]["score"] = 0.1
    assert review_order(study, store, "least_sure")[0] == 7
    found = review_order(study, store, "representative")
    assert found[0] == 10
    assert sorted(found[1:11]) == list(range(10))


def test_features_are_computed_once_and_stored_without_text(joint, tmp_path, monkeypatch):
    texts, cuts = ["Segretissimo, ma non troppo."], [[0, 4]]
    first = PieceStore(Checkpoint(joint), folder=tmp_path).read(texts, cuts)
    assert not any(b"egretissimo" in path.read_bytes() for path in tmp_path.rglob("*.*"))
    monkeypatch.setattr("dialogic.embeddings.store.load_encoder", None)
    again = PieceStore(Checkpoint(joint), folder=tmp_path).read(texts, cuts)
    assert again[0].tobytes() == first[0].tobytes()
    assert 4 in again[0]["start"]


def test_another_model_does_not_get_these_features(joint, word_level_joint, tmp_path):
    one, other = (
        PieceStore(Checkpoint(model), folder=tmp_path).read(["Piove"])[0]
        for model in (joint, word_level_joint)
    )
    assert (one["state"].shape, other["state"].shape) == ((1, 32), (1, 8))


def test_a_damaged_cache_is_named(joint, tmp_path):
    (tmp_path / "cache.db").write_bytes(b"no database" * 100)
    with pytest.raises(InputError, match=r"cannot use this cache.*delete the cache"):
        PieceStore(Checkpoint(joint), folder=tmp_path).read(["Piove"])
