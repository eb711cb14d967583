"""Shares corrected by an audit, for a machine that takes half of the descriptions for comments."""

import numpy as np
import pytest
from support import write_jsonl

SIZE = 1200


@pytest.fixture(scope="module")
def labels():
    """The true ones and the machine's, one a record. The odd records hold more descriptions."""
    generator = np.random.default_rng(0)
    true = generator.random(SIZE) < 0.3 + 0.3 * (np.arange(SIZE) % 2)
    return true, true & (generator.random(SIZE) < 0.5)


@pytest.fixture
def audited(answer, labels):
    def make(drawn, unread=(), chosen=(), **marks):
        """`unread` are drawn and still unchecked. `chosen` are checked, and not drawn."""
        records = []
        for at, pair in enumerate(zip(*labels, strict=True)):
            true, machine = ("description" if each else "comment" for each in pair)
            record = answer([machine], 0.5, g=at % 2)
            if at in drawn:
                record["audit"] = {"spans": answer([machine])["spans"]}
            if (at in drawn and at not in unread) or at in chosen:
                suggestion = {"label": machine, "score": 0.5}
                record["spans"] = [answer([true])["spans"][0] | {"suggestion": suggestion} | marks]
            records.append(record)
        return records

    return make


def test_it_equals_the_formula_of_ppi_plus_plus(figures, audited, labels):
    found = figures(audited(range(200)), "--by", "g")
    true, machine = (each.astype(float) for each in labels)
    person, seen, unseen = true[:200], machine[:200], machine[200:]
    power = np.cov(person, seen)[0, 1] / ((1 + 200 / 1000) * seen.var(ddof=1))
    expected = person.mean() + power * (unseen.mean() - seen.mean())
    error = np.sqrt((person - power * seen).var() / 200 + power**2 * unseen.var() / 1000)

    corrected, alone = (
        each["families"][0] for each in (found["corrected"], found["corrected"]["audit_alone"])
    )
    assert corrected["share"] == pytest.approx(expected, abs=0.002)
    assert corrected["high"] - corrected["low"] == pytest.approx(2 * 1.96 * error, rel=0.04)
    assert alone["low"] < corrected["low"] or corrected["high"] < alone["high"]
    assert alone["high"] - alone["low"] > corrected["high"] - corrected["low"]
    assert found["families"][0]["high"] < corrected["low"] < true.mean() < corrected["high"]
    assert sum(each["share"] for each in found["corrected"]["families"]) == pytest.approx(
        1, abs=1e-4
    )

    difference = found["comparisons"][0]["corrected"]["families"][0]
    assert difference["low"] < true[1::2].mean() - true[::2].mean() < difference["high"]
    assert difference["p"] < 0.05
    assert found["findings"][1].startswith("Corrected") and "PPI++" in found["methods"]


def test_the_records_that_it_asks_for_halve_the_interval(figures, audited):
    def width(found):
        return found["families"][0]["high"] - found["families"][0]["low"]

    first = figures(audited(range(80)))["corrected"]
    second = figures(audited(range(80 + first["more_records_to_halve"])))["corrected"]
    assert width(second) / width(first) == pytest.approx(0.5, abs=0.06)
    assert second["more_records_to_halve"] is None


def test_chosen_checks_are_no_sample(figures, audited, labels):
    mistakes = set(np.flatnonzero(labels[0] != labels[1]).tolist())
    found = figures(audited((), chosen=mistakes))
    assert found["audit"] is None and found["corrected"] is None

    plain = figures(audited(range(200)))["corrected"]
    checked = figures(audited(range(200), chosen=mistakes))["corrected"]
    assert checked["answers"] == 200 and checked["audit_alone"] == plain["audit_alone"]
    assert checked["families"][0]["share"] == pytest.approx(plain["families"][0]["share"], abs=0.02)


@pytest.mark.parametrize(("unread", "is_corrected"), [(10, True), (50, False)])
def test_a_partly_checked_audit_is_said_to_be_so(figures, audited, unread, is_corrected):
    found = figures(audited(range(100), unread=range(unread)))
    assert found["audit"] == {"drawn": 100, "checked": 100 - unread, "complete": False}
    assert f"only partly checked: {100 - unread} of 100" in " ".join(found["cautions"])
    assert (found["corrected"] is not None) == is_corrected


def test_an_audit_accepted_in_bulk_corrects_nothing(figures, audited):
    found = figures(audited(range(100), bulk=True))
    assert found["audit"]["checked"] == 0 and found["corrected"] is None


def test_texts_added_after_the_draw_are_noticed(figures, audited, answer):
    found = figures(audited(range(300)) + [answer(["description"], 0.5)] * SIZE)
    assert found["corrected"]["power"] == 0 and "draw a new one" in " ".join(found["cautions"])


def test_the_audit_survives_the_workbook(dialogic, figures, audited, tmp_path):
    records = audited(range(40))[:120]
    dialogic("convert", write_jsonl(tmp_path / "a.jsonl", records), "-o", tmp_path / "a.xlsx")
    said = dialogic("report", tmp_path / "a.xlsx", "-o", tmp_path / "r.json", "--language", "en")
    assert figures(records)["findings"][1] in said.err and "Corrected" in said.err
