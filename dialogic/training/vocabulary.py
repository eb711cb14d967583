"""Trims a multilingual vocabulary to what Italian text needs."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast

from ..inference.errors import InputError
from ..inference.message import gettext

_ITALIAN_WORDS = 300_000
_ENGLISH_WORDS = 3_000  # posts and interviews borrow the common ones


def trim_vocabulary(tokenizer: Any, texts: Iterable[str], size: int) -> tuple[Any, list[int]]:
    """A tokenizer of at most `size` pieces, and the old id of each.

    It keeps every Latin letter, digit, sign and emoji, so that any Italian text can be spelled,
    then the pieces most used by general Italian and by the training texts.
    """
    state = json.loads(tokenizer.backend_tokenizer.to_str())
    if state["model"]["type"] != "Unigram":
        raise InputError(gettext("--vocabulary_size needs a Unigram tokenizer, such as XLM-R's."))
    state["truncation"] = state["padding"] = None
    pieces = state["model"]["vocab"]
    kept = {token["id"] for token in state["added_tokens"] if token["id"] < len(pieces)}
    kept |= {index for index, (piece, _) in enumerate(pieces) if _is_basic(piece)}
    for index, _ in _usage(Tokenizer.from_str(json.dumps(state)), list(texts)).most_common():
        if len(kept) < size:
            kept.add(index)

    old_ids = sorted(kept)
    new_id = {old: new for new, old in enumerate(old_ids)}
    state["model"]["vocab"] = [pieces[old] for old in old_ids]
    state["model"]["unk_id"] = new_id[state["model"]["unk_id"]]
    state["added_tokens"] = [
        {**token, "id": new_id[token["id"]]}
        for token in state["added_tokens"]
        if token["id"] in kept
    ]
    for special in (state["post_processor"] or {}).get("special_tokens", {}).values():
        special["ids"] = [new_id[old] for old in special["ids"]]
    trimmed = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(state)),
        model_max_length=tokenizer.model_max_length,
        **tokenizer.special_tokens_map,
    )
    return trimmed, old_ids


def _is_basic(piece: str) -> bool:
    character = piece.removeprefix("▁") or " "
    if len(character) != 1:
        return False
    return ord(character) < 0x250 or unicodedata.category(character)[0] in "PS"


def _usage(tokenizer: Tokenizer, texts: list[str]) -> Counter[int]:
    """Each piece's frequency per word, summed over the language and the corpus."""
    try:
        from wordfreq import get_frequency_dict, top_n_list
    except ImportError:
        raise InputError(
            gettext('--vocabulary_size needs wordfreq: pip install ".[train]"')
        ) from None

    forms: dict[str, float] = {}
    for language, count in (("en", _ENGLISH_WORDS), ("it", _ITALIAN_WORDS)):
        frequencies = get_frequency_dict(language)
        for word in top_n_list(language, count):
            weight = frequencies[word] * (1 if language == "it" else 0.01)
            forms[word] = weight
            forms[word.capitalize()] = weight / 10
            if word[0] in "aeiouh":
                forms["l'" + word] = weight / 10
    usage: Any = Counter()
    encodings = tokenizer.encode_batch_fast(list(forms), add_special_tokens=False)
    for weight, encoding in zip(forms.values(), encodings, strict=True):
        for index in encoding.ids:
            usage[index] += weight
    words = max(1, sum(len(text.split()) for text in texts))
    for encoding in tokenizer.encode_batch_fast(texts, add_special_tokens=False):
        for index in encoding.ids:
            usage[index] += 1 / words
    return usage
