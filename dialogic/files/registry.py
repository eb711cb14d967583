"""The one table of file formats. A new format is a reader, a writer and a row here.

Help texts, drop boxes and downloads take their lists from it. So it names each reader and writer
as "module:function", and imports one only when a file needs it.
"""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

from ..inference.errors import InputError
from ..inference.message import Message, gettext

Kind = Literal["workbook", "delimited", "json_lines", "prose", "subtitles", "archive", "project"]


class Format(NamedTuple):
    suffix: str
    name: Message
    kind: Kind
    text_reader: str = ""  # takes a path and `ReadOptions`, and yields records with no spans
    coded_reader: str = ""  # takes the same and a `CodedFile`, which it fills
    writer: str = ""  # takes a path, the records and their `Provenance`
    # Its records are never all in memory, so its writer gets a function that starts a pass.
    streamed: bool = False
    # A person may have corrected it in any way, so it is never replaced unasked. Of the other
    # formats that we write, `overwriting` reads the old file to see whether checks would be lost.
    may_hold_work: bool = False
    block_reader: str = ""  # takes a path, and gives a document's paragraphs and tables


_TABLE = "uncoded:read_table", "coded:read_spreadsheet"
_RUNNING_TEXT = "uncoded:read_running_text"
_DELIMITED = "workbook.delimited:write_delimited"

# fmt: off
_ROWS = (
    Format(".xlsx", gettext("Excel workbook"), "workbook", *_TABLE,
           "workbook.writing:write_workbook", may_hold_work=True),
    Format(".xlsm", gettext("Excel workbook with macros"), "workbook", *_TABLE),
    Format(".xls", gettext("Excel 97-2003 workbook"), "workbook", *_TABLE),
    Format(".ods", gettext("LibreOffice spreadsheet"), "workbook", *_TABLE),
    Format(".csv", gettext("CSV table"), "delimited", *_TABLE, _DELIMITED,
           streamed=True, may_hold_work=True),
    Format(".tsv", gettext("Tab-separated table"), "delimited", *_TABLE, _DELIMITED,
           streamed=True, may_hold_work=True),
    Format(".txt", gettext("Plain text"), "prose", _RUNNING_TEXT, streamed=True),
    Format(".jsonl", gettext("JSON Lines"), "json_lines", "uncoded:read_json_texts",
           "coded:read_json_spans", "writing:write_json_lines", streamed=True),
    Format(".docx", gettext("Word document"), "prose", _RUNNING_TEXT,
           block_reader="documents.docx:read_blocks"),
    Format(".odt", gettext("LibreOffice document"), "prose", _RUNNING_TEXT,
           block_reader="documents.odt:read_blocks"),
    Format(".rtf", gettext("Rich Text document"), "prose", _RUNNING_TEXT,
           block_reader="documents.rtf:read_blocks"),
    Format(".pdf", gettext("PDF document"), "prose", _RUNNING_TEXT,
           block_reader="documents.pdf:read_blocks"),
    Format(".vtt", gettext("WebVTT subtitles"), "subtitles", _RUNNING_TEXT),
    Format(".srt", gettext("SubRip subtitles"), "subtitles", _RUNNING_TEXT),
    Format(".zip", gettext("Zipped export"), "archive", "uncoded:read_records"),
    Format(".dialogic", gettext("Dialogic study"), "project", "", "coded:read_study",
           "writing:write_study", may_hold_work=True),
    Format(".qdpx", gettext("REFI-QDA project"), "project", "", "coded:read_refi",
           "qda.refi:write_qdpx", may_hold_work=True),
    Format(".json", gettext("Label Studio tasks"), "project", "", "coded:read_label_studio",
           "qda.label_studio:write_tasks"),
)
# fmt: on
FORMATS = {row.suffix: row for row in _ROWS}
# For the files that people bring and we do not read, by their suffixes.
_ADVICE = {
    ".doc .dot .docm .wps .pages": gettext("Open it in its word processor, and save it as .docx."),
    ".numbers .xlsb .sav .dta": gettext("Open it in its own program, and export it as .xlsx."),
    ".gdoc .gsheet": gettext("It is only a link. Download the file itself, as .docx or .xlsx."),
    ".html .htm": gettext("Open it in Word or in noScribe, and save it as .docx or .txt."),
    ".mp3 .wav .m4a .aac .ogg .opus .flac .wma .amr .aiff .mp4 .mov .mkv .webm .avi .wmv": gettext(
        "It is a recording, so transcribe it first. noScribe and aTrain do that on your own "
        "computer, with no upload. Save the transcript as .txt or .vtt."
    ),
    ".jpg .jpeg .png .tif .tiff .heic .bmp": gettext(
        "It is a picture. Type its text, or have it recognised on your own computer, with a "
        "program such as NAPS2."
    ),
}


def suffixes_of(*kinds: Kind) -> tuple[str, ...]:
    """The suffixes of the formats of these kinds."""
    return tuple(row.suffix for row in _ROWS if row.kind in kinds)


INPUT_SUFFIXES = tuple(row.suffix for row in _ROWS if row.text_reader)
CODED_SUFFIXES = tuple(row.suffix for row in _ROWS if row.coded_reader)
READABLE_SUFFIXES = tuple(row.suffix for row in _ROWS if row.text_reader or row.coded_reader)
OUTPUT_SUFFIXES = tuple(row.suffix for row in _ROWS if row.writer)
WORKBOOK_SUFFIXES = suffixes_of("workbook")
TABLE_SUFFIXES = suffixes_of("workbook", "delimited")
PROSE_SUFFIXES = suffixes_of("prose")
DOCUMENT_SUFFIXES = tuple(row.suffix for row in _ROWS if row.block_reader)
SUBTITLE_SUFFIXES = suffixes_of("subtitles")


def kind_of(path: PurePath) -> Kind | None:
    """The kind of format that a path's suffix names, if we know it."""
    row = FORMATS.get(path.suffix.lower())
    return row.kind if row else None


def is_plain_text(path: PurePath) -> bool:
    """Whether a file is read line by line, in an encoding that the user may name."""
    row = FORMATS.get(path.suffix.lower())
    return row is not None and (row.streamed or row.kind == "subtitles")


def advice_for(path: PurePath) -> Message | None:
    """How to get the texts of a file that we do not read, such as a recording."""
    suffix = path.suffix.lower()
    return next((advice for known, advice in _ADVICE.items() if suffix in known.split()), None)


def format_to_read(path: PurePath, suffixes: Sequence[str]) -> Format:
    """The format of a file, which is refused unless its suffix is one of these."""
    if path.suffix.lower() not in suffixes:
        raise InputError(
            gettext('{file}: cannot read "{suffix}" files.', file=path, suffix=path.suffix.lower()),
            (".docx" in suffixes and advice_for(path))
            or gettext("Save it in one of these formats: {suffixes}.", suffixes=list(suffixes)),
            code="unknown_suffix",
        )
    return FORMATS[path.suffix.lower()]


def load(name: str) -> Callable[..., Any]:
    """Imports the reader or writer that a row names."""
    function: Callable[..., Any] = resolve_name(f"{__package__}.{name}")
    return function
