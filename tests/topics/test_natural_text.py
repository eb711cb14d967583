"""Training on documents in their own order: the cue method and the BiLSTM."""

import numpy as np
import pytest
from support import assert_contract, read_jsonl, write_jsonl

from dialogic.topics.experiments.corpora.corpus import Passage, boundaries_of, sentences_of
from dialogic.topics.experiments.corpora.mixture import mixed_streams
from dialogic.topics.segmenter.cohesion import WIDTHS, cohesion, vector_likeness
from dialogic.topics.segmenter.cutting import Rule
from dialogic.topics.segmenter.placing import StretchRule, preferring
from dialogic.topics.tokens import split_speakers


def test_cohesion_against_a_loop():
    generator = np.random.default_rng(0)
    vectors, weights = generator.normal(size=(12, 5)), generator.uniform(0.5, 2, 12)
    found = cohesion(vector_likeness(vectors), weights)
    weighted = vectors / np.linalg.norm(vectors, axis=1, keepdims=True) * weights[:, None]
    for gap in range(1, 12):
        for at, width in enumerate(WIDTHS):
            left, right = weighted[max(0, gap - width) : gap].sum(0), weighted[gap:][:width].sum(0)
            cosine = left @ right / np.linalg.norm(left) / np.linalg.norm(right)
            assert found[gap - 1, at] == pytest.approx(cosine)


def test_a_sure_change_at_an_unsure_place_gets_one_cut():
    scores = np.full(300, 0.0005)
    scores[140:160] = 0.08
    (cut,) = np.flatnonzero(StretchRule(0.4).boundaries(scores))
    assert 140 <= cut < 160
    assert not StretchRule(0.4).boundaries(scores / 10).any()


@pytest.mark.parametrize("kind", [Rule, StretchRule])
def test_a_rule_keeps_its_minimum_and_gives_the_number_asked_for(kind):
    generator = np.random.default_rng(0)
    for _ in range(100):
        scores = generator.random(generator.integers(0, 50)) ** 6
        shortest, count = int(generator.integers(1, 5)), int(generator.integers(1, 9))
        rule = kind(0.3, shortest)
        for marks in (rule.boundaries(scores), asked := rule.best(scores, count)):
            lengths = np.diff([-1, *np.flatnonzero(marks), len(scores)])
            assert len(lengths) == 1 or lengths.min() >= shortest
        assert asked.sum() + 1 <= count
        if len(scores) + 1 >= count * (shortest if kind is StretchRule else 2 * shortest - 1):
            assert asked.sum() + 1 == count


def test_a_change_moves_to_a_preferred_gap_only_from_nearby():
    scores, preferences = np.full(60, 0.01), np.ones(60)
    scores[[10, 12, 45]] = 0.5, 0.1, 0.5
    assert preferring(scores, preferences) == pytest.approx(scores)
    preferences[12] = 30
    moved = preferring(scores, preferences)
    assert np.flatnonzero(moved > 0.3).tolist() == [12, 45]
    assert moved.sum() == pytest.approx(scores.sum(), rel=0.1)


def document(generator, speakers):
    """Each section opens with the same word, and then repeats a name of its own."""
    sections = []
    for _ in range(4):
        name = "".join(generator.choice(list("bcdfgklmnp"), 5))
        lines = [f"The {name} is no {at}x." for at in range(generator.integers(4, 9))]
        lines = [f"QQQ qq {name}.", *lines]
        sections.append([f"{'AB'[at % 2]}: {x}" if speakers else x for at, x in enumerate(lines)])
    return {"segments": sections}


def written(count, sections, sentences):
    return [
        [
            Passage("x", f"d{at}", f"d{at}p{part}", ("Rain fell on the road.",) * sentences)
            for part in range(sections)
        ]
        for at in range(count)
    ]


