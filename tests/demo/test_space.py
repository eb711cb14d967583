"""What the Space carries, and the demo's parts that need no browser."""

import ast
import signal
import sys
from base64 import b64decode, b64encode
from importlib.metadata import packages_distributions

import pytest
from packaging.utils import canonicalize_name
from support import ANSWERS

from dialogic.demo.file_panel import FilePanel
from dialogic.demo.service import Service, pasted_record
from dialogic.demo.serving import private_folder
from dialogic.demo.wording import worded
from dialogic.files.coded import read_coded
from dialogic.inference.errors import InputError

pytestmark = pytest.mark.slow


def imports(path, root):
    """The dotted names that a file imports, in functions too, and whether each must be a module."""
    package = path.relative_to(root).parts[:-1]
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((each.name.split("."), True) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*package[: len(package) - node.level + 1]] if node.level else []
            base += node.module.split(".") if node.module else []
            yield base, True
            yield from (([*base, each.name], False) for each in node.names)


def test_the_space_has_every_module_and_requirement_that_the_demo_can_reach(space):
    waiting, seen, libraries = [space / "app.py"], set(), set()
    while waiting:
        if (path := waiting.pop()) in seen:
            continue
        seen.add(path)
        for parts, required in imports(path, space):
            if parts[0] != "dialogic":
                libraries.add(parts[0])
                continue
            place = space.joinpath(*parts)
            files = [
                each for each in (place.with_suffix(".py"), place / "__init__.py") if each.exists()
            ]
            assert files or not required, f"{path.name} imports {'.'.join(parts)}"
            waiting += files
    pins = (space / "requirements.txt").read_text().split()
    pinned = {canonicalize_name(pin.partition("==")[0]) for pin in pins}
    assert all("==" in pin for pin in pins) and not pinned & {"torch", "transformers", "datasets"}
    # The torch back end, and what only the Python API takes or gives.
    optional = {"torch", "transformers", "datasets", "pandas"}
    distributions = packages_distributions()
    missing = {
        library
        for library in libraries - optional - sys.stdlib_module_names
        if not pinned & set(map(canonicalize_name, distributions[library]))
    }
    assert not missing


def test_the_panel_goes_from_a_file_to_a_workbook(tmp_path):
    service = Service()
    panel = FilePanel.received({"name": "a.csv", "data": b64encode(ANSWERS.read_bytes()).decode()})
    steps = [panel.progress for _ in panel.label(service, "normal")]
    shown = panel.result(service, "en")
    assert panel.problem is None and "Texts (6/6)" in shown.page and steps[-1] == (6, 6)
    (workbook := tmp_path / "a.xlsx").write_bytes(b64decode(shown.workbook))
    assert len(read_coded(workbook).records) == 6


def test_a_pasted_text_past_the_limit_is_refused():
    with pytest.raises(InputError) as caught:
        pasted_record("a" * 50_001)
    assert "fino a 50.000 caratteri" in worded(caught.value, "it")


def test_a_kill_removes_the_folder_and_a_second_demo_spares_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(SystemExit), private_folder() as first:
        monkeypatch.setattr("tempfile.gettempdir", lambda: str(tmp_path))
        with private_folder():
            assert first.exists()
        assert callable(signal.getsignal(signal.SIGTERM))
        signal.raise_signal(signal.SIGTERM)
    assert list(tmp_path.iterdir()) == []


def test_an_idle_visitor_is_forgotten():
    from gradio.routes import App

    from dialogic.demo.interface import build, forget_idle

    demo = build(Service())
    sessions = App.create_app(demo).state_holder
    sessions["visitor"]
    forget_idle(demo, 3000)
    assert "visitor" in sessions
    forget_idle(demo, -1)
    assert "visitor" not in sessions
