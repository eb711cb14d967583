"""Reads the paragraphs of a .docx file."""

from pathlib import Path

import docx
from docx.oxml.ns import qn

from ..inference.errors import InputError, first_line
from .limits import check_archive

_TEXT_TAGS = {qn(f"w:{name}") for name in ("t", "tab", "ptab", "br", "cr", "noBreakHyphen")}
# Tracked changes count as accepted, and a text box's fallback repeats the box.
_SKIPPED = "ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback']"


def read_paragraphs(path: Path) -> list[str]:
    """The body in order, with tables and text boxes, which `Document.paragraphs` leaves out."""
    check_archive(path)
    try:
        body = docx.Document(str(path)).element.body
    except PermissionError:
        raise
    except Exception as error:  # a damaged file fails in zip, XML or docx code alike
        raise InputError(f"{path} is not a readable Word file ({first_line(error)}).") from None
    paragraphs: dict[object, list[str]] = {each: [] for each in body.iter(qn("w:p"))}
    for element in body.xpath(f".//w:p//w:r/*[not({_SKIPPED})]"):
        if element.tag in _TEXT_TAGS:
            paragraphs[next(element.iterancestors(qn("w:p")))].append(str(element))
    return ["".join(parts) for parts in paragraphs.values()]
