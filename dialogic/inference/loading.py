"""From the names of checkpoints to a segmenter and a labeller that are ready to run."""

import ctypes
import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .analysis import TOP_K, Document, Labeller, Segmenter, WholeText, analyze, in_chunks
from .checkpoint import CLASSIFIER, JOINT, SEGMENTER, Checkpoint
from .encoder import Encoder
from .errors import InputError, needs_full_install
from .message import Option, gettext
from .onnx_backend import onnx_encoder, runs_on_onnx
from .predictors import JointPredictor, SpanClassifier, TokenSegmenter
from .repeats import LabelOnce
from .spans import LabelledSpan

logger = logging.getLogger(__name__)

BACKENDS = ("auto", "onnx", "torch")
_shared: dict[tuple[str, ...], "Analyzer"] = {}


@dataclass
class Analyzer:
    """A labelling encoder, and the encoder that cuts for it: the same one for a joint model."""

    labelling: Encoder
    joint: bool
    cutting: Encoder | None

    @classmethod
    def of(
        cls, checkpoint: Checkpoint, encoder: Encoder, cutting: Encoder | None = None
    ) -> "Analyzer":
        joint = checkpoint.kind == JOINT
        return cls(encoder, joint, cutting or (encoder if joint else None))

    def stages(
        self, granularity: str = "normal", keep_spans: bool = False
    ) -> tuple[Segmenter, Labeller]:
        labeller = JointPredictor(self.labelling) if self.joint else SpanClassifier(self.labelling)
        if keep_spans:
            return WholeText(), labeller
        if self.cutting is None:
            raise InputError(
                gettext("A classifier labels spans and cannot cut them."),
                gettext(
                    "Name a segmenter too, or keep each text as one span ({segmenter} or "
                    "{keep_spans}).",
                    segmenter=Option("segmenter"),
                    keep_spans=Option("keep_spans"),
                ),
            )
        return TokenSegmenter(self.cutting, granularity), labeller

    def label(
        self,
        texts: Iterable[str],
        merge: bool = True,
        granularity: str = "normal",
        keep_spans: bool = False,
        top_k: int | None = TOP_K,
    ) -> Iterator[list[LabelledSpan]]:
        """Each text's spans, in order. Reads ahead only as far as one chunk."""
        stages = self.stages(granularity, keep_spans)
        label = LabelOnce(lambda new: analyze([*map(Document, new)], *stages, merge, top_k))
        for chunk in in_chunks((text, None) for text in texts):
            yield from label([text for text, _ in chunk])


def find_checkpoints(
    model: str | Path | None, segmenter: str | Path | None = None
) -> tuple[Checkpoint, Checkpoint | None]:
    """The checkpoint that labels, and the other one that cuts, if any."""
    labelling = Checkpoint(model)
    if labelling.kind == SEGMENTER:
        raise InputError(
            gettext("{model} is a segmenter.", model=model),
            gettext(
                "Give it as {segmenter}, and a classifier as {model}.",
                segmenter=Option("segmenter"),
                model=Option("model"),
            ),
        )
    return labelling, find_segmenter(segmenter) if segmenter else labelling.paired_segmenter()


def text_of(item: object) -> str:
    """A string, or a row's "text"."""
    text = item.get("text") if isinstance(item, Mapping) else item
    if not isinstance(text, str):
        raise TypeError(
            f'Expected a string, strings or rows with "text", and found {type(text).__name__}.'
        )
    return text


def find_segmenter(name: str | Path | None, **hub: Any) -> Checkpoint:
    """Find the checkpoint that cuts: the one named, or a classifier's paired segmenter."""
    checkpoint = Checkpoint(name, **hub)
    if checkpoint.kind != CLASSIFIER:
        return checkpoint
    if (paired := checkpoint.paired_segmenter()) is None:
        raise InputError(gettext("{model} is a classifier, and cannot cut text.", model=name))
    return paired


def load_analyzer(
    labelling: Checkpoint, cutting: Checkpoint | None = None, backend: str = "auto", **options: Any
) -> Analyzer:
    """Load the models that label and cut. `options` go to `load_encoder`."""
    encoder = load_encoder(labelling, backend, **options)
    other = load_encoder(cutting, backend, **options) if cutting else None
    return Analyzer.of(labelling, encoder, other)


def shared_analyzer(
    labelling: Checkpoint, cutting: Checkpoint | None = None, backend: str = "auto"
) -> Analyzer:
    """`load_analyzer`, but the last one is kept for as long as its files stay the same."""
    key = (backend, *(each.stamp for each in (labelling, cutting) if each))
    if (analyzer := _shared.get(key)) is None:
        _shared.clear()
        analyzer = _shared[key] = load_analyzer(labelling, cutting, backend)
    return analyzer


def load_encoder(
    checkpoint: Checkpoint,
    backend: str = "auto",
    threads: int | None = None,
    batch_tokens: int | None = None,
    gpu: int = 0,
) -> Encoder:
    """Load a checkpoint on a back end.

    "auto" is torch in fp16 where there is CUDA, and otherwise ONNX Runtime in int8. An encoder that
    we have no graph for runs on torch, whatever is asked.
    """
    if backend not in BACKENDS:
        raise InputError(
            gettext('"{name}" is not a back end.', name=backend),
            gettext("Choose from {choices}.", choices=list(BACKENDS)),
        )
    on_torch = backend == "torch" or (backend == "auto" and has_cuda())
    if on_torch or not runs_on_onnx(checkpoint):
        if find_spec("torch") is None:
            raise needs_full_install("torch")
        if not on_torch:
            logger.info("%s is no BERT or XLM-R model, so it runs on torch.", checkpoint.folder)
        from .torch_backend import encoder_on, load_model, place

        model = place(load_model(checkpoint), threads, gpu)
        encoder = encoder_on(model, checkpoint.reader())
    else:
        encoder = onnx_encoder(checkpoint, threads)
    encoder.batch_tokens = batch_tokens or encoder.batch_tokens
    return encoder


def has_cuda() -> bool:
    """Say whether torch can use a GPU. Importing it takes seconds, so the driver is tried first."""
    if find_spec("torch") is None:
        return False
    for driver in ("libcuda.so.1", "nvcuda.dll"):
        try:
            ctypes.CDLL(driver)
        except OSError:
            continue
        import torch

        return bool(torch.cuda.is_available())
    return False
