"""Opens the workbench from this folder. The first time, it installs what that needs beside it."""

import os
import platform
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INSTALLING = """Primo avvio: scarico ciò che serve. Serve Internet, e può volerci qualche minuto.
First start: fetching what is needed. This takes the Internet, and perhaps a few minutes."""
FAILED = """L'installazione non è riuscita: la causa è scritta qui sopra.
The installation failed: the cause is given above."""

TOO_NEW = """Python {found} è troppo recente per le librerie di Dialogic. Installa Python {newest},
oppure usa il programma già pronto, che non ha bisogno di Python: vedi docs/guida.md.
Python {found} is too new for Dialogic's libraries. Install Python {newest},
or use the ready-made program, which needs no Python: see docs/install.md."""


def newest_python() -> tuple[int, int]:
    """The last that ONNX Runtime has a wheel for on this system."""
    macos = platform.mac_ver()[0]
    old_mac = macos and (platform.machine() == "x86_64" or int(macos.split(".")[0]) < 14)
    return (3, 13) if old_mac else (3, 14)


def scripts(environment: Path) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin")


def prepared_python() -> str:
    """That of an install in `.venv` if there is one, and otherwise our own, kept up to date."""
    if any(scripts(ROOT / ".venv").glob("dialogic*")):
        return str(scripts(ROOT / ".venv") / "python")
    environment = ROOT / "launchers" / ".venv"
    python, receipt = str(scripts(environment) / "python"), environment / "installed.txt"
    light = tomllib.loads((ROOT / "packaging" / "lite" / "pyproject.toml").read_text("utf-8"))
    needed = light["project"]["dependencies"]
    wanted = ascii([sys.version_info[:2], sys.base_prefix, needed])
    if not receipt.exists() or receipt.read_text() != wanted:
        if (found := sys.version_info[:2]) > (newest := newest_python()):
            raise SystemExit(
                TOO_NEW.format(found="{}.{}".format(*found), newest="{}.{}".format(*newest))
            )
        print(INSTALLING, file=sys.stderr, flush=True)
        for command in (
            [sys.executable, "-m", "venv", "--clear", str(environment)],
            [
                python,
                "-m",
                "pip",
                "install",
                "--disable-pip-version-check",
                "--prefer-binary",
                *needed,
            ],
        ):
            if subprocess.call(command, stdout=sys.stderr):
                raise SystemExit(FAILED)
        receipt.write_text(wanted)
    return python


def main() -> int:
    command = [prepared_python(), "-P", "-m", "dialogic.desktop", "--detach", *sys.argv[1:]]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    if os.name != "nt":
        os.execve(command[0], command, environment)
    with suppress(KeyboardInterrupt):
        return subprocess.call(command, env=environment)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
