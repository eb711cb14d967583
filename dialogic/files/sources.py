"""Several files or folders as one study, in which each record names its file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import cast

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.repertoires import fold
from ..inference.spans import LabelledSpan
from ..notices import collect_notices, warn
from ..records import Record, RowCount, as_text, complete_span, is_blank, with_named_stratum
from .attributes import FILE_FIELD, Attributes
from .checks.language import check_new_texts
from .coded import CodedFile, is_coded, is_review_file, read_coded
from .folders import Source, list_sources
from .jsonl import read_spans
from .options import ReadOptions
from .overwriting import holds_review, is_reviewed, review_refusal
from .packed.zipped import unzipped
from .registry import CODED_SUFFIXES, READABLE_SUFFIXES, TABLE_SUFFIXES, format_to_read, kind_of
from .surveys.columns import ID_COLUMN
from .surveys.reading import RESPONDENT_FIELD, with_fields
from .tables.table import TEXT_NAMES, find_column
from .text import with_encoding
from .uncoded import read_records
from .workbook.layout import persons_work

Pass = Callable[[], Iterable[Record]]  # starts a pass over records


def read_files(
    paths: Iterable[Path],
    options: ReadOptions | None = None,
    extra_labels: Sequence[str] = (),
    attributes: Path | None = None,
    uncoded: bool = True,
) -> CodedFile:
    """Reads files and folders as one study, joined to a table of `attributes` if one is given.

    With `uncoded`, files of mere texts are read too, and their records have no spans.
    """
    sources = list_sources(paths, READABLE_SUFFIXES if uncoded else CODED_SUFFIXES, [attributes])
    return read_sources(sources, options or ReadOptions(), extra_labels, attributes, uncoded)


def read_sources(
    sources: Sequence[Source],
    options: ReadOptions,
    extra_labels: Sequence[str],
    attributes: Path | None,
    uncoded: bool,
) -> CodedFile:
    """Reads the files that `list_sources` found, as `read_files` does."""
    parts = []
    for source in sources:
        path = unzipped(source.path) if uncoded else source.path
        its_options = with_encoding(path, options)
        coded = None
        if not uncoded:
            coded = read_coded(path, extra_labels, its_options)
        elif is_coded(path, its_options):
            coded = _coding(path, extra_labels, its_options)
        if coded is None:
            texts = _named(read_records(path, its_options), source)
            coded = CodedFile(path.name, extra_labels, list(texts))
        else:
            _name_respondents(coded.records, options.id_column, path)
            coded.records = list(_named(coded.records, source, keep=True))
        if len(sources) > 1:
            coded.records = with_named_stratum(coded.records, path.name)
        parts.append(coded)
    whole = _merged(parts)
    if attributes:
        table = Attributes(attributes, whole.records, options.id_column, sources[0].path.name)
        whole.records = list(table.joined(whole.records))
    return whole


def read_unreviewed(path: Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """A file's texts, without spans. One that holds a review is refused."""
    return iter(_unreviewed(Source(path, ""), options or ReadOptions())())


