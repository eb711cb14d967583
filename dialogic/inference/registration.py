"""Registers the task when transformers loads its pipelines, whichever import comes first."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_PIPELINES = "transformers.pipelines"


def register_with_transformers() -> None:
    """Register our pipeline with transformers: now if that is loaded, or else once it is."""
    if _PIPELINES in sys.modules:
        import_module(".pipeline", __package__)
    else:
        sys.meta_path.insert(0, _AfterPipelines())  # type: ignore[arg-type]


class _AfterPipelines:
    """An import finder that runs our registration right after `transformers.pipelines`."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name == _PIPELINES else None
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_register(module: ModuleType) -> None:
            execute(module)
            import_module(".pipeline", __package__)

        spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec
