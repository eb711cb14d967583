"""Joins a table of respondents or interviews to the records that they gave."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ..inference.errors import InputError
from ..inference.message import Option, gettext, ngettext
from ..inference.repertoires import fold
from ..notices import warn
from ..records import Record, RowCount, as_text, free_name, is_blank
from .limits import check_file
from .options import ReadOptions
from .registry import INPUT_SUFFIXES, TABLE_SUFFIXES, WORKBOOK_SUFFIXES
from .surveys.reading import RESPONDENT_FIELD
from .surveys.survey_tools import RESPONDENT_NAMES, ROW_ID_NAMES
from .tables.cells import Row
from .tables.headers import likely_header
from .tables.sheets import chosen_sheets
from .tables.table import Table, build_table, delimited_rows, quoted
from .transcripts.reading import SPEAKER_FIELD

FILE_FIELD = "file"

_KEY_NAMES = {*RESPONDENT_NAMES, *ROW_ID_NAMES, "file", "nomefile", "filename", "documento"}
_KEY_NAMES |= {"intervista", "interview", "speaker", "parlante", "email", "nome", "name", "token"}
# What a table may leave out: a file's folder, and the "(F, 34)" after a speaker.
_EXTRAS = {FILE_FIELD: re.compile(r"^.*/"), SPEAKER_FIELD: re.compile(r"\s*\(.*\)$")}

Key = tuple[str, ...]
_folded = lru_cache(maxsize=4096)(fold)


class _Link(NamedTuple):
    column: int
    field: str


class Attributes:
    """The table's rows go by a respondent, a speaker, a file, or a speaker within a file."""

    def __init__(
        self, path: Path, records: Iterable[Record], id_column: str | None = None, file: str = ""
    ) -> None:
        """`file` names the file of those records that have no such field."""
        self.path, self.file, self.table = path, file, _read_table(path)
        rows = list(self.table.rows)
        keys = self._key_columns(id_column)
        self._named = {_plain(row.cells[at], FILE_FIELD) for row in rows for at in keys}
        usual = [RESPONDENT_FIELD, SPEAKER_FIELD, FILE_FIELD]
        fields = list(dict.fromkeys([*usual, *self._shared_names(id_column)]))
        seen = list(dict.fromkeys(self._values(record, fields) for record in records))
        self.links = self._find_links(rows, fields, seen, id_column)
        self.rows = self._index(rows)
        picked = [fields.index(link.field) for link in self.links]
        self._warn_of_unmatched([[values[at] for at in picked] for values in seen])

    def joined(self, records: Iterable[Record]) -> Iterator[Record]:
        """Yields the records with their attributes. One that differs from a field gets a number."""
        fields = [link.field for link in self.links]
        keys = {link.column for link in self.links}
        added = [(at, name) for at, name in enumerate(self.table.columns) if at not in keys]
        for record in records:
            row, joined = (
                self.rows.get(self._key(self._values(record, fields))),
                dict(record.fields),
            )
            for at, name in added:
                value = row.cells[at] if row else None
                if is_blank(joined.get(name)):
                    joined[name] = None if is_blank(value) else value
                elif not is_blank(value) and _plain(value) != _plain(joined[name]):
                    joined[free_name(name, joined)] = value
            yield replace(record, fields=joined)

    def _shared_names(self, id_column: str | None) -> list[str]:
        return [self.table.columns[at] for at in self._key_columns(id_column)]

    def _key_columns(self, id_column: str | None) -> list[int]:
        """The likeliest first."""
        folded = [fold(name) for name in self.table.columns]
        chosen = [at for at, name in enumerate(folded) if id_column and name == fold(id_column)]
        named = [at for at, name in enumerate(folded) if name in _KEY_NAMES]
        return list(dict.fromkeys([*chosen, *named, 0, *([1] if len(folded) > 2 else [])]))

    def _values(self, record: Record, fields: Sequence[str]) -> tuple[str, ...]:
        found = {FILE_FIELD: self.file} | record.fields
        for name, extra in _EXTRAS.items():
            if isinstance(full := found.get(name), str) and (short := extra.sub("", full)) != full:
                named = [each for each in (full, short) if _plain(each, FILE_FIELD) in self._named]
                found[name] = next(iter(named), full)
        folded = {_folded(name): value for name, value in found.items()}
        values = (found.get(name, folded.get(_folded(name))) for name in fields)
        return tuple(each if isinstance(each, RowCount) else as_text(each) for each in values)

    def _key(self, values: Iterable[Any]) -> Key:
        return tuple(_plain(v, link.field) for v, link in zip(values, self.links, strict=True))

    def _find_links(
        self, rows: Sequence[Row], fields: Sequence[str], seen: Sequence[Key], chosen: str | None
    ) -> list[_Link]:
        known = {
            name: {_plain(values[at], name) for values in seen} - {""}
            for at, name in enumerate(fields)
        }
        counted = any(isinstance(values[0], RowCount) for values in seen)
        scores: dict[_Link, tuple[bool, int]] = {}
        for column in self._key_columns(chosen):
            name = self.table.columns[column]
            is_key = fold(name) in _KEY_NAMES or fold(name) == fold(chosen or "")
            for field in dict.fromkeys([RESPONDENT_FIELD, SPEAKER_FIELD, FILE_FIELD, name]):
                if field in (RESPONDENT_FIELD, name) and column and not is_key:
                    continue  # ages would match ids, or other ages
                if count := len({_plain(row.cells[column], field) for row in rows} & known[field]):
                    scores[_Link(column, field)] = not (counted and field == fields[0]), count
        if not scores:
            raise self._no_match(rows, seen)
        best = max(scores, key=scores.__getitem__)
        by_file = [link for link in scores if link.field == FILE_FIELD]
        by_person = [link for link in scores if link.field != FILE_FIELD]
        if by_file and by_person:
            pair = [max(links, key=scores.__getitem__) for links in (by_file, by_person)]
            if pair[0].column != pair[1].column:
                return pair
        return [best]

    def _no_match(self, rows: Sequence[Row], seen: Sequence[Key]) -> InputError:
        theirs = quoted([as_text(row.cells[0]) for row in rows], 3) or "–"
        ours = quoted([*dict.fromkeys(next(filter(None, each), "") for each in seen)], 3) or "–"
        return InputError(
            gettext(
                "{file}: no row names a respondent, a speaker or a file of the input. Its first "
                "column has {theirs}, and the input has {ours}.",
                file=self.path,
                theirs=theirs,
                ours=ours,
            ),
            gettext("Name the respondent's column with {option}.", option=Option("id_column")),
            code="attributes_unrelated",
        )

    def _shown(self, row: Row) -> str:
        return " / ".join(as_text(row.cells[link.column]).strip() for link in self.links)

    def _index(self, rows: Sequence[Row]) -> dict[Key, Row]:
        index: dict[Key, Row] = {}
        for row in rows:
            key = self._key(row.cells[link.column] for link in self.links)
            if any(key) and (first := index.setdefault(key, row)).cells != row.cells:
                raise InputError(
                    gettext(
                        '{where}: rows {one} and {other} are both for "{name}". Keep one.',
                        where=self.table.source,
                        one=first.number,
                        other=row.number,
                        name=self._shown(row),
                    ),
                    code="attributes_twice",
                )
        return index

    def _warn_of_unmatched(self, seen: Sequence[Sequence[str]]) -> None:
        names = {self._key(values): " / ".join(filter(None, values)) or "–" for values in seen}
        by = quoted([self.table.columns[link.column] for link in self.links])
        lacking = [name for key, name in names.items() if key not in self.rows]
        unused = [self._shown(row) for key, row in self.rows.items() if key not in names]
        if lacking:
            warn(
                gettext(
                    "{file}, joined by {by}, has no row for {names}, whose attributes stay blank.",
                    file=self.path,
                    by=by,
                    names=quoted(lacking, 50),
                ),
                code="attributes_lacking",
            )
        if unused:
            warn(
                ngettext(
                    "{file}, joined by {by}, has a row that matches nothing in the input: {names}.",
                    "{file}, joined by {by}, has rows that match nothing in the input: {names}.",
                    len(unused),
                    file=self.path,
                    by=by,
                    names=quoted(unused, 50),
                ),
                code="attributes_unused",
            )


