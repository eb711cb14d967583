"""The trial of an archive: a first start that fails, one that works, and one with no network."""

import json
import os
import platform
import socket
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from journey import Workbench, check
from lock import PYTHON, conda_environment


def try_archive(archive: Path, scratch: Path, conda_python: bool) -> None:
    (home := scratch / "Niccolò D'Amico").mkdir()
    unpack = ["unzip", "-q"] if archive.suffix == ".zip" else ["tar", "xf"]
    subprocess.run([*unpack, archive], cwd=home, check=True)
    (launcher,) = home.glob("Dialogic/Dialogic.*")
    (scratch / "json.py").write_text("raise SystemExit('another Python was used')")
    settings = {
        **{name: value for name, value in os.environ.items() if not name.startswith("XDG_")},
        **dict.fromkeys(["PYTHONHOME", "PYTHONPATH", "UV_PYTHON", "VIRTUAL_ENV"], str(scratch)),
        **{"HOME": str(home), "BROWSER": "true", "DIALOGIC_WINDOW": "1"},
        **(_offer_conda_python(scratch) if conda_python else {}),
    }

    def start(**more: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [launcher], env=settings | more, input="", capture_output=True, text=True
        )

    @contextmanager
    def running(**more: str) -> Iterator[Workbench]:
        print((done := start(**more)).stderr, flush=True)
        check("the launcher ends, and leaves the workbench running", done.returncode == 0)
        workbench = Workbench(done.stdout.strip())
        try:
            yield workbench
        finally:
            workbench.quit()

    with socket.socket() as unanswered:  # a port that is ours, and refuses every connection
        unanswered.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        offline = {"HTTPS_PROXY": proxy, "https_proxy": proxy, "NO_PROXY": "", "no_proxy": ""}
        failed = start(**offline)
        blamed = "Internet non è raggiungibile" in failed.stderr
        check("with no network, the first start says so", failed.returncode == 1 and blamed)

        (program,) = home.glob("**/dialogic/program")
        (program / "0.0.1-earlier").mkdir()
        with running() as workbench:
            check("it replaces an earlier build", len(list(program.iterdir())) == 1)
            workbench.import_and_code()
            second = Workbench(start().stdout.strip())
            check("a second start opens the first", second.token == workbench.token)
        with running(**offline) as workbench:
            workbench.find_the_decision("a later start needs no network, and has the decision")
            workbench.download_a_report()


def _offer_conda_python(scratch: Path) -> dict[str, str]:
    """Lists conda-forge's Python for uv, which then fetches and installs it as it would its own."""
    subdir = "linux-" + platform.machine().removeprefix("x86_")
    records = conda_environment(python := scratch / "python", subdir, f"python={PYTHON}")
    (version,) = [each["version"] for each in records.values() if each["name"] == "python"]
    with tarfile.open(packed := scratch / "python.tar.gz", "w:gz", compresslevel=0) as tar:
        for folder in ("bin", "lib"):
            tar.add(python / folder, f"python/{folder}")
    entry = {
        "name": "cpython",
        "arch": {"family": platform.machine(), "variant": None},
        "os": "linux",
        "libc": "gnu",
        **dict(zip(("major", "minor", "patch"), map(int, version.split(".")), strict=True)),
        "url": packed.as_uri(),
    }
    (listing := scratch / "pythons.json").write_text(json.dumps({"conda-forge": entry}))
    return {"UV_PYTHON_DOWNLOADS_JSON_URL": str(listing)}
