import random
import re
from dataclasses import asdict

import pytest
from nltk.metrics.segmentation import ghd
from support import ROOT, random_texts

from dialogic.evaluation.measures import segments
from dialogic.evaluation.scoring import (
    Segment,
    boundary_marks,
    generalized_hamming_distance,
    score_partitions,
)
from dialogic.inference.spans import Span, partition, word_starts


@pytest.fixture(scope="module")
def partition_iou():
    import evaluate

    metric = evaluate.load(str(ROOT / "metrics" / "partition_iou"))

    def compute(*texts, **options):
        predictions, references = (
            [[{"words": words, "label": label} for words, label in text] for text in side]
            for side in zip(*texts, strict=True)
        )
        return metric.compute(predictions=predictions, references=references, **options)

    return compute


def test_ghd_equals_nltk():
    generator = random.Random(0)
    for _ in range(500):
        length, density = generator.randrange(70), generator.random() ** 2
        one, other = ([int(generator.random() < density) for _ in range(length)] for _ in range(2))
        costs = generator.choice([(20, 20, 1), (2, 2, 1), (1, 3, 0.5), (5, 1, 2)])
        expected = ghd(other, one, *costs, boundary=1)
        assert generalized_hamming_distance(one, other, *costs) == pytest.approx(expected)


def test_ghd_on_a_long_text_full_of_boundaries():
    assert generalized_hamming_distance([1, 0] * 1250, [0, 1] * 1250) == 1250


def test_ghd_module_on_one_word_and_empty_texts():
    import evaluate

    metric = evaluate.load(str(ROOT / "metrics" / "generalized_hamming_distance"))
    assert metric.compute(predictions=[[], [1]], references=[[], [1]]) == {
        "ghd": 0,
        "distances": [0, 0],
    }
    with pytest.raises(ValueError, match="2 words and the reference 1"):
        metric.compute(predictions=[[0, 1]], references=[[1]])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["generalized_hamming_distance", "partition_iou"])
def test_the_examples_on_each_card_hold(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "metrics" / name / "README.md").read_text(), re.S
    )
    assert ["assert " in example for example in examples] == [True, True]
    for example in examples:
        exec(example, {})


def test_spans_of_characters_score_as_their_words_do():
    import evaluate

    generator, texts = random.Random(0), random_texts(80)

    def draw(text):
        cuts = generator.choices(range(len(text) + 1), k=generator.randrange(4))
        return [Span(x.start, x.end, generator.choice("ab")) for x in partition(text, cuts)]

    sides = [[draw(text) for text in texts] for _ in range(2)]
    words = [
        [segments(word_starts(text), spans) for text, spans in zip(texts, side, strict=True)]
        for side in sides
    ]
    gold = [[asdict(span) for span in spans] for spans in sides[1]]
    predicted = [
        [asdict(span) | {"text": text[span.start : span.end], "score": 0.5} for span in spans]
        for text, spans in zip(texts, sides[0], strict=True)
    ]
    metric = evaluate.load(str(ROOT / "metrics" / "partition_iou"))
    result = metric.compute(predictions=iter(predicted), references=gold)
    assert result == pytest.approx(score_partitions(*words)) and 0 < result["f1"] < 1

    metric = evaluate.load(str(ROOT / "metrics" / "generalized_hamming_distance"))
    for one, other in zip(predicted, gold, strict=True):
        metric.add(prediction=one, reference=other)
    marks = ([*map(boundary_marks, side)] for side in words)
    assert metric.compute()["distances"] == [*map(generalized_hamming_distance, *marks)]


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        ([[{"start": 0, "end": 3}]], "No span covers the words from 3 to 7"),
        ([[{"start": 0, "end": 7, "text": "uno tre"}]], "the same text"),
        ([[{"start": 0, "end": 5}, {"start": 4, "end": 7}]], "must not overlap"),
        ([{"start": 0, "end": 7}], "a list of spans for each text"),
        ([[], []], "1 predictions and 2 references"),
    ],
)
def test_spans_that_do_not_fit_are_refused(gold, cause):
    import evaluate

    metric = evaluate.load(str(ROOT / "metrics" / "partition_iou"))
    with pytest.raises(ValueError, match=cause):
        metric.compute(predictions=[[{"start": 0, "end": 7, "text": "uno due"}]], references=gold)


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ([(7, "b"), (6, "a"), (8, "a"), (5, "b")], (0.50, 0.54, 0.13)),
        ([(7, "b"), (14, "a"), (5, "b")], (0.33, 0.54, 0.18)),
    ],
)
def test_the_worked_example_of_the_thesis(partition_iou, predicted, expected):
    result = partition_iou((predicted, [(26, "a")]))
    assert (
        tuple(round(result[name], 2) for name in ("precision", "recall", "partition_iou"))
        == expected
    )


