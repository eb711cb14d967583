"""The docs' examples are what the shipped model gives, and their links lead somewhere."""

import json
import re

import pytest
from support import ROOT

import dialogic as api

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("metrics/*/README.md")]
PAGES += [ROOT / "results" / "README.md"]
SCORES_DIFFER = 0.02  # rounding, and another CPU


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)[1]


def test_the_readmes_spans_are_the_models():
    shown = re.findall(r"^. (\w+) +(\d+)%  (.+)$", block("README.md", "text"), re.M)
    spans = api.label(" ".join(text for _, _, text in shown))
    assert len(shown) == 3
    assert [(span["label"], span["score"], span["text"]) for span in spans] == [
        (label, pytest.approx(int(share) / 100, abs=SCORES_DIFFER), text)
        for label, share, text in shown
    ]


def test_the_span_on_the_labelling_page_is_the_models():
    page = " ".join((ROOT / "docs" / "labelling.md").read_text("utf-8").split())
    span = api.label(re.search(r'the first span of "(.+?)"', page)[1], top_k=None)[0]
    shown = json.loads(block("docs/labelling.md", "json"))
    scores = {each["label"]: each["score"] for each in (span, *span["alternatives"])}
    for each in (shown, *shown["alternatives"]):
        assert each["score"] == pytest.approx(scores[each["label"]], abs=SCORES_DIFFER)
    unscored = {"score": None, "alternatives": None}
    assert shown | unscored == span | unscored


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    links = [
        (page, *link.partition("#")[::2])
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 100
    broken = [
        f"{page.name}: {path}#{anchor}"
        for page, path, anchor in links
        if not (target := page.parent / path if path else page).exists()
        or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