class Unreviewed:
    """The texts of files to label, which are read anew for each pass if they can be streamed.

    Making it reads them all once, so that bad input is refused, and warned of, before any work.
    """

    def __init__(
        self, sources: Sequence[Source], options: ReadOptions, attributes: Path | None = None
    ) -> None:
        self._passes: list[Pass] = []
        self._attributes: Attributes | None = None
        self.total = 0
        for source in sources:
            start = _unreviewed(source, options)
            if not format_to_read(source.path, READABLE_SUFFIXES).streamed:
                start = list(start()).copy
            before, first_pass = self.total, self._counting(start())
            check_new_texts(first_pass, source.path, options.any_language)
            deque(first_pass, maxlen=0)
            if self.total == before:
                warn(gettext("{file} has no records.", file=source.path), code="no_records")
            self._passes.append(start)
        if attributes:
            alone = sources[0].path.name
            self._attributes = Attributes(attributes, self(), options.id_column, alone)

    def _counting(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self.total += 1
            yield record

    def __call__(self) -> Iterator[Record]:
        records = _quietly(record for start in self._passes for record in start())
        return self._attributes.joined(records) if self._attributes else records


def _quietly(records: Iterator[Record]) -> Iterator[Record]:
    """Without the warnings that the first pass gave."""
    while True:
        with collect_notices():
            some = list(islice(records, 100))
        if not some:
            return
        yield from some


def _coding(path: Path, extra_labels: Sequence[str], options: ReadOptions) -> CodedFile | None:
    """None for a table of texts beside columns for spans and labels that are still empty."""
    try:
        coded = read_coded(path, extra_labels, options)
    except InputError as error:
        is_uncoded = error.code == "no_such_column" and not options.label_column
        if is_uncoded and not _is_ours(path, options):
            return None
        raise
    labels = (span["label"] for record in coded.records for span in record.spans)
    return coded if any(labels) or any(coded.unusable_labels) or _is_ours(path, options) else None


def _is_ours(path: Path, options: ReadOptions) -> bool:
    return path.suffix.lower() not in TABLE_SUFFIXES or is_review_file(path, options)


def _unreviewed(source: Source, options: ReadOptions) -> Pass:
    options = with_encoding(path := unzipped(source.path), options)
    if is_coded(path, options):
        is_json = kind_of(path) == "json_lines"
        if is_json or not all(fold(name) in TEXT_NAMES for name in options.text_columns):
            if holds_review(path, options):
                raise review_refusal(path)
            if is_json:
                return lambda: _named(_with_work_alone(path, options), source, True)
        elif coded := _coding(path, (), options):
            if is_reviewed(coded) and not _is_annotated_elsewhere(path):
                raise review_refusal(path)
            records = [
                replace(record, spans=_work_in(path, record.spans), audit=None)
                for record in coded.records
            ]
            _name_respondents(records, options.id_column, path)
            return partial(_named, records, source, True)
    return lambda: _named(read_records(path, options), source)


def _is_annotated_elsewhere(path: Path) -> bool:
    """Whether it holds Label Studio tasks that we did not write. Their annotations are kept."""
    from .qda.label_studio.reading import is_foreign

    return path.suffix.lower() == ".json" and is_foreign(path)


def _with_work_alone(path: Path, options: ReadOptions) -> Iterator[Record]:
    """Of a line's old spans, it keeps those that hold a person's work, for the new ones to take."""
    for record in read_records(path, options):
        if isinstance(record.fields.get("spans"), list):
            stored = record.fields.pop("spans")
            if any(
                isinstance(span, dict) and persons_work(cast(LabelledSpan, span)) for span in stored
            ):
                spans, _ = read_spans(path, stored, record.text, None)
                whole = [complete_span(record.text, {"label": None} | span) for span in spans]
                record.spans = _work_in(path, whole)
            if isinstance(record.fields.get("audit"), dict):
                del record.fields["audit"]
        yield record


def _work_in(path: Path, spans: Sequence[LabelledSpan]) -> list[LabelledSpan]:
    if any(span.get("cut") for span in spans):  # a person's cut is a review too
        raise review_refusal(path)
    return [span for span in spans if persons_work(span)]


def _named(records: Iterable[Record], source: Source, keep: bool = False) -> Iterator[Record]:
    """With `keep`, a record that already names the file it first came from goes on naming it."""
    for record in records:
        if source.name and not (keep and not is_blank(record.fields.get(FILE_FIELD))):
            fields = with_fields({FILE_FIELD: source.name}, record.fields)
            if isinstance(count := fields.get(RESPONDENT_FIELD), RowCount):
                fields[RESPONDENT_FIELD] = RowCount(f"{source.name}:{count}")
            record = replace(record, fields=fields)
        yield record


def _name_respondents(records: Sequence[Record], id_column: str | None, path: Path) -> None:
    if id_column and records:
        names = list(dict.fromkeys(name for record in records for name in record.fields))
        name = names[find_column(names, (), id_column, path, ID_COLUMN) or 0]
        for record in records:
            respondent = as_text(record.fields.get(name)).strip()
            record.fields = with_fields({RESPONDENT_FIELD: respondent}, record.fields)


def _merged(parts: Sequence[CodedFile]) -> CodedFile:
    if len(parts) == 1:
        return parts[0]
    coded = [part for part in parts if part.outcomes] or parts
    labels = list(dict.fromkeys(label for part in parts for label in part.info.labels))
    one_model = all(part.info.quality == coded[0].info.quality for part in coded)
    quality = coded[0].info.quality if one_model else None
    models = list(dict.fromkeys(name for part in coded for name in part.info.models))
    info = replace(coded[0].info, labels=labels, quality=quality, models=models)
    whole = CodedFile(f"{parts[0].name} (+{len(parts) - 1})", parts[0].extra_labels, info=info)
    for part in parts:
        whole.typed_texts |= {
            len(whole.records) + at: text for at, text in part.typed_texts.items()
        }
        whole.records += part.records
        whole.outcomes += part.outcomes
        whole.unusable_labels += part.unusable_labels
    return whole
