"""The demo as a Space runs it: from its staged folder, with the shipped model."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support import free_port

from dialogic.cli import main

# As on a Space, whose requirements leave these out.
WITHOUT_TORCH = "import sys; sys.modules.update(torch=None, transformers=None, datasets=None)\n"


@pytest.fixture(scope="session")
def space(tmp_path_factory):
    folder = tmp_path_factory.mktemp("space")
    assert main(["publish", "--owner", "someone", "--only", "space", "--dry-run", str(folder)]) == 0
    return folder / "dialogic-repertoires-demo"


@pytest.fixture(scope="session")
def start_demo(space):
    @contextmanager
    def start(files):
        """Behind proxies that do not answer, with `files` as its temporary folder."""
        environment = {
            key: value for key, value in os.environ.items() if "proxy" not in key.lower()
        }
        environment |= {
            "GRADIO_SERVER_PORT": str(free_port()),
            "TMPDIR": str(files),
            "HTTP_PROXY": f"http://127.0.0.1:{free_port()}",
            "ALL_PROXY": f"socks5://127.0.0.1:{free_port()}",
        }
        script = WITHOUT_TORCH + "import runpy; runpy.run_path('app.py', run_name='__main__')"
        with subprocess.Popen(
            [sys.executable, "-c", script],
            cwd=space,
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                process.url, process.files = process.stdout.readline().strip().rstrip("/"), files
                assert process.url.startswith("http://127.0.0.1:")
                yield process
            finally:
                process.kill()

    return start
