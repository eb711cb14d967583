"""The messages in the source, as Babel finds them."""

from functools import cache
from string import Formatter

from babel.messages.extract import extract_from_dir
from support import ROOT

_METHODS = [("**.py", "python"), ("**/templates/*.html", "jinja2"), ("**.js", "javascript")]
_OPTIONS = {"**.js": {"parse_template_string": True}, "**/templates/*.html": {"silent": "false"}}
_PLURAL, _CONTEXT = (1, 2), ((1, "c"), 2)
_KEYWORDS = {"gettext": None, "t": None, "ngettext": _PLURAL, "pgettext": _CONTEXT}


@cache
def source_messages():
    """For each message's context, English and English plural, the place where it stands."""
    found = extract_from_dir(ROOT / "dialogic", _METHODS, _OPTIONS, _KEYWORDS)
    return {
        (context, *(english if isinstance(english, tuple) else (english, None))): f"{file}:{line}"
        for file, line, english, _comments, context in found
    }


def key_of(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural or None


def facts_in(template):
    return {name for _text, name, _spec, _conversion in Formatter().parse(template) if name}