def test_what_is_averaged_and_what_is_pooled(partition_iou):
    late = [(5, "a"), (3, "b")], [(4, "a"), (4, "b")]
    exact = [(1, "a"), (1, "b"), (1, "a")], [(1, "a"), (1, "b"), (1, "c")]
    result = partition_iou(late, exact, ([], []))
    assert result["best_match_iou"] == pytest.approx((4 / 5 + 3 / 4 + 3) / 5)
    assert result["partition_iou"] == pytest.approx(((4 / 5 + 3 / 4) / 2 + 2 / 3) / 2)
    assert result["boundary_f1"] == pytest.approx(2 / 3)
    assert result["span_ratio"] == 1


def test_partial_credit(partition_iou):
    text = [(4, "a"), (4, "b"), (2, "c")], [(10, "a")]
    families = {"a": "one", "b": "one", "c": "two"}
    assert partition_iou(text)["recall"] == pytest.approx(0.4)
    assert partition_iou(text, families=families)["recall"] == pytest.approx(0.6)
    own = {"a": {"b": 1, "c": 0.25}}
    assert partition_iou(text, families=families, distances=own)["recall"] == pytest.approx(0.55)
    with pytest.raises(ValueError, match="from 0 to 1"):
        partition_iou(text, distances={"a": {"b": 2}})


def test_a_repertoire_is_the_same_in_either_language(partition_iou):
    assert partition_iou(([(5, "judgment")], [(5, "GIUDIZIO ")]))["f1"] == 1
    assert partition_iou(([(5, "mine")], [(5, "Mine")]))["f1"] == 0
    near = [(5, "opinion")], [(5, "Giudizio")]
    assert partition_iou(near)["f1"] == 0
    assert partition_iou(near, families={"opinione": "a", "judgment": "a"})["f1"] == 0.5
    assert partition_iou(near, distances={"giudizio": {"opinione": 0.25}})["f1"] == 0.75


def test_partial_credit_from_weights(partition_iou):
    text = [(4, "a"), (4, "b"), (2, "c")], [(10, "a")]
    # "b" is a quarter of the range from "a", and "c" the whole of it, or has no weight.
    for weights in ({"a": 0, "b": 0.25, "c": 1}, {"a": -1, "b": -0.5, "d": 1}):
        assert partition_iou(text, weights=weights)["recall"] == pytest.approx(0.4 + 0.4 * 0.75)
    with pytest.raises(ValueError, match="not all the same"):
        partition_iou(text, weights={"a": 1, "b": 1})


def test_one_word_and_empty_texts(partition_iou):
    assert partition_iou(([(1, "a")], [(1, "a")]))["f1"] == 1
    assert set(partition_iou(([], [])).values()) == {0}


def test_partition_scores_equal_the_formulas_on_sets():
    generator = random.Random(0)

    def draw(length):
        edges = sorted({0, length, *generator.choices(range(length), k=4)})
        return [
            (set(range(*edges[at : at + 2])), generator.choice("ab"))
            for at in range(len(edges) - 1)
        ]

    for _ in range(300):
        length = generator.randint(1, 25)
        ours, gold = draw(length), draw(length)
        result = score_partitions(
            *([[Segment(len(s), label) for s, label in side]] for side in (ours, gold))
        )
        pairs = [(s, t) for s, one in ours for t, other in gold if one == other]
        assert result["precision"] == pytest.approx(
            sum(len(s & t) / len(s) for s, t in pairs) / len(ours)
        )
        assert result["recall"] == pytest.approx(
            sum(len(s & t) / len(t) for s, t in pairs) / len(gold)
        )
        assert result["partition_iou"] == pytest.approx(
            sum(len(s & t) / len(s | t) for s, t in pairs) / len(ours)
        )


def test_a_word_belongs_to_the_span_of_its_first_character():
    text = "no...mai , (sì) 😷"
    spans = [Span(0, 5), Span(5, 12), Span(12, 17)]
    assert [each.words for each in segments(word_starts(text), spans)] == [1, 0, 2]


def test_label_scores_equal_scikit_learn():
    from sklearn.metrics import f1_score

    from dialogic.evaluation.classification import label_scores

    generator = random.Random(0)
    gold, predicted = generator.choices("abc", k=200), generator.choices("abcd", k=200)
    scores = label_scores([[(one, [other])] for one, other in zip(gold, predicted, strict=True)])
    for average in ("weighted", "macro"):
        assert scores[f"{average}_f1"] == pytest.approx(
            f1_score(gold, predicted, labels=list("abc"), average=average)
        )
