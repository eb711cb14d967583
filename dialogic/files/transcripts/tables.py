"""A transcript typed in a table, with columns for the time, the speaker and the words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ...inference.repertoires import fold
from ..documents.blocks import DocumentTable
from ..tables.table import QUESTION_NAMES, TEXT_NAMES
from .tags import is_front_matter, is_personal_name, is_role
from .turns import TIME, Line

_SPEAKER_NAMES = {"speaker", "parlante", "chi", "chiparla", "nome", "name", "interlocutore", "voce"}
_SPEAKER_NAMES |= {"partecipante", "participant", "oratore", "relatore", "locutore", "soggetto"}
_SPEECH_NAMES = {"trascrizione", "transcript", "intervento", "contenuto", "content", "parlato"}
_SPEECH_NAMES |= {"dialogo", "battuta", "speech", "utterance", *map(fold, TEXT_NAMES)}
_TIME_NAMES = {"tempo", "time", "minuto", "minuti", "min", "minutaggio", "timestamp", "ora"}
_TIME_NAMES |= {"orario", "inizio", "start"}


def names_speakers(columns: Sequence[str]) -> bool:
    """Whether a table has a column of speakers."""
    return any(fold(name) in ("speaker", "parlante", "chiparla", "oratore") for name in columns)


def table_lines(table: DocumentTable) -> Iterator[Line]:
    """The lines of a Word table, each with its speaker if a column gives one."""
    rows = [["\n".join(filter(str.strip, cell)).strip() for cell in row] for row in table.rows]
    rows = [row for row in rows if any(row)]
    width = max(map(len, rows), default=0)
    full = [row for row in rows if len(row) == width]
    names = [fold(cell) for cell in full[0]] if full else []
    known = sum(name in _SPEAKER_NAMES | _SPEECH_NAMES | _TIME_NAMES for name in names)
    if width == 2 and len(full) > 1 and all(len(x) > 4 and is_role(x) for x in full[0]):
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
    times = [at for at in range(width) if at != speech_at and _mostly_times(columns[at])]
    others = [at for at in range(width) if at not in (speech_at, question_at, *times)]
    speaker_at = next(
        (at for name, at in titled.items() if name in _SPEAKER_NAMES),
        next((at for at in others if _mostly_names(columns[at])), None),
    )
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
            yield Line(row[question_at], "Domanda")
            speaker = speaker or header[speech_at]
        for index, line in enumerate(row[speech_at].splitlines()):
            yield Line(line, speaker, *(stamps[:2] if index == 0 else ()))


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
