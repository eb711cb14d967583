"""Reads the lines that a PDF prints, with where each stands on its page."""

import ctypes
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from threading import Lock

import pypdfium2
from pypdfium2 import raw

from ...inference.errors import InputError
from ...inference.message import gettext, ngettext
from ...notices import warn
from .. import limits
from ..packed.archives import readable
from .blocks import Block
from .pages import PrintedLine, join_paragraphs, without_margins

_ONE_AT_A_TIME = Lock()  # PDFium is not safe in threads
_LINE_END_HYPHEN = "\x02"  # as PDFium gives one
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": "-"})
_SCANNED_CHARACTERS = 80  # on a page that is a picture, such as a scanner's own name
_COLUMN_GAP = 2  # in heights of a line
_READ_A_SCAN = gettext(
    "Have its text recognised on your own computer, with a program such as NAPS2 or OCRmyPDF, and "
    "check the result. Or use the file from which it was printed."
)


def read_blocks(path: Path) -> list[Block]:
    """Reads a PDF's paragraphs, without page numbers and running heads."""
    limits.check_size(path, limits.MAX_PDF_BYTES)
    pages, scanned, numbers = list[list[PrintedLine]](), list[int](), list[str]()
    with _ONE_AT_A_TIME, readable(path), closing(_open(path)) as document:
        limits.check_pages(path, len(document))
        for number, page in enumerate(document, 1):
            with closing(page):
                pages.append(lines := list(_lines(page, numbers)))
                is_bare = sum(len(line.text) for line in lines) < _SCANNED_CHARACTERS
                scanned += [number] if is_bare and _is_picture(page) else []
    if len(scanned) == len(pages) or not any(pages):
        is_scan = gettext("{file} has no text to read: it may be a scan.", file=path)
        raise InputError(is_scan, _READ_A_SCAN, code="scan")
    if scanned:
        pictures = ngettext(
            "{file}: a page is a picture, whose words are not read (no. {pages}).",
            "{file}: {count:,} pages are pictures, whose words are not read (no. {pages}).",
            len(scanned),
            file=path,
            pages=scanned[:20],
        )
        warn(pictures, _READ_A_SCAN, code="scan")
    pages, left_out = without_margins(pages)
    warn(
        gettext("{file}: its lines are joined into paragraphs.", file=path),
        ngettext(
            'A page number or running head is left out: "{first}".',
            '{count:,} page numbers and running heads are left out, such as "{first}".',
            len(left_out),
            first=left_out[0],
        )
        if left_out
        else "",
        gettext("The line numbers are left out.") if numbers else "",
        code="pdf_read",
        details=list(dict.fromkeys(left_out)),
    )
    return list(join_paragraphs(pages))


def _open(path: Path) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(path.read_bytes())
    except pypdfium2.PdfiumError as error:
        if error.err_code != raw.FPDF_ERR_PASSWORD:
            raise ValueError("it is damaged, or in another format") from None
        raise InputError(
            gettext("{file} is protected by a password. Save a copy without it.", file=path),
            code="protected_file",
        ) from None


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    """Whether a picture covers much of it."""
    boxes = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > page.get_width() * page.get_height() / 4)


class _Word:
    def __init__(self, text: pypdfium2.PdfTextPage, characters: str, start: int, end: int) -> None:
        spelt = characters[start:end].replace(_LINE_END_HYPHEN, "-").translate(_LIGATURES)
        self.text = spelt.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self.left, self.bottom, _, top = text.get_charbox(start, loose=True)
        self.right, self.height = text.get_charbox(end - 1, loose=True)[2], top - self.bottom
        font = ctypes.create_string_buffer(200)
        raw.FPDFText_GetFontInfo(text, start, font, len(font), ctypes.c_int())
        name = font.value.lower()
        self.emphasis = "b" * (b"bold" in name) + "i" * (b"ital" in name or b"obli" in name)


def _line_numbers(words: Sequence[_Word]) -> list[_Word]:
    """The numbers that count up in the left margin, as they do beside many transcripts."""
    edge = min((word.left for word in words if not word.text.isdecimal()), default=0)
    numbers = [word for word in words if word.right < edge and len(word.text) < 7]
    downwards = sorted(numbers, key=lambda word: -word.bottom)
    steps = {int(two.text) - int(one.text) for one, two in pairwise(downwards)}
    return numbers if len(steps) == 1 and min(steps) > 0 else []


def _lines(page: pypdfium2.PdfPage, left_out: list[str]) -> Iterator[PrintedLine]:
    with closing(page.get_textpage()) as text:
        codes = (raw.FPDFText_GetUnicode(text, at) for at in range(text.count_chars()))
        characters = "".join(chr(code or 0xFFFD) for code in codes)
        found = re.finditer(rf"[^\s{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?", characters)
        printed = [_Word(text, characters, *each.span()) for each in found]
    numbers = _line_numbers(printed)
    left_out += [word.text for word in numbers]
    lines: list[list[_Word]] = []
    for word in (word for word in printed if word not in numbers):
        if not lines or abs(word.bottom - lines[-1][-1].bottom) > 0.6 * word.height:
            lines.append([])
        lines[-1].append(word)
    width, height = page.get_size()
    for words in lines:
        first, spelt = words[0], words[0].text
        gaps = [word.left - before.right for before, word in pairwise(words)]
        is_justified = len(gaps) > 1 and max(gaps) < 1.05 * min(gaps)
        for gap, word in zip(gaps, words[1:], strict=True):
            spelt += "\t" if gap > _COLUMN_GAP * word.height and not is_justified else " "
            spelt += word.text
        yield PrintedLine(
            spelt,
            [(word.text + " ", word.emphasis) for word in words],
            left=first.left / width,
            right=words[-1].right / width,
            first_word=(first.right - first.left + first.height / 4) / width,
            depth=1 - first.bottom / height,
            height=first.height / height,
        )
