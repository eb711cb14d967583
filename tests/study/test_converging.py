"""Three coders work at random, each in her own copy, and merge in a random order."""

import itertools
import random
import secrets
import time
from contextlib import suppress

import pytest
from studies import (
    code,
    contents,
    frozen,
    holds,
    make_study,
    merge,
    originals,
    seen,
    suggested,
)
from support import assert_contract

from dialogic.inference.errors import InputError
from dialogic.records import is_checked
from dialogic.study import codebook, history, mending, teams
from dialogic.study.decisions import decided
from dialogic.study.erasing import Target, erase
from dialogic.study.imports import add_records
from dialogic.study.log.derived import Deriver
from dialogic.study.log.overview import Overview
from dialogic.study.log.rule import TextLog
from dialogic.study.renaming import replace_name
from dialogic.study.store import SPANS, STUDY

# No two use the same label, so a label tells whose decision it was.
LABELS = {
    "Anna": ["targeting", "evaluation"],
    "Bice": ["reshaping", "implication"],
    "Carla": ["anticipation", "confirmation"],
}
KINDS = ["label"] * 5 + ["uncheck", "split", "join", "move", "themes", "note", "aside"]


class Coder:
    def __init__(self, name, study, generator):
        self.name, self.study, self.random = name, study, generator
        self.gone = []  # words that no copy may hold in the end

    def act(self):
        acts = [self.decide] * 12 + [self.undo] * 3 + [self.settle] * 2
        acts += [self.redo, self.edit, self.add, self.define, self.rename, self.sample, self.remove]
        with suppress(InputError):
            self.random.choice(acts)()

    def number(self):
        layer = teams.working_layer(self.study, self.name)
        return self.random.choice(
            self.study.numbers() if layer == SPANS else self.study.having(layer)
        )

    def decide(self):
        number, choice = self.number(), self.random.choice
        code(
            self.study,
            number,
            choice(KINDS),
            self.name,
            span=choice([0, 0, 1]),
            label=choice(LABELS[self.name]),
            at=self.random.randrange(len(self.study.text(number))),
            note=choice(["", "Sentire Rossi", f"Nota di {self.name}"]),
            themes=tuple(self.random.sample(["casa", "verde", "sera"], choice([0, 1, 2]))),
        )

    def undo(self):
        history.undo(self.study, self.name)

    def redo(self):
        history.redo(self.study, self.name)

    def settle(self):
        for number, _ in teams.conflicts(self.study)[:1]:
            sides, parts = teams.compare(self.study, number)
            chosen = self.random.choice(parts)["start"], self.random.choice(list(sides)), None
            teams.settle(self.study, self.name, number, seen(self.study, number), *chosen)

    def edit(self):
        words = self.study.text(number := self.number()).split(" ")
        words.insert(self.random.randrange(len(words)), "proprio")
        mending.edit_text(self.study, self.name, number, " ".join(words))
        mending.set_field(self.study, self.name, [number], "zona", self.name)

    def add(self):
        text = f"La risposta numero {self.random.randrange(4)} di un altro file."
        add_records(self.study, self.name, [suggested([(text, "comment")], file="altro.csv")])

    def define(self):
        codebook.define(self.study, self.name, "opinion", f"Secondo {self.name}.")

    def rename(self):
        mending.rename_theme(self.study, self.name, "casa", self.random.choice(["verde", None]))

    def sample(self):
        teams.end_blind(self.study, self.name)
        teams.draw_blind_sample(self.study, self.name, self.random.choice(list(LABELS)), 1, True)

    def remove(self):
        if self.random.random() < 0.5:
            replace_name(self.study, self.name, "piazza", f"[LUOGO {self.name}]")
            self.gone.append("piazza")
        else:
            erase(self.study, self.name, Target("text", 4))
            self.gone.append("agire")


def state(study):
    """All that people decided, by the ids that the copies share."""
    numbers = study.numbers()
    conflicts = dict(teams.conflicts(study))
    texts = {
        text_id: (
            record.text,
            record.fields,
            decided(record.spans) if any(map(is_checked, record.spans)) else None,
            [span["note"] for span in record.spans if "note" in span],
            {theme for span in record.spans for theme in span.get("themes", ())},
            originals(study, number),
            conflicts.get(number),
        )
        for number, text_id, record in zip(
            numbers, study.text_ids(numbers), contents(study), strict=True
        )
    }
    blind = {coder: sorted(map(str, codings)) for coder, codings in frozen(study).items()}
    samples = [(each["coder"], each["texts"], each["open"]) for each in teams.blind_samples(study)]
    return texts, blind, samples, study.get(STUDY, "codebook")


def standing_steps(study):
    return set(study.rows("SELECT id, coder FROM steps WHERE NOT hidden AND kind != 'merge_here'"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_all_copies_end_alike_and_no_decision_is_lost_or_miscredited(
    seed, open_study, copy_of, tmp_path, monkeypatch
):
    generator, ticks = random.Random(seed), itertools.count(10**18, 10**9)
    random.seed(seed)
    monkeypatch.setattr(secrets, "randbits", generator.getrandbits)
    first = open_study(make_study(tmp_path / "studio.dialogic"))
    coders = [Coder(name, copy_of(first, name), generator) for name in LABELS]
    wrong_by = {name: generator.randint(-200, 200) * 10**9 for name in LABELS}
    for _ in range(200):
        coder, other = generator.sample(coders, 2)
        monkeypatch.setattr(time, "time_ns", lambda name=coder.name: next(ticks) + wrong_by[name])
        if generator.random() < 0.08:
            merge(coder.study, other.study, coder.name)
        else:
            coder.act()
    made = {
        step
        for coder in coders
        for step in standing_steps(coder.study)
        if step[1] == coder.name.lower()
    }
    hers = {coder.name: own_checks(coder.study, coder.name) for coder in coders}

    pairs = list(itertools.permutations(coders, 2))
    for coder, other in [*generator.sample(pairs, 6), *generator.sample(pairs, 6)]:
        merge(coder.study, other.study, coder.name)
    assert all(merge(coder.study, other.study, coder.name).nothing_new for coder, other in pairs)
    for coder in coders:
        study, stored = coder.study, state(coder.study)
        assert stored == state(coders[0].study)
        assert made <= standing_steps(study)
        for name, before in hers.items():
            now = own_checks(study, name)
            assert all(now[key] == labels for key, labels in before.items() if key in now)
            assert {label for labels in now.values() for label in labels} <= set(LABELS[name])
        assert not any(holds(study.path, words) for each in coders for words in each.gone)
        for record in contents(study):
            assert_contract(record.text, record.spans)
        with study.transaction():
            assert Deriver(study).texts(study.numbers()) == []  # nothing stored was out of date


def own_checks(study, name):
    """By a text's id and wording, the labels of her own open coding."""
    overview, found = Overview.read(study), {}
    for number, text_id in zip(study.numbers(), study.text_ids(study.numbers()), strict=True):
        log = TextLog(study, number, overview)
        pieces = log.own_coding(name.lower()).pieces
        found[text_id, log.text] = [each.value["label"] for each in pieces if "label" in each.value]
    return found
