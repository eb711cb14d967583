"""packaging/lite: the same package, without torch."""

import subprocess
import tomllib
import zipfile

from packaging.requirements import Requirement
from support import ANSWERS, ROOT, read_jsonl

HEAVY = {"accelerate", "datasets", "evaluate", "matplotlib", "torch", "transformers"}


def dependencies(folder):
    return set(tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"])


def test_it_needs_all_that_the_full_install_does_but_the_heavy_packages():
    light = {each for each in dependencies(ROOT) if Requirement(each).name not in HEAVY}
    assert dependencies(ROOT / "packaging" / "lite") == light


def test_its_wheel_holds_the_package(python, tmp_path):
    flags = "--target", "wheel", "--directory", tmp_path
    python("-m", "hatchling", "build", *flags, cwd=ROOT / "packaging" / "lite")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
    assert {"dialogic/py.typed", "dialogic/model/model.safetensors"} <= names
    assert not [name for name in names if "__pycache__" in name]


def test_it_labels_as_the_full_install_does(light, label, joint, tmp_path):
    """And leaves nothing in the home folder but our cache."""
    (home := tmp_path / "home").mkdir()

    def run(*arguments):
        return subprocess.run(
            [light / "dialogic", *arguments],
            cwd=tmp_path,
            env={"HOME": str(home)},
            capture_output=True,
            text=True,
        )

    assert run("label", ANSWERS, "--model", joint, "-o", "light.jsonl").returncode == 0
    assert read_jsonl(tmp_path / "light.jsonl") == label(ANSWERS, "--backend", "onnx")
    assert {path.parent.name for path in home.rglob("*") if path.is_file()} == {"dialogic"}
    coded = ROOT / "examples" / "coded_sample.csv"
    for command in (
        ["convert", "light.jsonl", "-o", "light.xlsx"],
        ["convert", coded, "-o", "coded.qdpx"],
        ["convert", "coded.qdpx", "-o", "coded.dialogic"],
        ["suggest", "light.xlsx", "--model", joint, "--learn-from", coded, "-o", "learnt.xlsx"],
        ["report", "learnt.xlsx", "-o", "report.html"],
        ["report", "coded.dialogic", "--by", "question", "-o", "report.docx"],
        ["agree", coded, "coded.dialogic"],
    ):
        done = run(*command)
        assert done.returncode == 0, done.stderr
    for command in (
        ["retrain", "light.xlsx", "-o", "new"],
        ["label", ANSWERS, "--backend", "torch"],
        ["publish", "--owner", "someone", "--dry-run", "dry"],
    ):
        done = run(*command)
        assert done.returncode == 2 and done.stderr.endswith("pip install .\n"), done.stderr
