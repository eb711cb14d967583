"""An option does in Python what its flag does."""

import pytest
from support import coded, read_jsonl, write_jsonl

import dialogic as api


def test_label_learns_from_files_or_records(joint, label, tmp_path):
    lines = [coded((f"la casa {at}", "ironia")) for at in range(12)]
    earlier = write_jsonl(tmp_path / "earlier.jsonl", lines)
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "la casa 77"}])
    (line,) = label(source, "--keep-spans", "--extra-labels", "ironia", "--learn-from", earlier)
    assert line["spans"][0]["label"] == "ironia"
    options = {"model": joint, "keep_spans": True, "extra_labels": ["ironia"]}
    for given in (earlier, api.read(earlier, extra_labels=["ironia"])):
        assert api.label("la casa 77", learn_from=given, **options) == line["spans"]


def test_report_takes_other_coders(tmp_path):
    def coding(name, labels):
        lines = [coded((f"risposta {at}", label)) for at, label in enumerate(labels)]
        return write_jsonl(tmp_path / name, lines)

    first = coding("a.jsonl", ["comment", "opinion"] * 4)
    second = coding("b.jsonl", ["comment", "opinion"] * 3 + ["opinion", "comment"])
    assert "0.50" not in str(api.report(first, language="en").methods)
    for given in (second, [second], api.read(second), [api.read(second)]):
        assert "0.50" in str(api.report(first, language="en", agreement=given).methods)


def test_report_joins_attributes_to_files_and_to_records(tmp_path):
    lines = [coded((f"risposta {at}", "comment"), respondent=f"r{at}") for at in range(4)]
    study = write_jsonl(tmp_path / "study.jsonl", lines)
    people = tmp_path / "people.csv"
    people.write_text("respondent,ruolo\nr0,a\nr1,a\nr2,b\nr3,b\n")
    records = api.read(study)
    for source in (study, records):
        assert set(api.report(source, attributes=people, by="ruolo").groups["group"]) == {"a", "b"}
    assert records == api.read(study)


def test_write_makes_the_copy_that_convert_does(dialogic, tmp_path):
    line = coded(("Parlo con Anna.", "comment"), paese="Asolo")
    source, names = write_jsonl(tmp_path / "in.jsonl", [line]), tmp_path / "names.csv"
    names.write_text("nome,sostituto\nAnna,P1\n")
    flags = "--drop-columns", "paese", "--replace", names
    said = dialogic("convert", source, "-o", tmp_path / "a.jsonl", *flags)
    assert "Made 1 replacement." in said.err and "Wrote 1 record to" in said.err
    api.write(api.read(source), tmp_path / "b.jsonl", drop_columns="paese", replace=names)
    (copy,) = read_jsonl(tmp_path / "b.jsonl")
    assert copy["text"] == "Parlo con P1." and "paese" not in copy
    assert [copy] == read_jsonl(tmp_path / "a.jsonl")


@pytest.mark.parametrize("option", [{"granularity": "tiny"}, {"backend": "gpu"}, {"threads": 0}])
def test_a_bad_value_is_refused_by_its_name(option):
    with pytest.raises(api.InputError, match=next(iter(option))):
        api.label("Non so.", **option)
