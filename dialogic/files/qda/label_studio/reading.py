"""Tasks as records."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from ....inference.errors import InputError
from ....inference.message import Option, gettext
from ....inference.repertoires import fold
from ....records import Record
from ...checks.garbled import Accents
from ...checks.nesting import is_too_deep, too_deep
from ...limits import check_file
from ...tables.table import QUESTION_NAMES, TEXT_NAMES
from ...text import detect_encoding
from ..limits import check_size
from ..losses import Losses
from ..rebuilding import rebuild
from ..selections import Range, Selection
from ..sidecar import Exported, Sidecar
from ..xml_text import in_strings, without_stand_ins
from .config import META, SHOWN_QUESTION, TEXT
from .results import ResultReader, quotes_from

# What the export JSON-MIN puts beside a task's data.
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_FEWEST_WORDS = 3  # on average, in a column of texts that has no usual name


def read_tasks(
    path: Path, extra_labels: Sequence[str] = (), text_key: str | None = None
) -> list[Record]:
    """Reads Label Studio tasks as records, and warns of whatever is left out."""
    losses, records, sent = Losses(path), [], 0
    tasks = _tasks(path, losses)
    keys = [text_key] if text_key else _text_keys(tasks)
    for number, task in enumerate(tasks, 1):
        losses.number = number
        task, sidecar = _as_sent(task, losses)
        records.append(_record(task, sidecar, keys, extra_labels, losses))
        match sidecar and sidecar.hints.get("tasks"):
            case [int(count)]:
                sent = max(sent, count)
    losses.add("absent_tasks", max(sent - len(records), 0))
    Accents(path, (record.text for record in records)).check(any(map(_is_ours, tasks)))
    losses.warn()
    return records


def is_foreign(path: Path) -> bool:
    """Tells whether a file's tasks were made elsewhere, and so are no review of ours."""
    found = [_is_ours(task) for task in _load(path) if isinstance(task, dict) and "data" in task]
    return bool(found) and not any(found)


def _is_ours(task: Mapping[str, Any]) -> bool:
    return isinstance(meta := task.get("meta"), dict) and META in meta


def _tasks(path: Path, losses: Losses) -> list[dict[str, Any]]:
    """The export JSON-MIN has a row for each annotation, and these become one task again."""
    tasks: dict[object, dict[str, Any]] = {}
    for row in _load(path):
        losses.number += 1
        if not isinstance(row, dict):
            raise _not_a_task(losses)
        if isinstance(row.get("data"), dict):
            tasks[losses.number] = row
            continue
        task = _from_flat(row, losses)
        numbered = "annotation_id" in row and isinstance(row.get("id"), int)
        first = tasks.setdefault(f"task {row['id']}" if numbered else losses.number, task)
        if first is not task:
            first["annotations"] = _entries(first, "annotations") + _entries(task, "annotations")
    return list(tasks.values())


def _as_sent(task: dict[str, Any], losses: Losses) -> tuple[dict[str, Any], Sidecar | None]:
    """A task of ours without its stand-ins, and its sidecar. Anybody else's is left as it is."""
    if not (isinstance(meta := task.get("meta"), dict) and meta.get(META) is not None):
        return task, None
    plain = in_strings(without_stand_ins, task)
    if TEXT in task["data"]:
        plain["data"][TEXT] = task["data"][TEXT]
    sidecar = Sidecar.from_json(plain["meta"][META])
    losses.add("damaged", sidecar is None)
    return plain, sidecar


def _load(path: Path) -> list[object]:
    check_file(path)
    check_size(path, path.stat().st_size)
    encoding = detect_encoding(path)
    try:
        tasks = json.loads(path.read_bytes().decode(encoding).removeprefix("\ufeff"), strict=False)
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        raise InputError(
            gettext(
                "{file}, line {line}: not valid JSON. Export it again from Label Studio, "
                "as JSON. A file with one record a line must end in .jsonl.",
                file=path,
                line=getattr(error, "lineno", 1),
            )
        ) from None
    if is_too_deep(tasks):
        raise too_deep(path)
    return tasks if isinstance(tasks, list) else [tasks]


def _from_flat(task: dict[str, Any], losses: Losses) -> dict[str, Any]:
    """A task with no `data`: a bare text to import, or a row of the export JSON-MIN."""
    if "spans" in task:
        raise _not_a_task(losses)
    data, results = {}, []
    for name, value in task.items():
        regions = value if isinstance(value, list) else [value]  # a lone choice is in no list
        if regions and all(map(_is_region, regions)):
            results += [{"from_name": name, "value": region} for region in regions]
        elif name not in ("annotations", "predictions") and not (
            "annotation_id" in task and name in _BOOKKEEPING
        ):
            data[name] = value
    if results:
        made = {"completed_by": task.get("annotator"), "updated_at": task.get("updated_at")}
        task = task | {"annotations": [{"result": results, **made}]}
    return task | {"data": data}


def _is_region(value: object) -> bool:
    keys = value.keys() if isinstance(value, dict) else set()
    return keys >= {"start", "end", "labels"} or keys >= {"start", "end", "choices"}


