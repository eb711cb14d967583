"""Every message has its Italian, and each front words the same message in its own way."""

import ast
import pickle
from pathlib import Path

from source_messages import facts_in, key_of, source_messages
from support import ROOT

from dialogic import InputError
from dialogic.inference.message import Message, Option, gettext, ngettext
from dialogic.messages import PageWording, catalogue


def test_every_message_has_an_italian_form():
    translated = {key_of(entry) for entry in catalogue("it").translated_entries()}
    assert len(source_messages()) > 500
    assert {key: at for key, at in source_messages().items() if key not in translated} == {}


def test_the_catalogue_holds_no_message_that_is_gone():
    assert {key_of(entry) for entry in catalogue("it")} - source_messages().keys() == set()


def test_a_translation_has_the_facts_of_its_english():
    for entry in catalogue("it"):
        facts = facts_in(entry.msgid_plural or entry.msgid)
        if entry.msgid_plural:
            one, many = entry.msgstr_plural[0], entry.msgstr_plural[1]
            its_own = facts_in(entry.msgid)
            assert facts_in(one) - {"count"} == its_own - {"count"}, entry.msgid
            assert facts_in(many) == facts, entry.msgid
        else:
            assert facts_in(entry.msgstr) == facts, entry.msgid


def _calls(*names):
    for path in sorted((ROOT / "dialogic").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in names:
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def test_every_message_is_given_its_facts():
    for place, call in _calls("gettext", "ngettext", "pgettext"):
        templates = {
            "gettext": call.args[:1],
            "ngettext": call.args[:2],
            "pgettext": call.args[1:2],
        }
        given = {each.arg for each in call.keywords}
        given |= {"count"} if call.func.id == "ngettext" else set()
        for template in templates[call.func.id]:
            assert isinstance(template, ast.Constant), place
            assert None in given or facts_in(template.value) <= given, place


def test_no_error_or_warning_goes_round_the_catalogue():
    bare = [
        place
        for place, call in _calls("InputError", "warn")
        if not call.args
        or any(isinstance(each, ast.Constant | ast.JoinedStr) for each in call.args)
    ]
    assert bare == []


def test_an_option_is_a_flag_in_a_terminal_and_a_control_on_a_page():
    error = InputError(
        Message(
            "{file}: 1 row.", {"file": Path("data", "a.csv"), "count": 1200}, "{file}: {count:,}."
        ),
        Message("Set {option}.", {"option": Option("header_row")}),
    )
    error = pickle.loads(pickle.dumps(error))  # as from the workbench's child process
    assert str(error) == f"{Path('data', 'a.csv')}: 1,200. Set --header-row."
    assert PageWording("it")(*error.args) == "a.csv: 1.200."
    with_control = PageWording("en", {"header_row": Message("Header")})
    assert with_control(*error.args) == "a.csv: 1,200. Set “Header”."


def test_a_count_chooses_the_form_in_either_language():
    one, many = (ngettext("{count:,} span", "{count:,} spans", count) for count in (1, 2500))
    assert (str(one), str(many)) == ("1 span", "2,500 spans")
    assert PageWording("it")([one, many]) == "1 stralcio, 2.500 stralci"


def test_a_users_braces_stay_text():
    assert (
        str(gettext('Did you mean "{name}"?', name="{x.__class__}"))
        == 'Did you mean "{x.__class__}"?'
    )
