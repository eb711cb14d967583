"""A study's kappa counts its blind sample alone."""

import json
import shutil
from contextlib import closing

import pytest
from sklearn.metrics import cohen_kappa_score
from studies import code, make_study, merge, suggested

from dialogic import report
from dialogic.inference.repertoires import LABELS
from dialogic.study import teams
from dialogic.study.store import Study


@pytest.fixture
def opened(tmp_path):
    records = [suggested([(f"Testo {at}.", LABELS[at % 4])]) for at in range(100)]
    with closing(Study.open(make_study(tmp_path / "studio.dialogic", records))) as study:
        study.rows("PRAGMA synchronous = OFF")
        yield study


@pytest.fixture
def agreed(dialogic, opened, tmp_path):
    def run():
        output = tmp_path / "agreement.json"
        dialogic("agree", opened.path, "-o", output, "--language", "en", "--overwrite")
        return json.loads(output.read_text()), report(opened.path, language="en").methods

    return run


def copy_of(study):
    return closing(Study.open(shutil.copyfile(study.path, study.path.with_stem("copia"))))


def test_five_changed_labels_of_a_hundred_give_no_kappa(opened, agreed):
    changed = [3, 30, 63, 96, 99]
    with copy_of(opened) as theirs:
        for number in range(1, 101):
            code(opened, number, "accept_text")
        for number in changed:
            code(theirs, number, coder="Bice", label="comment")
        merge(opened, theirs)
    found, methods = agreed()
    assert found["kappa"] is None and "Cohen" not in methods and "disagree on 5 spans" in methods
    listed = [(each["place"], each["blind"]) for each in found["disagreements"]]
    assert listed == [(f"record {number}", False) for number in changed]


def test_open_agreement_after_a_blind_sample_leaves_its_kappa(opened, agreed):
    numbers = range(30, 100, 6)
    first, second = [LABELS[at % 3] for at in range(12)], [LABELS[at % 3] for at in range(12)]
    second[0] = second[5] = second[7] = "comment"
    for number, label in zip(numbers, first, strict=True):
        code(opened, number, label=label)
    teams.draw_blind_sample(opened, "Anna", "Bice", 12, keep_cuts=True)
    for number, label in zip(numbers, second, strict=True):
        code(opened, number, coder="Bice", label=label)
    teams.end_blind(opened, "Bice")

    with copy_of(opened) as theirs:
        for number in range(1, 9):
            code(opened, number, "accept_text")
            code(theirs, number, "accept_text", coder="Bice")
        merge(opened, theirs)
    code(opened, 30, label="comment")  # Anna comes round to Bice's label
    found, methods = agreed()
    assert found["count"] == 12
    assert found["kappa"] == pytest.approx(kappa := cohen_kappa_score(first, second), abs=1e-4)
    assert f"kappa of {kappa:.3f}" in methods and "blind coding alone" in methods
    blind = [each["place"] for each in found["disagreements"] if each["blind"]]
    assert blind == ["record 30", "record 60", "record 72"]
