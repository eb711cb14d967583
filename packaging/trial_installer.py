"""The trial of the installer under Wine, for a user whose name has a space and an accent."""

import html
import re
import sys
from pathlib import Path

from journey import STUDY, Workbench, check, until
from lock import HERE, PLATFORMS, PYTHON, uv
from wine import Wine, windows_in

_TESTS = "-m", "pytest", "tests/files", "tests/study", "-m", "not slow", "-q", "-pno:cacheprovider"
_KEYS = [
    r"HKCU\Software\Classes\.dialogic",
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Dialogic",
]


def try_installer(installer: Path, scratch: Path) -> None:
    with windows_in(scratch) as wine:
        program = wine.profile / "AppData" / "Local" / "Programs" / "Dialogic"
        study = wine.profile / "Dialogic" / f"{STUDY}.dialogic"
        _set_up_browser(wine)
        _install(wine, installer, program)
        (shortcut,) = wine.profile.glob("AppData/Roaming/**/Programs/Dialogic.lnk")
        unwanted = [*program.rglob("*.pdb"), *program.rglob("tests"), *program.rglob("test")]
        check(
            "it has licences, and no tests", (program / "licences/numpy").is_dir() and not unwanted
        )

        workbench = _double_click(wine, shortcut, "the Start menu opens it, beside another Python")
        workbench.import_and_code()
        second = _double_click(wine, study, "a double click opens a study")
        same = (second.token, second.study) == (workbench.token, workbench.study)
        check("it opens in the workbench that runs", same)
        workbench.quit()

        workbench = _double_click(wine, study, "it starts again")
        workbench.find_the_decision("the decision is there")
        workbench.download_a_report()

        (stale := program / "runtime" / "Lib" / "of_an_earlier_version.py").touch()
        (beside := program / study.name).write_bytes(copy := study.read_bytes())
        _install(wine, installer, program)
        check("an upgrade stops and replaces it", not (workbench.is_running() or stale.exists()))
        workbench = _double_click(wine, shortcut, "it starts after the upgrade")
        workbench.find_the_decision("the decision is there")
        workbench.quit()
        tested = run_tests(wine, program)

        before = study.read_bytes()
        wine.start(wine.as_windows(program / "Uninstall Dialogic.exe"), "/S").wait()
        until("uninstalling removes the program", lambda: list(program.iterdir()) == [beside])
        left = [key for key in _KEYS if wine.run("reg", "query", key)[0] == 0]
        check("and its entries", not left and not shortcut.exists())
        check("and no study", (study.read_bytes(), beside.read_bytes()) == (before, copy))
        check("the quick tests of files/ and study/ pass under its Python", tested)


def _install(wine: Wine, installer: Path, program: Path) -> None:
    check("it installs silently", wine.start(installer, "/S").wait() == 0)
    check("and registers", all(wine.run("reg", "query", key)[0] == 0 for key in _KEYS))
    wine.mend_python(program / "runtime")
    for name in (".dialogic", "Dialogic.Study"):  # Wine's HKCR lacks the user's own classes
        wine.run("reg", "copy", rf"HKCU\Software\Classes\{name}", rf"HKCR\{name}", "/s", "/f")


def _set_up_browser(wine: Wine) -> None:
    """One that only copies the file that it is given."""
    command = r'cmd /c copy "%1" C:\opened.html'
    wine.run("reg", "add", r"HKCR\htmlfile\shell\open\command", "/ve", "/d", command, "/f")
    wine.run("reg", "add", r"HKCR\.html", "/ve", "/d", "htmlfile", "/f")


def _double_click(wine: Wine, file: Path, what: str) -> Workbench:
    """Opens a file as Explorer does, with another Python's variables set."""
    (opened := wine.drive / "opened.html").unlink(missing_ok=True)
    (wine.drive / "json.py").write_text("raise SystemExit('another Python was used')")
    other = dict.fromkeys(["PYTHONHOME", "PYTHONPATH", "PYTHONEXECUTABLE"], "C:\\")
    wine.start("start", wine.as_windows(file), **other).wait()
    link = until(
        what, lambda: (opened.exists() and re.search('href="(.+)"', opened.read_text())) or None
    )
    return Workbench(html.unescape(link[1]))


def run_tests(wine: Wine, program: Path) -> bool:
    """Runs the checkout's tests on the installed Python and libraries."""
    target = "--python-version", PYTHON, "--python-platform", PLATFORMS["windows"]["x86_64"]
    tools = "--python", sys.executable, "--target", wine.drive / "tools", "pytest", "openpyxl"
    uv("pip", "install", *target, *tools)
    python = wine.as_windows(program / "runtime" / "python.exe")
    status, said = wine.run(python, "-B", *_TESTS, cwd=HERE.parent, PYTHONPATH=r"C:\tools")
    print(said, flush=True)
    return status == 0
