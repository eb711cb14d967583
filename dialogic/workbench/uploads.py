"""Files that the page has sent. They wait in memory, and reach the disk only while being read."""

import re
import secrets
import time
from collections.abc import AsyncIterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..inference.errors import InputError
from .scratch import scratch_folder

MAX_UPLOAD_BYTES = 250_000_000  # of all the files that wait at one time
KEPT_SECONDS = 3600
_UNFIT = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)  # on Windows


def file_name(wanted: str) -> str:
    """A name that every system takes, and that leads out of no folder."""
    name = _UNFIT.sub("_", wanted).encode()[:180].decode(errors="ignore").strip(". ") or "_"
    return f"_{name}" if _DEVICE.match(name) else name


@dataclass
class Upload:
    name: str
    content: bytearray = field(default_factory=bytearray)
    used: float = field(default_factory=time.monotonic)


class Uploads:
    def __init__(self) -> None:
        self._waiting: dict[str, Upload] = {}

    async def receive(self, name: str, declared: int, chunks: AsyncIterable[bytes]) -> str:
        self.forget_old()
        path = Path(_UNFIT.sub("_", name))
        upload = Upload(file_name(path.stem) + _UNFIT.sub("_", path.suffix[:12]))
        room = MAX_UPLOAD_BYTES - sum(len(each.content) for each in list(self._waiting.values()))
        too_large = InputError(
            code="upload_too_large", name=upload.name, limit=MAX_UPLOAD_BYTES // 10**6
        )
        if declared > room:
            raise too_large
        async for chunk in chunks:
            upload.content += chunk
            if len(upload.content) > room:
                raise too_large
        self._waiting[key := secrets.token_hex(8)] = upload
        return key

    @contextmanager
    def on_disk(self, key: str) -> Iterator[Path]:
        if (upload := self._waiting.get(key)) is None:
            raise InputError(code="upload_gone")
        upload.used = time.monotonic()
        with scratch_folder() as folder:
            (path := folder / upload.name).write_bytes(upload.content)
            yield path

    def forget(self, key: str) -> None:
        self._waiting.pop(key, None)

    def forget_old(self) -> None:
        for key, upload in list(self._waiting.items()):
            if time.monotonic() - upload.used > KEPT_SECONDS:
                self.forget(key)
