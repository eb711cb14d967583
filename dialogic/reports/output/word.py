"""A Word document on A4, with numbered tables and figures."""

from io import BytesIO
from itertools import count
from pathlib import Path
from zipfile import ZipFile

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from ...atomic import atomic_path
from ...files.tables.result_sheets import TABLES_MARK
from ...inference.message import gettext
from ...rendering.tables import ReportTable
from ..content.wording import ReportWording
from ..drawing.figures import WIDTH_MM, Figure, png
from ..drawing.svg import NOT_XML, text_width

_PAGE, _MARGIN = (210, 297), 20  # mm
_TALLEST = 225  # mm, for a figure with its caption
_FIGURE_WIDTH = 0.9 * WIDTH_MM  # which makes its letters as large as the caption's
_SHORT_TABLE = 10  # rows, which then stay on one page
_STYLES = {  # in points: the letters, the space before, and the space after
    "Normal": (10, 0, 6),
    "Title": (17, 0, 8),
    "Heading 1": (13, 12, 4),
    "Heading 2": (11, 9, 3),
    "Heading 3": (10, 5, 2),
    "Caption": (9, 2, 4),
    "Quote": (10, 0, 3),
    "Cell": (8.5, 1, 1),
    "Reference": (9, 0, 3),
}
_MM_A_POINT = 25.4 / 72
_W = nsdecls("w")
_RULE = 'w:val="single" w:sz="6" w:color="000000"'


