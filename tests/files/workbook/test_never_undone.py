"""No command labels a review again, or writes over one."""

import pytest
from support import coded, write_jsonl

from dialogic import InputError, read, write
from dialogic.files.registry import OUTPUT_SUFFIXES

GUESS = {"score": 0.4}
UNCHECKED = coded(("Piove,", "description", GUESS), ("ma esco.", "comment", GUESS))
CHECKED = coded(("Piove,", "description", GUESS), ("ma esco.", "contraposition"))


@pytest.fixture
def stored(dialogic, tmp_path):
    def write_file(record, name):
        dialogic("convert", write_jsonl(tmp_path / "in.jsonl", [record]), "-o", tmp_path / name)
        return tmp_path / name

    return write_file


def backups(path):
    return sorted(path.parent.glob(f"{path.stem}.backup-*{path.suffix}"))


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_label_refuses_a_review(dialogic, stored, tmp_path, suffix):
    review = stored(CHECKED, f"review{suffix}")
    said = dialogic("label", review, "-o", tmp_path / "new.jsonl", status=2).err
    assert "holds a review" in said and "dialogic suggest" in said


@pytest.mark.parametrize("label", ["commento", "ironia"])
def test_a_file_coded_by_hand_is_a_review(dialogic, tmp_path, label):
    (path := tmp_path / "hand.csv").write_text(f"TESTO,STRALCIO,DENOMINAZIONE\nMah,Mah,{label}\n")
    assert "holds a review" in dialogic("label", path, status=2).err
    dialogic("convert", write_jsonl(tmp_path / "in.jsonl", [UNCHECKED]), "-o", path, "--overwrite")
    assert label in backups(path)[0].read_text()


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_a_review_is_replaced_on_request_and_kept(dialogic, stored, read_back, suffix):
    review, other = stored(CHECKED, f"review{suffix}"), stored(UNCHECKED, "other.jsonl")
    before = review.read_bytes()
    assert "--overwrite" in dialogic("convert", other, "-o", review, status=2).err
    assert review.read_bytes() == before and not backups(review)
    said = dialogic("convert", other, "-o", review, "--overwrite").err
    (backup,) = backups(review)
    assert backup.read_bytes() == before and backup.name in said
    assert read_back(review) == read_back(other)


@pytest.mark.parametrize(
    ("command", "suffix"),
    [("label", ".jsonl"), ("suggest", ".jsonl"), ("report", ".json"), ("agree", ".xlsx")],
)
def test_no_command_writes_over_a_review(dialogic, stored, command, suffix):
    review = stored(CHECKED, f"review{suffix}")
    before = review.read_bytes()
    said = dialogic(command, stored(UNCHECKED, "other.jsonl"), "-o", review, status=2).err
    assert "--overwrite" in said and review.read_bytes() == before


def test_a_reports_workbook_keeps_the_review_that_it_replaces(dialogic, stored, tmp_path):
    review, other = stored(CHECKED, "study.xlsx"), stored(UNCHECKED, "other.jsonl")
    before = review.read_bytes()
    dialogic("report", other, "-o", tmp_path / "study.html", status=2)
    dialogic("report", other, "-o", tmp_path / "study.html", "--overwrite")
    assert [each.read_bytes() for each in backups(review)] == [before]


def test_python_does_not_write_over_a_review(stored):
    review = stored(CHECKED, "review.jsonl")
    with pytest.raises(InputError, match="checks would be lost"):
        write(read(stored(UNCHECKED, "other.jsonl")), review)


def test_jsonl_is_replaced_freely_while_it_loses_nothing(dialogic, stored):
    output = stored(UNCHECKED, "out.jsonl")
    review = stored(CHECKED, "review.xlsx")
    dialogic("convert", review, "-o", output)
    dialogic("convert", review, "-o", output)
    assert not backups(output)


def test_a_damaged_review_is_not_written_over(dialogic, stored):
    review = stored(CHECKED, "review.jsonl")
    review.write_bytes(review.read_bytes() + b'{"text": "Pio')
    dialogic("convert", stored(UNCHECKED, "other.jsonl"), "-o", review, status=2)


def test_an_untouched_workbook_needs_no_backup_and_a_saved_one_does(dialogic, stored, reopen):
    path, other = stored(UNCHECKED, "a.xlsx"), stored(UNCHECKED, "other.jsonl")
    dialogic("convert", other, "-o", path, "--overwrite")
    assert not backups(path)
    for _ in range(2):
        reopen(path).save()
        dialogic("convert", other, "-o", path, "--overwrite")
    assert [each.name for each in backups(path)] == ["a.backup-1.xlsx", "a.backup-2.xlsx"]


def test_a_failed_write_leaves_the_review_alone(dialogic, stored, tmp_path):
    review = stored(CHECKED, "review.csv")
    source = write_jsonl(tmp_path / "in.jsonl", [coded(("mezza \ud83d", "comment"))])
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    dialogic("convert", source, "-o", review, "--overwrite", status=2)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_study_is_read_as_any_coded_file(dialogic, stored, tmp_path):
    record, results = coded(("Piove,", "description"), ("ma esco.", "comment")), []
    other = stored(record, "other.csv")
    for path in (stored(record, "a.dialogic"), stored(record, "a.jsonl")):
        dialogic("report", path, "-o", tmp_path / "report.json")
        dialogic("agree", path, other, "-o", tmp_path / "agree.json")
        files = (tmp_path / "report.json", tmp_path / "agree.json")
        results.append([each.read_text().replace(path.name, "") for each in files])
    assert results[0] == results[1]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".jsonl", ".xlsx", ".qdpx"])
def test_label_keeps_themes_and_notes(dialogic, joint, read_back, tmp_path, suffix):
    hers = {"score": 0.5, "themes": ["casa"], "note": "chiedere", "starred": True}
    record = coded(("Resto in casa.", "opinion", hers), ("Poi vedremo.", "comment", {"score": 0.5}))
    source = write_jsonl(tmp_path / "in.jsonl", [record])
    dialogic("convert", source, "-o", path := tmp_path / f"noted{suffix}")
    dialogic("label", path, "-o", output := tmp_path / "out.jsonl", "--model", joint)
    spans = read_back(output)[0]["spans"]
    for span in spans:
        assert (span.get("themes") == ["casa"]) == ("starred" in span) == (span["start"] < 14)
    assert [span["note"] for span in spans if "note" in span] == ["chiedere"]


def test_label_refuses_cuts_by_hand(dialogic, tmp_path):
    record = coded(("Resto.", "opinion", {"score": 0.5, "cut": "person"}))
    source = write_jsonl(tmp_path / "in.jsonl", [record])
    assert "holds a review" in dialogic("label", source, status=2).err
