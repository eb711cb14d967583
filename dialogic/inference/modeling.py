"""The joint model: one encoder, a boundary head and a label head."""

from typing import Any

import torch
from safetensors.torch import load_file
from torch import nn
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import TokenClassifierOutput
from transformers.utils import SAFE_WEIGHTS_NAME, cached_file

from .quantization import dequantize

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")


class _NamedOnly(dict):
    """Tells `pipeline()` the task's name, but not to run the checkpoint's copy of its code.

    The package has the pipeline, so nobody needs to trust that copy.
    """

    def __contains__(self, task: object) -> bool:
        return False


class DialogicConfig(PreTrainedConfig):
    """`encoder_config` is any encoder's config. `int8_weights` says how the file stores them."""

    model_type = "dialogic"

    encoder_config: dict | None = None
    boundary_size: int = 128
    int8_weights: bool = False
    dialogic: dict | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if __package__ == "dialogic.inference" and kwargs.get("custom_pipelines"):
            kwargs["custom_pipelines"] = _NamedOnly(kwargs["custom_pipelines"])
        super().__post_init__(**kwargs)


class DialogicModel(PreTrainedModel):
    """Gives each token the scores that `decoding` describes."""

    config_class = DialogicConfig
    base_model_prefix = "encoder"
    _supports_sdpa = True

    def __init__(self, config: DialogicConfig) -> None:
        super().__init__(config)
        encoder_config = AutoConfig.for_model(**(config.encoder_config or {"model_type": "bert"}))
        self.encoder = AutoModel.from_config(encoder_config, dtype=torch.get_default_dtype())
        if getattr(self.encoder, "pooler", None) is not None:
            self.encoder.pooler = None
        hidden = encoder_config.hidden_size
        self.boundary_head = nn.Sequential(
            nn.Linear(2 * hidden, config.boundary_size),
            nn.GELU(),
            nn.Linear(config.boundary_size, 1),
        )
        self.label_head = nn.Linear(hidden, 1 + 2 * config.num_labels)
        self.post_init()

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor | None = None
    ) -> TokenClassifierOutput:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0]
        # A boundary lies between two tokens, and the second ("ma", "quindi") often gives it away.
        following = torch.cat([states[:, 1:], states[:, -1:]], dim=1)
        boundaries = self.boundary_head(torch.cat([states, following], dim=-1))
        logits: Any = torch.cat([boundaries, self.label_head(states)], dim=-1)
        return TokenClassifierOutput(logits=logits)

    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """Load as usual. Weights stored as int8 come back as floats, ready to run or train."""
        hub = {option: kwargs[option] for option in _HUB_OPTIONS if option in kwargs}
        config = kwargs.get("config") or DialogicConfig.from_pretrained(name, **hub)
        if not config.int8_weights:
            return super().from_pretrained(name, *args, **kwargs)
        weights = dequantize(load_file(str(cached_file(name, SAFE_WEIGHTS_NAME, **hub))))
        loaded = super().from_pretrained(
            None, *args, **{**kwargs, "config": config, "state_dict": weights}
        )
        model = loaded[0] if kwargs.get("output_loading_info") else loaded
        model.config.int8_weights = False
        model.name_or_path = model.config.name_or_path = str(name)
        return loaded
