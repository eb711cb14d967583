"""Finds accents that were once read in the wrong encoding: "PerchÃ©", "citt…".

They are a matter of content, so a file of any format may hold them.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...inference.errors import InputError
from ...inference.message import Option, gettext, ngettext
from ...notices import warn
from ...records import Record
from ..registry import is_plain_text

_GARBLED = re.compile(
    # UTF-8, read as Windows-1252, as Mac Roman or as MS-DOS
    r"(?P<utf_8>Ã[\xa0¨©¬²¹ˆ€‰]|(?<=[a-z])Ã\b|â€|√[†®©¨≤π]|‚Ä[ôúù¶]|├[⌐®á¿¼▓╣ê])"
    # Mac Roman, read as Windows-1252
    r"|(?P<mac_roman>(?<=[a-z])[ˆŽ˜])"
    # Excel's "CSV (MS-DOS)". Its accents read as punctuation, so they count in common words only.
    r"|(?P<cp850>(?:(?<=[a-z])Š|\bŠ|(?:ch|\b[ns])‚|(?:[a-z]r|\b[Pp]u|\b[Cc]i)•|\b[Pp]i—"
    r"|(?:[a-z]{2}it|\b[Cc]itt|\b[Gg]i|\b[Mm]?[Ee]t)…)(?![A-Za-z]))"
    # Windows-1252, read as Mac Roman. Then a letter that a decoder gave up on.
    r"|(?<=[a-z]{2})[‡˘ÚÏË](?!\w)|(?<=[A-Za-z])\ufffd(?!\ufffd)"
)
_SIGNS = "Ãâ√├‚ˆŽ˜Š•—…‡˘ÚÏË\ufffd"  # a match has one of these, which are far quicker to look for
_SUSPECT = re.compile(f"[{_SIGNS}]")
# What is left where a program could not write an accent at all.
_LOST = re.compile(r"\?(?:(?<=\b[Pp]erch.)|(?<=\b[Cc]itt.)|(?<=\b[PpGg]i.)|(?<=\b[Cc]'.))")
_SOUND = "àèéìòù"
_A_FEW = 20  # garbled accents
_THROUGHOUT = 0.5  # of all accents. Real corpora hold batches of garbled texts, up to a quarter
_MIXED = 0.1  # the same, where it is our own decoding that garbles part of a file
_SPARSEST = 2_000  # characters for each accent. Italian has one in about 150


class Accents:
    """Counts the sound and the garbled accents of one file."""

    def __init__(self, path: Path, texts: Iterable[str] = ()) -> None:
        self.path = path
        self.sound = self.garbled = self.characters = 0
        self.word = self.encoding = ""  # the first garbled word, and what it was written in
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        """Counts those of one more text."""
        self.characters += len(text)
        for match in _LOST.finditer(text) if "?" in text else ():
            self.garbled += 1
            self.word = self.word or _word_at(match)
        if text.isascii():
            return
        self.sound += sum(map(text.count, _SOUND))
        for match in _GARBLED.finditer(text) if _SUSPECT.search(text) else ():
            self.garbled += 1
            self.word = self.word or _word_at(match)
            self.encoding = self.encoding or (match.lastgroup or "").replace("_", "-")

    def refuse_if_garbled(self, decoding: bool = False) -> None:
        """Refuses a file that is garbled throughout.

        When `decoding` its bytes, it also refuses one with a good part in another encoding.
        """
        least = _MIXED if decoding and self.garbled > _A_FEW else _THROUGHOUT
        is_widespread = self.garbled >= least * (self.garbled + self.sound)
        if self.garbled and is_widespread and self.garbled * _SPARSEST >= self.characters:
            raise self.refusal()

    def refusal(self) -> InputError:
        """The error for this file, with a garbled word and what to do."""
        found = gettext(
            'The accents in {file} are garbled, as in "{word}".', file=self.path, word=self.word
        )
        if not is_plain_text(self.path):
            remedy = gettext(
                "Export the texts again from where they came, and choose UTF-8 if you are asked "
                "for an encoding."
            )
            return InputError(found, remedy, code="garbled")
        option, likely = Option("encoding"), self.encoding
        return InputError(
            found,
            gettext("Save it again from the original, as .xlsx or with the UTF-8 encoding."),
            gettext("Or try {option} {encoding}.", option=option, encoding=likely)
            if likely in ("mac-roman", "cp850")
            else gettext("Or name its encoding with {option}.", option=option),
            code="garbled",
        )

    def check(self, is_ours: bool = False) -> None:
        """Refuses a file that is garbled throughout, and warns of one that is so in part.

        One that we stored always opens, and gets the warning.
        """
        if not is_ours:
            self.refuse_if_garbled()
        # The signs of other encodings are too weak to report one by one.
        if self.encoding == "utf-8" or self.garbled > _A_FEW:
            message = ngettext(
                '{file}: one accent is garbled, in "{word}".',
                '{file}: {count:,} accents are garbled, as in "{word}".',
                self.garbled,
                file=self.path,
                word=self.word,
            )
            warn(message, code="garbled")


def checking_accents(path: Path, records: Iterable[Record]) -> Iterator[Record]:
    """Passes a file's records on, and checks their accents after the last."""
    accents, is_ours = Accents(path), True
    for record in records:
        is_ours = is_ours and may_be_ours(record.fields.get("spans"))
        accents.add(record.text)
        yield record
    accents.check(is_ours)


def may_be_ours(spans: object) -> bool:
    """Whether a JSONL line may be one that we stored.

    The format has no mark of ours. But every release gave a span its text and its family.
    """
    return isinstance(spans, list) and all(
        isinstance(span, dict) and ("text" in span or "family" in span) for span in spans
    )


def _word_at(match: re.Match[str]) -> str:
    before = re.split(r"[\W\d]", match.string[max(match.start() - 30, 0) : match.start()])[-1]
    after = re.split(r"[\s.,;:!?\"]", match.string[match.end() : match.end() + 30])[0]
    return (before + match[0] + after).strip()
