"""Invented studies, and the report command's JSON."""

import json

import numpy as np
import pytest
from support import coded, write_jsonl

from dialogic.inference.repertoires import LABELS

SHARES = 1 / np.random.default_rng(0).permutation(np.arange(1.0, len(LABELS) + 1))
SHARES /= SHARES.sum()


@pytest.fixture(scope="session")
def answer():
    """A record with these labels, checked unless a `score` is given."""

    def make(labels, score=None, **fields):
        more = {} if score is None else {"score": score}
        return coded(*((f"Frase {at}.", each, more) for at, each in enumerate(labels)), **fields)

    return make


@pytest.fixture(scope="session")
def person():
    """Draws someone's habits. The function that it gives draws their labels."""

    def make(generator):
        habits = generator.dirichlet(2 * SHARES)
        return lambda count: generator.choice(LABELS, count, p=habits).tolist()

    return make


@pytest.fixture
def sample_alone(monkeypatch):
    """Leaves the model out of a report on a sample, since it takes seconds to load."""
    monkeypatch.setattr("dialogic.operations.report._predictor_of", None)


@pytest.fixture
def figures(dialogic, tmp_path):
    """The JSON report of these records, in English."""

    def run(records, *options):
        source, output = write_jsonl(tmp_path / "study.jsonl", records), tmp_path / "figures.json"
        dialogic("report", source, "-o", output, "--language", "en", "--overwrite", *options)
        return json.loads(output.read_text(), parse_constant=pytest.fail)

    return run


@pytest.fixture(scope="session")
def study(answer, person, tmp_path_factory):
    """40 people before and after, all checked, with every repertoire and a real change."""
    generator, records = np.random.default_rng(0), []
    for number in range(40):
        says = person(generator)
        for time in ("prima", "dopo"):
            labels = [*says(4), LABELS[number % 24], *["proposal"] * 2 * (time == "dopo")]
            fields = {
                "respondent": f"P{number}",
                "ruolo": ("docente di una scuola secondaria di secondo grado", "<b>&")[number % 2],
                "età": 20 + number,
                "data": f"2024-0{1 + number % 5}-15",
                "tempo": time,
            }
            records.append(answer(labels, **fields))
    return write_jsonl(tmp_path_factory.mktemp("study") / "study.jsonl", records)
