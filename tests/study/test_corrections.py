"""An export that was corrected in a spreadsheet, merged through the command."""

import csv
import io
import shutil
import zipfile
from contextlib import closing
from dataclasses import replace

import openpyxl
import pytest
from studies import checks, code, contents, make_study
from support import ROOT

from dialogic.cli import main
from dialogic.files.coded import read_coded
from dialogic.records import STRATUM_FIELD
from dialogic.study import erasing, mending, renaming, teams
from dialogic.study.decisions import unchecked
from dialogic.study.files import read_study
from dialogic.study.history import undo
from dialogic.study.store import Study

STAMP = "CODICE DIALOGIC"


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    with closing(Study.open(make_study(tmp_path / "Quartiere.dialogic"))) as study:
        yield study


class Sheet:
    """An export of the study, as someone has it open."""

    def __init__(self, study, suffix=".xlsx", stamped=True):
        self.path = study.path.with_name(f"corretto{suffix}")
        self.path.unlink(missing_ok=True)
        assert main(["convert", str(study.path), "-o", str(self.path)]) == 0
        self.study, self.book = study, None
        if suffix == ".xlsx":
            self.book = openpyxl.load_workbook(self.path)
            header, *rows = self.book.worksheets[0].values
        else:
            header, *rows = csv.reader(io.StringIO(self.path.read_text("utf-8-sig")))
        self.rows = [dict(zip(header, row, strict=True)) for row in rows]
        if not stamped:
            self.delete_column(STAMP)

    def of(self, record):
        return [row for row in self.rows if str(row["RECORD"]) == str(record)]

    def type(self, record, position=1, **cells):
        self.of(record)[position - 1].update(cells)

    def fill(self, record, **cells):
        for row in self.of(record):
            row.update(cells)

    def replace(self, record, old, new):
        for row in self.of(record):
            row.update(
                {key: row[key].replace(old, new) for key in ("TESTO", "STRALCIO") if row[key]}
            )

    def delete_column(self, name):
        for row in self.rows:
            del row[name]

    def merge(self, capsys, *flags, coder="Anna"):
        header = list({name: None for row in self.rows for name in row})
        table = [header, *([row.get(name) for name in header] for row in self.rows)]
        if self.book:
            sheet = self.book.worksheets[0]
            sheet.delete_rows(1, sheet.max_row)
            for row in table:
                sheet.append(row)
            self.book.save(self.path)
        else:
            with self.path.open("w", encoding="utf-8-sig", newline="") as file:
                csv.writer(file).writerows(table)
        capsys.readouterr()
        named = ["--coder", coder] if coder else []
        assert main(["merge", str(self.study.path), str(self.path), *named, *flags]) == 0
        return capsys.readouterr().err


formats = pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
stamps = pytest.mark.parametrize("stamped", [True, False])


@formats
def test_her_own_workbook_brings_her_labels_a_text_a_field_and_a_column(study, capsys, suffix):
    code(study, 1)
    code(study, 3, coder="Bice")
    sheet = Sheet(study, suffix)
    sheet.type(1, DENOMINAZIONE="commento")
    sheet.type(4, CONTROLLATO="sì", ARCIPELAGHI="servizi")
    sheet.replace(1, "sbaglia tutto", "sbaglia quasi tutto")
    sheet.fill(2, zona="collina")
    for record in range(1, 7):
        sheet.fill(record, gruppo="AB"[record % 2])
    before = contents(study)
    planned = sheet.merge(capsys, "--dry-run")
    assert contents(study) == before and "nothing was changed" in planned

    said = sheet.merge(capsys, coder="anna")
    assert said.lower().splitlines()[1:] == planned.lower().splitlines()[1:]
    assert planned.splitlines()[1:] == [
        "  2 decisions by Anna",
        "  Changes to the themes or notes of 1 span",
        "  The corrected wording of text 1",
        '  New values of the field "gruppo", in texts 1, 2, 3, 4, 5, 6',
        '  New values of the field "zona", in text 2',
    ]
    after = contents(study)
    assert [checks(each.spans) for each in after[:4]] == [
        [("comment", "Anna")],
        [],
        [("non_answer", "Bice")],
        [("prescription", "Anna")],
    ]
    assert after[0].spans[1]["text"] == "Secondo me Rossi sbaglia quasi tutto."
    assert after[3].spans[0]["themes"] == ["servizi"]
    assert [(each.fields["zona"], each.fields["gruppo"]) for each in after[:2]] == [
        ("centro", "B"),
        ("collina", "A"),
    ]
    clock = study.clock
    assert sheet.merge(capsys).endswith("there is nothing new for the study.\n")
    assert (contents(study), study.clock) == (after, clock)
    undo(study, "Anna")
    assert contents(study) == before
    sheet.merge(capsys)
    assert contents(study) == after


