import json
from pathlib import Path

import openpyxl
from support import coded, write_jsonl

from dialogic.inference.repertoires import LABELS
from dialogic.study.definitions import DEFINITIONS
from dialogic.study.telling_apart import GUIDES


def test_each_guide_is_about_the_repertoire_that_coders_confuse_most():
    counted = json.loads((Path(__file__).parents[2] / "results/confusions.json").read_text())
    assert set(GUIDES) == set(DEFINITIONS) == set(LABELS)
    for label, guide in GUIDES.items():
        others = counted["repertoires"][label]["with"]
        assert others[guide.confused_with] == max(others.values())


def test_the_legend_of_a_workbook_helps_to_tell_repertoires_apart(dialogic, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", [coded(("Uno.", "comment"))])
    dialogic("convert", source, "-o", tmp_path / "a.xlsx")
    heading, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx")["Repertori"].values
    _, _, definition, difference, examples = next(row for row in rows if row[0] == "conferma")
    assert "un altro fatto" in definition and difference.startswith("Il sancire")
    assert examples.split("\n") == [*GUIDES["confirmation"].examples]
    assert heading[4] == "ESEMPI INVENTATI DA UN MODELLO"
