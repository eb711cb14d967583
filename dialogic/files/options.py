"""What a user can say about how to read a file."""

from collections.abc import Sequence
from dataclasses import dataclass

SPLITS = ("line", "paragraph", "file", "turn")


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about a file. None means: work it out."""

    text_column: str | Sequence[str] | None = None
    question_column: str | None = None
    id_column: str | None = None  # names the respondent
    label_column: str | None = None  # whose labels to take, where a table has several coders'
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 for a file with no header
    encoding: str | None = None
    delimiter: str | None = None
    backslash_quotes: bool = False  # whether a .csv writes \" for a quotation mark, and not ""
    split: str | None = None  # what a record is in running text: one of SPLITS
    interviewer: str | Sequence[str] | None = None
    any_language: bool = False  # lets the model label texts that are not Italian

    @property
    def text_columns(self) -> list[str]:
        return _names(self.text_column)

    @property
    def interviewers(self) -> list[str]:
        return _names(self.interviewer)


def _names(given: str | Sequence[str] | None) -> list[str]:
    return list(dict.fromkeys(filter(None, [given] if isinstance(given, str) else given or ())))
