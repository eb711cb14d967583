import pandas as pd
import pytest
from support import ANSWERS, SAMPLE, coded, write_jsonl

import dialogic as api
from dialogic.records import is_checked

TEXT = "Il bar ha chiuso, ma il forno no. Che dire? Speriamo che duri, perché il pane è buono."


def test_every_declared_name_exists():
    assert all(callable(getattr(api, name)) for name in api.__all__)
    assert not hasattr(api, "nothing")


def test_label_gives_the_results_of_the_command(label, joint):
    expected = label(ANSWERS)
    texts = [record["text"] for record in expected]
    spans = [record["spans"] for record in expected]
    assert api.label(texts, model=joint) == spans
    assert api.label(texts[0], model=joint) == spans[0]
    assert api.label(iter(texts[:1]), model=joint) == spans[:1]
    assert [record.spans for record in api.label(api.read(ANSWERS), model=joint)] == spans
    assert api.label("", model=joint) == api.label([], model=joint) == []


@pytest.mark.parametrize("bad", [None, 7, [None], b"bytes"])
def test_what_is_not_text_is_refused(bad):
    with pytest.raises(TypeError, match="Expected a string"):
        api.label(bad)


def test_a_frame_gets_one_row_a_span(joint):
    columns = {"label": list("xyz"), "Commento": [TEXT * 3, None, "Boh"]}
    frame = pd.DataFrame(columns, index=[7, 7, 2])
    result = api.label(frame, text_column="Commento", model=joint, merge=False)
    spans = api.label(TEXT * 3, model=joint, merge=False)
    assert len(spans) > 1
    assert list(result["label"]) == ["x"] * len(spans) + ["y", "z"]
    assert list(result["label (2)"])[:-2] == [span["label"] for span in spans]
    assert list(result["end"])[:-2] == [span["end"] for span in spans]
    assert list(result["span"].isna())[-2:] == [True, False]
    assert list(result.index)[-2:] == [7, 2] and list(frame.columns) == list(columns)
    with pytest.raises(api.InputError, match="text_column="):
        api.label(frame, model=joint)


def test_a_notebook_shows_text_as_text(joint):
    text = "<b>basta</b> & poi"
    spans = api.label(text, model=joint, keep_spans=True)
    for shown in (spans, api.label([text], model=joint, keep_spans=True)):
        html = shown._repr_html_()
        assert "&lt;b&gt;basta" in html and f'class="span {spans[0]["family"]}"' in html


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".jsonl"])
def test_what_is_written_is_read(tmp_path, suffix):
    def coding(records):
        return [
            (record.text, [(span["end"], span["label"], is_checked(span)) for span in record.spans])
            for record in records
        ]

    records = api.read(SAMPLE)
    api.write(records, tmp_path / f"out{suffix}")
    assert coding(api.read(tmp_path / f"out{suffix}")) == coding(records)
    with pytest.raises(api.InputError, match="hold a review"):
        api.label(records)


def test_what_counts_as_checked(tmp_path):
    line = coded(
        ("uno", "comment"),
        ("due", "comment", {"score": 0.4}),
        ("tre", "comment", {"score": 0.4, "checked": True}),
        ("sei", "comment", {"checked": False}),
        ("poi", None, {"checked": True}),
    )
    (record,) = api.read(write_jsonl(tmp_path / "in.jsonl", [line]))
    assert [*map(is_checked, record.spans)] == [True, False, True, False, False]
