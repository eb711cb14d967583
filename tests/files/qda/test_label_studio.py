"""Label Studio: what it is given, and what it gives back."""

import json
import re
from copy import deepcopy
from xml.etree import ElementTree

import pytest
from support import coded

from dialogic.files.qda.label_studio import read_tasks, write_tasks
from dialogic.inference.errors import InputError
from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span, is_checked


def summary(record):
    return [(span["text"], span["label"], is_checked(span)) for span in record.spans]


def region(start, end, *labels, **value):
    value = {"start": start, "end": end, "labels": list(labels), **value}
    return {"from_name": "label", "to_name": "text", "type": "labels", "value": value}


@pytest.fixture
def task(tmp_path):
    line = coded(
        ("Lo dice Mario Rossi,", "certify_reality", {"coder": "AB", "note": "sicura"}),
        ("ma forse piove.", "possibility", {"score": 0.4, "themes": ["meteo"], "note": "dubbio"}),
        ("Che noia!", "comment", {"score": 0.7}),
    )
    spans = [complete_span(line["text"], span) for span in line["spans"]]
    record = Record(line["text"], {"domanda": "Come va?"}, "domanda", spans)
    write_tasks(tmp_path / "study.json", [record], Provenance())
    return json.loads((tmp_path / "study.json").read_bytes())[0]


@pytest.fixture
def read(tmp_path):
    def run(task, encoding="utf-8"):
        text = json.dumps([task], ensure_ascii=False)
        (path := tmp_path / "export.json").write_text(text, encoding)
        return read_tasks(path)[0]

    return run


def test_suggestions_are_predictions_and_checks_are_annotations(task):
    def labels(coding):
        return [each["value"]["labels"] for each in coding["result"] if each["type"] == "labels"]

    assert task["data"] == {
        "text": "Lo dice Mario Rossi, ma forse piove. Che noia!",
        "domanda": "Come va?",
    }
    assert labels(*task["annotations"]) == [["sancire"]]
    assert labels(*task["predictions"]) == [["possibilità"], ["commento"]]
    assert task["predictions"][0]["score"] == 0.4


def test_the_config_has_every_control_value_and_key(review, tmp_path):
    records = review(3)
    write_tasks(tmp_path / "study.json", records, Provenance("en"))
    config = ElementTree.parse(tmp_path / "study.config.xml").getroot()
    values = (each.get("value", "") for each in config.iter())
    keys = [value[1:] for value in values if value.startswith("$")]
    assert len(keys) == 2
    for task in json.loads((tmp_path / "study.json").read_bytes()):
        assert all(isinstance(task["data"][key], str) for key in keys)
        for coding in task.get("annotations", []) + task.get("predictions", []):
            for result in coding["result"]:
                control = config.find(f"*[@name='{result['from_name']}']")
                assert (control.tag.lower(), control.get("toName")) == (result["type"], "text")
                offered = {each.get("value") for each in control}
                assert set(result["value"].get(result["type"], ())) <= offered


def test_an_export_that_only_numbers_its_predictions_loses_nothing(task, read):
    before = read(task)
    task["predictions"], task["annotations"][0]["completed_by"] = [17], 1
    assert read(task) == before


def test_an_export_of_only_the_annotated_tasks_is_told(review, tmp_path, read, notices):
    write_tasks(path := tmp_path / "study.json", review(0, ["Uno.", "Due.", "Tre."]), Provenance())
    assert read(json.loads(path.read_bytes())[1]).text == "Due."
    assert [(each.code, each.facts["count"]) for each in notices] == [("exchange_absent_tasks", 2)]


def test_nothing_is_sent_that_label_studio_could_not_export_again(review, tmp_path):
    records = review(1, ["mezza \ud83d emoji", "nul\0 e _x0041_"])
    records[0].fields["n\0"] = ["\udc00"]
    write_tasks(path := tmp_path / "study.json", records, Provenance())
    assert not re.search(r"\\u0000|\\ud[89a-f]", path.read_text("utf-8"))
    assert read_tasks(path) == records


def test_a_later_annotation_corrects_the_one_that_was_imported(task, read):
    # As Label Studio imports it.
    task["annotations"][0] = {"ground_truth": True, "updated_at": "2026-01"} | task["annotations"][
        0
    ]
    task["annotations"].append({"result": [region(0, 20, "causa")], "updated_at": "2026-02"})
    assert summary(read(task))[0] == ("Lo dice Mario Rossi,", "cause_of_action", True)


