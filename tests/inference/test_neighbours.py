"""Neighbours seldom share a repertoire, which a checkpoint's `repeat_odds` tells the decoding."""

import shutil
from itertools import pairwise, product

import numpy as np
import pytest
from support import assert_contract, awkward_texts, cuts_and_labels, random_texts

import dialogic
from dialogic.embeddings.store import PieceStore
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.decoding import keep_apart
from dialogic.inference.settings import Settings
from dialogic.inference.standalone import update_settings
from dialogic.learning.learner import Learner
from dialogic.records import Record, complete_span

TEXTS = [text for text in awkward_texts() if len(text) < 2000] + random_texts(25)


@pytest.fixture
def joint_with(joint, tmp_path):
    def build(**settings):
        folder = shutil.copytree(joint, tmp_path / "-".join(map(str, settings.values())))
        update_settings(folder, **settings)
        return folder

    return build


@pytest.mark.parametrize("seed", range(20))
def test_the_probabilities_are_the_chains_marginals(seed):
    generator = np.random.default_rng(seed)
    count, odds = generator.integers(1, 6), generator.choice([0.01, 0.3, 1])
    rows, sure = generator.dirichlet(np.ones(3), count), generator.random(count - 1) < 0.7
    expected = np.zeros_like(rows)
    for labels in product(range(3), repeat=count):
        repeats = ((np.diff(labels) == 0) & sure).sum()
        expected[range(count), labels] += rows[range(count), labels].prod() * odds**repeats
    found = keep_apart(list(rows), sure, Settings(repeat_odds=odds))
    assert np.array(found) == pytest.approx(expected / expected.sum(axis=1, keepdims=True))


def test_fewer_cuts_merge_away_and_no_neighbours_are_equal(joint, joint_with):
    plain, apart = (dialogic.label(TEXTS, model=x) for x in (joint, joint_with(repeat_odds=0.01)))
    assert sum(map(len, apart)) > sum(map(len, plain))
    for text, spans in zip(TEXTS, apart, strict=True):
        assert_contract(text, spans)
        assert all(one["label"] != other["label"] for one, other in pairwise(spans))


def test_the_temperature_changes_no_label(joint_with):
    cold, warm = (
        dialogic.label(TEXTS, model=joint_with(repeat_odds=0.01, temperature=each))
        for each in (0.8, 1.7)
    )
    assert [*map(cuts_and_labels, cold)] == [*map(cuts_and_labels, warm)]
    assert cold != warm


@pytest.mark.parametrize("merge", [True, False])
def test_a_learner_without_checks_agrees(joint_with, merge):
    model = joint_with(repeat_odds=0.01)
    learnt = Learner([], PieceStore(Checkpoint(model))).label(map(Record, TEXTS), merge)
    alone = dialogic.label(TEXTS, model=model, merge=merge)
    assert [*map(cuts_and_labels, learnt)] == [*map(cuts_and_labels, alone)]


def test_a_copy_repeats_a_label_where_the_analyst_did(joint_with):
    text = "Più verde. Più panchine."
    halves = ({"start": 0, "end": 10}, {"start": 11, "end": 24})
    spans = [complete_span(text, {**x, "label": "proposal", "checked": True}) for x in halves]
    store = PieceStore(Checkpoint(joint_with(repeat_odds=1e-6)))
    (copy,) = Learner([Record(text, spans=spans)], store).label([Record(text)])
    assert cuts_and_labels(copy) == [(0, 10, "proposal"), (11, 24, "proposal")]
    assert min(span["score"] for span in copy) > 0.6
