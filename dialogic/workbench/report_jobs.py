"""Reports and downloads, as the child process makes them."""

import gc
import shutil
import threading
from dataclasses import replace
from pathlib import Path

from ..inference.errors import InputError
from ..inference.message import gettext
from ..operations.agree import save_agreement
from ..operations.convert import write
from ..operations.inputs import Inputs
from ..operations.options import OutputOptions
from ..operations.report import report, save_report
from ..operations.scratch import scratch_folder
from ..pause_gc import without_collector
from ..records import Record
from ..reports.agreement.coders import Agreement
from ..reports.agreement.sources import agreement_of_study
from ..reports.content.results import Results
from ..reports.data.columns import column_choices
from ..reports.data.options import ReportOptions
from ..reports.output.writing import write_figures
from ..study.conventions import conventions
from ..study.database import connect
from ..study.files import each_record, provenance
from ..study.store import Study
from .light_records import light_records


class ReportJobs:
    def __init__(self, path: Path) -> None:
        self.study = Study(path, connect(path))
        self._lock = threading.Lock()  # one large job at a time, for the sake of memory
        self._version: int | None = None
        self._numbers: list[int] = []
        self._records: list[Record] = []
        self._results: Results | None = None

    def report(self, options: ReportOptions) -> dict[str, object]:
        with self._lock:
            self._read()
            page = self._results_for(options).to_page()
            for step in page["to_check"]:
                step["record"] = self._numbers[step["record"]]
            return page

    def choices(self) -> list[dict[str, object]]:
        with self._lock:
            self._read()
            return [choice._asdict() for choice in column_choices(self._records)]

    def behind(self, options: ReportOptions, mark: dict[str, str]) -> list[tuple[int, int]]:
        """The record and start of each span behind a mark, in the report as it was last shown."""
        with self._lock:
            if self._version is None:
                self._read()
            found = self._results_for(options).spans_behind(**mark)
            return [
                (self._numbers[at], self._records[at].spans[span]["start"]) for at, span in found
            ]

    def agreement(self, language: str) -> dict[str, object]:
        found = self._agreement()
        return found.to_page(language) if found else {"findings": [], "tables": []}

    def download(self, what: str, suffix: str, options: ReportOptions) -> tuple[str, bytes]:
        """Makes a download, and returns its suffix and content. Several files come zipped."""
        name, delimiter = self.study.path.stem, ";" if what == "italian_csv" else None
        writing = OutputOptions(language=options.language, output_delimiter=delimiter)
        with self._lock, scratch_folder() as folder:
            path = folder / f"{name}{suffix}"
            if what in ("records", "italian_csv"):
                self._version, self._records, self._results = None, [], None
                write(lambda: each_record(self.study), path, provenance(self.study), writing)
            elif what == "agreement":
                if (agreement := self._agreement()) is None:
                    raise InputError(gettext("No text has been coded by two people yet."))
                save_agreement(agreement, path, writing)
            else:
                self._read()
                if what == "figures":
                    write_figures(folder, self._results_for(options))
                else:
                    save_report(self._results_for(options), path, name)
            if list(folder.iterdir()) != [path]:
                path = Path(shutil.make_archive(str(folder.with_name("all")), "zip", folder))
            return path.suffix, path.read_bytes()

    def _read(self) -> None:
        (version,) = self.study.column("PRAGMA data_version")
        if version != self._version:
            self._records, self._results = [], None
            self._numbers = self.study.numbers()
            with without_collector():
                self._records, self._version = light_records(self.study, self._numbers), version
                gc.freeze()  # or each later collection would walk through all of them

    def _results_for(self, options: ReportOptions) -> Results:
        kept = conventions(self.study)
        options = replace(options, weights=kept.weights)
        if self._results is None or self._results.options != options:
            self._results = None
            inputs = Inputs(self._records, info=provenance(self.study))
            self._results = report(inputs, options, kept, agreement=self._agreement())
        return self._results

    def _agreement(self) -> Agreement | None:
        return agreement_of_study(self.study)
