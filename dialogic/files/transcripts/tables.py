"""A transcript typed in a table, with columns for the time, the speaker and the words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ...inference.repertoires import fold
from ...records import as_text, free_name
from ..documents.blocks import DocumentTable
from ..surveys.columns import Layout
from ..tables.table import QUESTION_NAMES, TEXT_NAMES
from .habits import TIME
from .lines import ANSWERING, ASKING, Line
from .speakers import asks_something, likely_interviewer
from .tags import INTERVIEWER, is_front_matter, is_name, is_personal_name, is_role, is_subject

_SURE_SPEAKER_NAMES = {"speaker", "parlante", "chiparla", "oratore", "interlocutore", "locutore"}
_SPEAKER_NAMES = _SURE_SPEAKER_NAMES | {"chi", "nome", "name", "voce", "partecipante"}
_SPEAKER_NAMES |= {"participant", "relatore", "soggetto"}
_SPEECH_NAMES = {"trascrizione", "transcript", "intervento", "contenuto", "content", "parlato"}
_SPEECH_NAMES |= {"dialogo", "battuta", "speech", "utterance", *map(fold, TEXT_NAMES)}
_TIME_NAMES = {"tempo", "time", "minuto", "minuti", "min", "minutaggio", "timestamp", "ora"}
_TIME_NAMES |= {"orario", "inizio", "start"}
_SAMPLE_ROWS = 200


def speaker_column(layout: Layout) -> int | None:
    """The column that says who speaks, if a spreadsheet may have a turn in each row."""
    speech_at, rows = speech_column(layout), layout.sample[:_SAMPLE_ROWS]
    if speech_at is None or layout.question_at is not None or layout.wording:
        return None
    speech = [as_text(row.cells[speech_at]) for row in rows]
    asks = ["?" in words for words in speech]
    for at, column in enumerate(layout.table.columns):
        names = [_name(as_text(row.cells[at])[:100]) for row in rows]
        if at == speech_at or len(set(names)) < 2:
            continue
        # Under another header, "Ricercatore" may be a respondent's job: he must ask, too.
        is_titled = [len(name) > 2 and bool(INTERVIEWER.fullmatch(name)) for name in names]
        asked = sum(map(all, zip(is_titled, asks, strict=True)))
        if fold(column) in _SURE_SPEAKER_NAMES or (asked > 1 and 2 * asked >= sum(is_titled)):
            return at
        if fold(column) in _SPEAKER_NAMES and len(set(names)) < len(names) and sum(asks) > 1:
            return at
        if one_asks(list(zip(names, speech, strict=True))):
            return at
    return None


def one_asks(turns: Sequence[tuple[str, str]]) -> bool:
    """Whether one speaker asks the questions and others answer, as in no survey."""
    asking = likely_interviewer(turns)
    answered = sum(
        one == asking != two and words.rstrip().endswith("?")
        for (one, words), (two, _) in pairwise(turns)
    )
    return bool(asking) and answered >= max(2, len(turns) / 6)


def speech_column(layout: Layout) -> int | None:
    """The one column of a spreadsheet that holds what was said, if it has just one."""
    if layout.by_name:
        return layout.text_at[0] if len(layout.text_at) == 1 else None
    named = (at for at, name in enumerate(layout.table.columns) if fold(name) in _SPEECH_NAMES)
    return next(named, layout.text_at[0] if len(layout.text_at) == 1 else None)


def sheet_lines(layout: Layout, speaker_at: int, sheet: Mapping[str, Any]) -> Iterator[Line]:
    """The lines of a spreadsheet's turns. `sheet` is a field to give each."""
    table, speech_at = layout.table, speech_column(layout) or 0
    others = [at for at in range(len(table.columns)) if at not in (speaker_at, speech_at)]
    for row in table.rows:
        speech = "" if speech_at in row.merged else table.text(row, speech_at)
        fields = {**sheet, **{table.columns[at]: row.cells[at] for at in others}}
        yield from _row_lines(speech, _name(as_text(row.cells[speaker_at])) or None, (), fields)


