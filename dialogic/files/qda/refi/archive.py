"""A project's zip file. Members are read into memory, and nothing is ever unpacked to disk."""

import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from ....inference.errors import InputError
from ....inference.message import gettext
from ...limits import check_file
from ..limits import check_size, check_tags

# zipfile raises each of these for some damage. RuntimeError is also for a password.
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError)


class Archive:
    def __init__(self, path: Path, file: ZipFile) -> None:
        self.path, self._file, self._bytes_read = path, file, 0
        self._members = {
            member.filename.replace("\\", "/").casefold(): member for member in file.infolist()
        }
        projects = [
            name
            for name in self._members
            if name.endswith(".qde") and not name.startswith("__macosx/")
        ]
        if not projects:
            raise _not_a_project(path)
        self._project = min(projects, key=lambda name: (name != "project.qde", len(name)))
        # A project that was unpacked and zipped again lies in a folder.
        self._folder = self._project[: self._project.rfind("/") + 1]
        texts = (each for name, each in self._members.items() if name.endswith((".qde", ".txt")))
        check_size(path, sum(member.file_size for member in texts))

    def project(self) -> Element:
        """Parses the project's XML, and gives its root with no namespace in any tag."""
        xml = self._read(self._members[self._project])
        check_tags(self.path, xml)
        try:
            root: Element = fromstring(xml, forbid_dtd=True)
        except DefusedXmlException:
            raise InputError(
                gettext(
                    "{file}: its XML declares a document type or entities, which no REFI-QDA "
                    "project needs. Export it again.",
                    file=self.path,
                )
            ) from None
        except (ParseError, ValueError, LookupError):  # the last two, for its stated encoding
            raise _not_a_project(self.path) from None
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        if root.tag != "Project":
            raise _not_a_project(self.path)
        return root

    def text(self, source: Element) -> str | None:
        """Reads a source's or a memo's plain text. Gives None where the archive lacks it."""
        name = source.get("plainTextPath", "").removeprefix("internal://").replace("\\", "/")
        for spelling in (name, unquote(name)) if name else ():
            for folder in ("sources/", ""):
                key = f"{self._folder}{folder}{spelling.lstrip('/')}".casefold()
                if member := self._members.get(key):
                    return self._decode(member)
        inline = source.findtext("PlainTextContent")
        return None if name and not inline else inline

    def _decode(self, member: ZipInfo) -> str:
        data = self._read(member)
        try:
            wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
            return data.decode("utf-16" if wide else "utf-8-sig")
        except UnicodeError:
            raise InputError(
                gettext(
                    '{file}: the document "{member}" is not UTF-8 text, as REFI-QDA '
                    "requires. Export the project again.",
                    file=self.path,
                    member=repr(member.filename)[1:-1],  # with no control character
                )
            ) from None

    def _read(self, member: ZipInfo) -> bytes:
        self._bytes_read += member.file_size  # many sources can name one member
        check_size(self.path, self._bytes_read)
        # Only for these two does zipfile stop unpacking at the size asked for.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise _not_a_project(self.path)
        try:
            with self._file.open(member) as stream:
                return stream.read(member.file_size + 1)
        except _DAMAGE:
            raise _not_a_project(self.path) from None


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    check_file(path)
    with path.open("rb") as stream:
        try:
            file = ZipFile(stream)
        except _DAMAGE:
            raise _not_a_project(path) from None
        yield Archive(path, file)


def _not_a_project(path: Path) -> InputError:
    return InputError(
        gettext(
            "{file} is not a readable REFI-QDA project. It may be damaged, protected "
            "by a password or in another format. Export it again as a REFI-QDA "
            "project (.qdpx).",
            file=path,
        )
    )
