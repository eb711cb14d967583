"""A Windows in a folder, on Debian's Wine 8, with what that lacks. None of this is in a build.

It needs the packages wine, wine64, xvfb and binutils-mingw-w64-x86-64.
"""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

USER = "Niccolò D'Amico"
# Wine's C runtime lacks functions that numpy calls, and the bundled one has them.
_OVERRIDES = "mscoree,mshtml,wbemprox,winedbg.exe,winemenubuilder.exe=d;ucrtbase=n,b"
# Both call functions that abort Wine.
_PYTHON_GAPS = "import os, sys; os.getppid = lambda: 1; sys.modules['_wmi'] = None\n"


class Wine:
    def __init__(self, folder: Path, display: str) -> None:
        self.drive = folder / "prefix" / "drive_c"
        self.profile = self.drive / "users" / USER
        self.settings = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "USER": USER,
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
        }

    def run(self, *command: object, cwd: Path | None = None, **more: str) -> tuple[int, str]:
        """Gives a program's exit status and output. Python needs pipes for its streams here."""
        done = subprocess.run(
            ["wine", *map(str, command)],
            env=self.settings | more,
            cwd=cwd or self.drive,
            input=b"",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return done.returncode, done.stdout.decode(errors="replace")

    def start(self, *command: object, **more: str) -> subprocess.Popen[bytes]:
        """Starts a program, and does not wait for it."""
        nothing = subprocess.DEVNULL
        return subprocess.Popen(
            ["wine", *map(str, command)],
            env=self.settings | more,
            cwd=self.drive,
            stdin=nothing,
            stdout=nothing,
            stderr=nothing,
        )

    def as_windows(self, path: Path) -> str:
        return "C:\\" + "\\".join(path.relative_to(self.drive).parts)

    def mend_python(self, runtime: Path) -> None:
        (runtime / "Lib" / "site-packages" / "wine.pth").write_text(_PYTHON_GAPS)

    def _boot(self) -> None:
        self.start("winecfg", "-v", "win10").wait()
        # Wheels written in Rust ask for ProcessPrng.
        exports, empty = self.drive / "random.def", self.drive / "empty.o"
        exports.write_text(
            "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
        )
        library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
        subprocess.run(["x86_64-w64-mingw32-as", "-o", empty, os.devnull], check=True)
        link = "x86_64-w64-mingw32-ld", "--shared", "-e", "0"
        subprocess.run([*link, exports, empty, "-o", library], check=True)


@contextmanager
def windows_in(folder: Path) -> Iterator[Wine]:
    """Makes one, with a screen of its own. At the end it stops all that runs in it."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-noreset"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        wine = Wine(folder, f":{server.stdout.readline().strip()}")
        wine.drive.mkdir(parents=True, exist_ok=True)
        # It stays up between programs, or its services would hold on to their pipes.
        staying = ["wineserver", "--foreground", "--persistent"]
        with subprocess.Popen(staying, env=wine.settings, start_new_session=True) as windows:
            try:
                wine._boot()
                yield wine
            finally:
                windows.send_signal(signal.SIGINT)  # on which it ends its programs, and itself
                with suppress(subprocess.TimeoutExpired):
                    windows.wait(30)
                windows.terminate()
                server.terminate()
