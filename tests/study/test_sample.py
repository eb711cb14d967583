"""Ordinary coding in random order is the sample."""

from collections import Counter
from dataclasses import replace

import pytest
from studies import code, contents, make_study, seen, suggested

from dialogic.learning.audit import strata, uncovered, with_sample
from dialogic.operations.sampling import draw, draw_group, early_progress, progress
from dialogic.study import history
from dialogic.study.coding import Decision, decide
from dialogic.study.imports import add_records
from dialogic.study.merging import merge_study
from dialogic.study.queue import Queue, skip, upcoming
from dialogic.study.sample import read_sample
from dialogic.study.search import Filter, decide_all, search

LABELS = "judgment", "proposal", "opinion"


def wave(count, name="uno"):
    return [
        suggested([(f"Risposta {name} {at}.", LABELS[at % 3])], file=name, respondent=f"{name}{at}")
        for at in range(count)
    ]


@pytest.fixture
def study(open_study, tmp_path):
    return open_study(make_study(tmp_path / "studio.dialogic", wave(80)))


def finish(study, number, coder="Anna"):
    decide(study, coder, number, seen(study, number), Decision("accept_text"), served=True)
    return number


def work(study, count, coder="Anna", after=None):
    """Checks the texts that the random order serves."""
    queue = Queue("random", coder=coder)
    return [after := finish(study, upcoming(study, queue, after)[0], coder) for _ in range(count)]


def sampled(study):
    """As a report finds it in the study's records."""
    return {at + 1 for stratum in strata(contents(study)) for at in stratum.sample}


def sizes(study):
    return sorted((len(each.members), len(each.drawn)) for each in strata(contents(study)))


def accept_all(study):
    decide_all(study, "Anna", Filter(), search(study, Filter()).stamp, None)


def test_served_texts_are_the_sample_and_picked_ones_are_not(study):
    order = read_sample(study).in_order("Anna")
    for number in order[13:70]:
        code(study, number)
    assert not sampled(study) and early_progress(study)["lacking"] == 10
    assert work(study, 12, after=order[69]) == order[:12]
    assert sampled(study) == set(order[:12]) and sizes(study) == [(80, 12)]
    history.undo(study, "Anna")
    assert sampled(study) == set(order[:11])


def test_a_picked_text_counts_once_the_order_has_passed_it(study):
    order = read_sample(study).in_order("Anna")
    code(study, order[3])
    work(study, 11)
    assert sampled(study) == set(order[:12])


@pytest.mark.parametrize("how", ["skipped", "aside"])
def test_the_sample_ends_at_an_unfinished_text(study, how):
    queue, first = Queue("random", coder="Anna"), work(study, 10)
    (left,) = upcoming(study, queue, first[-1])
    skip(study, queue, left) if how == "skipped" else code(study, left, "aside")
    later = work(study, 5, after=left)
    assert sampled(study) == set(first) and progress(study, 0.1)["gap"] == (left, 5)
    assert (upcoming(study, queue) == [left]) == (how == "skipped")
    code(study, left)
    assert sampled(study) == {*first, left, *later} and progress(study, 0.1)["gap"] is None


def test_a_skipped_text_comes_round_again_at_the_end(study):
    queue = Queue("random", coder="Anna")
    skip(study, queue, left := upcoming(study, queue)[0])
    assert work(study, 80, after=left)[-1] == left


def test_bulk_decisions_are_read_before_they_count(study):
    order = read_sample(study).in_order("Anna")
    wanted = Filter(label="judgment")
    decide_all(study, "Anna", wanted, search(study, wanted).stamp, None)
    assert work(study, 15) == order[:15] and sampled(study) == set(order[:15])


def test_a_draw_after_accepting_all_has_texts_to_read(study):
    accept_all(study)
    assert not upcoming(study, Queue("random", coder="Anna"))
    assert draw(study, "Anna", 12) == 12 and progress(study, 0.1)["unfinished"] == 12
    for number in upcoming(study, Queue(scope="audit"), count=99):
        code(study, number, "accept_text")
    assert len(sampled(study)) == 12


def test_a_draw_goes_on_from_what_was_served(study):
    first = work(study, 10)
    assert draw(study, "Anna", 14) == 4
    assert {*first, *work(study, 4)} == sampled(study)


def test_merged_copies_pool_their_samples(study, copy_of):
    copy = copy_of(study)
    hers, his = work(study, 10), work(copy, 12, "Bruno")
    merge_study(study, "Anna", copy.path)
    assert sampled(study) == {*hers, *his} and len(sampled(study)) > 12


def test_a_new_wave_is_a_stratum_and_comes_first(study):
    work(study, 30)
    new = add_records(study, "Anna", wave(60, "due")).numbers
    assert len(uncovered(contents(study))) == 60 and not progress(study, 0.1)["widths"]
    assert set(work(study, 10)) <= set(new)
    assert sizes(study) == [(60, 10), (80, 30)] and progress(study, 0.1)["widths"]


def test_files_that_came_at_once_are_one_stratum(open_study, tmp_path):
    records = [record for name in "abcdefghijklmnopqrst" for record in wave(2, name)]
    study = open_study(make_study(tmp_path / "molti.dialogic", records))
    work(study, 12)
    assert sizes(study) == [(40, 12)]


def test_a_files_draw_stands_for_that_file_alone(open_study, tmp_path):
    drawn = with_sample(wave(30), 12)
    older = [
        replace(record, fields=old.fields) for record, old in zip(drawn, wave(30), strict=True)
    ]
    for name, records in (("new", drawn), ("old", older)):
        study = open_study(make_study(tmp_path / f"{name}.dialogic", records + wave(20, "due")))
        assert sizes(study) == [(30, 12)] and len(uncovered(contents(study))) == 20


def test_a_short_group_becomes_a_stratum_of_its_own(study):
    group, first = set(range(1, 17)), set(work(study, 15))
    added = draw_group(study, "Anna", group, 1)
    assert set(work(study, added)) <= group
    assert sizes(study) == [(16, 10), (64, len(first - group))]


def test_a_large_group_is_reached_by_drawing_from_all(study):
    work(study, 10)
    work(study, draw_group(study, "Anna", set(range(1, 31)), 1))
    assert len(sizes(study)) == 1 and sum(number <= 30 for number in sampled(study)) == 10


def test_every_text_has_the_same_chance_whoever_codes(study):
    sample = read_sample(study)
    first = Counter(at for coder in range(2000) for at in sample.in_order(f"c{coder}")[:40])
    assert all(0.35 < first[number] / 2000 < 0.65 for number in study.numbers())


def test_more_texts_narrow_the_intervals(study):
    work(study, 15)
    early = progress(study, 0.35)
    assert early["more"] and progress(study, 0.01)["more"] is None
    work(study, early["more"])
    assert max(progress(study, 0.35)["widths"].values()) == pytest.approx(0.35, abs=0.05)
