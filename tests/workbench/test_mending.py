"""Merging, mending and erasing, through the real server."""

import io
import shutil
from contextlib import closing

import openpyxl
import pytest
from studies import checks, code, survey

from dialogic.study.files import read_study
from dialogic.study.store import Study


def stored(server):
    return read_study(server.path)[0]


def all_bytes(server):
    files = (path for path in server.studies.folder.rglob("*") if path.is_file())
    return b"".join(path.read_bytes() for path in files)


def merge_a_copy(server, tmp_path, work=lambda copy: code(copy, 4, coder="Bice")):
    """Which leaves a backup."""
    with closing(Study.open(shutil.copyfile(server.path, tmp_path / "b.dialogic"))) as copy:
        work(copy)
    return server("/merge", {"upload": server.upload("b.dialogic", copy.path.read_bytes())})


def test_her_own_workbook_is_shown_first_and_then_merged_as_hers(server):
    server.decide(server.text(3))
    book = openpyxl.load_workbook(
        io.BytesIO(server("/download", {"what": "records", "suffix": ".xlsx"}))
    )
    sheet = book.worksheets[0]
    columns = {cell.value: cell.column for cell in sheet[1]} | {"gruppo": sheet.max_column + 1}
    cells = {(1, "gruppo"): "gruppo", (6, "DENOMINAZIONE"): "commento", (7, "zona"): "mare"}
    cells |= {(7, name): "Il Comune deve agire." for name in ("TESTO", "STRALCIO")}
    cells |= {(row, "gruppo"): "A" for row in range(2, sheet.max_row + 1)}
    for (row, name), value in cells.items():
        sheet.cell(row, columns[name], value)
    book.save(content := io.BytesIO())
    upload, before = server.upload("finale (2).xlsx", content.getvalue()), stored(server)

    for_bice = server("/merge", {"upload": upload, "dry_run": True, "coder": "Bice"})
    planned = server("/merge", {"upload": upload, "dry_run": True})
    assert stored(server) == before and for_bice["taken"][0] == "1 decisione di Bice"
    done = server("/merge", {"upload": upload})
    assert done["taken"] == planned["taken"] and done["taken"][0] == "1 decisione di Anna"
    third, fourth = stored(server)[2:4]
    assert checks(third.spans) == [("comment", "Anna")] and server("/team")["conflicts"] == []
    assert (fourth.text, fourth.fields["zona"]) == ("Il Comune deve agire.", "mare")
    assert {each.fields["gruppo"] for each in stored(server)} == {"A"}
    server("/undo", {})
    assert stored(server) == before


def test_a_blind_sample_starts_on_arrival_and_names_the_texts_to_code(server, tmp_path):
    his = shutil.copyfile(server.path, server.path.with_stem("Bruno"))
    server("/blind", {"coder": "Bruno", "size": 2})
    first, second = server("/team")["owed"]
    text = server.text(first)
    server.decide(text, kind="accept_text")
    assert server("/team")["owed"] == [second]
    sent = server("/download", {"what": "study", "suffix": ".dialogic"})
    server.path, server.coder = his, "bruno"
    merged = server("/merge", {"upload": server.upload("da Anna.dialogic", sent)})
    assert "Un campione alla cieca per Bruno" in merged["taken"]
    assert merged["status"]["blind"]["texts"] == 2
    assert {span["label"] for span in server.text(first)["spans"]} == {None}
    server("/mend/read", {"record": first}, 403)


def test_files_are_listed_and_one_added_again_adds_nothing(server):
    def add():
        upload = server.upload("altre.csv", b"testo\nVa bene.\nManca un parco.\n")
        return server("/files", {"files": [{"upload": upload}]})

    assert add()["taken"] == ["2 testi nuovi"]
    again = add()
    assert (again["taken"], again["left_out"]) == ([], ["2 testi che lo studio ha già"])
    first, second, *_ = server("/contents")["imports"]
    assert (first["texts"], second["file"], second["texts"]) == (6, "altre.csv", 2)


def test_a_text_is_edited_with_its_checks_and_not_over_an_unseen_edit(server):
    server.decide(server.text(1), span=1)
    was = server("/mend/read", {"record": 1})["text"]
    edit = {"record": 1, "was": was, "text": was.replace("piazza", "vecchia piazza")}
    server("/mend/text", edit | {"fields": {"zona": "mare"}})
    first = stored(server)[0]
    assert (first.spans[1]["start"], checks(first.spans[1:])) == (28, [("opinion", "Anna")])
    assert first.fields["zona"] == "mare"
    server("/mend/text", edit | {"text": "Altro."}, 409)
    server("/undo", {})
    assert (stored(server)[0].text, stored(server)[0].fields) == (was, survey()[0].fields)


