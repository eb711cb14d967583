"""Several coders on the same texts: blind samples, their disagreements, and a consensus."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple, TypedDict

from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record, is_checked
from .decisions import Spans, annotated, checked, overlapping, spliced, stretches, uncoded
from .history import acting
from .log import coder_key
from .log.overview import Overview
from .log.rule import TextLog
from .log.tracks import REMARKS, under
from .snapshots import changed_elsewhere, shown_spans
from .store import BLIND, FROZEN, SHARED, SPANS, Study

UNNAMED = "?"  # the coder of checks that came from a file with no names


def working_layer(study: Study, coder: str) -> str:
    """She is blind from when a sample for her is in this copy, until she ends it."""
    layer = BLIND + coder_key(coder)
    return layer if study.rows("SELECT 1 FROM layers WHERE name = ? LIMIT 1", layer) else SPANS


def draw_blind_sample(study: Study, coder: str, second: str, size: int, keep_cuts: bool) -> int:
    """Texts for `second`, at random: first from those that others have finished."""
    key = coder_key(second)
    with acting(study, coder, "blind") as action:
        taken = {*study.having(BLIND + key), *study.having(FROZEN + key)}
        rows = study.rows("SELECT record, state = 'done' FROM queue WHERE spans > 0")
        # Seeded, so that undoing a draw and drawing again cannot choose among samples.
        rows.sort()
        random.Random(f"{key} after {len(taken)}").shuffle(rows)
        rows.sort(key=lambda row: -row[1])
        drawn = 0
        for number in (row[0] for row in rows if row[0] not in taken):
            if drawn == size:
                break
            if key not in TextLog(study, number, action.overview).coders():
                action.draw(number, second, study.spans(number) if keep_cuts else [])
                drawn += 1
        if not drawn:
            raise InputError(
                gettext(
                    "No text is left that {coder} has not coded already. Choose someone else.",
                    coder=second,
                ),
                code="blind_none",
            )
    return drawn


def end_blind(study: Study, coder: str) -> None:
    """Freezes her blind coding. It is outside undo: from here on she may see the others' labels."""
    key = coder_key(coder)
    with acting(study, coder, "blind_end", undoable=False) as action:
        logs = (TextLog(study, number, action.overview) for number in study.having(BLIND + key))
        if samples := sorted({log.blind[key].sample for log in logs}):
            action.tell({"did": "end", "samples": samples})
            study.rows(
                "UPDATE steps SET stack = NULL WHERE coder = ? AND stack NOTNULL "
                "AND EXISTS (SELECT 1 FROM changes WHERE step = number AND changes.kind = ?)",
                *(key, BLIND + key),
            )


class Sample(TypedDict):
    coder: str
    texts: int
    done: int
    open: bool
    owed: int  # texts that the others must still code, for there to be something to compare


def unfinished(study: Study, layer: str) -> list[int]:
    """The texts of a blind sample that have a span with no label."""
    return study.column(
        "SELECT record FROM layers JOIN queue USING (record) WHERE name = ? "
        "AND instr(layers.value, CAST('\"label\":null' AS BLOB)) ORDER BY record",
        layer,
    )


def owed(study: Study, coder: str) -> list[int]:
    """The texts of other people's blind samples that nobody has yet finished openly."""
    hers = BLIND + coder_key(coder), FROZEN + coder_key(coder)
    return _owed(study, (layer for layer in _blind_layers(study) if layer not in hers))


def blind_sample(study: Study, coder: str) -> Sample:
    """Her open sample or, if she has none, all that she has ended."""
    key, is_open = coder_key(coder), working_layer(study, coder) != SPANS
    layer = (BLIND if is_open else FROZEN) + key
    texts = len(study.having(layer))
    return Sample(
        coder=Overview.read(study).name_of(coder),
        texts=texts,
        done=texts - len(unfinished(study, layer)),
        open=is_open,
        owed=len(_owed(study, [BLIND + key, FROZEN + key])),
    )


def blind_samples(study: Study) -> list[Sample]:
    keys = sorted({layer.partition(":")[2] for layer in _blind_layers(study)})
    return [blind_sample(study, key) for key in keys]


def main_coder(spans: Spans) -> str:
    names = Counter(span.get("coder") or UNNAMED for span in spans if is_checked(span))
    return names.most_common(1)[0][0] if names else UNNAMED


def originals(study: Study, number: int) -> dict[str, Spans]:
    """Each coder's own coding of a text. Where it is in a blind sample, the frozen one."""
    return _originals(TextLog(study, number, Overview.read(study)))


def shared_numbers(study: Study) -> list[int]:
    return _having(study, [*_blind_layers(study), SHARED])


class Codings(NamedTuple):
    numbers: list[int]
    by_coder: dict[str, list[Record]]  # in step with `numbers`. Uncoded where she has no coding


def blind_codings(study: Study) -> Codings:
    """The blind codings and those that they are compared with, as they stood at a sample's end."""
    return _codings(study, _having(study, _blind_layers(study)), _blind_originals)


def open_codings(study: Study) -> Codings:
    """The texts that several people coded while they could see one another's labels."""
    return _codings(study, study.having(SHARED), _open_originals)


class Stretch(TypedDict):
    start: int
    end: int
    differs: bool
    settled: bool


def compare(study: Study, number: int) -> tuple[dict[str, Spans], list[Stretch]]:
    """The originals, and where they differ. What one of two left unchecked is no difference."""
    return _compared(TextLog(study, number, Overview.read(study)))


