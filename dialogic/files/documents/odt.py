"""Reads a .odt file as its author sees it: tracked changes accepted, and hidden text left out."""

import re
from collections.abc import Iterator
from pathlib import Path

from .. import limits
from ..packed.archives import Element, attribute, local_name, open_archive, parse_part
from .blocks import Block, DocumentTable, paragraph, paragraphs_of, warn_of_notes

_SIGNS = {"tab": "\t", "line-break": "\n"}
# Deleted text, comments, a picture's own words, and what the program generates.
_UNSEEN = {"tracked-changes", "annotation", "title", "desc", "binary-data", "ruby-text", "number"}
_UNSEEN |= {"table-of-content", "hidden-text", "placeholder", "forms"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")  # the format collapses it, and spells out what counts


def read_blocks(path: Path) -> list[Block]:
    """Reads a document's paragraphs and tables, in order."""
    with open_archive(path) as archive:
        content = parse_part(archive, "content.xml")
        if (body := content.find("{*}body/{*}text")) is None:
            raise ValueError("it holds no text document")
        has_styles = "styles.xml" in archive.namelist()
        reader = _Reader([parse_part(archive, "styles.xml"), content] if has_styles else [content])
        blocks = list(reader.blocks(body))
    warn_of_notes(path, reader.notes)
    return blocks


class _Reader:
    def __init__(self, parts: list[Element]) -> None:
        self.notes: list[str] = []
        styles = (style for part in parts for style in part.iter("{*}style"))
        self.styles = {attribute(style, "name"): style for style in styles}

    def blocks(self, container: Element, is_listed: bool = False) -> Iterator[Block]:
        for child in container:
            name = local_name(child)
            if name in ("p", "h"):
                yield from self._paragraph(child, is_listed)
            elif name == "table":
                yield DocumentTable([self._cells(row) for row in _rows(child)])
            elif name not in _UNSEEN and attribute(child, "display") != "none":
                yield from self.blocks(child, is_listed or name == "list")

    def _cells(self, row: Element) -> list[list[str]]:
        return [paragraphs_of(list(self.blocks(each))) for each in row.iterfind("{*}table-cell")]

    def _paragraph(self, element: Element, is_listed: bool) -> Iterator[Block]:
        boxes: list[Block] = []
        runs = list(self._runs(element, {}, boxes))
        titles = (attribute(style, "name") or "" for style in self._lineage(element))
        is_heading = local_name(element) == "h" or any(
            title.startswith(("Heading", "Title", "Subtitle")) for title in titles
        )
        text = "".join(text for text, _ in runs)
        yield paragraph(text, runs, is_heading, is_listed)
        yield from boxes

    def _runs(
        self, element: Element, inherited: dict[str, str], boxes: list[Block]
    ) -> Iterator[tuple[str, str]]:
        look = inherited | self._look(element)
        is_shown = look.get("display") != "none"
        emphasis = "b" * (look.get("font-weight") in ("bold", "600", "700", "800", "900"))
        emphasis += "i" * (look.get("font-style") in ("italic", "oblique"))
        yield _WHITE_SPACE.sub(" ", element.text or "") * is_shown, emphasis
        for child in element:
            name = local_name(child)
            if name == "s":
                yield " " * min(int(attribute(child, "c") or 1), limits.CELL_CHARACTERS), ""
            elif name in _SIGNS:
                yield _SIGNS[name], ""
            elif name == "note":
                self.notes.append(" ".join(paragraphs_of(list(self.blocks(child)))))
            elif name in ("frame", "custom-shape"):
                boxes += self.blocks(child)
            elif name not in _UNSEEN:
                yield from self._runs(child, look, boxes)
            yield _WHITE_SPACE.sub(" ", child.tail or "") * is_shown, emphasis

    def _look(self, element: Element) -> dict[str, str]:
        """The text properties that its style and that style's parents set."""
        return {
            key.rpartition("}")[2]: value
            for style in reversed(list(self._lineage(element)))
            for properties in style.iterfind("{*}text-properties")
            for key, value in properties.items()
        }

    def _lineage(self, element: Element) -> Iterator[Element]:
        name = attribute(element, "style-name")
        for _ in range(20):  # a style may be its own parent
            if name is None or (style := self.styles.get(name)) is None:
                return
            yield style
            name = attribute(style, "parent-style-name")


def _rows(parent: Element) -> Iterator[Element]:
    """Also those in a group, as header rows are."""
    for child in parent:
        yield from [child] if local_name(child) == "table-row" else _rows(child)
