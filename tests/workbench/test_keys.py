"""A key never decides something else."""

import random
import time
from copy import deepcopy
from dataclasses import dataclass, field, replace

import pytest
from browsing import burst, click, enter, labels, press, saved
from playwright.sync_api import expect
from studies import OTHERS, make_study, survey

from dialogic.records import is_checked
from dialogic.workbench.routes import coding

TYPED = {
    "prescription": "presc",
    "prediction": "prev",
    "non_answer": "non r",
    "description": "desc",
    "targeting": "rif",
    "possibility": "poss",
    "comment": "comm",
    "judgment": "giud",
}


@dataclass
class Meant:
    text: str
    label: str | None = None
    aside: bool = False
    starred: bool = False
    note: str = ""
    themes: list[str] = field(default_factory=list)


class Analyst:
    """Gives the keys of one action after another, and keeps what she means the study to hold."""

    def __init__(self, answers, seed):
        self.random = random.Random(seed)
        self.texts = [[Meant(text) for text, _ in answer] for answer in answers]
        self.text = self.index = 0
        self.before = None  # her last action, as long as it is one to undo

    @property
    def spans(self):
        return self.texts[self.text]

    @property
    def span(self):
        return self.spans[self.index]

    def act(self):
        """An action that does not apply here gives no keys."""
        often = [self.accept, self.take, self.search]
        others = [self.mistype, self.note, self.theme, self.give_up, self.aside, self.star]
        others += [self.back, self.uncheck, self.split, self.join, self.undo]
        while True:
            action = self.random.choice(often * 2 + others)
            before = deepcopy(self.texts), self.text, self.index
            if keys := action():
                self.before = before if action != self.undo and before[0] != self.texts else None
                return keys

    def go_on(self):
        due = [at for at, span in enumerate(self.spans) if not (span.label or span.aside)]
        if due:
            self.index = next((at for at in due if at > self.index), due[0])
        else:
            self.text, self.index = self.text + 1, 0

    def check(self, label):
        self.span.label, self.span.aside = label, False
        self.go_on()

    def accept(self):
        self.check(self.span.label or "opinion")
        return [self.random.choice(["Enter", "Space"])]

    def take(self):
        rank = self.random.randrange(5)
        self.check(["opinion", *OTHERS][rank])
        return [str(rank + 1)]

    def search(self):
        label, name = self.random.choice(list(TYPED.items()))
        self.check(label)
        return [*spelt(self.random.choice([name, name.upper(), name.capitalize()])), "Enter"]

    def mistype(self):
        mistake = self.random.choice([[*"dsec", "Enter"], ["x", "Backspace", "Backspace"]])
        return [*mistake, "Escape"]

    def note(self):
        added = self.random.choice(["Ok", "N.3", "D-1"])
        self.span.note += added
        return [".", *spelt(added), "Enter"]

    def theme(self):
        theme = self.random.choice(["Tv", "Uva"])
        self.span.themes = list(dict.fromkeys([*self.span.themes, theme]))
        return [",", *spelt(theme), "Enter"]

    def give_up(self):
        return [*self.random.choice([[".", "a"], [",", "a"], ["?"], spelt("P")]), "Escape"]

    def aside(self):
        self.span.aside = not self.span.aside
        if self.span.aside:
            self.go_on()
        return ["-"]

    def star(self):
        self.span.starred = not self.span.starred
        return ["*"]

    def back(self):
        if self.index:
            self.index -= 1
            return ["ArrowLeft"]

    def uncheck(self):
        self.span.label = None
        return [self.random.choice(["Backspace", "Delete"])]

    def split(self):
        first, comma, rest = self.span.text.partition(", ")
        if comma and "." not in first and not self.span.aside:
            second = replace(self.span, text=rest, label=None, note="")
            self.spans[self.index : self.index + 1] = replace(self.span, text=f"{first},"), second
            return ["/", "Enter"]

    def join(self):
        first, second = [*self.spans[self.index : self.index + 2], None][:2]
        if second and second == Meant(second.text) and not first.aside:
            whole = replace(first, text=f"{first.text} {second.text}", label=None)
            self.spans[self.index : self.index + 2] = [whole]
            return ["+"]

    def undo(self):
        if self.before:
            self.texts, self.text, self.index = self.before
            return ["Control+z"]


def spelt(typed):
    return [f"Shift+{each}" if each.isupper() else each.replace(" ", "Space") for each in typed]


def stored(span):
    marks = {key: span[key] for key in ("aside", "starred", "note", "themes") if key in span}
    return Meant(span["text"], span["label"] if is_checked(span) else None, **marks)