class WordDocument:
    def __init__(self, title: str, language: str) -> None:
        self.language, self._document = language, Document()
        self._say, self._figures, self._tables = ReportWording(language), count(1), count(1)
        section = self._document.sections[0]
        section.page_width, section.page_height = map(Mm, _PAGE)
        section.left_margin = section.right_margin = Mm(_MARGIN)
        section.top_margin = section.bottom_margin = Mm(_MARGIN)
        section.footer_distance = Mm(_MARGIN / 2)
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(
            parse_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t/></w:r></w:fldSimple>')
        )
        self._set_styles()
        properties = self._document.core_properties
        properties.title, properties.author, properties.comments = _clean(title)[:255], "", ""
        self.heading(title, 0)

    def heading(self, text: str, level: int = 1) -> None:
        self._document.add_heading(_clean(text), level)

    def paragraph(self, text: str, style: str | None = None) -> Paragraph:
        return self._document.add_paragraph(_clean(text), style)

    def quotation(self, text: str, source: str) -> None:
        self.paragraph(text, "Quote").add_run(_clean(f" ({source})")).italic = False

    def passage(self, text: str, *exhibits: Figure | ReportTable | None) -> None:
        """A paragraph that points to its figures and tables, and then these, each with a number."""
        numbered = [(self._number(each), each) for each in exhibits if each is not None]
        names = [number.replace(" ", "\u00a0") for number, _ in numbered]
        pointer = gettext("See {exhibits}.", exhibits=self._say.listed(names)) if names else ""
        self.paragraph(self._say(text, pointer))
        for number, each in numbered:
            if isinstance(each, Figure):
                self._figure(each, number)
            else:
                self._table(each, number)

    def _number(self, exhibit: Figure | ReportTable) -> str:
        if isinstance(exhibit, Figure):
            return self._say(gettext("Figure {number}", number=next(self._figures)))
        return self._say(gettext("Table {number}", number=next(self._tables)))

    def _figure(self, figure: Figure, number: str) -> None:
        holder = self.paragraph("")
        holder.alignment, holder.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
        holder.paragraph_format.space_after = 0
        picture = holder.add_run().add_picture(BytesIO(png(figure)), width=Mm(_FIGURE_WIDTH))
        if picture.height > Mm(_TALLEST):
            picture.width = round(picture.width * Mm(_TALLEST) / picture.height)
            picture.height = Mm(_TALLEST)
        holder._p.xpath(".//wp:docPr")[0].set("descr", _clean(figure.title))
        self.paragraph(f"{number}. {figure.title}", "Caption")

    def _table(self, table: ReportTable, number: str) -> None:
        """With three rules, as journals set them."""
        caption = self.paragraph(f"{number}. {table.title}", "Caption").paragraph_format
        caption.keep_with_next, caption.space_before = True, Pt(8)
        grid = [list(table.columns), *table.shown_rows(self.language)]
        numeric, widths = table.numeric(), _widths(grid)
        style = self._document.styles["Cell"].style_id
        made = self._document.add_table(0, len(widths))
        made.autofit = False
        padding = "".join(f'<w:{side} w:w="70" w:type="dxa"/>' for side in ("left", "right"))
        layout = made._tbl.tblPr.find(qn("w:tblLayout"))
        rules = f"<w:tblBorders {_W}><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>"
        layout.addprevious(parse_xml(rules))
        layout.addnext(parse_xml(f"<w:tblCellMar {_W}>{padding}</w:tblCellMar>"))
        for column, width in zip(made.columns, widths, strict=True):
            column.width = Mm(width)
        # The last row holds on to its note alone, or the next section would move with the table.
        last_kept = len(table.rows) - (not table.note) if len(table.rows) <= _SHORT_TABLE else 0
        for place, texts in enumerate(grid):
            row = made.add_row()
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:cantSplit {_W}/>"))
            if place == 0:
                row._tr.trPr.append(parse_xml(f"<w:tblHeader {_W}/>"))
            for at, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = style  # by name, python-docx would search the styles each time
                run = paragraph.add_run(_clean(text))
                if numeric[at]:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if at == 0 and place <= last_kept:
                    paragraph.paragraph_format.keep_with_next = True
                if place == 0:
                    run.bold = True
                    cell._tc.tcPr.append(
                        parse_xml(f"<w:tcBorders {_W}><w:bottom {_RULE}/></w:tcBorders>")
                    )
        if table.note:
            self.paragraph(table.note, "Cell")

    def _set_styles(self) -> None:
        styles = self._document.styles
        for each in styles.element.iter(qn("w:lang")):  # or the spelling check flags every word
            each.set(qn("w:val"), "it-IT" if self.language == "it" else "en-GB")
        for name in ("Cell", "Reference"):
            styles.add_style(name, styles["Normal"].type).base_style = styles["Normal"]
        for name, (size, before, after) in _STYLES.items():
            font, spacing = styles[name].font, styles[name].paragraph_format
            # The template's theme fonts and blue rule would win over anything set beside them.
            for inherited in styles[name].element.xpath(".//w:rFonts | .//w:pBdr"):
                inherited.getparent().remove(inherited)
            font.name, font.size, font.color.rgb = "Arial", Pt(size), RGBColor(0, 0, 0)
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
            spacing.line_spacing = 1.05
        styles["Title"].font.bold = True
        for name in ("Quote", "Reference"):
            styles[name].paragraph_format.left_indent = Mm(7)
        styles["Reference"].paragraph_format.first_line_indent = Mm(-7)

    def save(self, path: Path) -> None:
        with atomic_path(path) as scratch:
            self._document.save(str(scratch))
            with ZipFile(scratch, "a") as archive:
                archive.comment = TABLES_MARK  # which Word drops when it saves


def _widths(grid: list[list[str]]) -> list[float]:
    """In mm. Each column gets room for its longest word, and the rest goes to the long cells."""
    room, columns = _PAGE[0] - 2 * _MARGIN, list(zip(*grid, strict=True))

    def millimetres(text: str) -> float:
        return text_width(text, 9.2) * _MM_A_POINT + 2.8

    least = [
        max(min(millimetres(word), 50) for cell in set(column) for word in cell.split(" "))
        for column in columns
    ]
    wanted = [max(map(millimetres, set(column[1:])), default=0) for column in columns]
    extra = [max(want - need, 2) for want, need in zip(wanted, least, strict=True)]
    spare = max(room - sum(least), 0) / sum(extra)
    widths = [need + spare * more for need, more in zip(least, extra, strict=True)]
    return [width * room / sum(widths) for width in widths]


def _clean(text: str) -> str:
    return NOT_XML.sub("\ufffd", text)
