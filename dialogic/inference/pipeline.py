"""`pipeline("dialogic-repertoires")`.

A published checkpoint carries this file and those it imports. transformers follows only imports
of the form `from .sibling import name`, so they use no other.
"""

import inspect
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from .checkpoint import BOUNDARY_LABELS, SHIPPED, TASK, Checkpoint
from .encoder import Encoder
from .errors import InputError, did_you_mean
from .loading import Analyzer, find_segmenter, load_analyzer, text_of
from .message import gettext
from .modeling import DialogicConfig, DialogicModel
from .standalone import save_standalone
from .torch_backend import encoder_on, load_model, torch_encoder

_OPTIONS = ("merge", "granularity", "keep_spans", "top_k")
_HUB_OPTIONS = ("token", "revision", "cache_dir", "local_files_only")


class DialogicPipeline(Pipeline):
    """Cuts Italian text into spans and labels each with a discursive repertoire.

    When it is built:
        segmenter: a folder or Hub id that cuts the text, when `model` is a classifier.
        backend: "torch", or "onnx" for int8 on a CPU, which reads the model from its folder.
        token, revision, cache_dir, local_files_only: for all that it fetches. The revision is the
            model's, and so does not apply to a segmenter in another repo.

    When it is built or called:
        merge: join neighbours that get the same label, and score them again. Default True.
        granularity: "coarse", "normal" or "fine" spans.
        keep_spans: label each text as one span.
        top_k: how many labels a span gives: its `label`, then its `alternatives`. Default 5.
            None gives all.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = False
    _load_video_processor = _load_feature_extractor = False

    def __init__(
        self, *args: Any, segmenter: str | Path | None = None, backend: str = "torch", **kwargs: Any
    ) -> None:
        self.hub = _hub_options() | {key: kwargs.pop(key) for key in _HUB_OPTIONS if key in kwargs}
        super().__init__(*args, **kwargs)
        config = self.model.config
        if tuple(config.id2label.values()) == BOUNDARY_LABELS:
            raise InputError(
                gettext("That is a segmenter. Pass it as segmenter=, and a classifier as model=.")
            )
        if not getattr(config, "dialogic", None):
            raise InputError(
                gettext(
                    "{model} has not been trained on repertoires.", model=self.model.name_or_path
                )
            )
        hub = self.hub | ({} if segmenter == self.model.name_or_path else {"revision": None})
        self.segmenter = find_segmenter(segmenter, **hub) if segmenter else None
        if self.segmenter is None and config.dialogic.get("paired"):
            self.segmenter = self._checkpoint().paired_segmenter()
        if backend == "torch":
            encoder = torch_encoder(self.model.eval(), self.tokenizer)
            joint = config.model_type == DialogicConfig.model_type
            own = encoder if joint else None
            self.analyzer = Analyzer(encoder, joint, self._cutting_encoder() or own)
        else:
            self.analyzer = load_analyzer(self._checkpoint(), self.segmenter, backend)

    def __call__(self, inputs: Any, **kwargs: Any) -> Any:
        """A string gives its spans, and a list a list of those. A dataset gives an iterator.

        Windows are batched by their tokens across texts, so `batch_size` is not needed.
        """
        options = {**self._forward_params, **self._sanitize_parameters(**kwargs)[1]}
        if isinstance(inputs, str | Mapping) or not np.iterable(inputs):
            return self.run_single(inputs, {}, options, {})
        if hasattr(inputs, "columns"):  # iterating over a DataFrame would give its columns' names
            raise TypeError(
                "Expected a string or strings, and found a table. Pass its text column, or use "
                "dialogic.label(frame, text_column=...)."
            )
        results: Iterator[Any] = self.analyzer.label(map(self.preprocess, inputs), **options)
        in_memory = isinstance(inputs, list | tuple) or hasattr(inputs, "tolist")
        return list(results) if in_memory else results

    def preprocess(self, input_: Any, **parameters: Any) -> Any:
        return text_of(input_)

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return next(self.analyzer.label([input_tensors], **options))

    def postprocess(self, model_outputs: Any, **parameters: Any) -> Any:
        return model_outputs

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """Write a folder that loads with `trust_remote_code=True`, without this package."""
        save_standalone(self.model, self.tokenizer, Path(save_directory), segmenter=self.segmenter)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict, dict, dict]:
        for name in kwargs.keys() - {*_OPTIONS, "batch_size", "num_workers"}:
            hint = did_you_mean(name, _OPTIONS)
            raise TypeError(f'The pipeline has no option "{name}". {hint}'.rstrip())
        return {}, {name: kwargs[name] for name in _OPTIONS if name in kwargs}, {}

    def _checkpoint(self) -> Checkpoint:
        """The files that the model came from."""
        checkpoint = Checkpoint(self.model.name_or_path, **self.hub)
        if checkpoint.config["dialogic"] != self.model.config.dialogic:
            raise InputError(
                gettext(
                    'The model differs from the files of {model}. For a pair or backend="onnx", '
                    "save or download it to a folder, and load that.",
                    model=self.model.name_or_path,
                )
            )
        return checkpoint

    def _cutting_encoder(self) -> Encoder | None:
        if self.segmenter is None:
            return None
        return encoder_on(load_model(self.segmenter).to(self.device), self.segmenter.reader())


def _hub_options() -> dict[str, Any]:
    """`pipeline()` loads the model with these and does not hand them on, so read its arguments."""
    frame = inspect.currentframe()
    while frame is not None:
        if (frame.f_globals.get("__name__"), frame.f_code.co_name) == (
            "transformers.pipelines",
            "pipeline",
        ):
            given = {**frame.f_locals, **(frame.f_locals.get("model_kwargs") or {})}
            return {key: given[key] for key in _HUB_OPTIONS if given.get(key) is not None}
        frame = frame.f_back
    return {}


if __package__ == "dialogic.inference":  # a published copy is found through its config.json instead
    AutoConfig.register(DialogicConfig.model_type, DialogicConfig, exist_ok=True)
    AutoModel.register(DialogicConfig, DialogicModel, exist_ok=True)
    PIPELINE_REGISTRY.register_pipeline(
        TASK,
        pipeline_class=DialogicPipeline,
        pt_model=(AutoModelForSequenceClassification, AutoModel),
        default={"model": (str(SHIPPED), "main")},
        type="text",
    )
