"""From printed lines back to the paragraphs that were typed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from .blocks import Paragraph, paragraph, shared_emphasis

_MARGIN = 0.12  # of a page's height, at its top and at its foot
_SLACK = 0.01  # of its width, for a space that is wider than we reckon
_HEAD_LINES = 3
_PAGE_NUMBER = re.compile(r"\W*(p(ag(ina|e)?)?\.? ?)?\d{1,4}( ?(/|di|of) ?\d{1,4})?\W*", re.I)
_SENTENCE_END = re.compile(r"[.?!…:#][\"”»')\]]*$")
# A speaker's tag, a time stamp, or an item of a list.
_OPENER = re.compile(r"[A-ZÀ-Ü][\w.]*( [A-Z\d][\w.]*){0,2} ?[:\t]|\[|\d{1,3}[.)]\s|[•–-]\s")
_CODE = re.compile(r"[A-Z]{1,3}\d{0,3}\.?[:\t]")
_KEEPS_HYPHEN = {"ex", "socio", "psico", "post", "e", "day", "week", "part", "full", "check", "on"}


class PrintedLine(NamedTuple):
    """Its measures are shares of the page's width or height."""

    text: str
    words: Sequence[tuple[str, str]]  # each with a space after it, and its emphasis
    left: float
    right: float
    first_word: float  # its width, with a space
    depth: float  # from the top
    height: float

    @property
    def emphasis(self) -> str:
        return shared_emphasis(self.words)


Pages = Sequence[Sequence[PrintedLine]]


def without_margins(pages: Pages) -> tuple[list[list[PrintedLine]], list[str]]:
    """The pages without their numbers and running heads, and the text of those."""
    steps = [abs(two.depth - one.depth) for page in pages for one, two in pairwise(page)]
    margins = [_in_margins(page, median_low(steps) if len(steps) > 20 else 0) for page in pages]
    counts = Counter(key for lines in margins for key in set(map(_likeness, lines)))
    # A head may stand in the body once, as the title. A speaker's name stands there often.
    in_body = Counter(
        _likeness(line)[0]
        for page, lines in zip(pages, margins, strict=True)
        for line in page
        if line not in lines
    )
    kept, left_out = [], []
    for page, lines in zip(pages, margins, strict=True):
        least = max(2, (len(pages) - 1) // 2)  # odd and even pages may differ, and the first too
        running = [
            line
            for line in lines
            if _PAGE_NUMBER.fullmatch(line.text)
            or (counts[key := _likeness(line)] >= least and in_body[key[0]] < 2)
        ]
        kept.append([line for line in page if line not in running])
        left_out += [line.text for line in running]
    return kept, left_out


def _in_margins(page: Sequence[PrintedLine], step: float) -> list[PrintedLine]:
    """The lines at the top and at the foot that more than the usual `step` sets apart."""
    downwards, found = sorted(page, key=lambda line: line.depth), list[PrintedLine]()
    for lines in (downwards, downwards[::-1]):
        for at, line in enumerate(lines[:_HEAD_LINES]):
            if _MARGIN < line.depth < 1 - _MARGIN or _CODE.match(line.text):
                break
            gap = abs(lines[at + 1].depth - line.depth) if at + 1 < len(lines) else 1
            is_outer = not _MARGIN / 2 < line.depth < 1 - _MARGIN / 2
            is_number = at == 0 and _PAGE_NUMBER.fullmatch(line.text) and line.left > 0.3
            if gap > max(1.3 * line.height, 1.05 * step) or is_outer or is_number:
                found += [each for each in lines[: at + 1] if each not in found]
    return found


def _likeness(line: PrintedLine) -> tuple[str, bool]:
    return re.sub(r"\d+", "", line.text), line.depth < 0.5


def join_paragraphs(pages: Pages) -> Iterator[Paragraph]:
    """Joins each line to the one before it, if that one ended for lack of room."""
    lines = [line for page in pages for line in page]
    wraps = [pair for pair in pairwise(lines) if _goes_on(*pair)]
    steps = [two.depth - one.depth for one, two in wraps if two.depth > one.depth]
    edge = max((line.right for line in lines), default=1)
    if not wraps:  # the longest line may then stop short of the margin
        edge = max(edge, 1 - min((line.left for line in lines), default=0))
    step = median(steps) if steps else None
    compounds = {word for line in lines for word in re.findall(r"\w+-\w+", line.text.lower())}
    run: list[PrintedLine] = []
    for line in lines:
        if run and not _is_wrapped(run[-1], line, edge, step or 1.2 * line.height):
            yield _paragraph(run, compounds)
            run = []
        run.append(line)
    yield from [_paragraph(run, compounds)] if run else []


def _goes_on(before: PrintedLine, line: PrintedLine) -> bool:
    """Whether a sentence plainly runs from a long line into the next."""
    return before.right > 0.4 and line.text[0].islower() and not _SENTENCE_END.search(before.text)


def _is_wrapped(before: PrintedLine, line: PrintedLine, edge: float, step: float) -> bool:
    if line.depth - before.depth > 1.25 * step or _CODE.match(line.text):
        return False
    if _goes_on(before, line):
        return True
    starts_anew = _OPENER.match(line.text) or line.emphasis != before.emphasis
    if starts_anew and _SENTENCE_END.search(before.text):
        return False
    return before.right + line.first_word > edge - _SLACK


def _paragraph(lines: Sequence[PrintedLine], compounds: Collection[str]) -> Paragraph:
    pieces = []
    for line, after in pairwise(lines):
        one, two = re.search(r"(\w{1,40})-$", line.text), re.match(r"\w+", after.text)
        if not (one and two):
            pieces.append(line.text + " ")
        elif one[1].lower() in _KEEPS_HYPHEN or (one[0] + two[0]).lower() in compounds:
            pieces.append(line.text)
        else:
            pieces.append(line.text[:-1] if two[0].islower() else line.text)
    words = [word for line in lines for word in line.words]
    return paragraph("".join([*pieces, lines[-1].text]), words)
