"""The studies that this process has open, and where new ones go."""

import threading
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from ..inference.errors import InputError
from ..inference.message import gettext
from ..operations.importing import safe_stem
from ..operations.scratch import remove_leftovers
from ..operations.study_file import delete_study, rename_study
from ..provenance import Provenance
from ..study.database import STUDY_SUFFIX
from ..study.files import write_study
from ..study.store import Study
from .preferences import Preferences
from .suggestion_scheduler import SuggestionScheduler
from .uploads import Uploads
from .worker import Worker

_IDLE_SECONDS = 300  # after which a child process gives its memory back


def study_id(path: Path) -> str:
    return sha256(bytes(path)).hexdigest()[:12]


@dataclass
class OpenStudy:
    id: str
    study: Study
    scheduler: SuggestionScheduler
    reporter: Worker

    def close(self) -> None:
        self.scheduler.close()
        self.reporter.stop()
        self.study.close()


class OpenStudies:
    def __init__(self, folder: Path | None = None, model: str | None = None) -> None:
        remove_leftovers()
        # Not Documents, which Windows and macOS may copy to a cloud without being asked.
        self.folder = (folder or Path.home() / "Dialogic").resolve()
        self.model = model
        self.first: str | None = None  # the study that the command named
        self.preferences = Preferences.load()
        self.uploads = Uploads()
        self.opened: dict[str, OpenStudy] = {}
        self.lock = threading.RLock()
        self._closed = threading.Event()
        threading.Thread(target=self._tidy, daemon=True).start()

    def known_paths(self) -> list[Path]:
        """Lists the recent studies, then the others in the folder."""
        paths = [*map(Path, self.preferences.recent), *sorted(self.folder.glob(f"*{STUDY_SUFFIX}"))]
        return [path for path in dict.fromkeys(paths) if path.is_file() and path.name[0] != "."]

    def find(self, wanted: str) -> OpenStudy:
        """Opens the known study that has this id."""
        for path in self.known_paths():
            if study_id(path) == wanted:
                return self.open(path)
        raise InputError(
            gettext("This study is no longer where it was. Open it again from the start page."),
            code="study_unknown",
        )

    def open(self, path: Path, create: bool = False) -> OpenStudy:
        path = path.resolve()
        if path.suffix.lower() != STUDY_SUFFIX:
            raise InputError(
                gettext(
                    "{file} is not a study: a study ends in {suffix}.",
                    file=path,
                    suffix=STUDY_SUFFIX,
                ),
                gettext('To start one from it, drop it in the "New study" box of the start page.'),
            )
        with self.lock:
            if (key := study_id(path)) not in self.opened:
                if create and not path.exists():
                    write_study(path, [], Provenance())
                study = Study.open(path)
                reporter = Worker(".report_jobs", "ReportJobs", path)
                self.opened[key] = OpenStudy(
                    key, study, SuggestionScheduler(study, self.model), reporter
                )
            self.preferences.note_opened(path)
            return self.opened[key]

    def free_path(self, name: str) -> Path:
        """Finds an unused path for a new study. Hold `lock` until it is written."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stem = safe_stem(name)
        stems = chain([stem], (f"{stem} ({copy})" for copy in count(2)))
        paths = (self.folder / f"{each}{STUDY_SUFFIX}" for each in stems)
        return next(path for path in paths if not path.exists())

    def rename(self, path: Path, name: str) -> OpenStudy:
        """Gives a study's file and its backups another name, and opens it again."""
        new = path.with_stem(safe_stem(name))
        with self.lock:
            self._let_go(path)
            rename_study(path, new)
            self._forget(path)
            return self.open(new)

    def delete(self, path: Path) -> None:
        """Deletes a study with its backups."""
        with self.lock:
            self._let_go(path)
            delete_study(path)
            self._forget(path)

    def close(self) -> None:
        self._closed.set()
        for each in list(self.opened.values()):
            each.close()

    def _let_go(self, path: Path) -> None:
        """Windows neither renames nor deletes a file that is open. A request opens it again."""
        if opened := self.opened.pop(study_id(path), None):
            opened.close()

    def _forget(self, path: Path) -> None:
        self.preferences.forget(path)
        self.first = None if self.first == study_id(path) else self.first

    def _tidy(self) -> None:
        while not self._closed.wait(30):
            self.uploads.forget_old()
            for each in list(self.opened.values()):
                each.reporter.stop(_IDLE_SECONDS)
                each.scheduler.rest(_IDLE_SECONDS)
