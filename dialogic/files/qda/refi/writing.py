"""Records as a project: one text source each, and one selection for each span."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

from .... import __version__
from ....atomic import atomic_path
from ....inference.spans import LabelledSpan
from ....provenance import Provenance
from ....records import Record, is_checked
from ..limits import check_size, check_tags
from ..sidecar import Sidecar
from ..vocabulary import labels_of, themes_of
from ..xml_text import attribute, content
from .codebook import UNCHECKED_GUID, codebook_xml
from .memo import encode_text, memo_line, memo_text
from .names import MEMO, MODEL_USER, ORIGIN, PERSON_USER, guid
from .variables import Variables


def write_qdpx(path: Path, records: Iterable[Record], info: Provenance) -> None:
    """Writes records as a REFI-QDA project, with their sidecars in a memo."""
    records, language = list(records), info.language
    variables = Variables(records)
    members: dict[str, bytes] = {}
    sources, lines = [], []
    for number, record in enumerate(records, 1):
        key, name = str(uuid4()), f"{number:0{len(str(len(records)))}}"  # tools sort by name
        sidecar = Sidecar.of(record, _shown)
        sidecar.hints["json"] = variables.as_json(record.fields)
        sidecar.hints["empty"] = [each for each, value in record.fields.items() if value is None]
        members[f"sources/{key}.txt"] = encode_text(record.text, sidecar)
        lines.append(memo_line(key, name, sidecar))
        sources.append(f'<TextSource guid="{key}" name="{name}" {_text_path(key)}>')
        sources += map(_selection, record.spans)
        sources += [*variables.values(record.fields), "</TextSource>"]
    memo = str(uuid4())
    members[f"sources/{memo}.txt"] = memo_text(lines, language).encode()
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    xml = "\n".join(
        [
            '<?xml version="1.0" encoding="utf-8"?>',
            f'<Project xmlns="urn:QDA-XML:project:1.0" name={attribute(path.stem)} '
            f'origin="{ORIGIN} {__version__}" creationDateTime="{now}">',
            *_users(records, language),
            *codebook_xml(labels_of(records, info), themes_of(records), language),
            *variables.declarations(),
            *(["<Sources>", *sources, "</Sources>"] if sources else []),
            f'<Notes><Note guid="{memo}" name="{MEMO}" {_text_path(memo)} '
            f'creatingUser="{guid("model")}" creationDateTime="{now}"/></Notes>',
            f'<NoteRef targetGUID="{memo}"/>',
            "</Project>",
        ]
    ).encode()
    check_size(path, len(xml) + sum(map(len, members.values())))
    check_tags(path, xml)
    with atomic_path(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as archive:
        for name, data in {"project.qde": xml, **members}.items():
            archive.writestr(name, data)


def _shown(checked: bool) -> tuple[str, ...]:
    return ("themes", "note", "coder") if checked else ("themes", "note")


def _text_path(key: str) -> str:
    return f'plainTextPath="internal://{key}.txt"'


def _users(records: Iterable[Record], language: str) -> Iterator[str]:
    """A person comes first, since QualCoder makes the first user the current coder."""
    checked = (span for record in records for span in record.spans if is_checked(span))
    coders = dict.fromkeys(span["coder"] for span in checked if span.get("coder"))
    yield "<Users>"
    for coder in coders or [PERSON_USER[language]]:
        yield f'<User guid="{guid("coder", coder)}" name={attribute(coder)}/>'
    yield f'<User guid="{guid("model")}" name="{MODEL_USER[language]}"/></Users>'


def _selection(span: LabelledSpan) -> str:
    label, note, by = span["label"], span.get("note"), ""
    codes = [guid("label", label)] if label else []
    if label and not is_checked(span):
        codes.append(UNCHECKED_GUID)
        by = f' creatingUser="{guid("model")}"'
    elif label and span.get("coder"):
        by = f' creatingUser="{guid("coder", span["coder"])}"'
    codes += [guid("theme", theme) for theme in span.get("themes", ())]
    return "".join(
        [
            f'<PlainTextSelection guid="{uuid4()}" startPosition="{span["start"]}" '
            f'endPosition="{span["end"]}"{by}>',
            f"<Description>{content(note)}</Description>" if note else "",
            *(
                f'<Coding guid="{uuid4()}"{by}><CodeRef targetGUID="{code}"/></Coding>'
                for code in codes
            ),
            "</PlainTextSelection>",
        ]
    )
