"""Errors and warnings as a page words them: in either language, naming controls and never flags.

Each module here has `MESSAGES`: for a code, the Italian and the English template of its facts.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ...inference.errors import InputError
from ...inference.message import Message
from ...messages import PageWording
from ...notices import Notice


@cache
def catalogue() -> dict[str, tuple[str, str]]:
    modules = (import_module(f".{each.name}", __name__) for each in iter_modules(__path__))
    return {code: pair for module in modules for code, pair in module.MESSAGES.items()}


def page_message(problem: InputError | Notice, language: str) -> str:
    if isinstance(problem.args[0], Message):
        return PageWording(language)(*problem.args)
    if (pair := catalogue().get(problem.code)) is None:
        return str(problem)
    return pair[language != "it"].format(**problem.facts)
