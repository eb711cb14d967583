"""What is remembered between runs, outside the browser: a name, a language, recent studies."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, Self

from platformdirs import user_config_path
from pydantic import TypeAdapter

from ..atomic import write_text
from ..inference.errors import InputError

MOST_RECENT = 30


@dataclass
class Preferences:
    language: Literal["it", "en"] = "it"
    coder: str = ""
    recent: list[str] = field(default_factory=list)
    port: int | None = None  # of the last run, where a tab that stayed open looks for the next

    @classmethod
    def load(cls) -> Self:
        try:
            return TypeAdapter(cls).validate_python(json.loads(_path().read_bytes()))
        except (OSError, ValueError):
            return cls()

    def save(self) -> None:
        with suppress(OSError, InputError):  # a study opens even where these cannot be kept
            write_text(_path(), json.dumps(asdict(self)))

    def note_opened(self, path: Path) -> None:
        self.recent = list(dict.fromkeys([str(path), *self.recent]))[:MOST_RECENT]
        self.save()

    def forget(self, path: Path) -> None:
        self.recent = [each for each in self.recent if each != str(path)]
        self.save()


def _path() -> Path:
    return user_config_path("dialogic", appauthor=False) / "workbench.json"
