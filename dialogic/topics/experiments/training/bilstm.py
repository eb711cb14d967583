"""Trains the attention BiLSTM, on the sentence encoder's word embeddings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from ....inference.checkpoint import find_folder
from ...segmenter.bilstm_model import BilstmConfig, BilstmModel, bilstm_scorer, token_ids
from ...segmenter.cutting import Scorer
from ..arguments import ContextArguments, TopicArguments
from ..corpora.corpus import Stream
from .gaps import GapMethod, start_run, train_gap_model

_BATCH = 2  # windows of 128 sentences
_LEARNING_RATE = 5e-3
_BOUNDARY_WEIGHT = 5.0  # boundaries are rare


def train_bilstm(
    arguments: TopicArguments, documents: Any, validation: Sequence[Stream], folder: Path
) -> Scorer:
    """Train the BiLSTM, save it in `folder`, and return its scorer."""
    name = arguments.context.sentence_encoder
    options = ContextArguments(name, arguments.bilstm.bilstm_steps, _LEARNING_RATE)
    run = start_run(arguments, options, _BATCH, folder)
    encoder = find_folder(name)
    tokenizer = AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
    table = AutoModel.from_pretrained(encoder, trust_remote_code=False).get_input_embeddings()
    words = _principal_components(table.weight.detach().float(), BilstmConfig.word_size)
    words[tokenizer.pad_token_id] = 0
    model = BilstmModel(BilstmConfig(vocab_size=len(words), word_size=words.shape[1]))
    model.words[:] = words

    def read(windows: Sequence[Sequence[str]]) -> dict[str, torch.Tensor]:
        return {"input_ids": token_ids(tokenizer, windows, model.config.sentence_tokens)}

    method = GapMethod(
        model, ("input_ids",), read, lambda each: bilstm_scorer(each, tokenizer), _BOUNDARY_WEIGHT
    )
    scorer = train_gap_model(method, run, arguments, documents, validation)
    if run.is_main:
        tokenizer.save_pretrained(folder)
    return scorer


def _principal_components(table: torch.Tensor, count: int) -> torch.Tensor:
    centred = table - table.mean(dim=0)
    reduced = centred @ torch.linalg.eigh(centred.T @ centred)[1][:, -count:]
    return reduced / reduced.std()