def table_lines(table: DocumentTable) -> Iterator[Line]:
    """The lines of a Word table, each with its speaker if a column gives one."""
    rows = [["\n".join(filter(str.strip, cell)).strip() for cell in row] for row in table.rows]
    rows = [row for row in rows if any(row)]
    width = max(map(len, rows), default=0)
    full = [row for row in rows if len(row) == width]
    names = [fold(cell) for cell in full[0]] if full else []
    known = sum(name in _SPEAKER_NAMES | _SPEECH_NAMES | _TIME_NAMES for name in names)
    if len(full) > 1 and _names_its_speakers(full[0]):
        yield from _side_by_side(rows[rows.index(full[0]) :])
        return
    is_header = known > 1 or bool(_SPEECH_NAMES.intersection(names))
    header = full.pop(0) if is_header or _TIME_NAMES.intersection(names[:2]) else None
    if width < 2 or not full:
        yield from (Line(line) for row in rows for cell in row for line in cell.splitlines())
        return
    if 2 * sum(is_front_matter(row[0].rstrip(":")) for row in full) >= len(full):
        yield from (Line(" ".join(row), is_heading=True) for row in rows)
        return

    columns = [[row[at] for row in full if row[at]] for at in range(width)]
    titled = dict(zip(names, range(width), strict=True)) if header else {}
    longest = max(range(width), key=lambda at: sum(len(cell.split()) for cell in columns[at]))
    speech_at = next((at for name, at in titled.items() if name in _SPEECH_NAMES), longest)
    question_at = next((titled[name] for name in map(fold, QUESTION_NAMES) if name in titled), None)
    if width == 2 and not header and _asks_and_answers(full):
        yield from _side_by_side([[ASKING, ANSWERING], *rows])
        return
    times = [at for at in range(width) if at != speech_at and _mostly_times(columns[at])]
    others = [at for at in range(width) if at not in (speech_at, question_at, *times)]
    speaker_at = next(
        (at for name, at in titled.items() if name in _SPEAKER_NAMES),
        next((at for at in others if _mostly_names(columns[at])), None),
    )
    taken = speech_at, question_at, speaker_at, *times[:2]
    field_names: dict[int, str] = {}
    for at in (at for at in range(width) if at not in taken):
        name = " ".join(header[at].split()) if header else ""
        field_names[at] = free_name(name or f"colonna {at + 1}", field_names.values())
    for row in rows:
        if row is header or row == header:
            continue
        if len(row) < width:  # cells merged across the table, for a heading or a remark
            yield from (Line(line) for cell in row for line in cell.splitlines())
            continue
        stamps = [match["time"] if (match := TIME.fullmatch(row[at])) else "" for at in times]
        speaker = None if speaker_at is None else _name(row[speaker_at]) or None
        if speaker_at is not None and (stamp := TIME.search(row[speaker_at])):
            stamps.append(stamp["time"])
        if header and question_at is not None and row[question_at]:
            yield Line(row[question_at], ASKING)
            speaker = speaker or header[speech_at]
        fields = {name: row[at] for at, name in field_names.items() if columns[at]}
        yield from _row_lines(row[speech_at], speaker, stamps, fields)


def _row_lines(
    speech: str, speaker: str | None, stamps: Sequence[str], fields: Mapping[str, Any]
) -> Iterator[Line]:
    time, end_time, *_ = *stamps, "", ""
    for at, line in enumerate(filter(str.strip, speech.splitlines())):
        yield Line(line, speaker) if at else Line(line, speaker, time, end_time, fields=fields)


def _names_its_speakers(header: Sequence[str]) -> bool:
    """As "Intervistatore, Intervistato" does, and "Domanda, Marta, Luca"."""
    if len(header) == 2 and all(len(cell) > 4 and is_role(cell) for cell in header):
        return True
    usual = _SPEAKER_NAMES | _SPEECH_NAMES | _TIME_NAMES
    people = [x for x in header[1:] if is_name(x) and not (is_subject(x) or is_front_matter(x))]
    are_people = 1 < len(people) == len(header) - 1 and usual.isdisjoint(map(fold, people))
    return are_people and bool(INTERVIEWER.fullmatch(header[0]))


def _asks_and_answers(rows: Sequence[Sequence[str]]) -> bool:
    asked, answered = (sum(map(asks_something, column)) for column in zip(*rows, strict=True))
    return asked > max(1, len(rows) / 2, answered)


def _side_by_side(rows: Sequence[Sequence[str]]) -> Iterator[Line]:
    """Each column is a speaker's, such as "Intervistatore" and "Intervistato"."""
    for row in rows[1:]:
        for speaker, cell in zip(rows[0], row, strict=False):
            yield from (Line(line, speaker) for line in cell.splitlines() if row != rows[0])


def _name(cell: str) -> str:
    return " ".join(TIME.sub(" ", cell).split()).rstrip(": ")


def _mostly_times(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(TIME.fullmatch(cell)) for cell in cells) > len(cells)


def _mostly_names(cells: Sequence[str]) -> bool:
    names = [_name(cell) for cell in cells]
    short = [name for name in names if len(name.split()) <= 5 and any(map(str.isalpha, name))]
    counts = Counter(short)
    like = [name for name in short if is_role(name) or is_personal_name(name) or counts[name] > 1]
    return 2 * len(like) > len(names)
