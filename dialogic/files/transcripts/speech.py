"""Takes out of a transcript's lines what nobody said, and gives each person her own words."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from .habits import Habits, Role, as_clock, plainly_spaced
from .lines import Line
from .tags import ALSO_WORDS, is_name, is_role, speaker_key


@dataclass
class LeftOut:
    """What a transcript has beside its speech."""

    titles: list[str] = field(default_factory=list)  # with front matter and headings
    notices: list[str] = field(default_factory=list)  # a program's own lines
    stamps: list[str] = field(default_factory=list)


def without_notices(lines: Iterable[Line], left_out: LeftOut) -> tuple[list[Line], Habits]:
    """The lines that are neither blank nor a program's own, and the habits that they show."""
    kept = [line for line in map(Line.stripped, lines) if line.text]
    habits, dropped = Habits(line.text for line in kept), set[int]()
    for role, pattern in habits.of_role("notice", "repeat"):
        first, position = 0, 0
        for found in pattern.finditer(habits.text):
            first, position = (
                first + habits.text.count("\n", position, found.start()),
                found.start(),
            )
            dropped.update(range(first, first + found[0].count("\n") + 1))
            left_out.notices += found[0].split("\n") if role == "notice" else []
    return [line for at, line in enumerate(kept) if at not in dropped], habits


def without_stamps(line: Line, habits: Habits, left_out: LeftOut, role: Role = "stamp") -> Line:
    """A stamp that opens a line becomes its time, and one that closes it, its end."""
    text, time, end_time = line.text, line.time, line.end_time
    for _, pattern in habits.of_role(role):
        if not (stamps := list(pattern.finditer(plainly_spaced(text)))):
            continue
        left_out.stamps += [stamp[0] for stamp in stamps]
        first, last = stamps[0].groupdict(), stamps[-1].groupdict()
        if stamps[0].start() == 0 and stamps[0].end() < len(text):
            time = time or as_clock(first.get("time"))
        is_closing = stamps[-1].end() == len(text)
        end_time = as_clock(last.get("end") or (last.get("time") if is_closing else "")) or end_time
        starts, ends = [0, *(x.end() for x in stamps)], [*(x.start() for x in stamps), len(text)]
        text = _rejoined(text[start:end] for start, end in zip(starts, ends, strict=True))
    return line._replace(text=text, time=time, end_time=end_time)


def _rejoined(pieces: Iterable[str]) -> str:
    said = [piece.strip() for piece in pieces if piece.strip()]
    return "".join(
        " " * (at > 0 and not re.match(r"[,;:.?!](?!\.)|\)", piece)) + piece
        for at, piece in enumerate(said)
    )


def with_run_ons_apart(
    lines: Iterable[Line], habits: Habits, tagged: Iterable[Line]
) -> Iterator[Line]:
    """Cuts a line where a turn begins inside it, under a tag that `tagged` lines have too.

    A person's name is not enough, since it may introduce words that the speaker quotes.
    """
    names = {line.speaker for line in tagged if line.speaker}
    tags = {name for name in names if is_role(name) and speaker_key(name) not in ALSO_WORDS}
    for line in lines:
        text, position = line.text, 0
        for _, pattern in habits.of_role("run_on"):
            for found in pattern.finditer(plainly_spaced(text), position):
                if found["name"] in tags:
                    yield line._replace(text=text[position : found.start()].strip(), end_time="")
                    line = line._replace(speaker=found["name"], time="", title="")
                    position = found.end()
        yield line._replace(text=text[position:])


def with_overlaps_apart(
    lines: Iterable[Line], habits: Habits, speakers: Collection[str]
) -> Iterator[Line]:
    """Cuts a line where somebody else speaks inside it. `speakers` are the keys of the known."""
    speaker, patterns = None, habits.of_role("overlap", "aside")
    for line in lines:
        speaker, position = line.speaker or speaker, 0
        overlaps = [
            found
            for role, pattern in patterns
            for found in (pattern.finditer(plainly_spaced(line.text)) if speaker else ())
            if speaker_key(found["name"]) in speakers
            or (role == "overlap" and is_name(found["name"]))
        ]
        for found in sorted(overlaps, key=re.Match.start):
            if found.start() >= position:
                yield line._replace(text=line.text[position : found.start()].strip(), end_time="")
                yield Line(line.text[slice(*found.span("speech"))].strip(), found["name"])
                line, position = line._replace(speaker=speaker, time="", title=""), found.end()
        yield line._replace(text=line.text[position:].strip())


def timed_lines(lines: Iterable[Line], left_out: LeftOut) -> list[Line] | None:
    """The speech of a transcript that names nobody, or None if no program's habits show in it."""
    kept, habits = without_notices(lines, left_out)
    spoken = [without_stamps(line, habits, left_out) for line in kept]
    stamped = sum(one.text != two.text for one, two in zip(kept, spoken, strict=True))
    is_timed = 2 * stamped >= len(kept) and (
        len(left_out.stamps) > 1 or any(x.time for x in spoken)
    )
    return [line for line in spoken if line.text] if is_timed or left_out.notices else None
