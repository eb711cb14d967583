"""Reads a .docx file as its author sees it: tracked changes accepted, and hidden text left out."""

import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from ..packed.archives import (
    Element,
    attribute,
    local_name,
    main_part,
    open_archive,
    parse_part,
    related_part,
)
from .blocks import Block, DocumentTable, Paragraph, paragraph, paragraphs_of, warn_of_notes

_PAGE_BREAK = "\x0c"  # XML cannot hold it, so no text does
_SIGNS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-"}
# Properties, deleted text and the reading aids of Asian scripts.
_UNSEEN = {"pPr", "rPr", "sdtPr", "tblPr", "trPr", "tcPr", "sectPr", "del", "moveFrom", "rt"}
# What AutoCorrect puts for ":)", ":|", ":(" and arrows, as characters of the font Wingdings.
_WINGDINGS = {0x4A: "🙂", 0x4B: "😐", 0x4C: "🙁", 0xDF: "←", 0xE0: "→", 0xE7: "⇐", 0xE8: "⇒"}


def read_blocks(path: Path) -> list[Block]:
    """Reads a document's paragraphs and tables, in order."""
    with open_archive(path) as archive:
        main = main_part(archive)
        if (body := parse_part(archive, main).find("{*}body")) is None:
            raise ValueError("it has no body")
        reader = _Reader(archive, main)
        blocks = reader.blocks(body)
        notes = list(reader.notes())
    warn_of_notes(path, notes)
    return blocks


def _switch(properties: Element | None, name: str) -> bool | None:
    found = None if properties is None else properties.find("{*}" + name)
    return None if found is None else attribute(found, "val") not in ("0", "false", "off")


def _value(element: Element | None, path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else attribute(found, "val")


class _Reader:
    def __init__(self, archive: ZipFile, main: str) -> None:
        self.archive, self.main = archive, main
        self.cited: list[tuple[str, str | None]] = []
        part = related_part(archive, main, "styles")
        styles = parse_part(archive, part).iter("{*}style") if part else ()
        self.styles = {attribute(style, "styleId"): style for style in styles}

    def blocks(self, container: Element) -> list[Block]:
        blocks: list[Block] = []
        carried = ""  # a paragraph whose end is deleted or hidden goes on in the next
        for element in self._children(container, "p", "tbl"):
            if local_name(element) == "tbl":
                blocks += [*([Paragraph(carried)] if carried else []), self._table(element)]
                carried = ""
                continue
            boxes: list[Block] = []
            style = _value(element, "{*}pPr/{*}pStyle")
            carried += "".join(self._pieces(element, style, boxes))
            mark = element.find("{*}pPr/{*}rPr")
            if not any(_switch(mark, name) for name in ("del", "moveFrom", "vanish")):
                text = _without_page_breaks(carried)
                looks = self._is_heading(style), self._is_listed(element, style)
                blocks.append(paragraph(text, self._runs(element, style), *looks))
                carried = ""
            blocks += boxes
        return [*blocks, *([Paragraph(_without_page_breaks(carried))] if carried else [])]

    def notes(self) -> Iterator[str]:
        cited = set(self.cited)
        for kind in ("footnote", "endnote"):
            if cited and (part := related_part(self.archive, self.main, kind + "s")):
                for note in parse_part(self.archive, part).iter("{*}" + kind):
                    if (kind, attribute(note, "id")) in cited:
                        yield " ".join(paragraphs_of(self.blocks(note)))

    def _children(self, parent: Element, *names: str) -> Iterator[Element]:
        """Also those inside content controls and tracked insertions."""
        for child in parent:
            if local_name(child) in names:
                yield child
            elif _is_seen(child):
                yield from self._children(child, *names)

    def _table(self, table: Element) -> DocumentTable:
        rows = [row for row in self._children(table, "tr") if row.find("{*}trPr/{*}del") is None]
        return DocumentTable(
            [[paragraphs_of(self.blocks(cell)) for cell in self._children(r, "tc")] for r in rows]
        )

    def _pieces(self, parent: Element, style: str | None, boxes: list[Block]) -> Iterator[str]:
        for child in parent:
            name = local_name(child)
            if name == "t":
                yield child.text or ""
            elif name in _SIGNS:
                yield _SIGNS[name]
            elif name == "br":
                yield _PAGE_BREAK if attribute(child, "type") in ("page", "column") else "\n"
            elif name in ("sym", "symEx"):
                yield _symbol(child)
            elif name in ("footnoteReference", "endnoteReference"):
                self.cited.append((name.removesuffix("Reference"), attribute(child, "id")))
            elif name == "txbxContent":
                boxes += self.blocks(child)
            elif _is_seen(child) and not (name == "r" and self._is_set("vanish", child, style)):
                yield from self._pieces(child, style, boxes)

    def _lineage(self, name: str | None) -> Iterator[Element]:
        for _ in range(20):  # a style may be based on itself
            if name is None or (style := self.styles.get(name)) is None:
                return
            yield style
            name = _value(style, "{*}basedOn")

    def _is_set(self, name: str, run: Element, paragraph_style: str | None) -> bool:
        """Whether a run has a property such as bold, of its own or from a style."""
        styles = (*self._lineage(_value(run, "{*}rPr/{*}rStyle")), *self._lineage(paragraph_style))
        switches = (_switch(each.find("{*}rPr"), name) for each in (run, *styles))
        return next((switch for switch in switches if switch is not None), False)

    def _runs(self, element: Element, style: str | None) -> list[tuple[str, str]]:
        """The text and the emphasis of each."""
        return [
            (
                "".join(each.text or "\n" for each in run.iterchildren("{*}t", "{*}br")),
                "".join(mark for mark in "bi" if self._is_set(mark, run, style)),
            )
            for run in element.iter("{*}r")
        ]

    def _is_listed(self, element: Element, style: str | None) -> bool:
        lists = (_value(x, "{*}pPr/{*}numPr/{*}numId") for x in (element, *self._lineage(style)))
        return next(filter(None, lists), "0") != "0"

    def _is_heading(self, style: str | None) -> bool:
        names = (_value(each, "{*}name") or "" for each in self._lineage(style))
        return any(name.lower().startswith(("heading", "title", "subtitle")) for name in names)


def _is_seen(element: Element) -> bool:
    name = local_name(element)
    if name == "sdt":  # an empty form field shows a prompt
        return not _switch(element.find("{*}sdtPr"), "showingPlcHdr")
    if name == "Fallback":  # it repeats the choice before it, for older programs
        return element.getprevious() is None
    return name not in _UNSEEN


def _symbol(element: Element) -> str:
    code = int(attribute(element, "char") or "FFFD", 16)
    if (attribute(element, "font") or "").startswith("Wingdings"):
        return _WINGDINGS.get(code & 0xFF, "")
    return "" if 0xE000 <= code <= 0xF8FF else chr(code)  # private codes mean nothing alone


def _without_page_breaks(text: str) -> str:
    between_words = re.sub(rf"(?<=\S){_PAGE_BREAK}+(?=\S)", "\n", text.strip(_PAGE_BREAK))
    return between_words.replace(_PAGE_BREAK, "")
