"""The chapters of a Project Gutenberg text, without boilerplate, contents lists or headings."""

import re
from collections.abc import Iterable
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

_START = re.compile(r"^\*+ ?START OF .*$", re.MULTILINE)
_END = re.compile(r"^(\*+ ?END OF |End of (the )?Project Gutenberg)", re.MULTILINE | re.IGNORECASE)
_PARAGRAPH = re.compile(r"(\n*)((?:.+\n?)+)")
# A book numbers its chapters in one of these styles.
_STYLES = [
    re.compile(r"(?i:chapter|letter|stave) ([IVXLC]+|\d+)\b"),
    re.compile(r"([IVXLC]+)(?:\.?$|\. [^a-z])"),
    re.compile(r"(\d{1,3})(?:\.?$|\.? [A-Z“\"])"),
]
_UNNUMBERED = re.compile(r"(epilogue|conclusion)\.?$", re.IGNORECASE)
# What follows one of these, up to the next chapter, belongs to none.
_OUTSIDE = re.compile(
    r"(?i:book|part|volume) ([IVX]+|\d+|(?i:one|two|three|four|five|six|the \w+))(\W|$)"
    r"|(THE END|FINIS|NOTE|APPENDIX)\.?$|(?i:a note on the text|transcriber.s note)"
)
_DECORATION = re.compile(r"\[(Illustration|Footnote).*|[\W\d_]*$")
_OPENING_CAPITALS = re.compile(r"^\|?(\W*[A-Z])((?:[A-Z’']| (?=[A-Z]{2}))*)\b")
_HEADING_CHARACTERS = 120
_SHORTEST_CHAPTER = 200  # words: an entry in a list of contents has fewer below it
_FEWEST_CHAPTERS = 3


class _Paragraph(NamedTuple):
    text: str
    blank_lines: int  # above it


def find_chapters(book: str) -> list[list[str]]:
    """Each chapter's paragraphs."""
    book = re.sub(r"[^\S\n]+\n", "\n", re.sub(r"\r+\n|\r", "\n", book) + "\n")
    body = _END.split(_START.split(book, maxsplit=1)[-1], maxsplit=1)[0]
    paragraphs = [
        _Paragraph(" ".join(text.split()), len(gap)) for gap, text in _PARAGRAPH.findall(body)
    ]
    starts = max((_numbered(paragraphs, style) for style in _STYLES), key=len)
    if len(starts) < _FEWEST_CHAPTERS:
        titles = (at for at, each in enumerate(paragraphs) if each.blank_lines > 2)
        starts = _with_text(paragraphs, [at for at in titles if paragraphs[at].text.isupper()])
    chapters = (
        _prose([each.text for each in paragraphs[start + 1 : end]])
        for start, end in pairwise([*starts, len(paragraphs)])
    )
    return [chapter for chapter in chapters if chapter]


def _numbered(paragraphs: list[_Paragraph], style: re.Pattern[str]) -> list[int]:
    """The headings with text below them, from chapter 1 on. Editions misnumber later ones."""
    numbers = {}
    for at, (text, _) in enumerate(paragraphs):
        if len(text) <= _HEADING_CHARACTERS and (match := style.match(text)):
            numbers[at] = match[1].lstrip("0")
        elif _UNNUMBERED.match(text):
            numbers[at] = ""
    # A preface may follow the last entry in a list of contents, but that entry is no chapter 1.
    return list(
        dropwhile(lambda at: numbers[at] not in ("1", "I"), _with_text(paragraphs, numbers))
    )


def _with_text(paragraphs: list[_Paragraph], headings: Iterable[int]) -> list[int]:
    return [
        start
        for start, end in pairwise([*headings, len(paragraphs)])
        if end == len(paragraphs)
        or sum(each.text.count(" ") + 1 for each in paragraphs[start:end]) >= _SHORTEST_CHAPTER
    ]


def _prose(paragraphs: list[str]) -> list[str]:
    def inside(text: str) -> bool:
        return len(text) > _HEADING_CHARACTERS or not _OUTSIDE.match(text)

    kept = [text for text in takewhile(inside, paragraphs) if not _DECORATION.match(text)]
    while kept and _is_title(kept[0]):
        del kept[0]
    if kept:  # "AFTER dinner" marks a chapter's start as plainly as a heading does
        kept[0] = _OPENING_CAPITALS.sub(lambda match: match[1] + match[2].lower(), kept[0])
    return kept


def _is_title(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{4,}", text.replace("_continued_", ""))
    capitalised = all(word[0].isupper() for word in words)
    spoken = re.search(r"[.!?,][\"”’']", text) and not (text.isupper() and len(words) > 1)
    unfinished = text[-1].isalnum() or text[0] + text[-1] in ("__", "()")
    return len(text) <= _HEADING_CHARACTERS and not spoken and (capitalised or unfinished)