@pytest.mark.parametrize(
    ("actions", "key_seconds", "disk_seconds"),
    [(220, 0.1, 0), (70, 0, 0.15)],
    ids=["at 100 ms a key", "far ahead of the disk"],
)
def test_the_study_holds_what_she_meant(
    page, server, monkeypatch, actions, key_seconds, disk_seconds
):
    answers = [
        [(f"Frase {text} e {span}, col suo seguito.", "opinion") for span in range(1 + text % 3)]
        for text in range(actions)
    ]
    server.path = make_study(server.studies.folder / "Lungo.dialogic", survey(answers))
    decide = coding.decide
    monkeypatch.setattr(coding, "decide", lambda *all: time.sleep(disk_seconds) or decide(*all))
    analyst = Analyst(answers, seed=actions)
    enter(page, server)
    for _ in range(actions):
        for key in analyst.act():
            pressed = time.monotonic()
            page.keyboard.press(key)
            time.sleep(max(0, pressed + key_seconds - time.monotonic()))
    press(page, "z", "z")
    expect(page.locator("#finder")).to_have_value("zz")  # so every key before has had its turn
    assert [list(map(stored, each.spans)) for each in saved(page, server)] == analyst.texts
    expect(page.locator(".text .current .span")).to_have_text(analyst.span.text)


@pytest.mark.parametrize("mistake", [[*"dsec"], ["p", "Backspace"], [*"esc"]])
def test_a_mistyped_name_decides_nothing_and_nor_do_the_keys_that_follow(page, server, mistake):
    enter(page, server)
    burst(page, *mistake, "Enter", *"previs", "Enter", "Enter", "2")
    expect(page.locator("#finder")).to_have_value("")
    expect(page.locator(".chooser [role=alert]")).to_contain_text("Nulla è stato deciso")
    expect(page.locator(".held")).to_be_hidden()
    burst(page, *"Possibilità", "Enter", *"riferimento all'ob", "Enter")
    expect(page.locator(".about")).to_contain_text("Testo 2")
    assert labels(saved(page, server)) == ["possibility", "targeting"]


def test_the_help_opens_and_closes_in_turn_behind_a_slow_step(page, server):
    enter(page, server)
    burst(page, ">", "?", "Escape", "2")
    expect(page.locator("#progress")).to_contain_text("1 stralcio controllato")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_letters_search_wherever_the_focus_was_left(page, server):
    enter(page, server)
    page.get_by_label("Ordine").focus()
    press(page, *"comm", "Enter", then="Secondo me")
    press(page, "Enter", then="È un disastro")
    click(page, "Annulla")
    expect(page.locator(".about")).to_contain_text("Testo 1")
    press(page, "Enter", then="È un disastro")  # accepts, and does not press the button again
    assert labels(saved(page, server)) == ["comment", "opinion"]


def test_a_double_click_decides_once_and_on_a_word_only_selects(page, server):
    enter(page, server)
    page.locator(".tools .primary").dblclick()
    page.locator(".chip", has_text="sancire").dblclick()
    page.locator(".option").nth(1).dblclick()
    expect(page.locator(".text .current")).to_contain_text("nessuno fa")
    records = saved(page, server)
    assert labels(records) == ["description", "certify_reality", "comment"]
    page.locator(".text .span").first.dblclick(position={"x": 100, "y": 12})
    assert page.evaluate("getSelection().toString().trim()") == "disastro"
    assert saved(page, server) == records


def test_a_join_says_which_checks_it_took(page, server):
    enter(page, server)
    press(page, "Shift+Enter", then="È un disastro")
    press(page, "Shift+ArrowLeft", "+")
    expect(page.locator("#toast")).to_contain_text("avevano: descrizione, opinione")
    covered = """() => [...document.querySelectorAll("button")].filter((each) => {
        const [one, other] = [each, document.querySelector("#toast > div")];
        const [a, b] = [one, other].map((element) => element.getBoundingClientRect());
        const apart = a.right <= b.left || b.right <= a.left
            || a.bottom <= b.top || b.bottom <= a.top;
        return !apart && !other.contains(one);
    }).length"""
    assert page.evaluate(covered) == 0


def test_a_mac_is_shown_its_own_keys(page, server):
    page.add_init_script("Object.defineProperty(navigator, 'platform', {value: 'MacIntel'})")
    enter(page, server)
    press(page, "Enter", "Meta+z", "?")
    expect(page.get_by_role("dialog")).to_contain_text("⇧⌘Z")
    assert "Ctrl" not in page.content()
    assert labels(saved(page, server)) == []
