"""Cuts Italian text into spans, and suggests a discursive repertoire for each.

Importing the package registers `pipeline("dialogic-repertoires")`, without importing torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .inference.registration import register_with_transformers

if TYPE_CHECKING:
    from .api.files import read, write
    from .api.labelling import label
    from .api.reporting import agree, report
    from .api.suggesting import suggest
    from .api.topics import segment_topics
    from .inference.errors import InputError
    from .records import Record

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "Record",
    "agree",
    "label",
    "read",
    "report",
    "segment_topics",
    "suggest",
    "write",
]

_HOMES = {
    "InputError": "inference.errors",
    "Record": "records",
    "agree": "api.reporting",
    "label": "api.labelling",
    "read": "api.files",
    "report": "api.reporting",
    "segment_topics": "api.topics",
    "suggest": "api.suggesting",
    "write": "api.files",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        """A name is imported on its first use, so that `dialogic --help` is instant."""
        if name in _HOMES:
            return getattr(import_module(f".{_HOMES[name]}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


register_with_transformers()
