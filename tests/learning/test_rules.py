"""What `suggest` may never do, on seeded random studies."""

import random
from copy import deepcopy
from dataclasses import replace

import pytest
from support import assert_contract, awkward_texts, cuts_and_labels, random_texts

from dialogic.inference.cuts import candidate_cuts
from dialogic.inference.repertoires import LABELS
from dialogic.inference.spans import partition
from dialogic.learning.learner import Learner
from dialogic.learning.suggesting import suggest_again
from dialogic.records import STRATUM_FIELD, Record, complete_span, is_checked

STATES = [
    {"score": 0.3},
    {"score": 0.3, "checked": False},
    {"score": 0.3, "checked": True, "coder": "A"},
    {"score": 0.3, "checked": True, "bulk": True},
    {"suggestion": {"label": "judgment", "score": 0.2}},
    {},
    {"label": "ironia"},
    {"label": None},
    {"label": None, "checked": True},
]
MARKS = [
    {"cut": "person"},
    {"note": "=da rivedere"},
    {"themes": ["casa", "lavoro"]},
    {"aside": True},
    {"fields": {"riga": 3}},
    {"of_another_tool": [1]},
]
THE_MACHINES = {"label", "family", "score", "alternatives", "suggestion", "checked"}
TEXTS = [text for text in awkward_texts() if len(text) < 400] + random_texts(40)


def random_study(seed, states=STATES):
    generator = random.Random(seed)
    records = []
    for text in generator.choices(TEXTS, k=60):
        # A person may cut inside a word, where the model never would.
        places = [*candidate_cuts(text), *generator.choices(range(len(text) + 1), k=2)]
        is_untouched = generator.random() < 0.3
        spans = []
        for span in partition(text, generator.sample(places, generator.randrange(3))):
            stored = {"start": span.start, "end": span.end, "label": generator.choice(LABELS[:5])}
            stored |= STATES[0] if is_untouched else generator.choice(states)
            if not is_untouched and generator.random() < 0.3:
                stored |= generator.choice(MARKS)
            spans.append(complete_span(text, stored))
        fields = {"question": generator.choice("AB"), "età": generator.randrange(99), "x": None}
        records.append(Record(text, fields, "question", spans if generator.random() < 0.9 else []))
    return records


def marks(span):
    return {key: value for key, value in span.items() if key not in THE_MACHINES}


def but_suggested_themes(span):
    return {key: value for key, value in span.items() if key != "suggested_themes"}


def unread_again(span):
    """Of the states above, only the one in bulk was accepted unread."""
    if not span.get("bulk"):
        return span
    return {key: value for key, value in span.items() if key not in ("checked", "bulk")}


def is_a_persons(span):
    return is_checked(span) or marks(span).keys() > {"start", "end", "text"}


@pytest.mark.parametrize("seed", range(12))
def test_a_persons_work_is_never_changed(store, seed):
    study = random_study(seed)
    keep_spans, audit, earlier = seed % 2, seed % 3 * 5, random_study(99) if seed > 8 else []
    given = deepcopy(study)
    after = suggest_again(study, store, earlier, keep_spans, audit).records
    assert study == given
    assert sum(record.audit is not None for record in after) == audit
    assert sum(old.spans != new.spans for old, new in zip(study, after, strict=True)) > 10
    for old, new in zip(study, after, strict=True):
        fields = {name: value for name, value in new.fields.items() if name != STRATUM_FIELD}
        assert (new.text, fields, new.question) == (old.text, old.fields, old.question)
        assert_contract(new.text, new.spans)
        if new.audit is not None:  # what was accepted unread is to be read, once it is drawn
            old = replace(old, spans=[*map(unread_again, old.spans)])
        checked = [but_suggested_themes(x) for x in new.spans if is_checked(x)]
        assert checked == [x for x in old.spans if is_checked(x)]
        assert all(x["label"] and "score" in x for x in new.spans if not is_checked(x))
        if old.spans and (keep_spans or any(map(is_a_persons, old.spans))):
            for was in old.spans:
                parts = [x for x in new.spans if was["start"] <= x["start"] < was["end"]]
                if was["label"] or "cut" in was or keep_spans:
                    assert len(parts) == 1
                whole = parts[0] | {"end": parts[-1]["end"], "text": was["text"]}
                assert marks(was).items() <= marks(whole).items()
                assert all(part.get("themes") == was.get("themes") for part in parts)


@pytest.mark.parametrize("seed", range(3))
def test_with_no_checks_nothing_changes(store, seed):
    study = [record for record in random_study(seed, STATES[:2]) if record.spans]
    done = suggest_again(study, store)
    for old, new in zip(study, done.records, strict=True):
        assert replace(new, spans=[*map(but_suggested_themes, new.spans)]) == old
    assert [*map(str, done.account())][:2] == [
        "There is no checked span to learn from.",
        "No suggestion changed.",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_second_round_learns_nothing_from_the_first(store, seed):
    first = suggest_again(random_study(seed, STATES[:7]), store).records
    second = suggest_again(first, store)
    assert second.records == first
    assert any(str(line).startswith("0 of ") for line in second.account())


@pytest.mark.parametrize("seed", range(3))
def test_a_persons_coding_never_reaches_the_machines_in_an_audit(store, seed):
    study = suggest_again(random_study(seed, STATES[:7]), store, audit=20).records

    def checked_as(label):
        return [
            replace(x, spans=[complete_span(x.text, vars(*partition(x.text)) | {"label": label})])
            if x.audit
            else x
            for x in study
        ]

    for label in ("judgment", "sarcasmo"):
        for old, new in zip(study, suggest_again(checked_as(label), store).records, strict=True):
            assert new.audit == old.audit


def test_a_sample_teaches_and_keeps_a_coding_that_never_saw_it(store, answers, as_records):
    study = as_records(answers(40, parts=2))
    done = suggest_again(study, store, earlier=study, audit=10)
    sample = [record for record in done.records if record.audit]
    assert len(done.learner.checks) == 80
    for record, spans in zip(sample, Learner([], store).label(sample), strict=True):
        assert cuts_and_labels(record.audit["spans"]) == cuts_and_labels(spans)


def test_suggestions_accepted_unread_teach_nothing(store, answers, as_records, guessed):
    study = as_records(guessed(answers(5)))
    for record, more in zip(study, [{}, {"bulk": True}, {"bulk": True}], strict=False):
        record.spans[0] |= {"checked": True, **more}
    study[2].spans[0] |= {"label": "judgment", "suggestion": {"label": "comment", "score": 0.5}}
    assert [check.record for check in Learner(study, store).checks] == [0, 2]