@formats
@stamps
def test_an_untouched_export_undoes_no_later_work(study, capsys, suffix, stamped):
    for number in (1, 2, 3):
        code(study, number)
    code(study, 1, "note", note="prima")
    code(study, 2, "themes", themes=["degrado"])
    sheet = Sheet(study, suffix, stamped)
    code(study, 1, label="comment")
    code(study, 1, "note", note="dopo")
    code(study, 2, "join")
    code(study, 3, "uncheck")
    code(study, 4)
    mending.rename_theme(study, "Anna", "degrado", "incuria")
    mending.edit_text(study, "Anna", 6, "Perché la città è così? Lo dicono.")
    mending.set_field(study, "Anna", [5], "respondent", "P50")
    mending.drop_field(study, "Anna", "zona")
    later = contents(study)
    assert "nothing new" in sheet.merge(capsys)
    assert contents(study) == later


@stamps
def test_a_correction_to_what_was_changed_since_is_named_and_left_out(study, capsys, stamped):
    code(study, 1)
    sheet = Sheet(study, stamped=stamped)
    code(study, 1, label="proposal")
    mending.edit_text(study, "Anna", 4, "Il Comune deve agire presto.")
    mending.set_field(study, "Anna", [2], "zona", "mare")
    sheet.type(1, DENOMINAZIONE="commento")
    sheet.type(1, 2, DENOMINAZIONE="previsione")
    sheet.replace(4, "subito", "ora")
    sheet.fill(2, zona="monti")
    taken, left_out = sheet.merge(capsys).split("Left out:\n")
    assert taken.endswith("1 decision by Anna\n")
    assert [line.partition(":")[0].strip() for line in left_out.splitlines()] == [
        "The coding, in text 1",
        'The field "zona", in text 2',
        "The wording, in text 4",
    ]
    first, second, _, fourth, *_ = contents(study)
    assert checks(first.spans) == [("proposal", "Anna"), ("prediction", "Anna")]
    assert (second.fields["zona"], fourth.text) == ("mare", "Il Comune deve agire presto.")


@stamps
def test_what_a_colleague_coded_meanwhile_stays_and_hers_is_kept_beside_it(study, capsys, stamped):
    sheet = Sheet(study, stamped=stamped)
    code(study, 3)
    sheet.type(3, DENOMINAZIONE="commento")
    assert "A second coding of text 3" in sheet.merge(capsys, coder="Bice")
    assert checks(study.spans(3)) == [("non_answer", "Anna")]
    assert checks(teams.compare(study, 3)[0]["Bice"]) == [("comment", "Bice")]
    assert teams.conflicts(study) == [(3, False)]
    assert sheet.merge(capsys, coder="Bice").endswith("nothing new for the study.\n")


def test_one_workbook_is_corrected_and_merged_round_after_round(study, capsys):
    code(study, 3)
    sheet = Sheet(study)
    first = shutil.copyfile(sheet.path, sheet.path.with_name("intatto.xlsx"))
    for label, word in (("commento", "presto"), ("proposta", "ora")):
        sheet.type(3, DENOMINAZIONE=label, APPUNTO=word)
        sheet.type(4, TESTO=f"Deve agire {word}.", STRALCIO=f"Deve agire {word}.")
        assert "Left out" not in sheet.merge(capsys)
    assert main(["merge", str(study.path), str(first), "--coder", "Anna"]) == 0
    (span,) = study.spans(3)
    assert (span["label"], span["note"], study.text(4)) == ("proposal", "ora", "Deve agire ora.")
    code(study, 3, label="non_answer")  # as it was exported
    assert "nothing new" in sheet.merge(capsys)


@formats
def test_splits_joins_and_removals_come_in(study, capsys, suffix):
    code(study, 3)
    code(study, 3, "themes", themes=["dubbio", "silenzio"])
    code(study, 6, "note", span=1, note="di Bice", coder="Bice")
    sheet = Sheet(study, suffix)
    sheet.type(3, CONTROLLATO="", ARCIPELAGHI="silenzio")
    sheet.type(4, STRALCIO="Il Comune")
    added = {"RECORD": 4, "STRALCIO": "deve agire subito.", "DENOMINAZIONE": "proposta"}
    sheet.rows.insert(sheet.rows.index(sheet.of(4)[0]) + 1, added)
    sheet.type(6, STRALCIO=study.text(6), CONTROLLATO="sì")
    sheet.rows.remove(sheet.of(6)[1])
    sheet.merge(capsys, coder="Carla")
    (third,), (left, right), (sixth,) = (study.spans(number) for number in (3, 4, 6))
    assert (checks([third]), third["themes"]) == ([], ["silenzio"])
    assert (left["text"], checks([left, right])) == ("Il Comune", [("proposal", "Carla")])
    assert (checks([sixth]), sixth["note"]) == ([("judgment", "Carla")], "di Bice")


