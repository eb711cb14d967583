"""One visitor's file, her choices on how to read it, and its result.

They live in memory. A reader or the workbook's writer gets a folder for the length of its call.
"""

import logging
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..files.options import ReadOptions
from ..files.preview import Preview
from ..files.registry import INPUT_SUFFIXES, advice_for, kind_of
from ..inference.errors import InputError
from ..inference.message import Option, gettext
from ..notices import Notice, collect_notices
from ..operations.importing import Upload, holds_no_text, preview_upload
from ..operations.scratch import scratch_folder
from ..records import Record
from .service import FOR_MORE, MAX_UPLOAD_MEGABYTES, Service, check_size, file_records
from .wording import SPLIT_NAMES

logger = logging.getLogger(__name__)

MAX_UPLOAD_BYTES = MAX_UPLOAD_MEGABYTES * 2**20
_NO_COLUMNS = gettext("Tick at least one of the {option}.", option=Option("text_column"))
_REVIEWED = gettext(
    "The file already has checked spans, which labelling it again would undo. Open it with "
    "Dialogic on your own computer, or choose the file with the texts alone."
)


class Shown(NamedTuple):
    """A result in one language."""

    page: str
    workbook: str  # in base64


@dataclass
class FilePanel:
    upload: Upload | None = None
    found: Preview = field(default_factory=lambda: Preview(ReadOptions()))
    column_order: list[int] = field(default_factory=list)
    automatic: list[str] = field(default_factory=list)  # the columns that were ticked for her
    problem: InputError | None = None
    notices: list[Notice] = field(default_factory=list)
    progress: tuple[int, int] | None = None  # texts done and in all; (0, 0) while it waits
    labelled: list[Record] = field(default_factory=list)
    labelled_with: tuple[ReadOptions, str] | None = None
    shown: dict[str, Shown] = field(default_factory=dict)

    @classmethod
    def received(cls, sent: Mapping[str, object]) -> "FilePanel":
        """Previews a file, sent as its name, its size and, unless too large, its data in base64."""
        panel = cls(upload := Upload(str(sent.get("name"))))
        with panel._catching():
            size, data = sent.get("size"), str(sent.get("data", ""))
            if Path(upload.name).suffix.lower() not in INPUT_SUFFIXES:
                raise InputError(
                    gettext("The demo does not read this kind of file."),
                    advice_for(Path(upload.name))
                    or gettext("Choose one of: {suffixes}.", suffixes=INPUT_SUFFIXES),
                )
            if max(size if isinstance(size, int) else 0, len(data) * 3 // 4 - 2) > MAX_UPLOAD_BYTES:
                heavy = gettext("The file exceeds {limit} MB.", limit=MAX_UPLOAD_MEGABYTES)
                raise InputError(heavy, FOR_MORE)
            if size and not data:
                raise InputError(gettext("The browser could not read the file. Choose it again."))
            if not data:
                raise holds_no_text(upload)
            upload.content = b64decode(data)
            panel._preview(upload, ReadOptions())
        return panel

    def choose(self, form: Mapping[str, object]) -> None:
        """Previews the file again. `form` has the positions of what is chosen in each control."""
        found, options = self.found, self.found.options
        names = [column.name for column in found.columns]
        sheet = next(iter(_picked(form.get("sheet"), found.sheets)), None)
        split = next(iter(_picked(form.get("split"), list(SPLIT_NAMES))), None)
        columns = _picked(form.get("columns"), names)
        respondent = next(iter(_picked(form.get("respondent"), names)), None)
        interviewers = _picked(form.get("interviewers"), list(found.speakers))
        if "sheet" in form and sheet != options.sheet:
            options = ReadOptions(sheet=sheet)
        elif "split" in form and split != options.split:
            options = ReadOptions(split=split)
        elif names and not columns:
            found.text_columns, self.problem = [], found.problem or InputError(_NO_COLUMNS)
            return
        else:
            # What she left as it was found stays automatic, which can differ from sheet to sheet.
            if set(columns) != set(found.text_columns):
                is_back = set(columns) == set(self.automatic)
                options = replace(options, text_column=() if is_back else columns)
            if respondent != found.id_column:
                options = replace(options, id_column=respondent)
            if set(interviewers) != set(found.interviewers):
                options = replace(options, interviewer=interviewers)
        options = replace(options, any_language=bool(form.get("any_language")))
        if self.upload and self.upload.content and (options != found.options or self.problem):
            with self._catching():
                self._preview(self.upload, options)

    def _choices(self, granularity: str) -> tuple[ReadOptions, str]:
        """The same whether they were found for her, or she ticked them."""
        found = self.found
        columns, asking = sorted(found.text_columns), sorted(found.interviewers)
        made = replace(found.options, text_column=columns, interviewer=asking)
        return replace(made, id_column=found.id_column), granularity

    def needs_labelling(self, granularity: str) -> bool:
        return not self.problem and self.labelled_with != self._choices(granularity)

    def is_outdated(self, granularity: str) -> bool:
        """Whether the result on screen was made with other choices than those now ticked."""
        unticked = bool(self.found.columns) and not self.found.text_columns
        changed = unticked or self.labelled_with != self._choices(granularity)
        return bool(self.labelled) and changed

    def label(self, service: Service, granularity: str) -> Iterator[None]:
        """Labels the file, and yields after each text. The old result stays until the end."""
        assert self.upload is not None
        options, choices, labelled = self.found.options, self._choices(granularity), []
        try:
            with self._catching():
                with collect_notices() as notices:
                    records = file_records(self.upload, options)
                self.notices = notices
                for record in service.label(records, granularity):
                    labelled.append(record)
                    self.progress = len(labelled), len(records)
                    yield
                self.labelled, self.labelled_with, self.shown = labelled, choices, {}
        finally:
            self.progress = None

    def result(self, service: Service, language: str) -> Shown | None:
        """The distribution and the workbook in a language, once the file is labelled."""
        shown, labelled = self.shown, self.labelled
        if labelled and language not in shown:
            with self._catching(), scratch_folder() as folder, collect_notices() as notices:
                workbook = folder / self.workbook_name
                page = service.show_file(labelled, workbook, language)
                shown[language] = Shown(page, b64encode(workbook.read_bytes()).decode())
                self.notices += [each for each in notices if each not in self.notices]
        return shown.get(language)

    @property
    def name(self) -> str:
        return self.upload.name if self.upload else ""

    @property
    def can_split(self) -> bool:
        return bool(self.upload and self.upload.content) and kind_of(Path(self.name)) == "prose"

    @property
    def workbook_name(self) -> str:
        return f"{Path(self.name).stem}-dialogic.xlsx"

    def _preview(self, upload: Upload, options: ReadOptions) -> None:
        self.problem, before = None, self.found.columns
        self.found, coding = preview_upload(upload, options)
        self.notices, columns = self.found.notices, self.found.columns
        if not options.text_column:
            self.automatic = self.found.text_columns
        # Open questions first, since a survey can have a hundred columns. A tick moves none.
        if [each.name for each in before] != [each.name for each in columns]:
            ranks = [("open", "doubtful", "field").index(each.kind) for each in columns]
            self.column_order = sorted(range(len(columns)), key=ranks.__getitem__)
        if self.found.problem:
            raise self.found.problem
        if coding and (coding.checked or coding.unusable):
            raise InputError(_REVIEWED)
        check_size(self.found.total)

    @contextmanager
    def _catching(self) -> Iterator[None]:
        """Gradio would show any error in English, in a corner."""
        try:
            yield
        except InputError as problem:
            self.problem = problem
        except Exception:
            logger.exception("The demo could not handle a file.")
            self.problem = InputError(gettext("Something went wrong on the server. Try again."))


def _picked(positions: object, choices: Sequence[str]) -> list[str]:
    sent = positions if isinstance(positions, list) else []
    return [choice for at, choice in enumerate(choices) if str(at) in sent]
