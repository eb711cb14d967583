"""Builds the model that a run starts from."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..inference.errors import InputError, first_line
from ..inference.message import gettext
from ..inference.modeling import DialogicConfig, DialogicModel
from ..inference.settings import Settings
from ..inference.torch_backend import torch_encoder
from .arguments import ModelArguments
from .narrowing import narrow
from .vocabulary import trim_vocabulary

_BOUNDARY_PRIOR = -3.0  # log odds: about one word in 20 ends a span
_NARROWING_TEXTS = 1000
_DROPOUTS = ("hidden_dropout_prob", "dropout")
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")


def stock_model(
    auto_class: Any, arguments: ModelArguments, labels: Sequence[str], **settings: Any
) -> tuple[Any, Any]:
    """A token or sequence classifier that plain transformers can load, and its tokenizer."""
    name = arguments.model_name_or_path
    with _loading(name):
        config = _encoder_config(arguments)
        config.update(_label_fields(labels))
        config.dialogic = _settings(arguments, config, **settings)
        model = auto_class.from_pretrained(
            name, config=config, dtype=torch.float32, ignore_mismatched_sizes=True
        )
        tokenizer = AutoTokenizer.from_pretrained(name)
    _freeze(model.base_model, arguments)
    return model, tokenizer


def joint_model(
    arguments: ModelArguments,
    labels: Sequence[str],
    vocabulary_size: int | None = None,
    texts: Iterable[str] = (),
) -> tuple[Any, Any]:
    """New heads on an encoder, or a joint checkpoint to continue from, and its tokenizer."""
    name = arguments.model_name_or_path
    with _loading(name):
        stored, _ = DialogicConfig.get_config_dict(name)
        continuing = stored.get("model_type") == DialogicConfig.model_type
        if continuing:
            config = DialogicConfig.from_pretrained(name)
            config.encoder_config |= _dropouts(arguments, config.encoder_config)
            model = DialogicModel.from_pretrained(name, config=config)
            tokenizer = AutoTokenizer.from_pretrained(
                name, config=model.config, trust_remote_code=False
            )
        else:
            encoder = AutoModel.from_pretrained(name, config=_encoder_config(arguments))
            tokenizer = AutoTokenizer.from_pretrained(name)
    if continuing:
        _add_labels(model, labels)
        _keep_layers(model, arguments.layers)
        if arguments.feed_forward_size is not None:
            _narrow(model, tokenizer, arguments.feed_forward_size, list(texts))
        model.config.dialogic = {**model.config.dialogic, "quality": {}}
    else:
        if vocabulary_size:
            tokenizer, old_ids = trim_vocabulary(tokenizer, texts, vocabulary_size)
            rows = encoder.get_input_embeddings().weight[old_ids]
            encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows))
            encoder.config.vocab_size = len(old_ids)
        settings = _settings(
            arguments,
            encoder.config,
            cleaning=["lowercase_capitals"],
            line_break_id=tokenizer.sep_token_id,
        )
        config = DialogicConfig(
            encoder_config=encoder.config.to_diff_dict(), dialogic=settings, **_label_fields(labels)
        )
        model = DialogicModel(config)
        model.boundary_head[-1].bias.data.fill_(_BOUNDARY_PRIOR)
        weights = encoder.state_dict()
        model.encoder.load_state_dict({key: weights[key] for key in model.encoder.state_dict()})
    _freeze(model.encoder, arguments)
    return model, tokenizer


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(
            gettext('Cannot load the model "{name}": {reason}', name=name, reason=first_line(error))
        ) from None


def _encoder_config(arguments: ModelArguments) -> Any:
    if arguments.layers or arguments.feed_forward_size is not None:
        raise InputError(
            gettext(
                "--layers and --feed_forward_size shrink a joint checkpoint, in run_joint.py. "
                "For an encoder, use --keep_layers."
            )
        )
    config = AutoConfig.from_pretrained(arguments.model_name_or_path, trust_remote_code=False)
    config.update(_dropouts(arguments, config.to_dict()))
    if arguments.keep_layers is not None:
        config.num_hidden_layers = arguments.keep_layers
    return config


def _dropouts(arguments: ModelArguments, config: dict[str, Any]) -> dict[str, float]:
    """The rates asked for, under the names that this encoder has for them."""
    asked = (_DROPOUTS, arguments.dropout), (_ATTENTION_DROPOUTS, arguments.attention_dropout)
    return {
        name: rate for names, rate in asked for name in names if rate is not None and name in config
    }


def _settings(arguments: ModelArguments, config: Any, **settings: Any) -> dict[str, Any]:
    limit = getattr(config, "max_position_embeddings", arguments.max_seq_length)
    limit -= 2 * ("roberta" in config.model_type or "camembert" in config.model_type)
    if arguments.max_seq_length > limit:
        raise InputError(
            gettext(
                "This encoder reads at most {limit} tokens. Lower --max_seq_length.", limit=limit
            )
        )
    return Settings(
        window=arguments.max_seq_length, overlap=arguments.window_overlap, **settings
    ).to_dict()


def _label_fields(labels: Sequence[str]) -> dict[str, Any]:
    return {
        "id2label": dict(enumerate(labels)),
        "label2id": {label: index for index, label in enumerate(labels)},
    }


def _add_labels(model: Any, labels: Sequence[str]) -> None:
    """Gives new labels rows in both halves of the head, as unlikely as the average label."""
    known = [model.config.id2label[index] for index in range(model.config.num_labels)]
    added = [label for label in labels if label not in known]
    if not added:
        return
    for name in ("weight", "bias"):
        salience, *halves = getattr(model.label_head, name).data.split([1, len(known), len(known)])
        parts = [part for half in halves for part in (half, *[half.mean(0, True)] * len(added))]
        setattr(model.label_head, name, torch.nn.Parameter(torch.cat([salience, *parts])))
    model.label_head.out_features = len(model.label_head.bias)
    model.config.update(_label_fields([*known, *added]))
    if bias := model.config.dialogic.get("label_bias"):
        model.config.dialogic["label_bias"] = [*bias, *[0.0] * len(added)]


def _keep_layers(model: Any, kept: Sequence[int]) -> None:
    if not kept:
        return
    stack = _layers(model.encoder)
    if not set(kept) <= set(range(len(stack))):
        raise InputError(
            gettext("--layers: this model has the layers 0 to {last}.", last=len(stack) - 1)
        )
    for index in reversed(range(len(stack))):
        if index not in kept:
            del stack[index]
    model.encoder.config.num_hidden_layers = len(stack)
    model.config.encoder_config = {**model.config.encoder_config, "num_hidden_layers": len(stack)}


def _narrow(model: Any, tokenizer: Any, size: int, texts: Sequence[str]) -> None:
    width = model.config.encoder_config.get("intermediate_size")
    if width is None or not hasattr(_layers(model.encoder)[0], "intermediate"):
        raise InputError(gettext("--feed_forward_size needs an encoder with layers like BERT's."))
    if not 0 < size <= width:
        raise InputError(
            gettext("--feed_forward_size must be from 1 to this model's {width}.", width=width)
        )
    reader = torch_encoder(model, tokenizer).reader
    sample = reader.tokenize(texts[:: max(1, len(texts) // _NARROWING_TEXTS)])
    narrow(model.encoder, size, [reader.input_ids(own, reader.windows(own)[0]) for own in sample])
    model.config.encoder_config = {**model.config.encoder_config, "intermediate_size": size}


def _layers(encoder: Any) -> Any:
    return next(each for each in encoder.modules() if isinstance(each, torch.nn.ModuleList))


def _freeze(encoder: Any, arguments: ModelArguments) -> None:
    if arguments.freeze_embeddings:
        encoder.get_input_embeddings().requires_grad_(False)
    if arguments.freeze_layers:
        # With all below them frozen too, the backward pass stops above these layers.
        for module in (encoder.embeddings, *_layers(encoder)[: arguments.freeze_layers]):
            module.requires_grad_(False)
