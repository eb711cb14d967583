"""The files that the page has sent, while they wait to be imported."""

import secrets
import time
from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..files.options import ReadOptions
from ..inference.errors import InputError
from ..inference.message import gettext
from ..operations.importing import Upload, read_uploads

if TYPE_CHECKING:
    from ..files.coded import CodedFile

MAX_UPLOAD_BYTES = 250_000_000  # of all the files that wait at one time
KEPT_SECONDS = 3600


@dataclass(frozen=True, kw_only=True)
class Chosen(ReadOptions):
    """An upload's key, and what was ticked for it."""

    upload: str
    attributes: bool = False  # a table about the respondents, with no text to code


class Uploads:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Upload, float]] = {}  # each with the time of its last use

    async def receive(self, name: str, declared: int, chunks: AsyncIterable[bytes]) -> str:
        """Keeps a file that says it has `declared` bytes, and returns its key."""
        self.forget_old()
        upload = Upload(name, content := bytearray())
        room = MAX_UPLOAD_BYTES - sum(len(each.content) for each, _ in list(self._waiting.values()))
        too_large = InputError(
            gettext(
                "{file} passes the limit of {limit} MB at a time. Split the file, or add it later.",
                file=upload.name,
                limit=MAX_UPLOAD_BYTES // 10**6,
            ),
            code="upload_too_large",
        )
        if declared > room:
            raise too_large
        async for chunk in chunks:
            content += chunk
            if len(content) > room:
                raise too_large
        self._waiting[key := secrets.token_hex(8)] = upload, time.monotonic()
        return key

    def get(self, key: str) -> Upload:
        """Returns a waiting file, and keeps it for a while longer."""
        if (waiting := self._waiting.get(key)) is None:
            raise InputError(gettext("The file is no longer in memory. Choose it again."))
        self._waiting[key] = waiting[0], time.monotonic()
        return waiting[0]

    def read(
        self, files: Sequence[Chosen], labels: Sequence[str] = (), adding: bool = False
    ) -> "CodedFile":
        """Reads the chosen files as the records of one study."""
        texts = [(self.get(each.upload), each) for each in files if not each.attributes]
        attributes = [(self.get(each.upload), each) for each in files if each.attributes]
        return read_uploads(texts, attributes, labels, adding)

    def forget(self, key: str) -> None:
        self._waiting.pop(key, None)

    def forget_old(self) -> None:
        for key, (_, used) in list(self._waiting.items()):
            if time.monotonic() - used > KEPT_SECONDS:
                self.forget(key)