def test_a_submitted_prediction_is_checked_as_edited(task, read):
    first, _, _ = deepcopy(task["predictions"][0]["result"])
    first["value"]["labels"], first["origin"] = ["previsione"], "prediction-changed"
    task["annotations"].append({"result": [first], "completed_by": {"email": "cd"}})
    record = read(task)
    assert [each[1:] for each in summary(record)] == [
        ("certify_reality", True),
        ("prediction", True),
        (None, False),
    ]
    span = record.spans[1]
    assert span["suggestion"] == {"label": "possibility", "score": 0.4} and "score" not in span
    assert (span["coder"], span["note"], span.get("themes")) == ("cd", "dubbio", None)


def test_skips_and_drafts_check_nothing(task, read, notices):
    task["annotations"].append({"result": task["predictions"][0]["result"], "was_cancelled": True})
    task["drafts"] = [{"result": task["predictions"][0]["result"]}]
    assert [is_checked(span) for span in read(task).spans] == [True, False, False]
    assert [notice.code for notice in notices] == ["exchange_drafts"]


def test_what_was_deleted_or_edited_stays_so(task, read, notices):
    del task["annotations"], task["data"]["domanda"], task["predictions"][0]["result"][1]
    record = read(task)
    assert not any(is_checked(span) or "themes" in span for span in record.spans)
    assert record.fields == {} and "sicura" not in record.to_json()
    task["data"]["text"] = task["data"]["text"].replace("Mario Rossi", "X")
    assert summary(read(task))[1:] == [
        ("ma forse piove.", "possibility", False),
        ("Che noia!", "comment", False),
    ]
    assert not notices


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_anybodys_predictions_are_unchecked_even_without_a_score(read, encoding):
    task = {"data": {"Risposta": "Però no. Ma sì.", "id": 4}}
    task["predictions"] = [{"result": [region(0, 15, "Opinione")]}]
    task["annotations"] = [{"result": [region(0, 9, "sancire", "Salute")]}]
    record = read(task, encoding)
    assert summary(record) == [("Però no.", "certify_reality", True), ("Ma sì.", "opinion", False)]
    assert (record.fields, record.spans[0]["themes"]) == ({"id": 4}, ["Salute"])


@pytest.mark.parametrize(("start", "end", "quoted"), [(3, 6, {}), (5, 8, {"text": "a\\nb"})])
def test_offsets_are_code_points_unless_the_quotation_says_otherwise(read, start, end, quoted):
    task = {"data": {"text": "😷😷 a\nb c"}}
    task["annotations"] = [{"result": [region(start, end, "causa", **quoted)]}]
    assert summary(read(task))[1] == ("a\nb", "cause_of_action", True)


def test_of_two_annotators_the_later_stands(read, notices):
    annotations = [
        {"result": [region(0, 3, "causa")], "updated_at": "2026-02-01"},
        {"result": [region(0, 7, "sancire"), {"type": "relation"}], "updated_at": "2026-01-01"},
    ]
    record = read({"data": {"text": "uno due"}, "annotations": annotations})
    assert summary(record) == [("uno", "cause_of_action", True), ("due", None, False)]
    assert {notice.code for notice in notices} == {"exchange_annotators", "exchange_results"}


def test_the_minimal_export_gives_one_record_for_a_task_with_two_annotations(tmp_path):
    def row(label, month, **more):
        made = {"id": 7, "annotation_id": month, "annotator": 2, "updated_at": f"2026-0{month}"}
        return {"text": "uno", "label": [region(0, 3, label)["value"]], **made, **more}

    theme = {"start": 0, "end": 3, "choices": ["casa"]}
    rows = [row("causa", 2, themes=theme), row("sancire", 1)]
    (path := tmp_path / "export.json").write_text(json.dumps(rows))
    (record,) = read_tasks(path)
    assert (summary(record), record.fields) == ([("uno", "cause_of_action", True)], {})
    assert record.spans[0]["themes"] == ["casa"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ('{"text": "a"}\n{"text": "b"}', "line 2.*jsonl"),
        ("[" * 100_000, "levels deep"),
        ('[{"data": {"text": "a"}}, 3]', "task 2"),
        ('[{"data": {"image": "a.png", "n": 1}}]', "task 1"),
        ('[{"text": "a", "spans": []}]', "jsonl"),
    ],
    ids=["empty", "lines", "deep", "number", "picture", "records"],
)
def test_another_file_gets_its_cause(tmp_path, content, cause):
    (path := tmp_path / "a.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_tasks(path)
