"""In what order to review a study's records, so that the first checks teach most."""

import heapq
import random
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

import numpy as np

from ..embeddings.pieces import Pooled, pool
from ..embeddings.store import PieceStore
from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.spans import partition
from ..records import Record, is_checked
from .answers import batches
from .copies import copy_key
from .deciding import is_decided
from .labels.features import meaning

ORDERS = ("representative", "least_sure", "random", "file")
DEFAULT_ORDER = ORDERS[0]
_SAMPLE = 3000  # distinct answers, which stand for a larger study
_OTHER_QUESTION = 0.5  # how well an answer stands for the same one under another question


def review_order(
    records: Sequence[Record], store: PieceStore, order: str = DEFAULT_ORDER, seed: int = 0
) -> list[int]:
    """The indices of the records that are left to check, the first to review first."""
    ranks = priorities(records, store, order, seed)
    left = (at for at, one in enumerate(records) if one.text.strip() and not is_decided(one))
    return sorted(left, key=ranks.__getitem__)


def priorities(
    records: Iterable[Record], store: PieceStore, order: str = DEFAULT_ORDER, seed: int = 0
) -> list[float]:
    """Ranks each record: the lower, the sooner. It takes one pass, and holds few records."""
    if order not in ORDERS:
        raise InputError(
            gettext('"{found}" is not an order.', found=order),
            gettext("Choose from {choices}.", choices=ORDERS),
        )
    generator = random.Random(seed)
    if order == "representative":
        return _representative(records, store, generator)
    if order == "least_sure":
        return [_confidence(record) for record in records]
    return [generator.random() if order == "random" else at for at, _ in enumerate(records)]


def _confidence(record: Record) -> float:
    scores = [span.get("score", 0.0) for span in record.spans if not is_checked(span)]
    return sum(scores) / len(scores) if scores else float(bool(record.spans))


def _representative(
    records: Iterable[Record], store: PieceStore, generator: random.Random
) -> list[float]:
    """Under 1 for the sample, in its order; then other answers at random; then further copies."""
    ranks: list[float] = []
    copies, decided = Counter[bytes](), set[bytes]()
    sample: list[tuple[int, int, bytes, Record]] = []
    for at, record in enumerate(records):
        name = blake2b(ascii(copy_key(record)).encode(), digest_size=12).digest()
        is_new = name not in copies and bool(record.text.strip())
        ranks.append((1 if is_new else 2) + generator.random())
        copies[name] += 1
        if is_decided(record):
            decided.add(name)
        if is_new:
            heapq.heappush(sample, (zlib.crc32(name), at, name, record))
            if len(sample) > _SAMPLE:
                heapq.heappop(sample)
    if not sample:
        return ranks
    _, places, names, chosen = zip(*sample, strict=True)
    weights = np.array([copies[name] for name in names], np.float32)
    covered = np.array([name in decided for name in names])
    for rank, row in enumerate(_covering(_similarities(chosen, store), weights, covered)):
        ranks[places[row]] = rank / len(places)
    return ranks


def _similarities(records: Sequence[Record], store: PieceStore) -> np.ndarray:
    parts = []
    for batch in batches((record, None) for record in records):
        texts = [record.text for record, _ in batch]
        parts.append(pool(store.read(texts), [partition(text) for text in texts]))
    pooled = Pooled(*map(np.concatenate, zip(*parts, strict=True)))
    vectors = meaning(pooled, Pooled(*(part.mean(axis=0) for part in pooled)))
    _, questions = np.unique([record.question[:200] for record in records], return_inverse=True)
    similarities = (vectors @ vectors.T).clip(0)
    similarities[questions[:, None] != questions] *= _OTHER_QUESTION
    return similarities


def _covering(similarities: np.ndarray, weights: np.ndarray, covered: np.ndarray) -> Iterator[int]:
    """Greedy facility location: next comes the answer that brings the others closest to a check.

    A gain only falls as more are chosen, so a stale one that still leads needs no update.
    """
    nearest = similarities[covered].max(axis=0, initial=0)
    waiting = [(-np.inf, row) for row in np.flatnonzero(~covered).tolist()]
    while waiting:
        _, row = heapq.heappop(waiting)
        gain = float(np.maximum(similarities[row] - nearest, 0) @ weights)
        if waiting and gain < -waiting[0][0]:
            heapq.heappush(waiting, (-gain, row))
        else:
            nearest = np.maximum(nearest, similarities[row])
            yield row