def join_attributes(records: list[Record], path: Path, id_column: str | None = None) -> None:
    """Adds the table's attributes to these records, in place."""
    records[:] = Attributes(path, records, id_column).joined(records)


def _read_table(path: Path) -> Table:
    check_file(path)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(
            gettext(
                "{file}: a table of attributes must be {suffixes}.",
                file=path,
                suffixes=TABLE_SUFFIXES,
            ),
            code="unknown_suffix",
        )
    options, sheet = ReadOptions(), None
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        from .tables.xlsx import read_sheets

        sheet = chosen_sheets(path, read_sheets(path), None)[0][0]
    rows = sheet.rows if sheet else delimited_rows(path, options, lambda _: None)
    return build_table(path, sheet, rows, options, lambda top: likely_header(top) or top[0])


def _plain(value: Any, field: str = "") -> str:
    """Without what retyping changes: case, spaces, a number's zeros, a file's suffix."""
    text = unicodedata.normalize("NFC", " ".join(as_text(value).split())).casefold()
    if field == FILE_FIELD:
        path = PurePosixPath(text.replace("\\", "/"))
        text = str(path.with_suffix("")) if path.suffix in INPUT_SUFFIXES else text
    return number[1] if (number := re.fullmatch(r"0*(\d+)([.,]0+)?", text)) else text
