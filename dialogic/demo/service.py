"""The model behind the demo, and the limits on what a visitor may give it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..files.options import ReadOptions
from ..files.sources import read_unreviewed
from ..inference.errors import InputError
from ..inference.message import gettext
from ..operations.convert import write
from ..operations.importing import Upload, holds_no_text
from ..operations.inputs import Inputs
from ..operations.label import Labelling, label
from ..operations.options import LabelOptions, OutputOptions
from ..operations.report import report
from ..records import Record
from ..reports.data.options import ReportOptions
from ..reports.output.page import render_part

MAX_UPLOAD_MEGABYTES = 10
MAX_PASTED_CHARACTERS = 50_000
MAX_FILE_CHARACTERS = 2_000_000
MAX_FILE_RECORDS = 20_000
_SHOWN_RECORDS = 20
FOR_MORE = gettext("For more, use Dialogic on your own computer.")


class Service:
    def __init__(self, model: str | None = None) -> None:
        self.labelling = Labelling(LabelOptions(model=model))
        _ = self.labelling.stages  # loads the model, and refuses one that cannot cut

    def label(self, records: Sequence[Record], granularity: str) -> Iterator[Record]:
        """Labels a visitor's records. Each call has a `Labelling` of its own, which keeps texts."""
        model, cutting = self.labelling.checkpoint, self.labelling.cutting
        segmenter = cutting.folder if cutting else None
        return label(
            records, LabelOptions(model=model.folder, segmenter=segmenter, granularity=granularity)
        )

    def show_text(self, record: Record, language: str) -> str:
        """Returns a labelled text and the table of its spans, as HTML."""
        doubt = self.labelling.checkpoint.settings.doubt_below
        return render_part("demo_text.html", language, record=record, doubt_below=doubt)

    def show_file(self, labelled: list[Record], workbook: Path, language: str) -> str:
        """Writes the review workbook, and returns the distribution as HTML."""
        info = self.labelling.info(language)
        write(labelled.copy, workbook, info, OutputOptions(language=language))
        results = report(Inputs(labelled, info=info), ReportOptions(language=language))
        first = [record for record in labelled if record.spans][:_SHOWN_RECORDS]
        return render_part("demo_file.html", language, results=results, first=first)


def pasted_record(text: str) -> Record:
    """Makes a record of a pasted text, unless it is blank or too long."""
    if not text.strip():
        raise InputError(gettext("Type or paste a text."))
    if len(text) > MAX_PASTED_CHARACTERS:
        limit = gettext("The demo takes up to {limit:,} characters.", limit=MAX_PASTED_CHARACTERS)
        raise InputError(limit, FOR_MORE)
    return Record(text)


def file_records(upload: Upload, options: ReadOptions) -> list[Record]:
    """Reads an upload's texts, unless there are none or too many."""
    records, characters = [], 0
    with upload.on_disk() as path:
        for record in read_unreviewed(path, options):
            records.append(record)
            characters += len(record.text)
            check_size(len(records), characters)
    if not any(record.text.strip() for record in records):
        raise holds_no_text(upload)
    return records


def check_size(records: int, characters: int = 0) -> None:
    """Refuses a file with more texts or characters than the demo takes."""
    if records > MAX_FILE_RECORDS or characters > MAX_FILE_CHARACTERS:
        limit = gettext(
            "The demo takes up to {records:,} texts and {limit:,} characters.",
            records=MAX_FILE_RECORDS,
            limit=MAX_FILE_CHARACTERS,
        )
        raise InputError(limit, FOR_MORE)