def test_training_has_short_texts_whose_sections_are_whole():
    streams = list(mixed_streams({"articles": written(30, 8, 25), "books": written(3, 8, 90)}, 0))
    natural = [x for kind, x in streams if kind in ("whole sections", "chapters in order")]
    assert {len(each) for each in natural} >= {1, 2, 3, 4}
    for stream in natural:
        numbers = [int(each.name[-1]) for each in stream]
        assert numbers == list(range(numbers[0], numbers[-1] + 1))
        assert {len(each.sentences) for each in stream} <= {25, 90}


def test_speakers_that_training_adds_do_not_give_the_segments_away():
    at_changes, elsewhere = [], []
    for _, stream in mixed_streams({"articles": written(300, 8, 5)}, 0):
        speakers = np.array(split_speakers(sentences_of(stream))[0])
        if speakers[0]:
            repeats, changes = speakers[1:] == speakers[:-1], boundaries_of(stream)
            at_changes += repeats[changes].tolist()
            elsewhere += repeats[~changes].tolist()
    assert len(at_changes) > 500
    assert np.mean(at_changes) == pytest.approx(np.mean(elsewhere), abs=0.04)


@pytest.mark.slow
def test_the_cue_method_trains_on_every_corpus_and_the_command_uses_it(script, dialogic, tmp_path):
    generator = np.random.default_rng(0)
    write_jsonl(tmp_path / "wiki_articles.jsonl", [document(generator, False) for _ in range(15)])
    for split, count in (("train", 6), ("validation", 2), ("test", 2)):
        meetings = [document(generator, True) for _ in range(count)]
        write_jsonl(tmp_path / f"meetings_{split}.jsonl", meetings)
    texts = [" ".join(x) for _ in range(4) for x in document(generator, False)["segments"]]
    write_jsonl(tmp_path / "news.jsonl", [{"text": text} for text in texts])
    (tmp_path / "books").mkdir()
    for name in "abcde":
        prose = " ".join(f"Rain fell on {name * 4} road {at} and nobody came." for at in range(30))
        chapters = (f"\n\n\n\nCHAPTER {number}\n\n{prose}" for number in ("I", "II", "III"))
        (tmp_path / "books" / f"{name}.txt").write_text("".join(chapters))

    flags = "--scenario", "mixed", "--data", tmp_path, "--methods", "never", "cues"
    found = script(*flags, "--cue_epochs", 25, "--cue_networks", 1)
    assert (found["articles"]["cues"]["streams"], found["meetings"]["cues"]["streams"]) == (3, 2)
    for kind in ("articles", "meetings"):
        assert found[kind]["cues"]["pk"] < 0.1 < found[kind]["never"]["pk"]
    for kind in ("articles", "meetings", "news", "batches"):
        assert found[f"{kind}, left out (validation)"]["cues"]["streams"] > 0

    turns = ["\n".join(each) for each in document(generator, True)["segments"]]
    (source := tmp_path / "a.txt").write_text("\n".join(turns))
    dialogic("topics", source, "--model", tmp_path / "cues", "-o", tmp_path / "out.jsonl")
    assert [each["text"] for each in read_jsonl(tmp_path / "out.jsonl")] == turns


@pytest.mark.slow
def test_the_bilstm_learns_how_sections_open(script, dialogic, tmp_path):
    generator = np.random.default_rng(0)
    path = write_jsonl(tmp_path / "a.jsonl", [document(generator, False) for _ in range(10)])
    flags = "--scenario", "articles", "--data", path, "--methods", "bilstm", "texttiling"
    assert script(*flags, "--bilstm_steps", 15)["articles"]["bilstm"]["pk"] < 0.15

    sections = [" ".join(each) for each in document(generator, False)["segments"]]
    (source := tmp_path / "a.txt").write_text(" ".join(sections))
    options = "--model", tmp_path / "bilstm", "--segments", 4, "--min-sentences", 1
    dialogic("topics", source, *options, "-o", tmp_path / "out.jsonl")
    assert_contract(source.read_text(), segments := read_jsonl(tmp_path / "out.jsonl"))
    assert [each["text"] for each in segments] == sections
