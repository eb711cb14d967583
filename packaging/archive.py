"""The archive for macOS or Linux: a launcher, uv, our wheel and the locked list of libraries."""

import shutil
from hashlib import sha256
from pathlib import Path

from licences import Licences
from lock import HERE, LOCK, PLATFORMS, PYTHON, install, read_lock

_LAUNCHERS = {"macos": "Dialogic.command", "linux": "Dialogic.sh"}
_FORMATS = {"macos": "zip", "linux": "gztar"}


def build_archive(system: str, wheel: Path, version: str, scratch: Path) -> Path:
    lock, top = read_lock(), scratch / "Dialogic"
    (files := top / "files").mkdir(parents=True)
    shutil.copy(wheel, files)
    (files / "requirements.txt").write_text(lock["libraries"], "utf-8")
    for processor, platform in PLATFORMS[system].items():
        install(lock["uv"], platform, unpacked := scratch / processor)
        shutil.copy(unpacked / "bin" / "uv", files / f"uv-{processor}")
    Licences(files / "licences").add_wheels(unpacked)

    digest = sha256(wheel.read_bytes() + LOCK.read_bytes()).hexdigest()[:8]
    script = (HERE / "launcher.sh").read_text("utf-8")
    script = script.replace("@BUILD@", f"{version}-{digest}").replace("@PYTHON@", PYTHON)
    (launcher := top / _LAUNCHERS[system]).write_text(script, "utf-8")
    launcher.chmod(0o755)
    name = str(scratch / f"Dialogic-{version}-{system}")
    return Path(shutil.make_archive(name, _FORMATS[system], scratch, top.name))
