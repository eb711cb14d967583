"""The places where a model may cut a text."""

import re

_CHUNK = re.compile(r"\S+")
_LETTER = re.compile(r"[^\W_]")
_ADDRESS = re.compile(r"://|www\.|\w@\w")
# "basta...non", "no!Mai", "fine.Poi": posts often leave out the space after punctuation.
_GLUED = re.compile(r"(?<=[^\W_])(?:\.{2,}|[.!?…]*[!?…]|[,;:]|\.(?=[A-ZÈ][a-z]))(?=[^\W\d_])")
_OPENERS = re.compile(r"(?<!\S)(?:[«“‘(\[¿•–—-]+\s+)+$")
LINE_BREAKS = re.compile(r"[\n\r\v\f\x85\u2028\u2029]\s*")


def candidate_cuts(text: str) -> list[int]:
    """Offsets at which a span may start, other than the first.

    There is one before each word. Loose punctuation and emoji stay with the words before them,
    unless they open a line, a quotation or a bracket.
    """
    cuts: list[int] = []
    gap_start = None
    for chunk in _CHUNK.finditer(text):
        word = chunk.group()
        plain = word.isalnum()
        if not plain and not _LETTER.search(word):
            continue
        if gap_start is not None:
            cuts.append(gap_start + _cut_in_gap(text[gap_start : chunk.start()]))
        if not plain and not _ADDRESS.search(word):
            cuts.extend(chunk.start() + glued.end() for glued in _GLUED.finditer(word))
        gap_start = chunk.end()
    return cuts


def _cut_in_gap(gap: str) -> int:
    if gap.isspace():
        return len(gap)
    if line_ends := [match.end() for match in LINE_BREAKS.finditer(gap)]:
        return line_ends[-1]
    reach = max(0, len(gap) - 16)  # keeps the search linear on a long row of symbols
    openers = _OPENERS.search(gap, reach)
    return openers.start() if openers else len(gap)