@pytest.mark.parametrize(
    ("path", "body", "name", "values"),
    [
        ("/fields/add", {"name": " onda ", "value": "1"}, "onda", ["1", "1"]),
        ("/fields/edit", {"name": "zona", "values": {"centro": "C"}}, "zona", ["C", "periferia"]),
        ("/fields/drop", {"name": "zona"}, "zona", [None, None]),
        ("/fields/respondent", {"name": "zona"}, "respondent", ["centro", "periferia"]),
        ("/fields/join", {"upload": "codice,età\nP1,34\nP9,50\n"}, "età", ["34", None]),
    ],
)
def test_fields_change_in_one_step_that_can_be_undone(server, path, body, name, values):
    if "upload" in body:
        body = {"upload": server.upload("chi.csv", body["upload"].encode())}
    server(path, body)
    assert [each.fields.get(name) for each in stored(server)[:2]] == values
    server("/undo", {})
    assert stored(server) == survey()


def test_themes_and_added_repertoires_are_renamed_merged_and_deleted(server):
    server("/repertoires", {"label": "confronto", "definition": "Paragona.", "new": True})
    for number, theme in ((3, "degrado"), (4, "incuria")):
        server.decide(server.text(number), kind="themes", themes=[theme])
        server.decide(server.text(number), label="confronto")
    server("/themes/rename", {"name": "degrado", "to": "incuria"})
    assert server("/contents")["themes"] == [["incuria", 2]]
    server("/themes/delete", {"name": "incuria"})
    assert server("/contents")["themes"] == []
    renamed = server("/repertoires/rename", {"name": "confronto", "to": "paragone"})
    assert renamed["added_repertoires"] == ["paragone"]
    merged = server("/repertoires/rename", {"name": "paragone", "to": "comment"})
    assert merged["added_repertoires"] == []
    assert checks(stored(server)[2].spans) == [("comment", "Anna")]
    server("/undo", {})
    server("/repertoires/delete", {"name": "paragone"})
    assert checks(stored(server)[2].spans) == []


@pytest.mark.parametrize(("kind", "texts"), [("text", 1), ("respondent", 1), ("question", 5)])
def test_what_was_shown_is_erased_from_the_study_and_its_backups(server, tmp_path, kind, texts):
    assert merge_a_copy(server, tmp_path)["backup"]
    keys = {
        "text": 2,
        "respondent": {name: key for key, name in server("/erase/respondents")["respondents"]}[
            "P2"
        ],
        "question": server("/contents")["questions"][0][0],
    }
    target = {"kind": kind, "key": keys[kind]}
    shown = server("/erase/preview", target)
    assert shown["texts"] == texts and any("disastro" in each["text"] for each in shown["first"])
    server("/erase", target | {"seen": "something else"}, 409)
    assert b"disastro" in all_bytes(server)
    assert (
        server("/erase", target | {"seen": shown["seen"]})["status"]["totals"]["texts"] == 6 - texts
    )
    assert b"disastro" not in all_bytes(server)


def test_a_name_is_proposed_and_replaced_only_where_it_is_ticked(server):
    was = server("/mend/read", {"record": 3})["text"]
    server("/mend/text", {"record": 3, "was": was, "text": "I tetti rossi."})
    assert {"text": "Rossi", "kind": "capitalised", "texts": 2} in server("/names/candidates")[
        "candidates"
    ]
    passages = server("/names/find", {"name": "Rossi"})["passages"]
    assert [(each["number"], each["likely"]) for each in passages] == [
        (1, True),
        (3, False),
        (6, True),
    ]
    keys = [each["key"] for each in passages if each["likely"]]
    server("/names/replace", {"name": "Rossi", "replacement": "[NOME]", "keys": keys})
    assert [stored(server)[at].text[-15:] for at in (2, 5)] == ["I tetti rossi.", "Lo dice [NOME]."]
    assert b"Rossi" not in all_bytes(server)
    assert server("/names/find", {"name": "P1"})["serial"] == 2


def test_a_study_is_renamed_and_deleted_with_its_backups(server, tmp_path):
    folder = server.studies.folder
    merge_a_copy(server, tmp_path)
    shutil.copyfile(server.path, taken := folder / "Altro.dialogic")
    server("/rename", {"name": "Altro"}, 400)
    server("/rename", {"name": "Rione 1.2/sud"})
    server("", status=404)
    server.path = folder / "Rione 1.2_sud.dialogic"
    assert server("")["name"] == "Rione 1.2_sud"
    (backup,) = (folder / "Rione 1.2_sud.backup").iterdir()
    assert backup.name.startswith("Rione 1.2_sud ") and not list(folder.glob("Quartiere*"))
    server("/delete", {})
    assert list(folder.iterdir()) == [taken] and server.studies.preferences.recent == []


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/mend/read", {"record": 99}),
        ("/mend/text", {"record": 3, "was": "Non so.", "text": " \n"}),
        ("/fields/add", {"name": "zona"}),
        ("/fields/add", {"name": " "}),
        ("/fields/drop", {"name": "manca"}),
        ("/fields/respondent", {"name": "manca"}),
        ("/themes/rename", {"name": "manca", "to": " "}),
        ("/repertoires/delete", {"name": "comment"}),
        ("/erase/preview", {"kind": "text", "key": 99}),
        ("/names/find", {"name": " "}),
        ("/names/replace", {"name": "Rossi", "replacement": "x", "keys": []}),
        ("/rename", {"name": " "}),
    ],
)
def test_a_bad_change_is_refused(server, path, body):
    assert server(path, body, 400)["message"] and stored(server) == survey()
