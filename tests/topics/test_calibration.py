"""The default model on text that its network misjudges, and models that have no calibration."""

import json
import shutil
import subprocess
import tarfile
from io import BytesIO

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from support import ROOT, assert_contract, read_jsonl

from dialogic import segment_topics
from dialogic.inference.errors import InputError
from dialogic.topics.experiments.training.cue_calibration import Trial, choose_setting
from dialogic.topics.experiments.validator import score_streams
from dialogic.topics.segmenter.calibration import Calibration, Evidence
from dialogic.topics.segmenter.loading import SHIPPED
from dialogic.topics.segmenter.placing import StretchRule

CALIBRATION = Calibration(dip_weight=0, caution=0.5, floor=1.3, ceiling=1.5)
RULE = StretchRule(0.36, 2)


def cuts(probabilities, dips=None, words_each=20):
    dips = np.zeros(len(probabilities)) if dips is None else dips
    evidence = Evidence(probabilities, dips, words_each * len(probabilities))
    return np.flatnonzero(RULE.boundaries(CALIBRATION.probabilities(evidence))).tolist()


def test_changes_that_the_network_missed_go_to_the_dips():
    dips = np.zeros(400)
    dips[[100, 200, 300]] = 0.3
    assert cuts(np.full(400, 1e-4), dips) == [100, 200, 300]


def test_a_short_text_is_not_cut_for_its_dips():
    dips = np.zeros(20)
    dips[10] = 0.3
    assert cuts(np.full(20, 1e-4), dips) == []


def test_doubtful_changes_are_thinned_and_sure_ones_are_not():
    probabilities = np.full(400, 1e-4)
    probabilities[4:399:5] = 0.28
    assert len(cuts(probabilities)) < RULE.boundaries(probabilities).sum() / 2
    probabilities[probabilities > 0.2] = 0.99
    assert cuts(probabilities) == list(range(4, 399, 5))


def test_doubtful_changes_stay_among_many_sure_ones():
    probabilities = np.full(400, 1e-4)
    probabilities[4:399:10], probabilities[9:399:10] = 0.99, 0.5
    assert cuts(probabilities) == list(range(4, 399, 5))


def test_the_floor_is_chosen_by_the_text_that_was_left_out():
    gold = np.isin(np.arange(400), [100, 200, 300])
    sure, blind = np.where(gold, 0.99, 1e-4), np.full(400, 1e-4)
    seen, unseen = (
        {"articles": Trial([Evidence(each, 0.3 * gold, 8000)], [gold])} for each in (sure, blind)
    )
    assert choose_setting(seen, {}).calibration.floor == 0
    assert choose_setting(seen, unseen).calibration.floor > 0


def test_an_interval_is_as_wide_as_the_streams_differ():
    gold = [np.arange(20) == 10] * 100
    half_right = score_streams([*gold[:50], *[np.zeros(20, bool)] * 50], gold)
    assert half_right["intervals"]["f1"] == pytest.approx([0.4, 0.6], abs=0.015)
    assert half_right["intervals"]["pk_less_never"][1] < 0
    assert score_streams(gold, gold)["intervals"]["f1"] == [1, 1]


def edit_config(model, change):
    config = json.loads((model / "config.json").read_text())
    change(config)
    (model / "config.json").write_text(json.dumps(config))


def prose(sentences):
    """Random sentences, whose words change every hundred."""
    generator = np.random.default_rng(0)
    words = (ROOT / "examples" / "bulletin.txt").read_text().lower().split()
    topics = np.array_split([each for each in words if each.isalpha()], 4)
    drawn = (generator.choice(topics[at // 100], 19) for at in range(sentences))
    return " ".join(f"The {' '.join(each)}." for each in drawn)


@pytest.mark.slow
def test_a_long_text_is_cut_even_if_the_network_expects_no_change(wide_encoder, tmp_path):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    weights = load_file(model / "model.safetensors")
    weights["last.bias"][:, 0] -= 8
    save_file(weights, model / "model.safetensors")
    edit_config(model, lambda config: config.update(encoder=str(wide_encoder)))
    assert_contract(text := prose(400), segments := segment_topics(text, model=model))
    assert 1 < len(segments) <= 8
    assert len(segment_topics(text, model=model, threshold=1)) == 1
    assert len(segment_topics(prose(20), model=model)) == 1
    edit_config(model, lambda config: config["topics"].update(format_version=1))
    assert len(segment_topics(text, model=model)) == 1


@pytest.mark.parametrize("calibration", [None, {"floor": 1}, "much"])
def test_a_damaged_calibration_is_refused(tmp_path, calibration):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    edit_config(model, lambda config: config["topics"].update(calibration=calibration))
    with pytest.raises(InputError, match="cannot load the topic model"):
        segment_topics(prose(5), model=model)


@pytest.mark.slow
def test_a_model_of_format_1_cuts_as_it_did_in_its_release(
    python, dialogic, wide_encoder, tmp_path
):
    done = subprocess.run(["git", "archive", "b257bc2", "dialogic"], cwd=ROOT, capture_output=True)
    if done.returncode:
        pytest.skip("needs the git history")
    with tarfile.open(fileobj=BytesIO(done.stdout)) as archive:
        archive.extractall(tmp_path, filter="data")
    model = tmp_path / "dialogic" / "topics" / "model"
    edit_config(model, lambda config: config.update(encoder=str(wide_encoder)))
    (source := tmp_path / "a.txt").write_text(prose(200))
    command = "topics", source, "--model", model, "--threshold", 0.2, "-o"
    python("-m", "dialogic", *command, tmp_path / "old.jsonl", cwd=tmp_path)
    dialogic(*command, tmp_path / "new.jsonl")
    old, new = ([x["end"] for x in read_jsonl(tmp_path / f"{n}.jsonl")] for n in ("old", "new"))
    assert old == new and len(old) > 1
