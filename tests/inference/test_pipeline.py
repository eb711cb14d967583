import json
import random
from itertools import pairwise

import pytest
from support import (
    ANSWERS,
    SAMPLE,
    WITHOUT_PACKAGE,
    assert_contract,
    awkward_texts,
    cuts_and_labels,
    random_texts,
)

from dialogic.inference.cleaning import clean
from dialogic.inference.cuts import candidate_cuts
from dialogic.inference.errors import InputError
from dialogic.inference.repertoires import LABELS, family_of
from dialogic.inference.spans import partition
from dialogic.inference.windows import plan_windows

TEXT = "Il bar ha chiuso, ma il forno no. Che dire? Speriamo che duri, perché il pane è buono. " * 3


def build(**options):
    from transformers import pipeline

    return pipeline("dialogic-repertoires", **options)


@pytest.fixture(
    scope="module",
    params=[
        "joint-onnx",
        "pair-onnx",
        *(pytest.param(f"{kind}-torch", marks=pytest.mark.slow) for kind in ("joint", "pair")),
    ],
)
def any_pipeline(request, joint, stages):
    kind, backend = request.param.split("-")
    names = (
        {"model": str(joint)}
        if kind == "joint"
        else {"model": str(stages[1]), "segmenter": stages[0]}
    )
    return build(**names, backend=backend)


@pytest.fixture(scope="module")
def pipe(joint):
    return build(model=str(joint))


def test_spans_keep_the_contract(any_pipeline):
    texts = [*awkward_texts(), *random_texts(60), "mezza \ud83d emoji"]
    results = any_pipeline(texts)
    for text, spans in zip(texts, results, strict=True):
        assert_contract(text, spans)
        assert all(one["label"] != other["label"] for one, other in pairwise(spans))
        for span in spans:
            ranked = [span, *span["alternatives"]]
            assert len({each["label"] for each in ranked} & set(LABELS)) == 5
            assert all(one["score"] >= other["score"] for one, other in pairwise(ranked))
            assert span["family"] == family_of(span["label"])
    assert max(map(len, any_pipeline(texts, merge=False))) > 3


def test_top_k_gives_so_many_labels_and_none_gives_all(any_pipeline):
    usual = any_pipeline(TEXT)
    for top_k, count in ((1, 1), (3, 3), (99, 24), (None, 24)):
        spans = any_pipeline(TEXT, top_k=top_k)
        assert cuts_and_labels(spans) == cuts_and_labels(usual)
        for span, other in zip(spans, usual, strict=True):
            assert len(span["alternatives"]) == count - 1
            assert span["alternatives"][:4] == other["alternatives"][: count - 1]
    for span in spans:
        ranked = {each["label"]: each["score"] for each in (span, *span["alternatives"])}
        assert ranked.keys() == set(LABELS) and sum(ranked.values()) == pytest.approx(1, abs=0.002)
    with pytest.raises(InputError, match="top_k must be a whole number above 0"):
        any_pipeline(TEXT, top_k=0)


def test_top_k_is_taken_when_built_and_by_every_front(joint, label):
    import dialogic

    built = build(model=str(joint), backend="onnx", top_k=None)
    assert built(TEXT) == dialogic.label(TEXT, model=joint, top_k=None)
    assert len(built([TEXT])[0][0]["alternatives"]) == 23
    assert len(built(TEXT, top_k=2)[0]["alternatives"]) == 1
    learnt = dialogic.label(TEXT, model=joint, learn_from=SAMPLE, top_k=2)
    assert {len(span["alternatives"]) for span in learnt} == {1}
    assert len(label(ANSWERS, "--top-k", 24)[0]["spans"][0]["alternatives"]) == 23


def test_a_text_gets_the_same_spans_alone_and_in_company(any_pipeline):
    texts = random_texts(12, seed=1)
    together = any_pipeline(texts)
    assert [cuts_and_labels(any_pipeline(text)) for text in texts] == [
        *map(cuts_and_labels, together)
    ]


def test_the_shape_follows_the_input(pipe):
    from datasets import Dataset
    from transformers.pipelines.pt_utils import KeyDataset

    spans = pipe(TEXT)
    dataset = Dataset.from_dict({"text": [TEXT]})
    assert pipe([TEXT]) == [spans]
    assert pipe([]) == pipe("") == []
    for lazy in (iter([TEXT]), dataset, dataset["text"], KeyDataset(dataset, "text")):
        assert list(pipe(lazy, batch_size=4)) == [spans]


@pytest.mark.parametrize("bad", [None, 7, [None], [b"bytes"]])
def test_what_is_not_text_is_refused(pipe, bad):
    with pytest.raises(TypeError, match="Expected a string"):
        pipe(bad)


def test_a_data_frame_is_refused_and_its_column_is_read(pipe):
    import pandas as pd

    frame = pd.DataFrame({"id": [1], "text": [TEXT]})
    with pytest.raises(TypeError, match="text_column"):
        pipe(frame)
    assert pipe(frame["text"]) == [pipe(TEXT)]


def test_options(pipe):
    counts = [
        len(pipe(TEXT * 4, granularity=each, merge=False)) for each in ("coarse", "normal", "fine")
    ]
    assert counts[0] < counts[1] < counts[2]
    assert [span["text"] for span in pipe(TEXT, keep_spans=True)] == [TEXT.strip()]
    with pytest.raises(InputError, match="not a granularity"):
        pipe(TEXT, granularity="tiny")
    with pytest.raises(TypeError, match='Did you mean "merge"'):
        pipe(TEXT, merged=False)


