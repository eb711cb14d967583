"""Arrays computed from texts, kept on disk so that each is computed once."""

import hashlib
import io
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from diskcache import Cache, Timeout
from tqdm import tqdm

from ..atomic import private_folder
from ..inference.analysis import in_chunks
from ..inference.errors import InputError
from ..inference.message import gettext

Compute = Callable[[list[str]], Sequence[np.ndarray]]
_WAIT_SECONDS = 600  # for another process that is writing


def cached_arrays(
    folder: str | Path | None, kind: str, texts: Sequence[str], compute: Compute, name: str = ""
) -> list[np.ndarray]:
    """Compute an array for each text, unless it is cached. `kind` must change when `compute` does.

    The cache holds digests and no text. Without a folder, nothing is kept.
    """
    keys = {
        text: hashlib.sha256(f"{kind}\0{text}".encode(errors="surrogatepass")).digest()
        for text in texts
    }
    found: dict[str, np.ndarray] = {}
    if folder is None:
        for computed in _computed(list(keys), compute, name):
            found |= computed
        return [found[text] for text in texts]
    path = Path(folder, "arrays")
    try:
        with Cache(private_folder(path), _WAIT_SECONDS, eviction_policy="none") as store:
            for text, key in keys.items():
                if (value := store.get(key)) is not None:
                    found[text] = np.load(io.BytesIO(value))
            for computed in _computed([text for text in keys if text not in found], compute, name):
                found |= computed
                with store.transact():
                    for text, array in computed.items():
                        store[keys[text]] = _as_bytes(array)
    except (sqlite3.Error, Timeout) as error:
        raise InputError(
            gettext("{path}: cannot use this cache ({reason}).", path=path, reason=str(error)),
            gettext("Free some disk space, or delete the cache: it holds none of your work."),
        ) from None
    return [found[text] for text in texts]


def _computed(texts: list[str], compute: Compute, name: str) -> Iterator[dict[str, np.ndarray]]:
    with tqdm(total=len(texts), desc=name, delay=3, disable=None, leave=False) as bar:
        for chunk in in_chunks((text, None) for text in texts):
            own = [text for text, _ in chunk]
            yield dict(zip(own, compute(own), strict=True))
            bar.update(len(chunk))


def _as_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()
