"""The pieces of texts under one model, computed once and kept on disk."""

import hashlib
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from diskcache import Cache, Timeout

from ..atomic import private_folder
from ..inference.analysis import in_chunks
from ..inference.checkpoint import JOINT, Checkpoint
from ..inference.decoding import logit
from ..inference.encoder import Encoder
from ..inference.errors import InputError
from ..inference.loading import has_cuda, load_encoder
from ..inference.message import Option, gettext
from ..inference.onnx_backend import cache_folder
from .pieces import piece_type, possible_cuts, summarize

_FORMAT = 2  # raise it when `pieces.summarize` gives something else
_REACH = 2.5  # how far under the threshold's logit a place still counts as a possible cut
_SIZE_LIMIT = 4 * 2**30  # bytes, past which the oldest entries go
_WAIT_SECONDS = 600  # for another process that is writing


class PieceStore:
    """Threads may share it. The model is loaded only once a text is missing.

    The cache holds digests and numbers, and no text.
    """

    def __init__(
        self,
        checkpoint: Checkpoint | None = None,
        backend: str = "auto",
        threads: int | None = None,
        folder: Path | None = None,
    ) -> None:
        self.checkpoint = checkpoint or Checkpoint()
        if self.checkpoint.kind != JOINT:
            raise InputError(
                gettext(
                    "{model} does not learn from checks: only a joint model does, such as the one "
                    "that comes with Dialogic.",
                    model=self.checkpoint.folder,
                ),
                gettext(
                    "Leave out {option}, or name one that {script} wrote.",
                    option=Option("model"),
                    script="run_joint.py",
                ),
                code="learning_needs_joint",
            )
        self.folder = folder or cache_folder() / "spans"
        self._backend, self._threads = backend, threads
        on_torch = backend == "torch" or (backend == "auto" and has_cuda())
        self._kind = f"{_FORMAT} {self.checkpoint.digest} {on_torch}"
        width = self.checkpoint.config["encoder_config"]["hidden_size"]
        self._type = piece_type(len(self.checkpoint.labels), width)
        self._model_lock = threading.Lock()

    def read(
        self, texts: Sequence[str], cuts: Sequence[Collection[int]] | None = None
    ) -> list[np.ndarray]:
        """Each text's pieces. They start where the model might cut, and at that text's `cuts`."""
        wanted = [frozenset(each) for each in cuts] if cuts else [frozenset[int]()] * len(texts)
        found: dict[tuple[str, frozenset[int]], np.ndarray] = {}
        missing: dict[str, list[frozenset[int]]] = {}
        with self._explained():
            for text, asked in dict.fromkeys(zip(texts, wanted, strict=True)):
                if (pieces := self._stored(text, asked)) is None:
                    missing.setdefault(text, []).append(asked)
                else:
                    found[text, asked] = pieces
            for chunk in in_chunks(missing.items()):
                found |= self._computed(chunk)
        return [found[pair] for pair in zip(texts, wanted, strict=True)]

    def _stored(self, text: str, cuts: frozenset[int]) -> np.ndarray | None:
        if (usual := self._get(text, ())) is None:
            return None
        unusual = cuts and cuts.difference(usual["start"].tolist())
        return self._get(text, unusual) if unusual else usual

    def _computed(
        self, chunk: Sequence[tuple[str, list[frozenset[int]]]]
    ) -> dict[tuple[str, frozenset[int]], np.ndarray]:
        """Unusual cuts get an entry of their own, so that no result depends on earlier calls."""
        with self._model_lock:
            scored = self._encoder.score_tokens([text for text, _ in chunk])
        floor = logit(self.checkpoint.settings.threshold) - _REACH
        labels = len(self.checkpoint.labels)
        found, entries = {}, {}
        for (text, requests), (tokens, scores) in zip(chunk, scored, strict=True):
            possible = possible_cuts(text, tokens, scores, floor)
            usual = summarize(text, tokens, scores, labels, possible)
            entries[self._key(text, ())] = usual
            for cuts in requests:
                unusual = cuts.difference(usual["start"].tolist())
                if (key := self._key(text, unusual)) not in entries:
                    entries[key] = summarize(text, tokens, scores, labels, possible, unusual)
                found[text, cuts] = entries[key]
        with self._cache.transact():
            for key, pieces in entries.items():
                self._cache[key] = pieces.tobytes()
        return found

    def _get(self, text: str, cuts: Collection[int]) -> np.ndarray | None:
        stored = self._cache.get(self._key(text, cuts))
        return None if stored is None else np.frombuffer(stored, self._type)

    def _key(self, text: str, cuts: Collection[int]) -> bytes:
        named = f"{self._kind} {sorted(cuts)}\0{text}"
        return hashlib.sha256(named.encode(errors="surrogatepass")).digest()

    @cached_property
    def _encoder(self) -> Encoder:
        return load_encoder(self.checkpoint, self._backend, self._threads).with_states()

    @cached_property
    def _cache(self) -> Cache:
        return Cache(private_folder(self.folder), _WAIT_SECONDS, size_limit=_SIZE_LIMIT)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, Timeout, OSError) as error:
            raise InputError(
                gettext(
                    "{path}: cannot use this cache ({reason}).",
                    path=str(self.folder),
                    reason=str(error),
                ),
                gettext("Free some disk space, or delete the cache: it holds none of your work."),
                gettext("Or set {variable} to another folder.", variable="DIALOGIC_CACHE"),
                code="learning_cache",
            ) from None
