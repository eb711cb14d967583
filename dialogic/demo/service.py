"""What the demo does for a visitor, apart from its widgets."""

from collections.abc import Callable
from pathlib import Path

from ..formats.records import read_records
from ..formats.tables import ReadOptions
from ..inference.errors import InputError
from ..inference.loading import find_checkpoints, load_analyzer
from ..labelling.journal import label_records
from ..records import Record
from ..reports.distribution import Report
from ..reports.page import render_part
from ..review.layout import ReviewInfo
from ..review.workbook import write_workbook
from .words import demo_words

MAX_UPLOAD_MEGABYTES = 10
MAX_PASTED_CHARACTERS = 50_000
MAX_FILE_CHARACTERS = 2_000_000
MAX_FILE_RECORDS = 20_000
_SHOWN_RECORDS = 20


class Service:
    def __init__(self, model: str | None = None) -> None:
        self.checkpoint, cutting = find_checkpoints(model)
        self.analyzer = load_analyzer(self.checkpoint, cutting)
        self.analyzer.stages()  # refuses a model that cannot cut

    def label_text(self, text: str, granularity: str, language: str) -> str:
        words = demo_words(language)
        if not text.strip():
            raise InputError(words["no_text"])
        if len(text) > MAX_PASTED_CHARACTERS:
            raise InputError(words["too_long"].format(limit=MAX_PASTED_CHARACTERS))
        (spans,) = self.analyzer.label([text], granularity=granularity)
        record, doubt = Record(text, spans=spans), self.checkpoint.settings.doubt_below
        return render_part("demo_text.html", language, record=record, doubt_below=doubt, own=words)

    def label_file(
        self,
        upload: Path,
        workbook: Path,
        column: str,
        granularity: str,
        language: str,
        progress: Callable[[int, int], object],
    ) -> str:
        """Write the review workbook, and return the distribution as HTML."""
        records = _read(upload, column, language)
        labelled: list[Record] = []
        progress(0, len(records))
        for record in label_records(
            records, lambda texts: self.analyzer.label(texts, granularity=granularity)
        ):
            labelled.append(record)
            progress(len(labelled), len(records))
        write_workbook(workbook, labelled, ReviewInfo.of_model(self.checkpoint, language))
        report = Report(labelled, language, quality=self.checkpoint.settings.quality)
        return render_part(
            "demo_file.html", language, report=report, first=labelled[:_SHOWN_RECORDS]
        )


def _read(upload: Path, column: str, language: str) -> list[Record]:
    records, characters = [], 0
    try:
        for record in read_records(upload, ReadOptions(text_column=column.strip() or None)):
            records.append(record)
            characters += len(record.text)
            if characters > MAX_FILE_CHARACTERS or len(records) > MAX_FILE_RECORDS:
                limits = {"limit": MAX_FILE_CHARACTERS, "records": MAX_FILE_RECORDS}
                raise InputError(demo_words(language)["too_large"].format(**limits))
    except InputError as error:
        raise InputError(str(error).replace(str(upload), upload.name)) from None
    if not characters:
        raise InputError(demo_words(language)["empty_file"])
    return records
