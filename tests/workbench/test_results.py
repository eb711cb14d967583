"""Reports and downloads, as the page asks for them."""

import json
from dataclasses import asdict

import pytest

from dialogic.files.registry import OUTPUT_SUFFIXES, READABLE_SUFFIXES
from dialogic.provenance import Provenance
from dialogic.records import Record, complete_span
from dialogic.reports.data.options import ReportOptions
from dialogic.study.files import write_study


def test_the_page_is_sent_the_defaults_and_formats_of_every_front(server):
    start = server("/api/start")
    assert start["report_options"] == json.loads(json.dumps(asdict(ReportOptions())))
    dropped = [start["formats"][kind] for kind in ("surveys", "interviews", "coded")]
    assert sorted(suffix for each in dropped for suffix in each) == sorted(READABLE_SUFFIXES)
    assert {*start["downloads"]["records"], *start["downloads"]["study"]} == set(OUTPUT_SUFFIXES)


def test_the_page_is_sent_the_italian_catalogue(server):
    module = server.send("/messages/it.js").content.decode()
    forms = json.loads(module.removeprefix("export default ").removesuffix(";"))
    assert forms["Sheet"] == "Foglio" and forms["spans\x04longer"] == "più lunghi"
    assert forms["{count:,} span"] == ["{count:,} stralcio", "{count:,} stralci"]


@pytest.mark.slow
def test_a_before_and_after_bar_leads_to_the_spans_of_those_who_answered_twice(server):
    def answer(who, when, label):
        text = f"Risposta di {who}, {when}."
        span = complete_span(text, {"start": 0, "end": len(text), "label": label})
        return Record(text, {"respondent": str(who), "fase": when}, spans=[span])

    records = [answer(who, "prima", "judgement") for who in range(13)]
    records += [answer(who, "dopo", "description") for who in range(12)]
    server.path = server.studies.folder / "Corso.dialogic"
    write_study(server.path, records, Provenance())
    options = server("/api/start")["report_options"] | {"paired": "fase"}
    sections = server("/report", options)["sections"]
    assert any('data-paired="yes"' in each["svg"] for part in sections for each in part["figures"])
    mark = {"by": "fase", "paired": "yes", "group": "prima"}
    rows = server("/excerpts", {"options": options, "mark": mark})["rows"]
    assert [row["text"] for row in rows] == [record.text for record in records[:12]]


@pytest.mark.slow
def test_every_download_that_is_offered_can_be_made(server):
    offered = server("/api/start")["downloads"]
    assert (
        "due persone"
        in server("/download", {"what": "agreement", "suffix": ".xlsx"}, 400)["message"]
    )
    for what in offered.keys() - {"agreement"}:
        for suffix in offered[what]:
            assert server("/download", {"what": what, "suffix": suffix}), (what, suffix)
    italian = server("/download", {"what": "italian_csv", "suffix": ".csv"})
    assert b';"STRALCIO";' in italian.splitlines()[0]
