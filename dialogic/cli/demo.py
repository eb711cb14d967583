"""`dialogic demo`."""

from argparse import Namespace
from importlib.util import find_spec

from ..inference.errors import InputError


def run(arguments: Namespace) -> None:
    if find_spec("gradio") is None:
        raise InputError('The demo needs Gradio. In the project\'s folder: pip install ".[demo]"')
    from ..demo.interface import launch

    launch(arguments.model, arguments.port, open_browser=not arguments.no_browser)
