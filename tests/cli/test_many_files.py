"""Several files as one study, with attributes, and what `label` refuses to read."""

import pytest
from support import coded, read_jsonl, write_jsonl

import dialogic as api
from dialogic.files import limits
from dialogic.inference.errors import InputError
from dialogic.messages import PageWording
from dialogic.notices import collect_notices

SURVEY = "codice,Perché?\n007,Perché la sera è vuoto.\nB2,Servono più autobus in centro.\n"


def files(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def read(*arguments, **options):
    with collect_notices() as notices:
        records = api.read(*arguments, **options)
    for notice in notices:
        assert " --" not in PageWording("it")(*notice.args)
    return [each.fields for each in records], {each.code: str(each) for each in notices}


@pytest.fixture
def study(tmp_path):
    interviews = {f"int {n}.txt": f"I: Come va?\nR: Bene {n}.\nP2: Male." for n in (10, 2)}
    others = {"~$int 2.docx": "", ".DS_Store": "", "foto.png": "", "a.backup-1.csv": SURVEY}
    return files(tmp_path / "study", interviews | others)


def test_label_takes_a_folder_and_attributes(dialogic, study):
    files(study, {"chi.csv": "intervista;età\nINT 2;34\nint 3.txt;50\n"})
    command = "label", study, "--split", "turn", "--attributes", study / "chi.csv"
    for _ in range(2):  # the second time, the output lies in the folder
        err = dialogic(*command, "-o", study / "out.jsonl").err
        found = [
            (each["file"], each["text"], each["età"]) for each in read_jsonl(study / "out.jsonl")
        ]
        assert found == [
            ("int 2.txt", "Bene 2.", "34"),
            ("int 2.txt", "Male.", "34"),
            ("int 10.txt", "Bene 10.", None),
            ("int 10.txt", "Male.", None),
        ]
        assert 'no row for "int 10.txt"' in err and '"int 3.txt"' in err and "foto.png" in err
        assert err.count("is not coded") == 2


def test_attributes_of_a_speaker_within_a_file(study, tmp_path):
    files(
        tmp_path,
        {"chi.csv": "file,parlante,ruolo\nint 2,R,docente\nint 10,R,studente\nint 2,P2,genitore"},
    )
    fields, notices = read(study, split="turn", attributes=tmp_path / "chi.csv")
    assert [each["ruolo"] for each in fields] == ["docente", "genitore", "studente", None]
    assert "int 10.txt / P2" in notices["attributes_lacking"]


def test_attributes_of_respondents(tmp_path):
    files(tmp_path, {"a.csv": SURVEY, "chi.csv": "età,Codice\n34,7\n7,b2 \n"})
    fields, notices = read(tmp_path / "a.csv", attributes=tmp_path / "chi.csv")
    assert [(each["respondent"], each["età"]) for each in fields] == [("007", "34"), ("B2", "7")]
    assert "file" not in fields[0] and list(notices) == ["survey_read"]


def test_an_attribute_replaces_no_field(tmp_path):
    files(tmp_path, {"a.csv": "id,età,testo\n1,30,Bene\n2,,Male", "chi.csv": "id,età\n1,31\n2,40"})
    fields, _ = read(tmp_path / "a.csv", attributes=tmp_path / "chi.csv")
    assert fields == [{"id": "1", "età": "30", "età (2)": "31"}, {"id": "2", "età": "40"}]


@pytest.mark.parametrize(
    ("table", "message"),
    [("codice,età\nB2,30\nb2,31", "rows 2 and 3 are both"), ("codice,età\nZ,30", "no row names")],
)
def test_attributes_that_cannot_be_joined(tmp_path, table, message):
    files(tmp_path, {"a.csv": SURVEY, "chi.csv": table})
    with pytest.raises(InputError, match=message) as caught:
        read(tmp_path / "a.csv", attributes=tmp_path / "chi.csv")
    assert "chi.csv" in PageWording("it")(*caught.value.args)


def test_files_and_their_respondents_stay_apart(tmp_path):
    survey = "file,Perché?\nmio.pdf,Perché la sera è vuoto.\n"
    files(tmp_path, {"nord/a.csv": survey, "sud/a.csv": survey})
    paths = [tmp_path / "nord/a.csv", tmp_path / "sud/a.csv", tmp_path / "nord"]
    fields, notices = read(paths)
    assert [(each["file"], each["respondent"], each["file (2)"]) for each in fields] == [
        ("nord/a.csv", "nord/a.csv:1", "mio.pdf"),
        ("sud/a.csv", "sud/a.csv:1", "mio.pdf"),
    ]
    assert "copied_file" in notices


def test_convert_joins_coded_files(dialogic, tmp_path):
    one = write_jsonl(tmp_path / "a.jsonl", [coded(("Bene.", "judgment"), chi="x")])
    two = write_jsonl(tmp_path / "b.jsonl", [coded(("Male.", "comment"), chi="y", file="b.docx")])
    dialogic("convert", one, two, "--id-column", "chi", "-o", out := tmp_path / "out.jsonl")
    found = [
        (each["file"], each["respondent"], each["spans"][0]["checked"]) for each in read_jsonl(out)
    ]
    assert found == [("a.jsonl", "x", True), ("b.docx", "y", True)]


def test_too_many_files(study, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    with pytest.raises(InputError, match="limit of 2 files"):
        api.read(study)


@pytest.mark.parametrize("suffix", [".jsonl", ".xlsx", ".csv"])
def test_label_refuses_a_review_and_labels_suggestions_again(dialogic, tmp_path, suffix):
    guess = {"score": 0.4}
    for name, second in (("open", guess), ("reviewed", guess | {"checked": True})):
        record = coded(("-5 gradi,", "comment", guess), ("che freddo.", "judgment", second), id="a")
        source = write_jsonl(tmp_path / "source.jsonl", [record])
        dialogic("convert", source, "-o", tmp_path / f"{name}{suffix}")
    out = tmp_path / "out.jsonl"
    assert (
        "dialogic suggest"
        in dialogic("label", tmp_path / f"reviewed{suffix}", "-o", out, status=2).err
    )
    dialogic("label", tmp_path / f"open{suffix}", "-o", out)
    (line,) = read_jsonl(out)
    assert line.pop("spans") and line == {"id": "a", "text": "-5 gradi, che freddo."}


@pytest.mark.parametrize("suffix", [".jsonl", ".xlsx"])
def test_label_keeps_a_theme(dialogic, tmp_path, suffix):
    record = coded(("Che freddo.", "comment", {"score": 0.4, "themes": ["clima"]}))
    source = write_jsonl(tmp_path / "source.jsonl", [record])
    dialogic("convert", source, "-o", path := tmp_path / f"themes{suffix}")
    dialogic("label", path, "-o", out := tmp_path / "out.jsonl")
    assert [span["themes"] for span in read_jsonl(out)[0]["spans"]] == [["clima"]]


def test_a_form_for_coding_by_hand_is_labelled_until_it_is_filled(dialogic, tmp_path):
    header = "TESTO,STRALCIO,DENOMINAZIONE\n"
    files(
        tmp_path, {"empty.csv": header + "Bene.,,\n", "filled.csv": header + "Bene.,Bene.,giudizio"}
    )
    assert "Bene." in dialogic("label", tmp_path / "empty.csv").out
    assert "holds a review" in dialogic("label", tmp_path, status=2).err


def test_a_workbook_too_wide_for_excel_is_refused_before_the_work(dialogic, tmp_path):
    source = write_jsonl(
        tmp_path / "a.jsonl", [{"text": "Bene", **dict.fromkeys(map(str, range(16_400)), 1)}]
    )
    command = "label", source, "-o", tmp_path / "out.xlsx", "--model", tmp_path / "none"
    assert "16,384" in dialogic(*command, status=2).err


def test_label_writes_for_italian_excel(dialogic, tmp_path):
    files(tmp_path, {"a.csv": SURVEY})
    dialogic("label", tmp_path / "a.csv", "-o", tmp_path / "out.csv", "--output-delimiter", ";")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith('"RECORD";"POSIZIONE";')


def test_attributes_need_no_folder_and_no_introduction(tmp_path):
    files(tmp_path, {"s/prima/a.txt": "I: Come va?\nP1 (F, 34): Bene.\nP2: Male."})
    files(tmp_path, {"chi.csv": "file,parlante,ruolo\na,P1,docente\na,P2,genitore"})
    fields, _ = read(tmp_path / "s", split="turn", attributes=tmp_path / "chi.csv")
    assert [(each["file"], each["speaker"], each["ruolo"]) for each in fields] == [
        ("prima/a.txt", "P1 (F, 34)", "docente"),
        ("prima/a.txt", "P2", "genitore"),
    ]
