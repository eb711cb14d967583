"""Records as tasks, with their labelling config beside them."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from .... import __version__
from ....atomic import atomic_path, write_text
from ....inference.repertoires import LABELS, label_name
from ....inference.spans import LabelledSpan
from ....provenance import Provenance
from ....records import Record, free_name, is_checked
from ..limits import check_size
from ..sidecar import Sidecar
from ..vocabulary import labels_of, themes_of
from ..xml_text import in_strings, with_stand_ins
from .config import LABEL, META, NOTE, SHOWN_QUESTION, TEXT, THEMES, labelling_config


def config_path(path: Path) -> Path:
    return path.with_suffix(".config.xml")


def write_tasks(path: Path, records: Iterable[Record], info: Provenance) -> None:
    """Writes one task a record, and the labelling config in a file beside them."""
    records = list(records)
    labels, question = labels_of(records, info), _question_key(records)
    hints: dict[str, list[Any]] = {
        "labels": [label for label in labels if label not in LABELS],
        "tasks": [len(records)],
    }
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.write(b"[")
        for at, record in enumerate(records):
            task = _task(record, question == SHOWN_QUESTION, hints, info.language)
            line = json.dumps(task, ensure_ascii=False, default=str)
            file.write((b",\n" if at else b"\n") + line.encode())
            check_size(path, file.tell())
        file.write(b"\n]\n")
        config = labelling_config(labels, themes_of(records), question, info.language)
        write_text(config_path(path), config)


def _question_key(records: Sequence[Record]) -> str | None:
    """Label Studio refuses a task that lacks a key which the config shows."""
    if not any(record.question for record in records):
        return None
    name = records[0].question_field or ""
    everywhere = all(
        record.question_field == name and isinstance(record.fields.get(name), str)
        for record in records
    )
    return (
        name if everywhere and name != TEXT and re.fullmatch("[A-Za-z_]+", name) else SHOWN_QUESTION
    )


def _task(
    record: Record, show_question: bool, hints: dict[str, list[Any]], language: str
) -> object:
    sidecar = Sidecar.of(record, lambda checked: ("themes", "note") if checked else ())
    sidecar.hints |= hints
    text = sidecar.storable(record.text)
    data: dict[str, object] = {TEXT: ""}
    if show_question:
        data[SHOWN_QUESTION] = record.question
    for name, value in record.fields.items():
        key = free_name(name, record.fields) if name in (TEXT, SHOWN_QUESTION) else name
        if key != name:
            sidecar.hints.setdefault("renamed", []).extend([key, name])
        data[key] = None if isinstance(value, float) and not math.isfinite(value) else value
    results: dict[bool, list[object]] = {True: [], False: []}
    for number, span in enumerate(record.spans, 1):
        results[is_checked(span)] += _results(f"span{number}", span, language)
    task: dict[str, object] = {"data": data, "meta": {META: sidecar.to_json()}}
    if results[False]:
        scores = [
            span["score"] for span in record.spans if "score" in span and not is_checked(span)
        ]
        doubt = {"score": min(scores)} if scores else {}  # sorting by it puts doubtful tasks first
        version = f"dialogic {__version__}"
        task["predictions"] = [{"model_version": version, **doubt, "result": results[False]}]
    if results[True]:
        # Or Label Studio would make it the ground truth, which stands over a later correction.
        task["annotations"] = [{"result": results[True], "ground_truth": False}]
    # Label Studio imports half of an emoji, and can then never export the project.
    storable = in_strings(with_stand_ins, task)
    storable["data"][TEXT] = text
    return storable


def _results(region: str, span: LabelledSpan, language: str) -> Iterator[object]:
    """They share an id, which makes them one region. None repeats the span's text."""

    def result(control: str, kind: str, **value: list[str]) -> dict[str, object]:
        place = {"start": span["start"], "end": span["end"]}
        names = {"id": region, "from_name": control, "to_name": TEXT, "type": kind}
        return {**names, "value": place | value}

    label, checked = span["label"], is_checked(span)
    score = {"score": span["score"]} if "score" in span and not checked else {}
    yield result(LABEL, "labels", labels=[label_name(label, language)] if label else []) | score
    if span.get("themes"):
        yield result(THEMES, "choices", choices=span["themes"])
    # An export leaves predictions out, so a suggestion's note travels in the sidecar alone.
    if span.get("note") and checked:
        yield result(NOTE, "textarea", text=[span["note"]])
