"""`dialogic open`."""

from argparse import Namespace

from ..workbench.serving import serve


def run(arguments: Namespace) -> None:
    browser = not arguments.no_browser
    serve(arguments.study, arguments.port, browser, arguments.folder, arguments.model)