def test_deleted_columns_and_rows_take_nothing_from_the_study(study, capsys):
    code(study, 1, "note", note="da rileggere")
    sheet, before = Sheet(study), contents(study)
    sheet.delete_column("zona")
    sheet.delete_column("APPUNTO")
    sheet.rows.remove(sheet.of(3)[0])
    said = sheet.merge(capsys)
    assert "The note, in text 1: the whole column" in said and 'The field "zona"' in said
    assert contents(study) == before


@formats
@stamps
def test_what_was_erased_or_replaced_does_not_come_back(study, capsys, suffix, stamped):
    code(study, 1, "note", note="Rossi è il vicino")
    code(study, 6, "themes", themes=["Rossi"])
    mending.set_field(study, "Anna", study.numbers(), "per Rossi", "sì")
    sheet = Sheet(study, suffix, stamped)
    erasing.erase(study, "Anna", erasing.Target("text", 2))
    renaming.replace_name(study, "Anna", "Rossi", "[NOME]")
    sheet.type(1, APPUNTO="Rossi è il vicino di casa")
    sheet.replace(1, "chiusa", "chiusa!")
    sheet.type(2, CONTROLLATO="sì")
    sheet.type(6, 2, DENOMINAZIONE="commento")
    assert "1 text that is not in the study" in sheet.merge(capsys)
    assert [(each["text"], each["label"]) for each in study.spans(6)[1:]] == [
        ("Lo dice [NOME].", "comment")
    ]
    stored = study.path.read_bytes().lower()
    assert b"rossi" not in stored and b"disastro" not in stored


def test_a_workbook_holds_no_hidden_copy_nor_the_key_to_its_digests(study):
    sheet = Sheet(study)
    with zipfile.ZipFile(sheet.path) as archive:
        parts = b"".join(map(archive.read, archive.namelist())).decode()
    shown = [str(cell) for row in sheet.rows for cell in row.values()]
    assert parts.count("disastro") <= sum("disastro" in cell for cell in shown) == 2
    assert not any(text_id in parts.lower() for text_id in study.text_ids(study.numbers()))


def test_a_colleagues_decisions_are_not_given_to_whoever_merges(study, capsys, tmp_path):
    (tmp_path / "bice").mkdir()
    with closing(Study.open(shutil.copyfile(study.path, tmp_path / "bice" / "b.dialogic"))) as copy:
        code(copy, 3, coder="Bice")
    assert main(["convert", str(copy.path), "-o", str(sent := tmp_path / "b.jsonl")]) == 0
    assert main(["merge", str(study.path), str(sent), "--coder", "Anna"]) == 0
    assert "Decisions by Bice, in text 3" in capsys.readouterr().err
    assert checks(study.spans(3)) == []
    assert main(["merge", str(study.path), str(sent), "--coder", "Bice"]) == 0
    assert checks(study.spans(3)) == [("non_answer", "Bice")]


def test_with_no_flag_the_corrections_are_those_of_the_studys_own_coder(study, capsys):
    code(study, 1)
    sheet = Sheet(study)
    sheet.type(3, CONTROLLATO="x")
    sheet.merge(capsys, coder=None)
    assert checks(study.spans(3)) == [("non_answer", "Anna")]


@pytest.mark.parametrize("name", ["review.xlsx", "review.csv"])
def test_a_review_of_an_earlier_release_merges(dialogic, tmp_path, name):
    released = ROOT / "tests" / "released" / "479e1d7"
    reviewed = read_coded(released / "review.jsonl").records
    unreviewed = [replace(each, spans=[*map(unchecked, each.spans)]) for each in reviewed]
    path = make_study(tmp_path / "vecchio.dialogic", unreviewed)
    dialogic("merge", path, released / name, "--coder", "Anna")
    wanted = [[(label, "Anna") for label, _ in checks(each.spans)] for each in reviewed]
    assert [checks(each.spans) for each in read_study(path)[0]] == wanted and any(wanted)
    assert "nothing new" in dialogic("merge", path, released / name, "--coder", "Anna").err


def test_an_exports_sample_marks_are_no_corrections(study, capsys):
    sheet = Sheet(study, stamped=False)
    for record in range(1, 7):
        sheet.fill(record, **{STRATUM_FIELD: "bcdfghjk"})
    assert sheet.merge(capsys).endswith("nothing new for the study.\n")
