"""Babel passes over a call that it cannot read, and the page would then show it in English."""

import re

from babel.messages.extract import extract_from_file
from support import ROOT

KEYWORDS = {"t": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
# Neither a definition, nor an example in a comment.
CALL = re.compile(rf"(?<!function )(?<!`)\b(?:{'|'.join(KEYWORDS)})\(")


def test_babel_finds_every_message_of_the_page():
    scripts = sorted((ROOT / "dialogic" / "workbench" / "page").rglob("*.js"))
    options = {"parse_template_string": True}
    written = {path: len(CALL.findall(path.read_text(encoding="utf-8"))) for path in scripts}
    found = {
        path: len(extract_from_file("javascript", path, KEYWORDS, options=options))
        for path in scripts
    }
    assert found == written and any(found.values())
