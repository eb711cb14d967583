"""Uploads as previews, and as the records of a study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from ..inference.errors import InputError
from ..notices import Notice, collect_notices
from ..records import Record, is_checked
from .uploads import Uploads
from .views import View

if TYPE_CHECKING:
    from ..files.coded import CodedFile
    from ..files.options import ReadOptions

_SHOWN_RECORDS = 5
_SHOWN_CHARACTERS = 400


class Chosen(BaseModel):
    """An upload, and what was ticked for it. None leaves a choice to the reader."""

    upload: str
    attributes: bool = False  # a table about the respondents, with no text to code
    sheet: str | None = None
    text_column: list[str] | None = None
    id_column: str | None = None
    question_column: str | None = None
    interviewer: list[str] | None = None
    split: Literal["line", "paragraph", "file", "turn"] | None = None

    def options(self) -> "ReadOptions":
        from ..files.options import ReadOptions

        return ReadOptions(**self.model_dump(exclude={"upload", "attributes"}))


def preview_upload(
    uploads: Uploads, chosen: Chosen, labels: Sequence[str]
) -> tuple[View, list[Notice], InputError | None]:
    from ..files.coded import is_coded, read_coded
    from ..files.preview import preview

    with uploads.on_disk(chosen.upload) as path, collect_notices() as notices:
        options = chosen.options()
        try:
            if is_coded(path, options):
                return _coded_view(read_coded(path, labels, options)), notices, None
        except InputError as problem:
            return {"kind": "coded", "records": [], "total": 0}, notices, for_page(problem, path)
        found = preview(path, options, _SHOWN_RECORDS)
    if not found.problem and not found.total:
        found.problem = InputError(code="upload_empty", name=path.name)
    view: View = {
        "kind": found.kind,
        "split": found.options.split,
        "sheets": found.sheets,
        "columns": [column._asdict() for column in found.columns],
        "text_column": found.text_columns,
        "id_column": found.id_column,
        "question_column": found.question_column,
        "speakers": list(found.speakers.items()),
        "interviewer": found.interviewers,
        "records": list(map(_record_view, found.records)),
        "total": found.total,
    }
    return view, found.notices, found.problem and for_page(found.problem, path)


def read_uploads(
    uploads: Uploads, files: Sequence[Chosen], labels: Sequence[str] = (), later: bool = False
) -> "CodedFile":
    """Each record names its file, since more may follow. `later` is for those that do."""
    from ..files.attributes import join_attributes
    from ..files.folders import Source
    from ..files.sources import read_sources

    whole: CodedFile | None = None
    for chosen in sorted(files, key=lambda each: each.attributes):
        with uploads.on_disk(chosen.upload) as path:
            try:
                if chosen.attributes:
                    join_attributes(whole.records if whole else [], path, chosen.id_column)
                    continue
                source = Source(path, path.name if later or len(files) > 1 else "")
                coded = read_sources([source], chosen.options(), labels, None, uncoded=True)
            except InputError as problem:
                raise for_page(problem, path) from None
        for record in coded.records:
            record.fields.setdefault("file", path.name)
        whole = replace(whole, records=whole.records + coded.records) if whole else coded
    if whole is None or not whole.records:
        raise InputError(code="no_texts")
    return whole


def for_page(problem: InputError, path: Path) -> InputError:
    """A terminal's wording names flags and paths, and so never reaches the page."""
    from ..rendering.messages import catalogue

    known = problem.code in catalogue()
    return problem if known else InputError(code="upload_unreadable", name=path.name)


def _coded_view(coded: "CodedFile") -> View:
    spans = [span for record in coded.records for span in record.spans]
    return {
        "kind": "coded",
        "records": list(map(_record_view, coded.records[:_SHOWN_RECORDS])),
        "total": len(coded.records),
        "checked": sum(map(is_checked, spans)),
        "unusable": list(filter(None, coded.unusable_labels)),
    }


def _record_view(record: Record) -> View:
    who = record.fields.get("respondent") or record.fields.get("speaker") or ""
    text = record.text[:_SHOWN_CHARACTERS] + "…" * (len(record.text) > _SHOWN_CHARACTERS)
    return {"who": str(who), "question": record.question[:_SHOWN_CHARACTERS], "text": text}
