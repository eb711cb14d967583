"""Splits corpora by text, so that no text is on two sides."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from .reading import CodedText


@dataclass
class Splits:
    train: list[CodedText] = field(default_factory=list)
    validation: list[CodedText] = field(default_factory=list)
    test: list[CodedText] = field(default_factory=list)


def text_key(text: str) -> str:
    """Reduces a text to its lower-cased letters and digits, by which two count as the same."""
    return re.sub(r"[\W_]", "", text.lower())


def keys_of(texts: Iterable[CodedText]) -> set[str]:
    return {text_key(form) for coded in texts for form in (coded.text, coded.original) if form}


def without(texts: Iterable[CodedText], held_out: Iterable[CodedText]) -> list[CodedText]:
    """Leaves out the texts that are held out, whether as typed or as rebuilt."""
    taken = keys_of(held_out)
    return [coded for coded in texts if taken.isdisjoint(keys_of([coded]))]


def take_share(texts: Sequence[CodedText], share: float, seed: int = 0) -> list[CodedText]:
    """Draws that share of the distinct texts, at least one, whatever order they come in."""
    if share <= 0:
        return []
    keys = [text_key(coded.text) for coded in texts]
    ranked = sorted(
        set(keys),
        key=lambda key: hashlib.sha256(f"{seed} {key}".encode(errors="replace")).digest(),
    )
    chosen = set(ranked[: max(1, round(share * len(ranked)))])
    return [coded for coded, key in zip(texts, keys, strict=True) if key in chosen]


def split_corpora(
    corpora: Sequence[Sequence[CodedText]],
    validation_share: float,
    test_shares: Sequence[float],
    validation: Sequence[CodedText] = (),
    test: Sequence[CodedText] = (),
    seed: int = 0,
    sheet: str | None = None,
) -> Splits:
    """Hold out the given texts, and shares of each corpus.

    A share has only fully labelled texts. `sheet` stands for text from another field: none of it
    is trained on, and it counts as a source of its own, half for validation and half for testing.
    """
    apart = [
        replace(coded, source=f"{coded.source}, {sheet}")
        for texts in corpora
        for coded in texts
        if coded.sheet == sheet
    ]
    corpora = [without(texts, apart) for texts in corpora]
    splits = Splits(test=list(test))
    for texts, share in zip(corpora, test_shares, strict=True):
        splits.test += take_share(_scorable(texts), share, seed)
    splits.test += take_share(_scorable(apart), 0.5, seed)
    splits.validation = without(validation, splits.test)
    remaining = [without(texts, splits.test) for texts in corpora]
    if not validation:
        for texts in remaining:
            splits.validation += take_share(_scorable(texts), validation_share, seed)
    splits.validation += without(_scorable(apart), splits.test)
    splits.train = without((coded for texts in remaining for coded in texts), splits.validation)
    return splits


def _scorable(texts: Sequence[CodedText]) -> list[CodedText]:
    return [coded for coded in texts if coded.fully_labelled]
