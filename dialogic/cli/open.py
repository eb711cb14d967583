"""`dialogic open`."""

from argparse import Namespace

from ..workbench.serving import serve


def run(arguments: Namespace) -> None:
    """Serves the workbench until it is closed."""
    browser = not arguments.no_browser
    serve(arguments.study, arguments.port, browser, arguments.folder, arguments.model)
