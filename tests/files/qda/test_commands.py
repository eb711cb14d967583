"""The commands take a project or a file of tasks as they take a workbook."""

import json

import pytest
from support import SAMPLE


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_a_coded_file_is_converted_reported_compared_and_guarded(dialogic, exchange, tmp_path):
    there = tmp_path / f"study{exchange.suffix}"
    dialogic("convert", SAMPLE, "-o", there)
    dialogic("convert", SAMPLE, "-o", direct := tmp_path / "direct.jsonl")
    dialogic("convert", there, "-o", back := tmp_path / "back.jsonl")
    assert lines(back) == lines(direct)
    told = [dialogic("report", each, "-o", f"{each}.html").err for each in (there, direct)]
    shares = [[line for line in each.splitlines() if "%" in line] for each in told]
    assert shares[0] == shares[1] != []
    assert "100,0%" in dialogic("agree", there, direct).out
    assert "holds a review" in dialogic("label", there, status=2).err


@pytest.mark.slow
def test_a_file_with_only_themes_gets_repertoires_and_keeps_them(
    dialogic, exchange, joint, tmp_path
):
    spans = [
        {"start": 0, "end": 18, "label": None, "themes": ["negozi"], "note": "quale?"},
        {"start": 19, "end": 34, "label": None},
    ]
    line = {"text": "Il bar ha chiuso!! Forse riaprirà.", "spans": spans}
    (themed := tmp_path / "themed.jsonl").write_text(json.dumps(line))
    dialogic("convert", themed, "-o", there := tmp_path / f"study{exchange.suffix}")
    dialogic("suggest", there, "-o", output := tmp_path / "out.jsonl", "--model", joint)
    spans = lines(output)[0]["spans"]
    assert all(span["label"] and "score" in span for span in spans)
    assert all((span.get("themes") == ["negozi"]) == (span["start"] < 18) for span in spans)
    assert spans[0]["note"] == "quale?"
