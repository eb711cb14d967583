"""Predictions narrow a sample's intervals, and cannot bias its shares."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support import coded, write_jsonl

import dialogic
from dialogic.embeddings.store import PieceStore
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.repertoires import LABELS
from dialogic.learning.cross_prediction import CrossPredictor, Expected
from dialogic.records import Record, complete_span
from dialogic.reports.data.options import ReportOptions
from dialogic.reports.statistics import correction
from dialogic.reports.statistics.analysis import Analysis

SIZE, SAMPLE = 1200, 200


def one_span(text, label, **marks):
    return [complete_span(text, {"start": 0, "end": len(text), "label": label, **marks})]


class Halving:
    """Misses half of the descriptions. A text says what it is predicted to be."""

    def predict(self, records, respondents, labels):
        rows = np.eye(len(labels))[[labels.index(record.text) for record in records]]
        return Expected(rows, rows)


@pytest.mark.parametrize("predicted", [SIZE - SAMPLE, 300])
def test_it_equals_the_formula_of_ppi_plus_plus(monkeypatch, predicted):
    monkeypatch.setattr(correction, "MOST_PREDICTED", predicted)
    generator = np.random.default_rng(0)
    true = generator.random(SIZE) < 0.45
    machine = true & (generator.random(SIZE) < 0.5)
    records = []
    for at in range(SIZE):
        text, label = (("comment", "description")[int(x[at])] for x in (machine, true))
        spans = one_span(text, label) if at < SAMPLE else one_span(text, "opinion", score=0.5)
        records.append(
            Record(text, {"at": at}, None, spans, {"spans": []} if at < SAMPLE else None)
        )
    asked = []
    found = Analysis(records, ReportOptions(), lambda x: asked.extend(x) or Halving()).total.bounds

    others = [record.fields["at"] for record in asked[SAMPLE:]]
    person, seen, unseen = (x * 1.0 for x in (true[:SAMPLE], machine[:SAMPLE], machine[others]))
    assert len(unseen) == predicted
    power = np.cov(person, seen)[0, 1] / ((1 + SAMPLE / predicted) * seen.var(ddof=1))
    expected = person.mean() + power * (unseen.mean() - seen.mean())
    error = np.sqrt((person - power * seen).var() / SAMPLE + power**2 * unseen.var() / predicted)
    assert found.value[0] == pytest.approx(expected, abs=0.003)
    assert found.high[0] - found.low[0] == pytest.approx(2 * 1.96 * error, rel=0.04)
    assert found.value[:3].sum() == pytest.approx(1) == found.value[3 : 3 + len(LABELS)].sum()


def test_a_prediction_depends_on_nothing_that_was_done_to_its_respondent(joint, tmp_path):
    store = PieceStore(Checkpoint(joint), "onnx", folder=tmp_path)
    texts = [f"La casa {at} non va, ma {'per' if at % 2 else 'di'} ora resta." for at in range(40)]
    records = [
        Record(text, spans=one_span(text, ("comment", "proposal")[at % 2]))
        for at, text in enumerate(texts)
    ]
    recut = [
        complete_span(texts[0], {"start": start, "end": end, "label": "targeting"})
        for start, end in ((0, 7), (8, len(texts[0])))
    ]
    changed = [replace(records[0], spans=recut), replace(records[1], spans=[]), *records[2:]]
    before, after = (
        CrossPredictor(each, store).predict(each, np.arange(40) // 2, LABELS).spans
        for each in (records, changed)
    )
    assert after[:2] == pytest.approx(before[:2], abs=1e-6)
    assert after[2:] != pytest.approx(before[2:], abs=1e-3), "the others do learn from it"


@pytest.mark.slow
def test_a_report_learns_from_the_sample_by_itself(tmp_path):
    generator, records = np.random.default_rng(0), []
    for at in range(300):
        place, label = (("ufficio", "description"), ("reparto", "comment"))[generator.integers(2)]
        span = (f"Il {place} apre alle {at % 12}.", label if at < 60 else "opinion")
        drawn = {"audit": {"spans": []}} if at < 60 else {}
        records.append(coded((*span, {} if drawn else {"score": 0.4}), **drawn))
    frames = dialogic.report(write_jsonl(tmp_path / "a.jsonl", records), language="en")
    found = frames.families.iloc[0]
    assert found.low < np.mean(["ufficio" in each["text"] for each in records]) < found.high
    assert found.high - found.low < 0.7 * 2 * 1.96 * (0.25 / 60) ** 0.5
    assert "cross-prediction" in frames.methods


@pytest.mark.slow
def test_of_model_labels_what_a_person_coded_by_hand(tmp_path):
    texts = ["La piazza è chiusa da ieri.", "Secondo me il parco è troppo sporco."]
    by_hand = [Record(text, spans=one_span(text, "targeting")) for text in texts]
    found = dialogic.report(by_hand, of_model=True).repertoires
    labels = {spans[0]["label"] for spans in dialogic.label(texts, keep_spans=True)}
    assert set(found.query("spans > 0").repertoire) == labels != {"targeting"}


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".xlsx", ".jsonl"])
def test_the_methods_name_the_shipped_model_after_suggest(dialogic, tmp_path, suffix):
    (source := tmp_path / "a.txt").write_text("La piazza è chiusa.\n\nIl parco è sporco.\n")
    checks = write_jsonl(tmp_path / "old.jsonl", [coded(("La scuola è aperta.", "comment"))])
    labelled, suggested = tmp_path / f"b{suffix}", tmp_path / f"c{suffix}"
    dialogic("label", source, "-o", labelled)
    dialogic("suggest", labelled, "--learn-from", checks, "-o", suggested)
    dialogic("report", suggested, "-o", tmp_path / "r.json", "--language", "en")
    said = (tmp_path / "r.json").read_text()
    assert "the model shipped with dialogic." in said and not re.search("say which|confirm:", said)
