"""The figures, the Word report, the respondents' sheet and the DataFrames."""

import json
import re
from functools import partial
from itertools import combinations
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from lxml import etree
from PIL import Image
from support import awkward_texts, coded, write_jsonl

from dialogic import read, report

OPTIONS = {"by": ["ruolo", "data"], "paired": "tempo", "dates": "month"}
FLAGS = "--by", "ruolo", "--by", "data", "--paired", "tempo", "--dates", "month"


def all_text(path):
    with ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist() if ".xml" in name)


@pytest.fixture(scope="module")
def drawn(study, tmp_path_factory):
    report(study, **OPTIONS).write_figures(folder := tmp_path_factory.mktemp("figures"))
    return folder


@pytest.mark.parametrize(
    "name",
    [
        "families-by-ruolo",
        "repertoires",
        "before-after-tempo",
        "over-time-data",
        "successions",
        "semi-radial",
    ],
)
def test_each_figure_is_svg_and_png_at_300_dpi(drawn, name):
    svg, image = etree.parse(drawn / f"{name}.svg").getroot(), Image.open(drawn / f"{name}.png")
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.width / 300 * 25.4 == pytest.approx(float(svg.get("width")[:-2]), abs=0.1)
    assert re.search(r"\d+ rispondenti, \d+ risposte, \d+ stralci", " ".join(svg.itertext()))
    foot = image.convert("L").crop((0, image.height - 60, image.width, image.height))
    assert foot.getextrema()[0] < 128, "the letters are drawn"


def test_families_differ_in_grey(drawn):
    marks = etree.parse(drawn / "families.svg").iterfind(".//{*}g/{*}rect")
    greys = [
        Image.new("RGB", (1, 1), each.get("fill")).convert("L").getpixel((0, 0)) for each in marks
    ]
    assert len(greys) == 3 and min(abs(a - b) for a, b in combinations(greys, 2)) > 50


def test_a_word_report_leaves_out_texts_and_keeps_her_writing(dialogic, tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", [coded(("Il mercato apre.", "description"))])
    arguments = "report", source, "-o", (paper := tmp_path / "paper.docx")
    dialogic(*arguments)
    assert "mercato" in all_text(paper)
    dialogic(*arguments, "--no-texts")
    assert "mercato" not in all_text(paper)
    docx.Document(paper).save(paper)  # as Word does, once someone has written in it
    assert "may hold your writing" in dialogic(*arguments, status=2).err


def test_one_row_a_respondent(dialogic, study, tmp_path):
    dialogic(
        "report", study, *FLAGS, *("--column", "eta", "--language", "en"), "-o", tmp_path / "r.xlsx"
    )
    header, *rows = openpyxl.load_workbook(tmp_path / "r.xlsx")["By respondent"].values
    assert all(re.fullmatch(r"[A-Za-z]\w{,63}", name, re.ASCII) for name in header)
    assert len(rows) == 40 and len(set(header)) == len(header) and "tempo" not in header
    row = dict(zip(header, rows[1], strict=True))
    assert [row[key] for key in ("respondent", "ruolo", "eta", "answers")] == ["R2", "<b>&", 21, 2]
    spans = [span for record in read(study)[2:4] for span in record.spans]
    generative = [span["family"] == "generative" for span in spans]
    assert (row["spans"], row["n_generative"]) == (12, sum(generative))
    assert row["share_generative_dopo"] == pytest.approx(sum(generative[5:]) / 7, abs=1e-6)


def test_no_texts_leaves_out_other_answers_too(dialogic, tmp_path):
    records = [coded(("Segreto.", "comment"), altro="Riservato", g=at % 2) for at in range(4)]
    source = write_jsonl(tmp_path / "a.jsonl", records)
    for name in ("r.html", "r.json"):
        dialogic("report", source, "--by", "g", "--no-texts", "-o", tmp_path / name)
        assert not re.search("Segreto|Riservato", (tmp_path / name).read_text())
    assert not re.search("Segreto|Riservato", all_text(tmp_path / "r.xlsx"))


def test_awkward_texts_as_groups_and_respondents(dialogic, tmp_path):
    texts = [text.strip() for text in awkward_texts()[:24] if text.strip()]
    records = [
        coded((text, "comment"), ("Fine.", "opinion"), respondent=f"{text} {at % 2}", g=text)
        for at, text in enumerate(texts * 2 + texts[:3] * 3)
    ]
    source = write_jsonl(tmp_path / "a.jsonl", records)
    for name in ("r.html", "r.docx"):
        dialogic("report", source, "--by", "g", "-o", tmp_path / name)
    assert "<script" not in (tmp_path / "r.html").read_text()
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert "=1+1" in [row[1] for row in book["Per rispondente"].values]
    assert docx.Document(tmp_path / "r.docx").inline_shapes


def test_data_frames_hold_the_commands_figures(dialogic, study, tmp_path):
    dialogic("report", study, *FLAGS, "-o", tmp_path / "r.json")
    data = json.loads((tmp_path / "r.json").read_text())
    near = partial(pytest.approx, abs=1e-4)  # the file's figures are rounded
    for frames in (report(study, **OPTIONS), report(read(study), **OPTIONS)):
        assert frames.families.share.tolist() == near([each["share"] for each in data["families"]])
        tested = [*data["comparisons"], data["paired"]]
        assert frames.comparisons.p.tolist() == near([each["p"] for each in tested])
        change = frames.differences.query("by == 'tempo' and name == 'generative'").iloc[0]
        assert change.difference == near(data["paired"]["families"][0]["difference"])
        assert frames.basis == "checked" and {*frames.groups.basis} == {"checked"}
        assert len(frames.respondents) == 40 and frames.index.value[0] == near(
            data["index"]["value"]
        )
        assert frames.successions["count"].sum() == data["spans"] - data["answers"]
    with pytest.raises(AttributeError, match="The tables: families"):
        _ = frames.family
