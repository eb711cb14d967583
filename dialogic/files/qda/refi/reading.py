"""A project's text sources as records."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element

from ....editing.edits import Edit
from ....inference.errors import InputError
from ....inference.message import gettext
from ....records import Record, free_name
from ...checks.garbled import Accents
from ...checks.nesting import load_shallow
from ..losses import Losses
from ..rebuilding import rebuild
from ..selections import Range, Selection
from ..sidecar import Sidecar
from ..xml_text import without_stand_ins
from .archive import Archive, open_archive
from .checking import Coding, settle_checks
from .codebook import has_our_codes, read_codebook
from .memo import read_memo
from .names import MODEL_USER, ORIGIN, guid, plain_guid
from .positions import Stated, find_places
from .variables import read_values

_NOT_TEXT = {
    "Sources/PictureSource": "pictures",
    "Sources/AudioSource": "recordings",
    "Sources/VideoSource": "recordings",
    "Sets/Set": "links",
    "Graphs/Graph": "links",
}
_TEXTS_INSIDE = ("Transcript", "Representation")  # of a recording, and of a PDF


def read_qdpx(path: Path, extra_labels: Sequence[str] = ()) -> list[Record]:
    """Reads a project's text sources as records, and warns of whatever is left out."""
    losses = Losses(path)
    with open_archive(path) as archive:
        project = _Project(archive, extra_labels, losses)
        records = list(project.records())
    if not records and not project.ours:
        raise InputError(
            gettext(
                "{file} has no document in plain text. Pictures, PDFs and recordings "
                "cannot be read, and the texts must be inside the project.",
                file=path,
            )
        )
    Accents(path, (record.text for record in records)).check(project.ours)
    losses.warn()
    return records


def _key(element: Element, attribute: str = "guid") -> str:
    return plain_guid(element.get(attribute))


def _targets(element: Element, tag: str) -> list[str]:
    return [_key(reference, "targetGUID") for reference in element.findall(tag)]


def _as_exported(text: str, selections: Sequence[Selection], sidecar: Sidecar) -> str:
    """Takes back the CRs that a tool on Windows added to a text of ours, and moves selections."""
    edit = Edit.of(text, ((*match.span(), "") for match in re.finditer(r"\r{1,3}(?=\n)", text)))
    if not edit.changes or not sidecar.fits(sidecar.restored(edit.text)):
        return text
    for each in selections:
        each.start, each.end = edit.move(each.start, each.end) or (0, 0)
    return edit.text


def _stated(document: Element) -> Iterator[tuple[Element, Stated | None]]:
    """Each selection, with None where its positions are missing."""
    points = {_key(each): each.get("position", "") for each in document.findall("SyncPoint")}
    for element in document:
        if element.tag == "PlainTextSelection":
            edges = [element.get(edge, "") for edge in ("startPosition", "endPosition")]
        elif element.tag == "TranscriptSelection":
            edges = [points.get(_key(element, at), "") for at in ("fromSyncPoint", "toSyncPoint")]
        else:
            continue
        try:
            stated = Stated(int(edges[0]), int(edges[1]), element.get("name", ""))
        except ValueError:
            stated = None
        yield element, stated


