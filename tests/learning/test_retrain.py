"""`dialogic retrain` gives no worse a model than it got."""

import pytest
from support import results

from dialogic.inference.checkpoint import Checkpoint


@pytest.mark.slow
def test_a_worse_model_is_not_kept(dialogic, joint, easy, tmp_path):
    good, spoilt = tmp_path / "good", tmp_path / "spoilt"
    dialogic("retrain", easy, "-o", good, "--model", joint, "--epochs", 4, "--learning-rate", 2e-3)
    assert not results(good, "retrain")["kept_start"] and (good / "README.md").exists()

    options = "--model", good, "--epochs", 1, "--learning-rate", 0.5
    said = dialogic("retrain", easy, "-o", spoilt, *options)
    scores = results(spoilt, "retrain")
    assert scores["kept_start"] and scores["after"]["score"] < scores["before"]["score"]
    assert "keeps the model that it started from" in said.err
    assert Checkpoint(spoilt).config == Checkpoint(good).config
    assert Checkpoint(spoilt).weights[0].read_bytes() == Checkpoint(good).weights[0].read_bytes()
    assert not (spoilt / "README.md").exists() and not (spoilt / "test_results.json").exists()
