"""Keeps every import of an earlier release working. Whoever moves a public name adds it here."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

# Modules that moved whole: the old path, and the new.
MODULES = {
    "alignment": "formats.alignment",
    "analysis": "inference.analysis",
    "array_cache": "embeddings.cache",
    "checkpoint": "inference.checkpoint",
    "cleaning": "inference.cleaning",
    "console": "rendering.console",
    "cuts": "inference.cuts",
    "decoding": "inference.decoding",
    "embedding": "embeddings.pooling",
    "encoder": "inference.encoder",
    "errors": "inference.errors",
    "features": "embeddings.features",
    "formats.terminal": "rendering.terminal",
    "loading": "inference.loading",
    "modeling": "inference.modeling",
    "onnx_backend": "inference.onnx_backend",
    "onnx_export": "inference.onnx_export",
    "palette": "rendering.palette",
    "pipeline": "inference.pipeline",
    "predictors": "inference.predictors",
    "project_files": "formats.project_files",
    "publishing": "hub.staging",
    "quantization": "inference.quantization",
    "registration": "inference.registration",
    "repertoires": "inference.repertoires",
    "reports.tables": "rendering.tables",
    "review.writing": "corpus.writing",
    "scoring": "evaluation.scoring",
    "settings": "inference.settings",
    "spans": "inference.spans",
    "standalone": "inference.standalone",
    "templating": "rendering.templating",
    "torch_backend": "inference.torch_backend",
    "windows": "inference.windows",
}
# Modules that are still there, and the modules in which to look for the names that left them.
SPLIT = {
    "embeddings.pooling": ["embeddings.plain"],
    "topics.similarity": ["topics.context_model"],
    "hub": ["hub.uploading"],
    "labelling": ["labelling.journal"],
}

_PREFIX = f"{__package__}."


def install() -> None:
    sys.meta_path.insert(0, _OldPaths())


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        short = name.removeprefix(_PREFIX) if name.startswith(_PREFIX) else ""
        if short in MODULES:
            return ModuleSpec(name, self)
        spec = PathFinder.find_spec(name, path, target) if short in SPLIT else None
        if spec is not None and spec.loader is not None:
            spec.loader.create_module = lambda _: _Split(name)  # type: ignore[method-assign, assignment]
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """The old path gives the very module, so that its classes and its state are one."""
        new = MODULES[module.__name__.removeprefix(_PREFIX)]
        sys.modules[module.__name__] = import_module(_PREFIX + new)


class _Split(ModuleType):
    def __getattr__(self, name: str) -> object:
        homes = SPLIT[self.__name__.removeprefix(_PREFIX)]
        # "from package import module" asks here first, and must not import the other homes.
        if not (name.startswith("_") or f"{self.__name__}.{name}" in {_PREFIX + h for h in homes}):
            for home in homes:
                if name in vars(module := import_module(_PREFIX + home)):
                    return getattr(module, name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
