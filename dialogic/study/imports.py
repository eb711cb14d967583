"""Adds files to a study, and lists them.

An import is what one file added. A series is a file with those that continue it, as the cumulative
exports of a form do. A text's id follows from its series and its content, so two people who add the
same file, each to her own copy, add the same texts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from ..records import FILE_FIELD, RESPONDENT_FIELD, Record, RowCount, as_text
from .codebook import admit_labels
from .fingerprints import Fingerprint, clues, continues, fingerprints, is_counted, matched
from .history import Action, acting
from .log.entries import TEXT, identity, read_changes, read_masks
from .log.masks import shown
from .log.overview import Overview
from .store import STUDY, Study, decode

_ROW = re.compile(r"(.*?)(\d+)")


class Added(NamedTuple):
    numbers: list[int]
    known: int  # texts that the study had already
    erased: int  # texts left out, since they or their question were erased from it


class Import(NamedTuple):
    id: int
    file: str
    time: str
    coder: str
    texts: int  # that are in the study, or would be again if it were redone
    respondents: int
    known: int  # texts of the file that the study had already
    undone: bool


class _Earlier(NamedTuple):
    number: int | None  # None: it is being added in this same step
    fingerprint: Fingerprint
    erased: str | None  # with what


@dataclass
class _File:
    name: str
    places: list[int] = field(default_factory=list)  # of its records, among all that are added


@dataclass
class NewText:
    record: Record
    id: int
    fingerprint: Fingerprint
    origin: dict[str, object]


def add_records(
    study: Study, coder: str, records: Iterable[Record], dry_run: bool = False
) -> Added:
    """Adds the answers that the study does not have yet, as one import for each file.

    A study's first texts are the study itself, so only later ones can be undone.
    """
    with study.rehearsal() if dry_run else nullcontext():
        undoable = bool(study.totals()["texts"])
        with acting(study, coder, "add", undoable=undoable) as action:
            return insert_records(action, records)


def insert_records(action: Action, records: Iterable[Record], whole: bool = False) -> Added:
    """Adds records as part of a step. With `whole`, none is taken for one that came before."""
    study, listed = action.study, list(records)
    series, first = {} if whole else _series(study), not study.totals()["texts"]
    taken = set() if whole else set(study.column(f"SELECT id FROM texts WHERE {_TAKEN}"))
    gone = erased_questions(study)
    by_clue = defaultdict(list)
    for series_id, texts in series.items():
        for clue in clues([each.fingerprint for each in texts]):
            by_clue[clue].append(series_id)
    new: dict[int, NewText] = {}
    entries, known, erased = [], 0, 0
    for file in _files(listed):
        its = [listed[at] for at in file.places]
        prints = fingerprints(its)
        key = _continued(series, by_clue, prints, "speaker" in its[0].fields)
        earlier = series.get(key, []) if key is not None else []
        pairs = matched(prints, [each.fingerprint for each in earlier])
        fresh = [at for at in range(len(its)) if at not in pairs]
        people = [as_text(record.fields.get(RESPONDENT_FIELD)) for record in its]
        withdrawn = {people[at] for at, old in pairs.items() if earlier[old].erased == "respondent"}
        wanted = [
            at
            for at in fresh
            if question_digest(its[at]) not in gone and not (people[at] and people[at] in withdrawn)
        ]
        left_out = sum(bool(earlier[at].erased) for at in pairs.values())
        known, erased = known + len(pairs) - left_out, erased + left_out + len(fresh) - len(wanted)
        if not wanted:
            continue
        if key is None:
            key = identity(*(each.cells for each in prints))
            named = [_in_file(its[at], file.name, first) for at in wanted]
        else:
            old = {at: earlier[place].number for at, place in pairs.items()}
            named = _in_series(study, [each.number for each in earlier], its, old, wanted)
        ids = list(text_ids(key, [prints[at] for at in wanted], taken))
        origin = {"file": file.name, "import": import_id(ids), "series": key}
        entries.append(import_entry(origin, len(pairs)))
        for at, record, text_id in zip(wanted, named, ids, strict=True):
            counted = {"counted": True} if is_counted(record) else {}
            new[file.places[at]] = NewText(record, text_id, prints[at], origin | counted)
        if not whole:
            for clue in clues(prints):
                by_clue[clue].append(key)
            series.setdefault(key, []).extend(_Earlier(None, prints[at], None) for at in wanted)
    action.tell(*entries)
    admit_labels(action, (span["label"] for each in new.values() for span in each.record.spans))
    numbers = []
    for _, each in sorted(new.items()):
        numbers.append(number_text(study, each))
        action.add_text(numbers[-1], each.record, each.origin)
    return Added(numbers, known, erased)


def list_imports(study: Study) -> list[Import]:
    """The study's imports, oldest first. One whose texts are all erased is not listed."""
    with study.transaction(write=False):
        overview, made = Overview.read(study), {}
        for change in read_changes(study, STUDY):
            for entry in change.value if not change.hidden else ():
                if entry["did"] == "import" and (entry["import"] not in made or change.live):
                    made[entry["import"]] = change, entry["known"]
        texts: defaultdict[int, dict[int, str]] = defaultdict(dict)
        files = {}
        for number, origin in origins(study):
            texts[origin["import"]][number] = as_text(dict(origin["fields"]).get(RESPONDENT_FIELD))
            files[origin["import"]] = origin["file"]
        listed = []
        for key, (change, known) in made.items():
            if key in texts:
                (time,) = study.column("SELECT time FROM steps WHERE id = ?", change.step)
                counts = len(texts[key]), len(set(texts[key].values()) - {""}), known
                coder = overview.name_of(change.coder)
                listed.append(Import(key, files[key], time, coder, *counts, not change.live))
    return listed