def _record(
    task: dict[str, Any],
    sidecar: Sidecar | None,
    keys: Sequence[str],
    extra_labels: Sequence[str],
    losses: Losses,
) -> Record:
    losses.add("drafts", len(_entries(task, "drafts")))
    annotations = [
        each
        for each in _entries(task, "annotations") or _entries(task, "completions")
        if not (each.get("was_cancelled") or each.get("skipped"))
    ]
    fields = dict(task["data"])
    text = fields.pop(
        TEXT if sidecar and isinstance(fields.get(TEXT), str) else _text_key(task, keys, losses)
    )
    fields.pop(SHOWN_QUESTION, None)
    if sidecar:
        renamed = sidecar.names("renamed")
        names = dict(zip(renamed[::2], renamed[1::2], strict=False))
        fields = {names.get(name, name): value for name, value in fields.items()}
        extra_labels = [*extra_labels, *sidecar.names("labels")]
    reader = ResultReader(text, extra_labels, losses)
    exported = _exported_suggestions(sidecar) if sidecar else []
    selections = _annotated(annotations, reader)
    # Whoever began from the prediction has deleted the regions that she did not want.
    if not any(map(_began_from_prediction, annotations)):
        if predictions := _entries(task, "predictions"):
            selections[:0] = reader.selections(_results(predictions[-1]), False, "")
        elif task.get("predictions"):  # an export gives only their numbers
            selections[:0] = exported
            losses.add("predictions", not (sidecar or annotations))
    losses.add("misplaced", reader.misplaced)
    text = sidecar.restored(text) if sidecar else text
    return rebuild(text, fields, selections, sidecar, losses, _settle)


def _exported_suggestions(sidecar: Sidecar) -> list[Selection]:
    """It gives up their themes, so that they cannot return once someone has taken them off."""
    suggestions = []
    for span in sidecar.spans:
        if not span.checked:
            themes = span.rest.pop("themes") if span.rest.get("themes") else []
            suggestions.append(Selection(span.start, span.end, span.label, themes=themes))
    return suggestions


def _settle(selections: list[Selection], exported: Mapping[Range, Exported]) -> None:
    reviewed = {each.range for each in selections if each.checked}
    for each in selections:
        before = exported.get(each.range)
        # Label Studio credits an imported annotation to whoever imported it.
        if before and before.checked and before.label == each.label:
            each.coder = ""
        if each.range in reviewed and not each.checked:
            each.themes = []


def _annotated(annotations: list[dict[str, Any]], reader: ResultReader) -> list[Selection]:
    """The ground truth, or else the latest annotation. Earlier ones fill what it leaves out."""
    annotations = sorted(
        annotations,
        key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at") or "")),
    )
    kept: list[Selection] = []
    for annotation in reversed(annotations):
        taken = sorted((*each.range, each.label or "") for each in kept if each.label)
        reach, same = list(accumulate((end for _, end, _ in taken), max)), set(taken)
        earlier = []
        for each in reader.selections(_results(annotation), True, _coder(annotation)):
            before = bisect_left(taken, (each.end,))
            if not (each.label and before and reach[before - 1] > each.start):
                earlier.append(each)
            elif (*each.range, each.label) not in same:
                reader.losses.add("annotators")
        kept[:0] = earlier
    return kept


def _coder(annotation: dict[str, Any]) -> str:
    match annotation.get("completed_by"):
        case {"email": str(name)} | (str() | int() as name) | {"id": int(name)}:
            return str(name)
    return ""


def _began_from_prediction(annotation: dict[str, Any]) -> bool:
    origins = (each.get("origin") for each in _entries(annotation, "result"))
    return bool(annotation.get("parent_prediction")) or any(
        origin in ("prediction", "prediction-changed") for origin in origins
    )


def _results(coding: dict[str, Any]) -> list[object]:
    return results if isinstance(results := coding.get("result"), list) else []


def _entries(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    entries = holder.get(key)
    return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []


def _all_results(task: dict[str, Any]) -> list[dict[str, Any]]:
    kinds = ("annotations", "completions", "predictions")
    codings = (coding for kind in kinds for coding in _entries(task, kind))
    return [result for coding in codings for result in _entries(coding, "result")]


def _text_keys(tasks: Sequence[dict[str, Any]]) -> list[str]:
    """The keys of the data that may hold the text, the likeliest first.

    A result's `to_name` names a tag of the config, which may show any key. So the words that
    results quote count first, then names, and last whether only one key holds sentences.
    """
    quoted, words, targets = Counter[str](), Counter[str](), dict[str, None]()
    for task in tasks:
        results = _all_results(task)
        targets |= dict.fromkeys(str(result.get("to_name")) for result in results)
        for name, value in task["data"].items():
            if isinstance(value, str):
                words[name] += len(value.split())
                quoted[name] += any(quotes_from(value, result) for result in results[:3])
    named = [*targets, TEXT, *(name for name in words if fold(name) in TEXT_NAMES)]
    best = max(quoted.values(), default=0)
    surest = [name for name, count in quoted.items() if count == best > 0]
    surest.sort(key=lambda name: name not in named)
    prose = [name for name, count in words.items() if count >= _FEWEST_WORDS * len(tasks)]
    prose = [name for name in prose if fold(name) not in map(fold, QUESTION_NAMES)]
    return [*surest, *named, *(prose if len(prose) == 1 else ())]


def _text_key(task: dict[str, Any], keys: Sequence[str], losses: Losses) -> str:
    data = task["data"]
    for name in (*keys, *(data if len(data) == 1 else ())):
        if isinstance(data.get(name), str):
            return name
    raise _not_a_task(losses, has_data=any(isinstance(value, str) for value in data.values()))


def _not_a_task(losses: Losses, has_data: bool = False) -> InputError:
    return InputError(
        gettext(
            "{file}, task {number}: expected a Label Studio task with a text, such "
            'as {example}. Records with "spans" go in a .jsonl file.',
            file=losses.path,
            number=losses.number,
            example='{"data": {"text": "..."}}',
        ),
        gettext("Name the column with {option}.", option=Option("text_column")) if has_data else "",
    )
