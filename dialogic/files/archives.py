"""The XML parts of a zipped document, read in memory and with no entity expanded."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from ..inference.errors import InputError, first_line
from .limits import check_archive

Element: TypeAlias = etree._Element
PARSING = {"resolve_entities": False, "no_network": True, "remove_comments": True}


@contextmanager
def readable(path: Path, kind: str) -> Iterator[None]:
    """Words the failure of a damaged file, which may come from zip, XML or a reader's code."""
    try:
        yield
    except (InputError, PermissionError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise InputError(
            f"{path} is not a readable {kind} ({first_line(error)[:200]}). "
            f"Open it and save it again as {path.suffix}.",
            code="damaged_file",
            file=path.name,
        ) from None


@contextmanager
def open_archive(path: Path, kind: str) -> Iterator[ZipFile]:
    check_archive(path)
    with readable(path, kind), ZipFile(path) as archive:
        yield archive


def parse_part(archive: ZipFile, name: str) -> Element:
    root = etree.fromstring(archive.read(name), etree.XMLParser(**PARSING))
    refuse_entities(root)
    return root


def refuse_entities(element: Element) -> None:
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
    return dict(related_parts(archive, name).values()).get(kind)


def main_part(archive: ZipFile) -> str:
    if (name := related_part(archive, "", "officeDocument")) is None:
        raise ValueError("it holds no document")
    return name


def local_name(element: Element) -> str:
    """Without the namespace, in which Office's strict format differs from its usual one."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str) -> str | None:
    """In any namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)
