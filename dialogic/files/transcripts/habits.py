"""The one table of what transcribers, people and programs alike, write beside the speech.

A new program is a few rows here. Each row has a role, which says what the parser does with it:

- `tag`: a line that starts a turn, with the groups `name`, `speech` and perhaps `time`. Its name
  must still pass for a speaker's. `sure_tag` is one that speech could not look like by chance.
- `loose_tag` and `dotted_tag`: the same, for a name that is known by other means.
- `stamp`: a time stamp or a program's mark, anywhere in a line.
- `murmur`: a listener's "mhm", which must not break the speaker's sentence.
- `run_on`: a tag in the middle of a line, where the next turn begins.
- `overlap`: another's words inside a line. `aside` is the same, if that person has turns too.
- `notice`: whole lines that the program wrote, and `repeat`: those that only say who speaks again.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple

Role = (
    Literal["tag", "sure_tag", "loose_tag", "dotted_tag", "run_on", "overlap", "aside"]
    | Literal["stamp", "murmur", "notice", "repeat"]
)

_CLOCK = (  # 1:10, 00:01:10, 00.01.10 or 1'10"
    r"(?<!\d)(?>\d{1,3}:\d{1,2}(?::\d{1,2})?|0\d?\.\d\d\.\d\d(?!\d)|\d{1,3}['’]\d\d(?:[\"”]|['’]{2}))"
)
_FRACTION = r"(?:[.,-]\d{1,3}(?![\d:]))?"
_UNTIL = rf"(?:\s?(?:--?>|[-–])\s?(?P<end>{_CLOCK}){_FRACTION})?"
_SPAN = rf"(?P<time>{_CLOCK}){_FRACTION}{_UNTIL}"
_TIME = rf"[\[(#]?{_SPAN}[\])#]?"
_LONG = r"(?=\d{1,2}:\d\d:\d\d)"  # with its seconds, as nobody tells the time of day
_IN_WORDS = r"(?:\d{1,2} (?:hours?|or[ae]|minut(?:es?|[oi])|second[soi]?) ?){1,3}"
_NAME = r"(?P<name>[^\W\d_][^:\t\n?!;\[\]]{0,60}?)"
_SHORT_NAME = r"[^\W\d_][\w .'’-]{0,30}"
_SPEECH = r"\s*(?P<speech>.*)"
_PANEL = rf"^{_IN_WORDS}\d+:\d\d(?::\d\d)?$"  # a time as Teams has it: read out, and then shown
_TEAMS = r"\S(?:  +|\t)\d+:\d\d(?::\d\d)?$| --> "
_FULL_NAME = r"[A-ZÀ-Ü]\S*,?(?: [A-ZÀ-Ü(]\S*){1,4}"
_MURMUR = r"(?i:m+h+m*|h*m{2,}|[aeo]h|ah-?ah|uh-?huh)"
_ASSENT = rf"(?:(?:{_MURMUR}|(?i:s[iì]|ok|okay|certo|capisco|già))[.,!…]* ?){{1,3}}"
_NOSCRIBE = r"^.{0,30} noScribe [Vv]ers"

TIME = re.compile(rf"\s{{0,9}}{_TIME}\s*")


class Habit(NamedTuple):
    of: str  # whose it is
    role: Role
    pattern: str
    sign: str = ""  # it applies only in a file that has this too
    share: float = 0  # or only where so many of the lines have it


# fmt: off
HABITS = (
    Habit("whisper.cpp", "sure_tag", rf"(?:{_TIME}\s*)?\((?P<name>speaker [\d?]+)\){_SPEECH}"),
    Habit("Teams, pasted", "sure_tag", rf"{_NAME} (?P<time>{_IN_WORDS})(?P<speech>)", _PANEL),
    # 00:01:10 P1: ...
    Habit("typed", "tag", rf"{_TIME}\s?[-–]?\s*{_NAME}\s?[:\t](?!\d|//){_SPEECH}"),
    # P1 [00:01:10]: ...
    Habit("typed", "sure_tag", rf"{_NAME}\s*[-–,]?\s*(?=[\[(#]){_TIME}\s?:{_SPEECH}"),
    Habit("typed", "tag", rf"{_NAME}\s*(?=[\[(]){_TIME}\s{_SPEECH}"),
    # R [ride]: ...
    Habit("typed", "tag", rf"{_NAME}\s*(?P<aside>\[[^\W\d][^\]]{{0,40}}\])\s?:{_SPEECH}"),
    Habit("WhisperX", "tag", rf"(?:{_TIME}\s*)?\[{_NAME}\]:{_SPEECH}"),
    Habit("Zoom", "sure_tag", rf"\[{_NAME}\]\s+{_TIME}(?P<speech>)"),
    # [anna] ...
    Habit("typed", "sure_tag", rf"(?:{_TIME}\s*)?[\[(](?P<name>{_SHORT_NAME})[\])] {_SPEECH}",
          share=0.8),
    Habit("Teams, Otter", "sure_tag", rf"{_NAME}(?:\s\s+|\t){_TIME}(?P<speech>)"),
    Habit("aTrain", "sure_tag", r"(?P<name>SPEAKER_\d\d|Speaker undefined)(?P<speech>)"),
    Habit("Teams, Otter", "tag", rf"{_NAME}\s?{_TIME}\s?:?(?P<speech>)"),
    Habit("Word", "tag", rf"{_TIME}\s+{_NAME}(?P<speech>)"),
    Habit("typed", "tag", rf"{_NAME}\s+{_TIME}\s?:\s{_SPEECH}"),
    # R: ..., perhaps numbered, bulleted or in Markdown's bold
    Habit("typed, f4, noScribe, Meet", "tag",
          rf"(?:\d{{1,4}}[.)]?\s+|(?P<bullet>[-–•])\s*|>>\s*|//)?\**{_NAME}\**\s?:(?!\d\d|//)\**"
          rf"{_SPEECH}"),
    Habit("typed", "tag", rf"{_NAME}\t{_SPEECH}"),
    Habit("typed", "sure_tag", rf"(?P<name>\?{{1,3}}):{_SPEECH}"),
    # INT - ..., D. ..., [P1] ..., and a name alone on its line
    Habit("typed", "loose_tag", rf"(?:{_TIME}\s*)?{_NAME}\s[-–—]\s{_SPEECH}"),
    Habit("typed", "dotted_tag", rf"(?:{_TIME}\s*)?(?P<name>[^\W\d_]+\s?\d*)[.;)>]\s{_SPEECH}"),
    Habit("typed", "loose_tag", rf"(?:{_TIME}\s*)?\[{_NAME}\]:?{_SPEECH}"),
    Habit("typed", "loose_tag", rf"(?:{_TIME}\s*)?{_NAME}(?P<speech>)"),

    Habit("noScribe, aTrain, Whisper", "stamp",
          rf"(?<!\b[AaDd]lle )(?<!\b[Dd]alle )(?<!\b[Oo]re )\[{_SPAN}\](?: [-–](?= ))?"),
    Habit("faster-whisper", "stamp", r"\[ ?(?P<time>\d+)\.\d+s? -+> +(?P<end>\d+)\.\d+s?\]"),
    Habit("f4", "stamp", rf"#{_SPAN}#"),
    Habit("typed, oTranscribe", "stamp", rf"\({_LONG}{_SPAN}\)"),
    Habit("typed, aTrain", "stamp", rf"^(?:{_LONG}|\((?=[^)]*\))){_SPAN}\)?(?: ?[-–])?(?!\S)"),
    Habit("typed, oTranscribe", "stamp", rf"^{_SPAN}(?: [-–])?(?= )", share=0.8),
    Habit("noScribe", "stamp", r"\(\d+ (?:second|minut)\w+ (?:di )?paus[ae]\)", _NOSCRIBE),
    Habit("whisper.cpp", "stamp", r"\[(?:BLANK_AUDIO|SPEAKER_TURN|_[A-Z]{2,4}_\d*)\]"),
    Habit("Whisper", "stamp", r"^\[ ?(?i:musica?|applaus[ie]|silenzio|silence) ?\]$"),
    Habit("noScribe", "stamp", r"(?<=[\w.?!,…])//$"),  # closes an earlier cue's overlap

    Habit("f4, typed", "murmur", rf"[\[(]{_SHORT_NAME}: {_MURMUR}[.!…]*[\])]"),
    Habit("f4, typed", "murmur", rf"[\[(](?:I|(?i:int|intervistat(?:ore|rice))): {_ASSENT}[\])]"),
    Habit("noScribe", "murmur", rf"(?<=[\w,] )//{_SHORT_NAME}: {_MURMUR}[.!…]*//"),
    Habit("typed", "run_on", r'(?<=[.?!…»”")] )(?P<name>[^\W\d_][\w.]{0,15}): (?=[A-ZÀ-Ü])'),
    Habit("noScribe", "overlap",
          rf"(?<!\S)//(?P<name>{_SHORT_NAME}): (?P<speech>.*?)(?:(?= //{_SHORT_NAME}: )|//|$)"),
    Habit("f4, typed", "aside",
          rf"[\[(](?P<name>{_SHORT_NAME}): (?P<speech>[^()\[\]]{{1,200}})[\])]"),

    Habit("noScribe", "notice",
          rf"(?:\A.{{0,100}}\n)?{_NOSCRIBE}.{{0,20}}"
          rf"(?:\n.{{0,20}}: .*\.\w{{2,4}})?(?:\n\(.*\|.*\))?"),
    Habit("aTrain", "notice", r"\ATranscription for \S.{0,80}"),
    Habit("Whisper", "notice",
          r"(?:[\[(].{0,60}[\])]:? +|SPEAKER_\d\d: )?"
          r"Sottotitoli (?:creati dalla comunità Amara\.org|(?:e revisione )?a cura di .{1,30})"),
    Habit("Otter", "notice", r"Transcribed by https://otter\.ai"),
    Habit("TurboScribe", "notice", r"\(?(?:Transcribed by|Trascritto da) TurboScribe.{0,120}"),
    Habit("Teams", "notice",
          rf"{_FULL_NAME} (?:(?:joined|left) the meeting|trascrizione (?:avvi|arrest)ata"
          r"|(?:partecipa alla|si è unit[oa] alla|ha (?:lasciato|abbandonato) la) riunione)",
          _TEAMS),
    Habit("Teams", "notice",
          r"(?i:.{0,60} (?:started|stopped) transcription"
          r"|.{0,60} ha (?:avviato|interrotto|arrestato) la trascrizione"
          r"|trascrizione (?:avviata|arrestata|interrotta).{0,60}"
          r"|AI-generated content may be incorrect\.?"
          r"|I[l]? contenut[oi] generat[oi] dall.(?:IA|intelligenza artificiale) .{0,50})"),
    Habit("Teams, pasted", "repeat",
          rf"(?:(?P<initial>[A-Z])[A-Z]?\n(?=(?P=initial)))?(?P<name>.{{1,60}})\n{_PANEL}"
          r"(?=\n(?P=name) \d)"),
    Habit("Meet", "notice",
          r"[#* ]*(?:(?:Transcription|Meeting) ended after"
          r"|(?:La )?(?:[Tt]rascrizione|[Rr]iunione) (?:è )?(?:terminata|conclusa) dopo)"
          r" \d\d:\d\d:\d\d.{0,4}"),
    Habit("Meet", "notice",
          r"\*?(?:This editable transcript was computer generated"
          r"|Questa trascrizione modificabile è stata generata).{0,200}"),
)
# fmt: on


class Habits:
    """The rows that apply to one file, from its lines."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = list(map(plainly_spaced, lines))
        self._found: dict[tuple[Role, ...], list[tuple[Role, re.Pattern[str]]]] = {}

    def of_role(self, *roles: Role) -> list[tuple[Role, re.Pattern[str]]]:
        """Their patterns, in the table's order."""
        if roles not in self._found:
            rows = (row for row in HABITS if row.role in roles and self._applies(row))
            self._found[roles] = [(row.role, _compiled(row)) for row in rows]
        return self._found[roles]

    @cached_property
    def text(self) -> str:
        return "\n".join(self._lines)

    def _applies(self, habit: Habit) -> bool:
        if habit.share:
            found = [line for line in self._lines if _compiled(habit).match(line[:200])]
            return len(found) >= max(3, habit.share * len(self._lines))
        return not habit.sign or bool(re.search(habit.sign, self.text, re.MULTILINE))


def _compiled(habit: Habit) -> re.Pattern[str]:
    if habit.role in ("notice", "repeat"):
        return re.compile(rf"^(?:{habit.pattern})$", re.MULTILINE)
    return re.compile(habit.pattern, re.DOTALL)


def plainly_spaced(text: str) -> str:
    """A text of the same length for the patterns to match, with no no-break space."""
    return text.replace("\xa0", " ").replace("\u202f", " ")


def as_clock(time: str | None) -> str:
    """A time in words or in seconds as a clock shows it. Any other stays as it was typed."""
    if not time or not (time.isdecimal() or " " in time):
        return time or ""
    counts = re.findall(r"(\d{1,9}) ?([a-z]?)", time)
    seconds = sum(int(n) * {"h": 3600, "o": 3600, "m": 60}.get(unit, 1) for n, unit in counts)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