def test_joined_spans_are_scored_again():
    import numpy as np

    from dialogic.inference.analysis import Document, Labeller, analyze

    class ByLength(Labeller):
        labels = ("comment", "opinion")

        def segment(self, documents):
            return [partition(each.text, [2, 4]) for each in documents]

        def probabilities(self, documents, spans):
            table = {1: [0.9, 0.1], 3: [0.3, 0.7], 7: [0.2, 0.8]}
            return [[np.array(table[span.end - span.start]) for span in own] for own in spans]

    # "a" and "b" join, then turn into an opinion like their neighbour, and join that too.
    (spans,) = analyze([Document("a b ccc")], ByLength(), ByLength())
    assert [(span["text"], span["label"], span["score"]) for span in spans] == [
        ("a b ccc", "opinion", 0.8)
    ]


def test_the_model_sees_line_breaks(pipe):
    flat, broken = (pipe(text, keep_spans=True)[0]["score"] for text in ("uno due", "uno\ndue"))
    assert flat != broken


def test_int8_stays_close_to_fp32(pipe, joint):
    exact, fast = (
        each(random_texts(20), keep_spans=True)
        for each in (pipe, build(model=str(joint), backend="onnx"))
    )
    scores = [[span["score"] for spans in results for span in spans] for results in (exact, fast)]
    assert scores[1] == pytest.approx(scores[0], abs=0.03)


def test_a_stage_alone_says_what_is_missing(stages):
    with pytest.raises(InputError, match="Name a segmenter"):
        build(model=str(stages[1]))(TEXT)
    with pytest.raises(InputError, match="is a segmenter"):
        build(model=str(stages[0]))


@pytest.mark.parametrize(
    "imports",
    [
        "import dialogic, sys; assert 'torch' not in sys.modules\n"
        "from transformers import pipeline",
        "from transformers import pipeline; import dialogic",
        "import dialogic.inference.pipeline; from transformers import pipeline",
    ],
)
def test_the_task_is_registered_whichever_import_comes_first(python, imports):
    outcome = python("-c", f"{imports}\nprint(pipeline('dialogic-repertoires')('Boh')[0]['end'])")
    assert outcome.out == "3\n"


def test_saved_pipelines_stand_alone(python, pipe, stages, tmp_path):
    pair = build(model=str(stages[1]), segmenter=stages[0])
    pipe.save_pretrained(tmp_path / "joint")
    pair.save_pretrained(tmp_path / "pair")
    script = WITHOUT_PACKAGE + (
        "import json; from transformers import pipeline\n"
        "print(json.dumps([pipeline('dialogic-repertoires', model=name, trust_remote_code=True)"
        f"({TEXT!r}) for name in ('joint', 'pair')]))"
    )
    assert json.loads(python("-c", script, cwd=tmp_path).out) == [pipe(TEXT), pair(TEXT)]


def test_windows_tile_any_length():
    generator = random.Random(0)
    for _ in range(2000):
        size = generator.randint(2, 60)
        length, overlap = generator.randint(1, 400), generator.randrange(size)
        windows = plan_windows(length, size, overlap)
        assert [at for each in windows for at in range(each.own_start, each.own_end)] == list(
            range(length)
        )
        for each in windows:
            assert 0 <= each.start <= each.own_start < each.own_end <= each.end <= length
            assert each.end - each.start <= size


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("l'uva, anti-ruggine 3,5", ["l'uva,", "anti-ruggine", "3,5"]),
        ("no...mai!Ecco", ["no...", "mai!", "Ecco"]),
        ("bene 😷 ! poi", ["bene 😷 !", "poi"]),
        ("cose:\n- pane « vino", ["cose:", "- pane", "« vino"]),
        ("vedi www.a.it/b?c", ["vedi", "www.a.it/b?c"]),
    ],
)
def test_where_a_text_may_be_cut(text, pieces):
    assert [text[span.start : span.end] for span in partition(text, candidate_cuts(text))] == pieces


@pytest.mark.parametrize(
    ("step", "text", "cleaned"),
    [
        ("lowercase", "İ CaSa", "i casa"),
        ("lowercase_capitals", "A Roma NON È così", "A Roma non È così"),
        ("remove_repeated_punctuation", "no!!! sì", "no!   sì"),
        ("unpack_hashtags", "#RestoACasa #Covid19", "Resto A Casa Covid 19"),
        (
            "normalize_tokens",
            "il 3/4/2020 alle 9:30, 2,5 su www.a.it",
            "il <data> alle <ora>, <numero> su <url>",
        ),
    ],
)
def test_cleaning(step, text, cleaned):
    assert clean(text, [step]) == cleaned


def test_a_repeated_text_is_read_once(joint, monkeypatch):
    from dialogic.inference.loading import find_checkpoints, load_analyzer

    monkeypatch.setattr("dialogic.inference.analysis.CHUNK_CHARACTERS", 100)
    analyzer, calls = load_analyzer(*find_checkpoints(joint)), []
    forward = analyzer.labelling.forward
    analyzer.labelling.forward = lambda *inputs: calls.append(1) or forward(*inputs)
    texts = ["Non so", "Boh", "non so"] * 20
    results = list(analyzer.label(texts))
    assert len(calls) == 3
    assert results == results[:3] * 20 and results[0][0] is not results[3][0]
    monkeypatch.setattr("dialogic.inference.repeats._REMEMBERED", 0)
    assert list(analyzer.label(texts)) == results
