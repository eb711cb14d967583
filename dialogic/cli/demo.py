"""`dialogic demo`."""

from argparse import Namespace
from importlib.util import find_spec

from ..inference.errors import InputError
from ..inference.message import gettext


def run(arguments: Namespace) -> None:
    """Serves the demo until it is interrupted."""
    if find_spec("gradio") is None:
        raise InputError(
            gettext(
                "The demo needs Gradio. In the project's folder: {command}",
                command='pip install ".[demo]"',
            )
        )
    from ..demo.interface import launch

    launch(arguments.model, arguments.port, open_browser=not arguments.no_browser)
