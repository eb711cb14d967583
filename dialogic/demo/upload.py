"""One visitor's file, her choices on how to read it, and its result.

They live in memory. A reader or the workbook's writer gets a folder for the length of its call.
"""

import logging
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..files.coded import is_coded
from ..files.options import ReadOptions
from ..files.preview import Preview, preview
from ..files.registry import INPUT_SUFFIXES, PROSE_SUFFIXES
from ..inference.errors import InputError
from ..notices import Notice, collect_notices
from ..records import Record
from .service import MAX_FILE_RECORDS, MAX_UPLOAD_MEGABYTES, Service, file_records, too_large
from .words import refusal

logger = logging.getLogger(__name__)

MAX_UPLOAD_BYTES = MAX_UPLOAD_MEGABYTES * 2**20
SPLITS = {"line": "line", "paragraph": "paragraph", "turn": "turn", "file": "whole"}  # their words
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]')


class Shown(NamedTuple):
    """A result in one language."""

    page: str
    workbook: str  # in base64


@dataclass
class Upload:
    folder: Path
    name: str = ""
    data: bytes = b""
    found: Preview = field(default_factory=lambda: Preview(ReadOptions()))
    column_order: list[int] = field(default_factory=list)
    problem: InputError | None = None
    notices: list[Notice] = field(default_factory=list)
    progress: tuple[int, int] | None = None  # texts done and in all; (0, 0) while it waits
    labelled: list[Record] = field(default_factory=list)
    labelled_with: tuple[ReadOptions, str] | None = None
    shown: dict[str, Shown] = field(default_factory=dict)

    @classmethod
    def received(cls, folder: Path, sent: Mapping[str, object]) -> "Upload":
        """`sent` has the file's name and size and, unless it is too large, its data in base64."""
        name = Path(_UNSAFE_IN_NAMES.sub("_", str(sent.get("name"))))
        upload = cls(folder, name.stem[:60] + name.suffix[:10])
        with upload._catching():
            size, data = sent.get("size"), str(sent.get("data", ""))
            if name.suffix.lower() not in INPUT_SUFFIXES:
                raise refusal("wrong_kind", suffixes=", ".join(INPUT_SUFFIXES))
            if max(size if isinstance(size, int) else 0, len(data) * 3 // 4 - 2) > MAX_UPLOAD_BYTES:
                raise refusal("too_heavy", megabytes=MAX_UPLOAD_MEGABYTES)
            if not data:
                raise refusal("unreadable" if size else "empty_file")
            upload.data = b64decode(data)
            upload._preview(ReadOptions())
        return upload

    def choose(self, form: Mapping[str, object]) -> None:
        """`form` has, for each control, the positions of what is ticked or selected in it."""
        found, options = self.found, self.found.options
        names = [column.name for column in found.columns]
        sheet = next(iter(_picked(form.get("sheet"), found.sheets)), None)
        split = next(iter(_picked(form.get("split"), list(SPLITS))), None)
        columns = _picked(form.get("columns"), names)
        respondent = next(iter(_picked(form.get("respondent"), names)), None)
        interviewers = _picked(form.get("interviewers"), list(found.speakers))
        if "sheet" in form and sheet != options.sheet:
            options = ReadOptions(sheet=sheet)
        elif "split" in form and split != options.split:
            options = ReadOptions(split=split)
        elif names and not columns:
            found.text_columns, self.problem = [], found.problem or refusal("no_columns")
            return
        else:
            # What she left as it was found stays automatic, which can differ from sheet to sheet.
            if set(columns) != set(found.text_columns):
                options = replace(options, text_column=columns)
            if respondent != found.id_column:
                options = replace(options, id_column=respondent)
            if set(interviewers) != set(found.interviewers):
                options = replace(options, interviewer=interviewers)
        if self.data and (options != found.options or self.problem):
            with self._catching():
                self._preview(options)

    def needs_labelling(self, granularity: str) -> bool:
        return not self.problem and self.labelled_with != (self.found.options, granularity)

    def label(self, service: Service, granularity: str) -> Iterator[None]:
        """Yields after each text. The earlier result stays until the new one is whole."""
        options, labelled = self.found.options, []
        try:
            with self._catching():
                with self._on_disk() as path, collect_notices() as notices:
                    records = file_records(path, options)
                self.notices = notices
                for record in service.label(records, granularity):
                    labelled.append(record)
                    self.progress = len(labelled), len(records)
                    yield
                self.labelled, self.labelled_with, self.shown = labelled, (options, granularity), {}
        finally:
            self.progress = None

    def result(self, service: Service, language: str) -> Shown | None:
        shown, labelled = self.shown, self.labelled
        if labelled and language not in shown:
            with (
                self._catching(),
                TemporaryDirectory(dir=self.folder) as folder,
                collect_notices() as notices,
            ):
                workbook = Path(folder) / self.workbook_name
                page = service.show_file(labelled, workbook, language)
                shown[language] = Shown(page, b64encode(workbook.read_bytes()).decode())
                self.notices += [each for each in notices if each not in self.notices]
        return shown.get(language)

    @property
    def can_split(self) -> bool:
        return bool(self.data) and Path(self.name).suffix.lower() in PROSE_SUFFIXES

    @property
    def workbook_name(self) -> str:
        return f"{Path(self.name).stem}-dialogic.xlsx"

    def _preview(self, options: ReadOptions) -> None:
        self.problem = None
        with self._on_disk() as path, collect_notices() as self.notices:
            if _has_spans(path, options):
                records = file_records(path, options)
                self.found = Preview(options, "table", records=records[:1], total=len(records))
                return
            before, self.found = self.found.columns, preview(path, options)
        self.notices, columns = self.found.notices, self.found.columns
        # Open questions first, since a survey can have a hundred columns. A tick moves none.
        if [each.name for each in before] != [each.name for each in columns]:
            ranks = [("open", "doubtful", "field").index(each.kind) for each in columns]
            self.column_order = sorted(range(len(columns)), key=ranks.__getitem__)
        if self.found.problem:
            raise self.found.problem
        if not self.found.total:
            raise refusal("empty_file")
        if self.found.total > MAX_FILE_RECORDS:
            raise too_large()

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        with TemporaryDirectory(dir=self.folder) as folder:
            (path := Path(folder) / self.name).write_bytes(self.data)
            yield path

    @contextmanager
    def _catching(self) -> Iterator[None]:
        """Gradio would show any error in English, in a corner."""
        try:
            yield
        except InputError as problem:
            self.problem = problem
        except Exception:
            logger.exception("The demo could not handle a file.")
            self.problem = refusal("failed")


def _has_spans(path: Path, options: ReadOptions) -> bool:
    with collect_notices():  # they come again with the records
        return is_coded(path, options)


def _picked(positions: object, choices: Sequence[str]) -> list[str]:
    sent = positions if isinstance(positions, list) else []
    return [choice for at, choice in enumerate(choices) if str(at) in sent]