class _Project:
    def __init__(self, archive: Archive, extra_labels: Sequence[str], losses: Losses) -> None:
        self.archive, self.losses, self.root = archive, losses, archive.project()
        self.origin = self.root.get("origin", "").casefold()
        self._read_memos()
        self.ours = self.origin.startswith(ORIGIN) or bool(self.lines) or has_our_codes(self.root)
        self.decode: Callable[[str], str] = without_stand_ins if self.ours else str
        self.codebook = read_codebook(self.root, extra_labels, self.ours, self.decode)
        self.users = {_key(each): self._name(each) for each in self.root.iterfind("Users/User")}
        self.model = {key for key, name in self.users.items() if name in MODEL_USER.values()}
        self.model.add(guid("model"))
        self.variables: dict[str, str] = {}
        taken: set[str] = set()
        for variable in self.root.iterfind("Variables/Variable"):
            taken.add(name := free_name(self._name(variable), taken))
            self.variables[_key(variable)] = name
        self._read_cases()

    def _name(self, element: Element) -> str:
        return self.decode(element.get("name", ""))

    def _read_memos(self) -> None:
        self.lines: dict[str, object] = {}
        self.memos: dict[str, str] = {}
        for note in self.root.iterfind("Notes/Note"):
            text = self.archive.text(note) or note.findtext("Description", "")
            if lines := read_memo(text):
                self.lines |= lines
            elif text.strip() and not (
                self.origin.startswith(ORIGIN) and note.get("name") == ORIGIN
            ):
                self.memos[_key(note)] = text
        self.unused_memos = set(self.memos)
        # NVivo ties an annotation to its selection with a link.
        self.linked: dict[str, list[str]] = defaultdict(list)
        for link in self.root.iterfind("Links/Link"):
            if (memo := _key(link, "originGUID")) in self.memos:
                self.linked[_key(link, "targetGUID")].append(memo)
            else:
                self.losses.add("links")

    def _read_cases(self) -> None:
        """Their fields, by the GUID of the source or selection that they hold, and by their own,
        since NVivo codes with a case as it does with a code.
        """
        self.cases: dict[str, list[dict[str, object]]] = defaultdict(list)
        for case in self.root.iterfind("Cases/Case"):
            fields = read_values(case, self.variables, self.decode)
            if name := self._name(case):
                fields.setdefault("respondent", name)
            for key in {_key(case), *_targets(case, "SourceRef"), *_targets(case, "SelectionRef")}:
                self.cases[key].append(fields)
        self.cases.pop("", None)

    def _case_fields(self, key: str) -> dict[str, object]:
        """Of several cases, only what they do not disagree on."""
        merged: dict[str, object] = {}
        disputed = set()
        for fields in self.cases.get(key, ()):
            disputed |= {name for name in fields if merged.get(name, fields[name]) != fields[name]}
            merged |= fields
        return {name: value for name, value in merged.items() if name not in disputed}

    def records(self) -> Iterator[Record]:
        for source in self.root.iterfind("Sources/*"):
            inside = [each for each in source if each.tag in _TEXTS_INSIDE]
            for document in [source] if source.tag == "TextSource" else inside:
                if (text := self.archive.text(document)) is None:
                    self.losses.add("absent_texts")
                else:
                    self.losses.number += 1
                    yield self._record(source, document, text)
            if source.tag == "PDFSource":  # a selection on its page has no place in its text
                self.losses.add("pdfs", not inside or source.find("PDFSelection") is not None)
        for where, kind in _NOT_TEXT.items():
            self.losses.add(kind, len(self.root.findall(where)))
        self.losses.add("memos", len(self.unused_memos))

    def _record(self, source: Element, document: Element, text: str) -> Record:
        """`document` is the source itself, or the text that belongs to a recording or a PDF."""
        name = self._name(document) or self._name(source)
        line = self.lines.get(_key(source)) or self.lines.get(name.removesuffix(".txt"))
        sidecar = Sidecar.from_json(line)
        self.losses.add("damaged", line is not None and sidecar is None)
        fields = self._case_fields(_key(source)) | read_values(source, self.variables, self.decode)
        fields |= {} if document is source else self._case_fields(_key(document))
        selections = self._selections(document, text)
        if sidecar:
            text = _as_exported(text, selections, sidecar)
            text, fields = sidecar.restored(text), self._restored(fields, sidecar)
        elif name and not (self.ours and name.isdecimal()):
            fields[free_name("file", fields)] = name
        if notes := [
            note for each in dict.fromkeys([source, document]) for note in self._notes(each)
        ]:
            fields[free_name("memo", fields)] = "\n".join(notes)
        has_mark_code = bool(self.codebook.unchecked)
        return rebuild(
            text,
            fields,
            selections,
            sidecar,
            self.losses,
            lambda found, exported: settle_checks(found, exported, has_mark_code, self.losses),
        )

    def _restored(self, fields: dict[str, object], sidecar: Sidecar) -> dict[str, object]:
        for name in sidecar.names("json"):
            if isinstance(value := fields.get(name), str):
                with suppress(ValueError):  # an edit made it plain text
                    fields[name] = load_shallow(value)
        if empty := set(sidecar.names("empty")):
            names = (name for name in self.variables.values() if name in fields or name in empty)
            return {name: fields.get(name) for name in names} | fields
        return fields

    def _notes(self, element: Element) -> list[str]:
        keys = [*_targets(element, "NoteRef"), *self.linked.get(_key(element), ())]
        self.unused_memos.difference_update(keys)
        memos = (self.memos.get(key, "") for key in keys)
        return [note for note in (self.decode(element.findtext("Description", "")), *memos) if note]

    def _selections(self, source: Element, text: str) -> list[Selection]:
        """From old to new."""
        listed = dict(_stated(source))
        stated = {element: each for element, each in listed.items() if each}
        self.losses.add("outside", len(listed) - len(stated))
        places, sure = find_places(text, list(stated.values()), self.origin)
        self.losses.add("misplaced", not sure)
        dated = list(self._codings(source, (0, len(text))))
        for element, (start, end) in zip(stated, places, strict=True):
            notes, fields = self._notes(element), self._case_fields(_key(element))
            codings = list(self._codings(element, (start, end))) or [("", Coding(start, end))]
            codings[0][1].notes[:0] = notes
            codings[0][1].fields |= fields
            dated += codings
        return [coding for _, coding in sorted(dated, key=lambda pair: pair[0])]

    def _codings(self, holder: Element, place: Range) -> Iterator[tuple[str, Coding]]:
        """Each with the time when it was made."""
        for element in holder.findall("Coding"):
            user = _key(element, "creatingUser") or _key(holder, "creatingUser")
            coding = Coding(*place, notes=self._notes(element), by_model=user in self.model)
            coding.coder = "" if coding.by_model else self.users.get(user, "")
            code = next(iter(_targets(element, "CodeRef")), None)
            if code in self.codebook.unchecked:
                coding.marks_unchecked = True
            elif code in self.cases:
                coding.fields = self._case_fields(code)
            elif code in self.codebook.labels:
                coding.label = self.codebook.labels[code]
            elif code in self.codebook.themes:
                coding.themes = [self.codebook.themes[code]]
            else:
                self.losses.add("unknown_codes")
            yield element.get("creationDateTime", ""), coding
