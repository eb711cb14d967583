"""Short codes for a study's questions, so that a paper gives each wording once."""

import re
from collections.abc import Iterable

from ..data.respondents import plain
from .wording import ReportWording

_CROSSED = " × "
_CODE = re.compile(r"D\d+")


class QuestionWording(ReportWording):
    """Words a report with D1, D2 and so on in the place of these questions."""

    def __init__(self, language: str, questions: Iterable[str]) -> None:
        super().__init__(language)
        self.questions: dict[str, str] = {}  # the first spelling of each, by its lower case
        for question in filter(None, map(plain, questions)):
            self.questions.setdefault(question.casefold(), question)
        self._numbers = {key: number for number, key in enumerate(self.questions, 1)}
        # Questions that the file calls D3 or D7 keep these names.
        self._are_codes = all(map(_CODE.fullmatch, self.questions.values()))

    def code(self, question: str) -> str:
        """A question's code, or "" for any other text."""
        if (key := plain(question).casefold()) not in self._numbers:
            return ""
        return self.questions[key] if self._are_codes else f"D{self._numbers[key]}"

    def group(self, name: str) -> str:
        return super().group(self._shortened(name))

    def quoted(self, name: str) -> str:
        return self.code(name) or super().quoted(self._shortened(name))

    def place(self, name: str) -> int:
        return self._numbers.get(name.casefold(), 0)

    def _shortened(self, name: str) -> str:
        parts = (self.code(part) or part for part in name.split(_CROSSED))
        return self.code(name) or _CROSSED.join(parts)