def conflicts(study: Study, among: Collection[int] | None = None) -> list[tuple[int, bool]]:
    """Each text on which coders differ, and whether all of that has a consensus."""
    listed, overview = [], Overview.read(study)
    for number in shared_numbers(study):
        if among is not None and number not in among:
            continue
        parts = _compared(TextLog(study, number, overview))[1]
        if differing := [part for part in parts if part["differs"]]:
            listed.append((number, all(part["settled"] for part in differing)))
    return listed


def settle(
    study: Study,
    coder: str,
    number: int,
    seen: str,
    start: int,
    side: str | None,
    label: str | None,
) -> None:
    """Gives a stretch the coding of `side`, or else one `label`. Every original stays."""
    with acting(study, coder, "consensus") as action:
        found, parts = compare(study, number)
        part = next((part for part in parts if part["start"] == start), None)
        if part is None or not (label or side in found):
            raise changed_elsewhere()
        text, spans = study.text(number), shown_spans(study, number, SPANS, seen)
        current = overlapping(spans, start, part["end"])
        if side in found:
            window = [
                checked(span, None, coder) if is_checked(span) else span
                for span in overlapping(found[side], start, part["end"])
            ]
        else:
            whole = overlapping(uncoded(text, [start, part["end"]]), start, part["end"])
            window = [checked(span, label, coder) for span in whole]
        window = [annotated(span, aside=False) for span in with_remarks(window, current)]
        agreed = spliced(text, spans, window)
        action.code(number, agreed, before=spans, agreed=range(start, part["end"]))


def with_remarks(spans: Spans, others: Spans) -> Spans:
    """Adds the notes, themes and other remarks of `others`, each to the span in which it starts."""
    result = []
    for span in spans:
        sources = [span, *(each for each in others if span["start"] <= each["start"] < span["end"])]
        lines = (line for each in sources for line in each.get("note", "").split("\n") if line)
        same = len({each.get("note") for each in sources} - {None}) < 2
        notes = [each["note"] for each in sources if "note" in each][:1] if same else lines
        themes = dict.fromkeys(theme for each in sources for theme in each.get("themes", ()))
        marks = {key: value for each in sources for key, value in each.items() if key in REMARKS}
        marks |= {
            "note": "\n".join(dict.fromkeys(notes)),
            "themes": list(themes),
            "fields": {k: v for each in sources[::-1] for k, v in each.get("fields", {}).items()},
        }
        result.append(annotated(span, **marks))
    return result


def _blind_layers(study: Study) -> list[str]:
    return [*study.layer_names(BLIND), *study.layer_names(FROZEN)]


def _having(study: Study, layers: Iterable[str]) -> list[int]:
    return sorted({number for layer in layers for number in study.having(layer)})


def _owed(study: Study, layers: Iterable[str]) -> list[int]:
    query = "SELECT record FROM layers JOIN queue USING (record) WHERE name = ?"
    unfinished = f"{query} AND +state IN ('open', 'waiting')"
    return sorted({number for layer in layers for number in study.column(unfinished, layer)})


def _blind_originals(log: TextLog) -> dict[str, Spans]:
    found = {}
    if log.blind and (compared := log.compared_coding()):
        spans = compared.spans(log.text, [])
        found[main_coder(spans)] = spans
    found |= {log.overview.name_of(key): each.spans for key, each in log.blind.items()}
    return {name: spans for name, spans in found.items() if any(map(is_checked, spans))}


def _open_originals(log: TextLog) -> dict[str, Spans]:
    """Where she decided nothing, the spans are cut as the study's are."""
    suggested = log.study.spans(log.number)
    found = {
        log.overview.name_of(key): log.own_coding(key).spans(log.text, suggested)
        for key in log.coders()
    }
    return {name: spans for name, spans in found.items() if any(map(is_checked, spans))}


def _originals(log: TextLog) -> dict[str, Spans]:
    if len(blind := _blind_originals(log)) < 2:
        return _open_originals(log)
    return blind | {
        name: spans for name, spans in _open_originals(log).items() if name not in blind
    }


def _codings(
    study: Study, numbers: list[int], read: Callable[[TextLog], dict[str, Spans]]
) -> Codings:
    with study.transaction(write=False):
        overview = Overview.read(study)
        shared = [
            (number, record, found)
            for number, record in study.records(numbers)
            if len(found := read(TextLog(study, number, overview))) > 1
        ]
    by_coder = {
        name: [
            replace(record, spans=found.get(name) or uncoded(record.text))
            for _, record, found in shared
        ]
        for name in dict.fromkeys(name for _, _, found in shared for name in found)
    }
    return Codings([number for number, _, _ in shared], by_coder)


def _compared(log: TextLog) -> tuple[dict[str, Spans], list[Stretch]]:
    # By name, so that a key means the same coder from one text to the next.
    found = dict(sorted(_originals(log).items(), key=lambda each: coder_key(each[0])))
    if len(found) < 2:
        return found, []
    consensus, parts = [each for each in log.coding().consensus if "label" in each.value], []
    for start, end in stretches(*found.values()):
        readings = {
            tuple((span["start"], is_checked(span) and span["label"]) for span in spans)
            for coding in found.values()
            if any(map(is_checked, spans := overlapping(coding, start, end)))
        }
        agreed = bool(consensus[under(consensus, start, end)])
        parts.append(Stretch(start=start, end=end, differs=len(readings) > 1, settled=agreed))
    return found, parts