def origins(study: Study) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each text's number, with the text as it was imported."""
    query = "SELECT record, value, masks FROM changes JOIN steps ON number = step"
    for number, value, masks in study.rows(f"{query} WHERE changes.kind = ? AND NOT hidden", TEXT):
        yield number, shown(decode(value), read_masks(masks))


def text_ids(series: int, prints: Sequence[Fingerprint], taken: set[int]) -> Iterator[int]:
    """Equal answers take their turns. Each id is added to `taken`."""
    turns: Counter[int] = Counter()
    for each in prints:
        while (text_id := identity(series, each.row, turns[each.row])) in taken:
            turns[each.row] += 1
        taken.add(text_id)
        yield text_id


def import_id(ids: Sequence[int]) -> int:
    return identity(*ids) >> 15  # small enough for a page's numbers


def import_entry(origin: dict[str, object], known: int) -> dict[str, object]:
    """It has only a digest of the file's name, which may be a person's and goes with her texts."""
    facts = {"import": origin["import"], "series": origin["series"], "known": known}
    return {"did": "import", "named": identity(origin["file"]), **facts}


def number_text(study: Study, text: NewText, format1_number: int | None = None) -> int:
    """Gives a text the next number. One whose import was undone gets its own again."""
    (number,) = study.column(
        "INSERT INTO texts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?1, NULL) "
        "ON CONFLICT (id) DO UPDATE SET erased = NULL RETURNING number",
        *(format1_number, text.id, text.origin["series"], *text.fingerprint),
    )
    return int(number)


def question_digest(record: Record) -> int:
    return identity(record.question.strip())


def erased_questions(study: Study) -> set[int]:
    entries = (entry for change in read_changes(study, STUDY) for entry in change.value)
    return {entry["asked"] for entry in entries if entry["did"] == "erase" and "asked" in entry}


_TAKEN = "erased NOTNULL OR number IN (SELECT record FROM queue)"


def _series(study: Study) -> dict[int, list[_Earlier]]:
    """An import that was undone or erased may be added anew. An erased answer stays out."""
    found = defaultdict(list)
    for number, series, *digests, erased in study.rows(
        "SELECT number, series, row, cells, answer, words, who, telling, erased FROM texts "
        f"WHERE ({_TAKEN}) AND erased IS NOT 'import' ORDER BY number"
    ):
        found[series].append(_Earlier(number, Fingerprint(*digests), erased))
    return dict(found)


def _continued(
    series: dict[int, list[_Earlier]],
    by_clue: dict[int, list[int]],
    prints: Sequence[Fingerprint],
    transcript: bool,
) -> int | None:
    for key in dict.fromkeys(key for clue in clues(prints) for key in by_clue.get(clue, ())):
        if continues(prints, [each.fingerprint for each in series[key]], transcript):
            return key
    return None


def _files(records: Sequence[Record]) -> list[_File]:
    """Where the rows start again under one name, another file of that name begins."""
    files: list[_File] = []
    latest: dict[str, _File] = {}
    rows: dict[str, int] = {}
    for at, record in enumerate(records):
        name, restarted = as_text(record.fields.get(FILE_FIELD)), False
        if is_counted(record) and (row := _ROW.fullmatch(record.fields[RESPONDENT_FIELD])):
            restarted = int(row[2]) < rows.get(f"{name}/{row[1]}", 0)
            rows = {} if restarted else rows
            rows[f"{name}/{row[1]}"] = int(row[2])
        if restarted or name not in latest:
            files.append(_File(name))
            latest[name] = files[-1]
        latest[name].places.append(at)
    return files


def _in_file(record: Record, file: str, first: bool) -> Record:
    """After the study's first file, a row's number is not enough to tell who answered."""
    row = record.fields.get(RESPONDENT_FIELD)
    if first or not file or not isinstance(row, RowCount) or row.startswith(f"{file}:"):
        return record
    return replace(record, fields=record.fields | {RESPONDENT_FIELD: RowCount(f"{file}:{row}")})


def _in_series(
    study: Study,
    earlier: Sequence[int | None],
    records: Sequence[Record],
    known: dict[int, int | None],
    wanted: Sequence[int],
) -> list[Record]:
    """The new records of a file that continues a series, with its file's name and its row numbers.

    A new answer in a known row keeps that row's respondent. A new row never takes a known one's.
    """
    numbers = set(earlier)
    fields = {number: dict(each["fields"]) for number, each in origins(study) if number in numbers}
    file = next((each[FILE_FIELD] for each in fields.values() if FILE_FIELD in each), None)
    used = {as_text(each.get(RESPONDENT_FIELD)) for each in fields.values()}
    prefix = f"{file}:" if not used or any(each.startswith(f"{file}:") for each in used) else ""
    people = {
        records[at].fields.get(RESPONDENT_FIELD): fields[number].get(RESPONDENT_FIELD)
        for at, number in known.items()
        if number in fields
    }
    spare, named = count(len(used) + 1), []
    for record in (records[at] for at in wanted):
        its = record.fields | ({FILE_FIELD: file} if file else {})
        if is_counted(record):
            if not people.get(row := record.fields[RESPONDENT_FIELD]):
                name = (
                    prefix + row.removeprefix(f"{record.fields.get(FILE_FIELD)}:")
                    if fields
                    else row
                )
                while name in used:
                    name = f"{prefix}{next(spare)}"
                used.add(name)
                people[row] = name
            its[RESPONDENT_FIELD] = RowCount(people[row])
        named.append(replace(record, fields=its))
    return named
