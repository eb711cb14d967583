"""What a sample stands for, whatever happens to its file."""

import csv
import random
from collections import Counter

import pytest
from support import read_jsonl, write_jsonl

import dialogic as api
from dialogic.learning.audit import sample_sizes, strata, uncovered, with_sample
from dialogic.records import Record, is_checked


def sizes(*paths):
    """Each stratum's members and sample, and the texts that no sample stands for."""
    records = api.read(list(paths))
    found = sorted((len(each.members), len(each.drawn)) for each in strata(records))
    return found, len(uncovered(records))


@pytest.fixture
def draw(dialogic, joint, tmp_path):
    def run(source, size, name):
        if isinstance(source, list):
            source = write_jsonl(tmp_path / "source.jsonl", source)
        dialogic("suggest", source, "-o", tmp_path / name, "--model", joint, "--audit", size)
        return tmp_path / name

    return run


def test_appended_texts_are_noticed_and_a_second_draw_covers_them(
    draw, dialogic, joint, answers, guessed, tmp_path
):
    first = read_jsonl(draw(guessed(answers(60)), 40, "first.jsonl"))
    lines = first + guessed(answers(50, 1))
    random.Random(0).shuffle(lines)
    both = write_jsonl(tmp_path / "both.jsonl", lines)
    assert sizes(both) == ([(60, 40)], 50)
    assert "does not stand for 50 texts" in dialogic("suggest", both, "--model", joint).err
    assert sizes(draw(both, 40, "same.jsonl")) == ([(50, 30), (60, 40)], 0)
    assert sizes(draw(both, 88, "more.jsonl")) == ([(50, 40), (60, 48)], 0)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".dialogic", ".qdpx", ".json"])
def test_strata_outlive_every_format_and_replaced_names(
    draw, dialogic, answers, guessed, tmp_path, suffix
):
    one = draw(guessed(answers(12, parts=2)), 5, "one.jsonl")
    two = draw(guessed(answers(8, 1)), 3, "two.jsonl")
    three = write_jsonl(tmp_path / "three.jsonl", guessed(answers(4, 2)))
    names = tmp_path / "names.csv"
    names.write_text("name,replacement\ncasa,[luogo]\n")
    dialogic("convert", one, two, three, "-o", tmp_path / f"all{suffix}")
    dialogic("convert", tmp_path / f"all{suffix}", "-o", tmp_path / "a.jsonl", "--replace", names)
    assert "[luogo]" in (tmp_path / "a.jsonl").read_text()
    assert sizes(one, two, three) == sizes(tmp_path / "a.jsonl") == ([(8, 3), (12, 5)], 4)


def test_rows_may_be_sorted_in_a_spreadsheet(draw, answers, guessed):
    path = draw(guessed(answers(12, parts=2)), 5, "one.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *sorted(rows, key=lambda row: row[4])])
    assert sizes(path) == ([(12, 5)], 0)


def test_an_older_audit_stands_for_its_own_file_alone(draw, dialogic, answers, guessed, tmp_path):
    lines = guessed(answers(10))
    for line in lines[:4]:
        line["audit"] = {"spans": line["spans"]}
    old = write_jsonl(tmp_path / "old.jsonl", lines)
    new = write_jsonl(tmp_path / "new.jsonl", guessed(answers(6, 1)))
    assert sizes(old) == ([(10, 4)], 0)
    dialogic("convert", old, new, "-o", tmp_path / "all.xlsx")
    assert sizes(old, new) == sizes(tmp_path / "all.xlsx") == ([(10, 4)], 6)
    assert sizes(draw(old, 7, "more.jsonl")) == ([(10, 7)], 0)


@pytest.mark.parametrize(("unread", "counted"), [(0, 40), (2, 38), (3, 0)])
def test_a_draw_counts_once_nearly_all_of_it_is_read(answers, as_records, unread, counted):
    records = with_sample(as_records(answers(60)), 40)
    for at in strata(records)[0].drawn[:unread]:
        records[at].spans[0]["bulk"] = True
    assert len(strata(records)[0].sample) == counted


def test_a_draw_after_accepting_all_leaves_its_rows_to_check(draw, answers, guessed):
    lines = guessed(answers(20, parts=2))
    for line in lines:
        accepted, relabelled = line["spans"]
        accepted |= {"checked": True, "bulk": True}
        suggestion = {"label": "prediction", "score": relabelled.pop("score")}
        relabelled |= {"label": "targeting", "suggestion": suggestion, "bulk": True}
    records = api.read(draw(lines, 5, "drawn.xlsx"))
    assert sum(record.audit is not None for record in records) == 5
    for record in records:
        accepted, relabelled = record.spans
        assert is_checked(accepted) == ("bulk" in accepted) == (record.audit is None)
        assert relabelled["label"] == "targeting" and relabelled["bulk"]


def test_every_text_of_a_stratum_has_the_same_chance():
    records = [Record("" if at == 3 else f"testo {at}") for at in range(11)]
    drawn = Counter()
    for seed in range(1000):
        (stratum,) = strata(with_sample(with_sample(records, 2, seed), 4, seed))
        drawn.update(stratum.drawn)
    assert 3 not in drawn and all(350 < count < 450 for count in drawn.values())


@pytest.mark.parametrize("seed", range(20))
def test_no_sample_shrinks_or_outgrows_its_stratum(seed):
    generator = random.Random(seed)
    members = [generator.randint(1, 90) for _ in range(3)]
    drawn = [generator.randint(0, count) for count in members]
    size = generator.randint(1, sum(members))
    found = sample_sizes(members, drawn, size)
    assert sum(found) >= size
    assert all(max(1, a) <= b <= c for a, b, c in zip(drawn, found, members, strict=True))
