"""`dialogic open` for a double click: no window stays open, and a failure is shown and logged.

    pythonw -m dialogic.desktop [STUDY]            on Windows, with no console
    python -m dialogic.desktop --detach [STUDY]    from a launcher's window, which may then close
    python -m dialogic.desktop --quit              before an upgrade

It imports little until it can report that an import failed.
"""

import os
import subprocess
import sys
from pathlib import Path

from .inference.errors import InputError
from .inference.message import Message, gettext
from .messages import LANGUAGES, PageWording
from .workbench.program.log import log_failure, log_path

EXPLAINED, DAMAGED = 2, 3  # exit statuses after a message. A launcher explains any other itself
_HAS_OUTPUT = sys.stdout is not None
_ERROR_IN_FRONT = 0x10 | 0x10000  # MB_ICONERROR | MB_SETFOREGROUND
_FAILED = gettext("Dialogic could not start.")
# pythonw has no streams, and libraries write to them. The server's children run this too.
sys.stdout = sys.stdout or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
sys.stderr = sys.stderr or sys.stdout


def main(arguments: list[str]) -> int:
    """Opens the workbench, and gives the exit status."""
    if arguments[:1] == ["--detach"]:
        return _detach(arguments[1:])
    try:
        if arguments == ["--quit"]:
            from .workbench.program.instance import Instance

            Instance().quit()
            return 0

        from .cli.parser import build_parser
        from .workbench.serving import serve

        asked = build_parser().parse_args(["open", *arguments])
        serve(asked.study, asked.port, not asked.no_browser, asked.folder, asked.model, _announce)
    except Exception as error:
        log_failure(error)
        _show(_explained(error))
        return DAMAGED if isinstance(error, ImportError) else EXPLAINED
    return 0


def _announce(address: str) -> None:
    print(address, flush=True)
    # The launcher stops reading here, and a browser that wrote to its pipe would be killed.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _explained(error: Exception) -> str:
    cause: tuple[object, ...] = ()
    if isinstance(error, InputError):
        cause = error.args
    elif isinstance(error, ImportError):
        cause = (gettext("A part of the program is missing or damaged. Install it again."),)
    elif isinstance(error, OSError):
        refused = error.strerror
        cause = (gettext("The system refused to read or write a file ({cause}).", cause=refused),)
    return _bilingual(_FAILED, *cause, _see_log())


def _see_log() -> Message:
    return gettext("The details are in {log}, which holds no text of a study.", log=str(log_path()))


def _bilingual(*sentences: object) -> str:
    return "\n\n".join(PageWording(language)(*sentences) for language in LANGUAGES)


def _show(message: str) -> None:
    if sys.platform == "win32" and not _HAS_OUTPUT:
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Dialogic", _ERROR_IN_FRONT)
    else:
        sys.stdout.buffer.write(f"{message}\n".encode(errors="replace"))


def _detach(arguments: list[str]) -> int:
    """Starts the server apart from this window, and waits until it is up or has failed."""
    isolation = "-I" if sys.flags.isolated else "-P"
    server = subprocess.Popen(
        [sys.executable, isolation, "-m", "dialogic.desktop", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert server.stdout
    first = server.stdout.readline()
    if first.startswith("http://"):
        print(first, end="", flush=True)
        opening = gettext("Dialogic is opening in the browser. You can close this window.")
        print(_bilingual(opening), file=sys.stderr)
        return 0
    if not (said := first + server.stdout.read()):
        log_failure(OSError(0, f"the server ended with status {server.wait()}"))
    print(said or _bilingual(_FAILED, _see_log()), file=sys.stderr)
    return EXPLAINED if server.wait() == EXPLAINED else DAMAGED


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
