"""Interviews with no tags, whose questions stand out by their look or by their numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from .lines import ANSWERING, ASKING, Line
from .speakers import asks_something
from .tags import TITLE, is_front_matter

_NUMBER = re.compile(
    r"(?:(?:[DQ]|Domanda) ?)?\d{1,3}(?:\.\d{1,2}[.)]?|\.?[a-z][.)]|[.)]| [-–])"
    r"(?:\s+(?=\D)|(?<=[.)])(?=[A-ZÀ-Ü]))"
)
_SENTENCE_END = re.compile(r"[.?!:…][\"”»')\]]*$")
_AFTER_A_QUESTION = re.compile(r"^[?!.:]*\s*")
_LONGEST_TITLE = 120  # characters


def by_questions(lines: Sequence[Line], any_question: bool = False) -> list[Line]:
    """The lines, each given to who asks or who answers. None at all if no questions stand out.

    With `any_question`, a question mark at the end of a line is enough.
    """
    kept = [line for line in map(Line.stripped, lines) if line.text]
    apart = [part for line in kept for part in _question_apart(line)]
    candidates = [(apart, list(map(look, apart))) for look in _LOOKS] + [(kept, _numbered(kept))]
    scores = [_score(*candidate) for candidate in candidates]
    if max(scores) > 0:
        return list(_given(*candidates[scores.index(max(scores))]))
    marks = [line.text.endswith("?") for line in kept]
    return list(_given(kept, marks)) if any_question and _score(kept, marks) > 0 else []


_LOOKS: tuple[Callable[[Line], bool], ...] = (
    lambda line: bool(line.emphasis) or line.is_heading,
    lambda line: "b" in line.emphasis or line.is_heading,
    lambda line: "i" in line.emphasis,
    lambda line: not line.emphasis,  # the answers stand out
)


def _asks(line: Line) -> bool:
    return asks_something(line.text)


def _question_apart(line: Line) -> list[Line]:
    """A question in bold or italics may share its paragraph with what answers it."""
    parts, rest = [], line.text
    for stretch in line.emphasised:
        before, found, after = rest.partition(stretch)
        answer = _AFTER_A_QUESTION.sub("", after)
        question = line._replace(text=(found + after.removesuffix(answer)).strip(), emphasis="bi")
        is_whole = not answer or _SENTENCE_END.search(question.text)
        # After a colon, or with nothing after it, it is a question that the speaker quotes.
        is_probe = before.rstrip().endswith((".", "?", "!", "…")) and answer[:1].isupper()
        if found and is_whole and _asks(question) and (not before or is_probe):
            parts += [Line(before.strip()), question]
            rest = answer
    return [part for part in (*parts, Line(rest)) if part.text] if parts else [line]


def _numbered(lines: Sequence[Line]) -> list[bool]:
    """An answer may hold a list too, whose items follow each other and ask nothing."""
    marks: list[bool] = []
    for is_item, run in groupby(lines, lambda x: x.is_listed or bool(_NUMBER.match(x.text))):
        items = list(run)
        marks += [is_item and (len(items) == 1 or _asks(line)) for line in items]
    return marks


def _score(lines: Sequence[Line], marks: Sequence[bool]) -> float:
    """How much more often the marked lines ask than the others. 0 if they are no questions."""
    titles = _titles(lines, marks)
    said = [
        pair
        for pair, is_title in zip(zip(lines, marks, strict=True), titles, strict=True)
        if not is_title
    ]
    asked = [_asks(line) for line, is_marked in said if is_marked]
    others = [line.text.endswith("?") for line, is_marked in said if not is_marked]
    answered = sum(one and not two and _asks(line) for (line, one), (_, two) in pairwise(said))
    if answered < 2 or sum(asked) < len(asked) / 2:
        return 0
    margin = sum(asked) / len(asked) - sum(others) / len(others)
    return margin if margin > 0.25 else 0


def _titles(lines: Sequence[Line], marks: Sequence[bool]) -> list[bool]:
    """All that comes before the first question, and the title and front matter of a later part."""
    titles, has_begun = list[bool](), False
    for at, (line, is_marked) in enumerate(zip(lines, marks, strict=True)):
        key, colon, _ = line.text.partition(":")
        is_open = len(line.text) < _LONGEST_TITLE and not _SENTENCE_END.search(line.text)
        is_answer = not is_marked and at > 0 and marks[at - 1] and not titles[-1]
        stands_out = is_marked or line.is_heading or (bool(line.emphasis) and not is_answer)
        next_asks = at + 1 < len(lines) and marks[at + 1]
        is_title = bool(
            TITLE.fullmatch(line.text)
            or (is_open and stands_out and not _asks(line) and (next_asks or not has_begun))
            or (colon and is_front_matter(key) and (at == 0 or titles[-1]))
        )
        has_begun |= is_marked and not is_title
        titles.append(is_title or not has_begun)
    return titles


def _given(lines: Sequence[Line], marks: Sequence[bool]) -> Iterator[Line]:
    for line, is_marked, is_title in zip(lines, marks, _titles(lines, marks), strict=True):
        if is_title:
            yield Line(line.text, is_heading=True)
        elif is_marked:
            number = _NUMBER.match(line.text)
            yield Line(line.text[number.end() if number else 0 :], ASKING)
        else:
            yield Line(line.text, ANSWERING)
