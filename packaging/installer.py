"""The Windows installer: conda-forge's Python, the locked wheels and a launcher, packed by NSIS."""

import shutil
import subprocess
import zipfile
from io import BytesIO
from pathlib import Path

from licences import Licences
from lock import HERE, PLATFORMS, conda_environment, install, read_lock

MOST_BYTES = 200_000_000
_ICON = HERE.parent / "dialogic" / "workbench" / "page" / "icon.svg"
_NSIS_LICENCE = Path("/usr/share/doc/nsis/copyright")
_UNUSED_PACKAGES = {"ca-certificates", "pip", "python_abi", "tk", "tzdata", "vc"}
_UNUSED_FILES = [
    *("Lib/ensurepip", "Lib/idlelib", "Lib/tkinter", "Lib/turtle*", "Lib/site-packages/bin"),
    *("DLLs/_tkinter.pyd", "DLLs/*test*.pyd", "DLLs/xx*.pyd"),
    *("**/test", "**/tests", "**/conftest.py", "**/__pycache__"),
    *("**/*.pdb", "**/*.lib", "**/*.a", "**/*.h", "**/*.pxd", "**/*.pyx"),
]


def build_installer(wheel: Path, version: str, scratch: Path, quick: bool) -> Path:
    runtime = scratch / "runtime"
    licences = Licences(scratch / "licences")
    _add_python(runtime, scratch / "conda", licences)
    site = runtime / "Lib" / "site-packages"
    install(read_lock()["libraries"], PLATFORMS["windows"]["x86_64"], site)
    licences.add_wheels(site)
    licences.add("nsis", "", "Zlib, with CPL-1.0 for its LZMA module", [_NSIS_LICENCE])
    with zipfile.ZipFile(wheel) as ours:
        ours.extractall(site)
    for pattern in _UNUSED_FILES:
        for path in list(runtime.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
    _draw_pictures(scratch)

    built = scratch / f"Dialogic-{version}-windows.exe"
    settings = [f"-DVERSION={version}", f"-DFROM={scratch}", f"-DTO={built}", *["-DQUICK"] * quick]
    for script in ("launcher.nsi", "installer.nsi"):
        command = "makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *settings
        subprocess.run([*command, HERE / script], check=True)
    if not quick and built.stat().st_size > MOST_BYTES:
        raise SystemExit(f"The installer has {built.stat().st_size:,} bytes: over {MOST_BYTES:,}.")
    return built


def _add_python(runtime: Path, environment: Path, licences: Licences) -> None:
    """Copies Python, with every DLL beside it, where Windows looks first whatever PATH says."""
    locked = read_lock()["windows_python"]
    records = conda_environment(environment, "win-64", *locked)
    if {name: record["sha256"] for name, record in records.items()} != locked:
        raise SystemExit("conda-forge's packages are not those of the lock.")
    for record in records.values():
        if record["name"] in _UNUSED_PACKAGES:
            continue
        licences.add_conda(record)
        for path in map(Path, record["files"]):
            if path.suffix == ".dll" or path.name in ("python.exe", "pythonw.exe"):
                if path.parts[:2] == ("Library", "bin") or len(path.parts) == 1:
                    _copy(environment / path, runtime / path.name)
            elif path.parts[0] in ("DLLs", "Lib"):
                _copy(environment / path, runtime / path)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _draw_pictures(folder: Path) -> None:
    """The icon, and the panel of the installer's first and last pages, from the page's own icon."""
    import resvg_py
    from PIL import Image

    icon = Image.open(BytesIO(resvg_py.svg_to_bytes(svg_path=str(_ICON), width=256)))
    icon.save(folder / "icon.ico")
    panel = Image.new("RGB", (328, 628), icon.convert("RGB").getpixel((128, 8)))
    panel.paste(icon, (36, 100), icon)
    panel.save(folder / "panel.bmp")
