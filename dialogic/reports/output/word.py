"""A Word document on A4, with numbered tables and figures."""

from io import BytesIO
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
from ...rendering.tables import ReportTable
from ..drawing.figures import WIDTH_MM, Figure, png
from ..drawing.svg import NOT_XML, text_width

_PAGE, _MARGIN = (210, 297), 20  # mm
_TALLEST = 225  # mm, for a figure with its caption
_SHORT_TABLE = 10  # rows, which then stay on one page
_MM_A_POINT = 25.4 / 72
_W = nsdecls("w")
_RULE = 'w:val="single" w:sz="6" w:color="000000"'


class WordDocument:
    def __init__(self, title: str, language: str) -> None:
        self.language, self._document = language, Document()
        section, styles = self._document.sections[0], self._document.styles
        section.page_width, section.page_height = map(Mm, _PAGE)
        section.left_margin = section.right_margin = Mm(_MARGIN)
        section.top_margin = section.bottom_margin = Mm(_MARGIN)
        styles["Normal"].font.name, styles["Normal"].font.size = "Arial", Pt(10)
        styles["Caption"].font.color.rgb = RGBColor(0, 0, 0)
        for each in styles.element.iter(qn("w:lang")):  # or the spelling check flags every word
            each.set(qn("w:val"), "it-IT" if language == "it" else "en-GB")
        for name, size in (("Cell", 8.5), ("Small Cell", 6)):
            style = styles.add_style(name, styles["Normal"].type)
            style.base_style, style.font.size = styles["Normal"], Pt(size)
            style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(1.5)
            style.paragraph_format.line_spacing = 1
        properties = self._document.core_properties
        properties.title, properties.author, properties.comments = _clean(title)[:255], "", ""
        self.heading(title, 0)

    def heading(self, text: str, level: int = 1) -> None:
        self._document.add_heading(_clean(text), level)

    def paragraph(self, text: str, style: str | None = None) -> Paragraph:
        return self._document.add_paragraph(_clean(text), style)

    def figure(self, figure: Figure, number: str) -> None:
        holder = self.paragraph("")
        holder.paragraph_format.keep_with_next = True
        picture = holder.add_run().add_picture(BytesIO(png(figure)), width=Mm(WIDTH_MM))
        if picture.height > Mm(_TALLEST):
            picture.width = round(picture.width * Mm(_TALLEST) / picture.height)
            picture.height = Mm(_TALLEST)
        holder._p.xpath(".//wp:docPr")[0].set("descr", _clean(figure.title))
        self.paragraph(f"{number}. {figure.title}. {figure.caption}".strip(), "Caption")

    def table(self, table: ReportTable, number: str) -> None:
        self.paragraph(f"{number}. {table.title}", "Caption").paragraph_format.keep_with_next = True
        grid = [list(table.columns), *table.shown_rows(self.language)]
        numeric, widths = table.numeric(), _widths(grid, table.matrix)
        style = self._document.styles["Small Cell" if table.matrix else "Cell"].style_id
        is_whole = table.matrix or len(table.rows) <= _SHORT_TABLE
        made = self._document.add_table(0, len(widths))
        made.autofit = False
        padding = "".join(
            f'<w:{side} w:w="{10 if table.matrix else 50}" w:type="dxa"/>'
            for side in ("left", "right")
        )
        layout = made._tbl.tblPr.find(qn("w:tblLayout"))
        rules = f"<w:tblBorders {_W}><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>"
        layout.addprevious(parse_xml(rules))
        layout.addnext(parse_xml(f"<w:tblCellMar {_W}>{padding}</w:tblCellMar>"))
        for column, width in zip(made.columns, widths, strict=True):
            column.width = Mm(width)
        for place, texts in enumerate(grid):
            row = made.add_row()
            row._tr.get_or_add_trPr().append(parse_xml(f"<w:cantSplit {_W}/>"))
            if place == 0:
                row.height = Mm(34) if table.matrix else None
                row._tr.trPr.append(parse_xml(f"<w:tblHeader {_W}/>"))
            for at, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = style  # by name, python-docx would search the styles each time
                run = paragraph.add_run(_clean(text))
                is_upright = table.matrix and place == 0 and at > 0
                if numeric[at] and not is_upright:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if at == 0 and (place == 0 or is_whole):
                    paragraph.paragraph_format.keep_with_next = True
                if place == 0:
                    run.bold = True
                    cell._tc.tcPr.append(
                        parse_xml(f"<w:tcBorders {_W}><w:bottom {_RULE}/></w:tcBorders>")
                    )
                if is_upright:
                    cell._tc.tcPr.append(parse_xml(f'<w:textDirection {_W} w:val="btLr"/>'))
        self.paragraph(table.note).paragraph_format.space_before = Pt(6)

    def save(self, path: Path) -> None:
        with atomic_path(path) as scratch:
            self._document.save(str(scratch))
            with ZipFile(scratch, "a") as archive:
                archive.comment = TABLES_MARK  # which Word drops when it saves


def _widths(grid: list[list[str]], matrix: bool) -> list[float]:
    """In mm. Each column gets room for its longest word, and the rest goes to the long cells."""
    room, columns = _PAGE[0] - 2 * _MARGIN, list(zip(*grid, strict=True))
    if matrix:
        return [30, *[min((room - 30) / (len(columns) - 1), 10)] * (len(columns) - 1)]

    def millimetres(text: str) -> float:
        return min(text_width(text, 9.2) * _MM_A_POINT + 2, 70)

    least = [
        max(millimetres(word) for cell in set(column) for word in cell.split(" "))
        for column in columns
    ]
    wanted = [max(map(millimetres, set(column[1:])), default=0) for column in columns]
    extra = [max(want - need, 2) for want, need in zip(wanted, least, strict=True)]
    spare = max(room - sum(least), 0) / sum(extra)
    widths = [need + spare * more for need, more in zip(least, extra, strict=True)]
    return [width * room / sum(widths) for width in widths]


def _clean(text: str) -> str:
    return NOT_XML.sub("\ufffd", text)
