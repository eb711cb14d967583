"""Themes are learnt from the texts that a person decided, and stay suggestions."""

import csv
import random

import pytest
from support import coded, read_jsonl, write_jsonl

import dialogic as api

WORDS = {"salute": "ospedale", "lavoro; studio": "stipendio", "casa": "affitto"}
FILLERS = ["oggi", "penso", "molto", "sempre", "forse", "ancora", "domani", "poco"]


def sentences(count, seed, given=True):
    """Lines, and the themes of each: none, one or two, each shown by its word."""
    generator, lines, truth = random.Random(seed), [], []
    for _ in range(count):
        themes = generator.sample(sorted(WORDS), generator.randrange(3))
        words = [*map(WORDS.get, themes), *generator.sample(FILLERS, 3)]
        marks = ({"themes": themes} if themes else {"no_themes": True}) if given else {}
        lines.append(coded((" ".join(generator.sample(words, len(words))), "comment", marks)))
        truth.append(set(themes))
    return lines, truth


def suggested(span):
    return {each["theme"] for each in span.get("suggested_themes", ())}


@pytest.fixture
def suggest(dialogic, joint, tmp_path):
    def run(lines, *options, name="out.jsonl"):
        source = write_jsonl(tmp_path / "in.jsonl", lines)
        dialogic("suggest", source, "-o", tmp_path / name, "--model", joint, *options)
        return tmp_path / name

    return run


def test_several_themes_are_suggested_and_none_becomes_hers(suggest):
    (given, _), (rest, truth) = sentences(60, 0), sentences(300, 1, given=False)
    spans = [line["spans"][0] for line in read_jsonl(suggest(given + rest))]
    assert not any("suggested_themes" in span for span in spans[:60])
    assert not any("themes" in span for span in spans[60:])
    # Were the 300 that she never looked at learnt as having none, little would be suggested.
    assert sum(suggested(x) == themes for x, themes in zip(spans[60:], truth, strict=True)) > 270
    assert all(0 < x["score"] <= 1 for span in spans for x in span.get("suggested_themes", ()))


def test_suggestions_teach_nothing_and_go_once_she_decides(suggest):
    first = read_jsonl(suggest(sentences(40, 0)[0] + sentences(20, 1, given=False)[0]))
    assert read_jsonl(suggest(first, name="second.jsonl")) == first
    at = next(at for at, line in enumerate(first) if suggested(line["spans"][0]))
    first[at]["spans"][0]["no_themes"] = True
    assert not suggested(read_jsonl(suggest(first, name="third.jsonl"))[at]["spans"][0])


def test_a_theme_with_no_counterexample_is_not_suggested(suggest):
    given = [coded((f"affitto {word}", "comment", {"themes": ["casa"]})) for word in FILLERS]
    lines = read_jsonl(suggest(given + sentences(9, 1, given=False)[0]))
    assert not any(suggested(line["spans"][0]) for line in lines)


def test_an_earlier_study_teaches_its_themes(suggest, tmp_path):
    earlier = write_jsonl(tmp_path / "earlier.jsonl", sentences(60, 0)[0])
    (line,) = read_jsonl(suggest([coded(("oggi ospedale", "comment"))], "--learn-from", earlier))
    assert suggested(line["spans"][0]) == {"salute"}


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".qdpx", ".json", ".dialogic"])
def test_every_format_keeps_them_apart_from_hers(suggest, suffix):
    lines = sentences(30, 0)[0] + sentences(10, 1, given=False)[0]
    plain, other = (api.read(suggest(lines, name=f"out{each}")) for each in (".jsonl", suffix))
    for key in ("themes", "no_themes", "suggested_themes"):
        expected = [record.spans[0].get(key) for record in plain]
        assert any(expected) and [record.spans[0].get(key) for record in other] == expected


def test_in_a_spreadsheet_she_takes_them_by_copying_the_cell(suggest):
    path = suggest(sentences(30, 0)[0] + sentences(10, 1, given=False)[0], name="out.csv")
    offered = [suggested(record.spans[0]) for record in api.read(path)]
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for row in rows[30:]:
        row[header.index("ARCIPELAGHI")] = row[header.index("ARCIPELAGHI SUGGERITI")]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    assert [{*x.spans[0].get("themes", ())} for x in api.read(path)][30:] == offered[30:]


def test_malformed_suggestions_are_refused(dialogic, tmp_path):
    lines = [coded(("Piove", "comment", {"suggested_themes": ["casa"]}))]
    source = write_jsonl(tmp_path / "in.jsonl", lines)
    assert "suggested_themes" in dialogic("convert", source, "-o", tmp_path / "a.csv", status=2).err
