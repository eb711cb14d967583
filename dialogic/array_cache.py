"""Arrays computed from texts, kept on disk so that each is computed once."""

import hashlib
import io
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from tqdm import tqdm

from .analysis import in_chunks
from .errors import InputError

Compute = Callable[[list[str]], Sequence[np.ndarray]]
_WAIT_SECONDS = 600  # for another process that is writing


def cached_arrays(
    folder: str | Path | None, kind: str, texts: Sequence[str], compute: Compute, name: str = ""
) -> list[np.ndarray]:
    """`compute` of each text. `kind` must change whenever `compute` does.

    The cache holds digests and no text. Without a folder, nothing is kept.
    """
    path = ":memory:" if folder is None else Path(folder, "arrays.sqlite")
    if isinstance(path, Path):
        path.parent.mkdir(parents=True, exist_ok=True)
    keys = {
        text: hashlib.sha256(f"{kind}\0{text}".encode(errors="surrogatepass")).digest()
        for text in texts
    }
    found = {}
    try:
        with closing(sqlite3.connect(path, _WAIT_SECONDS)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS arrays (key BLOB PRIMARY KEY, value BLOB)")
            for text, key in keys.items():
                for (value,) in store.execute("SELECT value FROM arrays WHERE key = ?", (key,)):
                    found[text] = np.load(io.BytesIO(value))
            missing = [(text, key) for text, key in keys.items() if text not in found]
            with tqdm(total=len(missing), desc=name, delay=3, disable=None, leave=False) as bar:
                for chunk in in_chunks(missing):
                    own = [text for text, _ in chunk]
                    found.update(zip(own, compute(own), strict=True))
                    with store:
                        rows = ((key, _as_bytes(found[text])) for text, key in chunk)
                        store.executemany("INSERT OR REPLACE INTO arrays VALUES (?, ?)", rows)
                    bar.update(len(chunk))
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot use this cache ({error}). Delete it.") from None
    return [found[text] for text in texts]


def _as_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()
