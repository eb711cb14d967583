"""From a file that a page has sent to its preview, and on to its records.

The readers are imported where they are used, so that a server starts without them.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..files.options import ReadOptions
from ..inference.errors import InputError
from ..inference.message import gettext
from ..notices import collect_notices
from ..records import is_checked
from .scratch import scratch_folder

if TYPE_CHECKING:
    from ..files.coded import CodedFile
    from ..files.preview import Preview

_SHOWN_RECORDS = 5
_UNFIT = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)  # on Windows


def safe_stem(wanted: str) -> str:
    """Makes a file name, less its suffix, that every system takes and that leaves no folder."""
    stem = _UNFIT.sub("_", wanted).encode()[:180].decode(errors="ignore").strip(". ") or "_"
    return f"_{stem}" if _DEVICE.match(stem) else stem


@dataclass
class Upload:
    """A file that waits in memory, and reaches the disk only while it is being read."""

    name: str
    content: bytes | bytearray = b""

    def __post_init__(self) -> None:
        sent = Path(_UNFIT.sub("_", self.name))
        self.name = safe_stem(sent.stem) + sent.suffix[:12]

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """Gives the file a path, for the length of the block."""
        with scratch_folder() as folder:
            (path := folder / self.name).write_bytes(self.content)
            yield path


class Coding(NamedTuple):
    """What an upload that has spans holds of a person's work."""

    checked: int  # spans
    unusable: list[str]  # labels that name no repertoire
    label_columns: Sequence[str] = ()  # to choose from, where several coders have one


def preview_upload(
    upload: Upload, options: ReadOptions, labels: Sequence[str] = ()
) -> tuple["Preview", Coding | None]:
    """Tells how an upload would be read and, if it has spans, what coding it holds.

    Bad input raises nothing: it is the preview's `problem`. `labels` are a study's own repertoires.
    """
    from ..files.coded import is_coded
    from ..files.packed.zipped import unzipped
    from ..files.preview import Preview, preview

    coding: Coding | None
    with upload.on_disk() as path, collect_notices() as notices:
        try:
            coded = _read(path, options, labels) if is_coded(unzipped(path), options) else None
        except InputError as problem:
            coding = Coding(0, [], problem.facts.get("label_columns", ()))
            return Preview(options, notices=notices, problem=problem), coding
        if coded and coded.outcomes:  # it has none if its columns for spans are still empty
            first, total = coded.records[:_SHOWN_RECORDS], len(coded.records)
            found = Preview(options, records=first, total=total, notices=notices)
            checked = sum(is_checked(span) for record in coded.records for span in record.spans)
            coding = Coding(checked, list(filter(None, coded.unusable_labels)), coded.label_columns)
        else:
            found, coding = preview(path, options, _SHOWN_RECORDS), None
    if not found.problem and not found.total:
        found.problem = holds_no_text(upload)
    return found, coding


def read_uploads(
    texts: Sequence[tuple[Upload, ReadOptions]],
    attributes: Sequence[tuple[Upload, ReadOptions]] = (),
    labels: Sequence[str] = (),
    adding: bool = False,
) -> "CodedFile":
    """Reads uploads as the records of one study, and joins the tables of `attributes` to them.

    Each record names its file, since more may follow. `adding` is for those that do.
    """
    from ..files.attributes import FILE_FIELD, join_attributes

    whole: CodedFile | None = None
    several = adding or len(texts) + len(attributes) > 1
    for upload, options in texts:
        with upload.on_disk() as path:
            coded = _read(path, options, labels, upload.name if several else "")
        for record in coded.records:
            record.fields.setdefault(FILE_FIELD, upload.name)
        whole = replace(whole, records=whole.records + coded.records) if whole else coded
    if whole is None or not whole.records:
        raise InputError(gettext("At least one file must have texts to code."))
    for upload, options in attributes:
        with upload.on_disk() as path:
            join_attributes(whole.records, path, options.id_column)
    return whole


def holds_no_text(upload: Upload) -> InputError:
    """The error for an upload with nothing to code."""
    return InputError(gettext("{file} holds no text.", file=upload.name))


def _read(path: Path, options: ReadOptions, labels: Sequence[str], name: str = "") -> "CodedFile":
    from ..files.checks.language import check_new_texts
    from ..files.folders import Source
    from ..files.sources import read_sources

    coded = read_sources([Source(path, name)], options, labels, None, uncoded=True)
    check_new_texts(coded.records, path, options.any_language)
    return coded
