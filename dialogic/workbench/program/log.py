"""The log of failures. It says where each happened, and holds no text of a study."""

import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from traceback import walk_tb

from platformdirs import user_config_path

from ... import __version__
from ...atomic import PRIVATE_FILE, private_folder

_MOST_BYTES = 200_000  # after which the log starts again, and the full one is kept beside it


def program_folder() -> Path:
    """The folder of the preferences, the log and the running server's address."""
    return user_config_path("dialogic", appauthor=False)


def log_path() -> Path:
    return program_folder() / "workbench.log"


def log_failure(error: BaseException) -> None:
    """Adds an error to the log, without its message, which may quote a text."""
    when = datetime.now().isoformat(" ", "seconds")
    lines = [f"{when} Dialogic {__version__}, Python {sys.version.split()[0]}, {sys.platform}"]
    for each in _chain(error):
        lines.append(f"{type(each).__name__} {_harmless_detail(each)}".strip())
        lines += [
            f"    {frame.f_globals.get('__name__')}:{line} {frame.f_code.co_qualname}"
            for frame, line in walk_tb(each.__traceback__)
        ]
    with suppress(OSError):  # the failure may be a full disk
        private_folder(program_folder())
        (path := log_path()).touch(PRIVATE_FILE)
        if path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".old.log"))
            path.touch(PRIVATE_FILE)
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write("\n".join(lines) + "\n\n")


def _chain(error: BaseException | None) -> list[BaseException]:
    errors = []
    while error and error not in errors:
        errors.append(error)
        error = error.__cause__ or error.__context__
    return errors


def _harmless_detail(error: BaseException) -> str:
    if isinstance(error, ImportError):
        return str(error)
    if isinstance(error, OSError):  # without the file's name, which may be a respondent's
        return error.strerror or ""
    return str(getattr(error, "sqlite_errorname", None) or getattr(error, "code", ""))
