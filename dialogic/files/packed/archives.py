"""The XML parts of a zipped document, read in memory and with no entity expanded."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from ...inference.errors import InputError, first_line
from ...inference.message import gettext
from ..limits import check_archive

Element: TypeAlias = etree._Element
PARSING = {"resolve_entities": False, "no_network": True, "remove_comments": True}


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Words the failure of a damaged file, which may come from zip, XML or a reader's code."""
    try:
        yield
    except (InputError, PermissionError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise InputError(
            gettext(
                "{file} is not a readable {suffix} file ({reason}). Open it and save it again as "
                "{suffix}.",
                file=path,
                suffix=path.suffix,
                reason=first_line(error)[:200],
            ),
            code="damaged_file",
        ) from None


@contextmanager
def open_archive(path: Path) -> Iterator[ZipFile]:
    """Opens a zipped document. Any failure in the block is worded as a damaged file."""
    check_archive(path)
    with readable(path), path.open("rb") as file, ZipFile(file) as archive:
        yield archive


def parse_part(archive: ZipFile, name: str) -> Element:
    """The root element of one XML part."""
    root = etree.fromstring(archive.read(name), etree.XMLParser(**PARSING))
    refuse_entities(root)
    return root


def refuse_entities(element: Element) -> None:
    """Fails if the element's document has a DOCTYPE, in which entities are declared."""
    if element.getroottree().docinfo.doctype:
        raise ValueError("it declares XML entities")


def related_parts(archive: ZipFile, name: str = "") -> dict[str, tuple[str, str]]:
    """The kind and name of each part that this one refers to, by id. "" is the whole package."""
    folder, base = posixpath.split(name)
    names = {each.casefold().replace("\\", "/"): each for each in archive.namelist()}
    listing = names.get(posixpath.join(folder, "_rels", base + ".rels").casefold())
    parts = {}
    for link in parse_part(archive, listing).iter("{*}Relationship") if listing else ():
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if found := names.get(target.casefold()):
            parts[link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], found
    return parts


def related_part(archive: ZipFile, name: str, kind: str) -> str | None:
    """The name of the part of this kind that part `name` refers to, if there is one."""
    return dict(related_parts(archive, name).values()).get(kind)


def main_part(archive: ZipFile) -> str:
    """The name of the part that holds the workbook or the document itself."""
    if (name := related_part(archive, "", "officeDocument")) is None:
        raise ValueError("it holds no document")
    return name


def local_name(element: Element) -> str:
    """A tag without its namespace, in which Office's strict and usual formats differ."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str) -> str | None:
    """The value of an attribute, in any namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)
