"""The model behind the demo, and the limits on what a visitor may give it."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..files.options import ReadOptions
from ..files.sources import read_unreviewed
from ..files.workbook.writing import write_workbook
from ..inference.errors import InputError
from ..inference.loading import find_checkpoints, load_analyzer
from ..operations.journal import label_records
from ..provenance import Provenance
from ..records import Record
from ..reports.content.results import build_results
from ..reports.data.options import ReportOptions
from ..reports.output.page import render_part
from .words import demo_words, refusal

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

    def label(self, records: Iterable[Record], granularity: str) -> Iterator[Record]:
        return label_records(
            records, lambda texts: self.analyzer.label(texts, granularity=granularity)
        )

    def show_text(self, record: Record, language: str) -> str:
        doubt = self.checkpoint.settings.doubt_below
        values = {"record": record, "doubt_below": doubt, "demo": demo_words(language)}
        return render_part("demo_text.html", language, **values)

    def show_file(self, labelled: list[Record], workbook: Path, language: str) -> str:
        """Write the review workbook, and return the distribution as HTML."""
        info = Provenance.of_model(self.checkpoint, language)
        write_workbook(workbook, labelled, info)
        results = build_results(labelled, ReportOptions(language), info)
        first = [record for record in labelled if record.spans][:_SHOWN_RECORDS]
        return render_part("demo_file.html", language, results=results, first=first)

    def label_text(self, text: str, granularity: str, language: str) -> str:
        (record,) = self.label([pasted_record(text, language)], granularity)
        return self.show_text(record, language)

    def label_file(
        self,
        upload: Path,
        workbook: Path,
        column: str,
        granularity: str,
        language: str,
        progress: Callable[[int, int], object],
    ) -> str:
        """From a file to its workbook and distribution, in one call."""
        records = file_records(upload, ReadOptions(text_column=column.strip() or None), language)
        labelled: list[Record] = []
        progress(0, len(records))
        for record in self.label(records, granularity):
            labelled.append(record)
            progress(len(labelled), len(records))
        return self.show_file(labelled, workbook, language)


def pasted_record(text: str, language: str = "en") -> Record:
    if not text.strip():
        raise refusal("no_text", language)
    if len(text) > MAX_PASTED_CHARACTERS:
        raise refusal("too_long", language, limit=MAX_PASTED_CHARACTERS)
    return Record(text)


def file_records(path: Path, options: ReadOptions, language: str = "en") -> list[Record]:
    records, characters = [], 0
    for record in read_unreviewed(path, options):
        records.append(record)
        characters += len(record.text)
        if characters > MAX_FILE_CHARACTERS or len(records) > MAX_FILE_RECORDS:
            raise too_large(language)
    if not any(record.text.strip() for record in records):
        raise refusal("empty_file", language)
    return records


def too_large(language: str = "en") -> InputError:
    return refusal("too_large", language, limit=MAX_FILE_CHARACTERS, records=MAX_FILE_RECORDS)
