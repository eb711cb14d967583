"""Clean-up on the way into a model. None of it reaches the output."""

import re
from collections.abc import Callable, Iterable

_SURROGATE = re.compile("[\ud800-\udfff]")
_CAPITALS = re.compile(r"\b[A-ZÀ-ÖØ-Þ]{2,}\b")
_REPEATED = re.compile(r"([!?.,;:…])([!?.,;:…]+)")
_HASHTAG = re.compile(r"#(\w+)")
_HASHTAG_JOINT = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ\d])|(?<=[A-ZÀ-Þ\d])(?=[A-ZÀ-Þ][a-zà-ÿ])|_")
_PLACEHOLDERS = {
    "<url>": re.compile(r"(?:https?://|www\.)\S+"),
    "<email>": re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]*\w"),
    "<utente>": re.compile(r"@\w+"),
    "<data>": re.compile(r"\b\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}\b"),
    "<ora>": re.compile(r"\b\d{1,2}:\d{2}\b"),
    "<numero>": re.compile(r"\b\d+(?:[.,]\d+)*\b"),
}


def _lowercase(text: str) -> str:
    return text.replace("İ", "I").lower()  # "İ" alone grows when lower-cased


def _lowercase_capitals(text: str) -> str:
    return _CAPITALS.sub(lambda word: word.group().lower(), text)


def _remove_repeated_punctuation(text: str) -> str:
    return _REPEATED.sub(lambda run: run[1] + " " * len(run[2]), text)


def _unpack_hashtags(text: str) -> str:
    return _HASHTAG.sub(lambda tag: _HASHTAG_JOINT.sub(" ", tag[1]), text)


def _normalize_tokens(text: str) -> str:
    for placeholder, pattern in _PLACEHOLDERS.items():
        text = pattern.sub(placeholder, text)
    return text


# In the order that they apply. The last three keep the text's length, and so its offsets: only
# they may come before a segmenter.
STEPS: dict[str, Callable[[str], str]] = {
    "unpack_hashtags": _unpack_hashtags,
    "normalize_tokens": _normalize_tokens,
    "remove_repeated_punctuation": _remove_repeated_punctuation,
    "lowercase_capitals": _lowercase_capitals,
    "lowercase": _lowercase,
}


def clean(text: str, steps: Iterable[str]) -> str:
    """The text as a model reads it."""
    text = _SURROGATE.sub("\ufffd", text)  # tokenizers refuse half an emoji
    chosen = set(steps)
    for name, step in STEPS.items():
        if name in chosen:
            text = step(text)
    return text
