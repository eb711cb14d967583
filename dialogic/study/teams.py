"""Several coders on the same texts: blind samples, their disagreements, and a consensus."""

import random
from collections import Counter
from dataclasses import replace
from typing import TypedDict

from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record, is_checked
from .decisions import Spans, annotated, checked, overlapping, spliced, stretches, uncoded
from .history import acting
from .snapshots import changed_elsewhere, shown_spans
from .store import BLIND, KEPT, SPANS, STUDY, Study

SETTLED = "settled"  # of a text: where each stretch that has a consensus starts
BLINDED = "blinded:"  # of the study, and a coder's name: she is coding blind now
UNNAMED = "?"  # the coder of checks that came from a file with no names


def working_layer(study: Study, coder: str) -> str:
    """She is blind until she ends it, or until all of her sample is undone."""
    sample = "SELECT 1 FROM layers WHERE name = ? LIMIT 1"
    blind = study.get(STUDY, BLINDED + coder) and study.rows(sample, BLIND + coder)
    return BLIND + coder if blind else SPANS


def draw_blind_sample(study: Study, coder: str, second: str, size: int, keep_cuts: bool) -> int:
    """Texts for `second`, at random: first from those that others have finished."""
    layer = BLIND + second
    with acting(study, coder, "blind") as action:
        taken = set(study.having(layer))
        rows = study.rows("SELECT record, state = 'done' FROM queue WHERE spans > 0")
        random.shuffle(rows)
        rows.sort(key=lambda row: -row[1])
        drawn = 0
        for number, record in study.records([row[0] for row in rows if row[0] not in taken]):
            if drawn == size:
                break
            if all(span.get("coder") != second for span in record.spans):
                cuts = [span["start"] for span in record.spans] if keep_cuts else []
                action.put(number, layer, uncoded(record.text, cuts))
                drawn += 1
        if not drawn:
            raise InputError(
                gettext(
                    "No text is left that {coder} has not coded already. Choose someone else.",
                    coder=second,
                ),
                code="blind_none",
            )
        study.put(STUDY, BLINDED + second, True)
    return drawn


def end_blind(study: Study, coder: str) -> None:
    """For good, and so outside undo: from here on she may see the others' labels."""
    with study.transaction():
        study.put(STUDY, BLINDED + coder, None)


class Sample(TypedDict):
    coder: str
    texts: int
    done: int
    open: bool


def unfinished(study: Study, layer: str) -> list[int]:
    """The texts of a blind sample that have a span with no label."""
    return study.column(
        "SELECT record FROM layers JOIN queue USING (record) WHERE name = ? "
        "AND instr(layers.value, CAST('\"label\":null' AS BLOB)) ORDER BY record",
        layer,
    )


def blind_sample(study: Study, coder: str) -> Sample:
    texts = len(study.having(BLIND + coder))
    done = texts - len(unfinished(study, BLIND + coder))
    return Sample(coder=coder, texts=texts, done=done, open=working_layer(study, coder) != SPANS)


def blind_samples(study: Study) -> list[Sample]:
    return [blind_sample(study, name.removeprefix(BLIND)) for name in study.layer_names(BLIND)]


def main_coder(spans: Spans) -> str:
    names = Counter(span.get("coder") or UNNAMED for span in spans if is_checked(span))
    return names.most_common(1)[0][0] if names else UNNAMED


def originals(study: Study, number: int) -> dict[str, Spans]:
    """Each coder's own coding of a text. Until a consensus, the first coder's is the study's."""
    found: dict[str, Spans] = {}
    if study.get(number, SETTLED) is None:
        spans = study.spans(number)
        found[main_coder(spans)] = spans
    for layer in study.column("SELECT name FROM layers WHERE record = ? ORDER BY rowid", number):
        if layer.startswith((BLIND, KEPT)):
            name = layer.partition(":")[2]
            found[f"{name} (2)" if name in found else name] = study.spans(number, layer)
    return {name: spans for name, spans in found.items() if any(map(is_checked, spans))}


def shared_numbers(study: Study) -> list[int]:
    layers = [*study.layer_names(BLIND), *study.layer_names(KEPT)]
    return sorted({number for layer in layers for number in study.having(layer)})


def codings(study: Study) -> dict[str, list[Record]]:
    """By coder, her coding of every text that several coded: uncoded where she has none."""
    shared = [
        (record, found)
        for number, record in study.records(shared_numbers(study))
        if len(found := originals(study, number)) > 1
    ]
    return {
        name: [
            replace(record, spans=found.get(name) or uncoded(record.text))
            for record, found in shared
        ]
        for name in dict.fromkeys(name for _, found in shared for name in found)
    }


class Stretch(TypedDict):
    start: int
    end: int
    differs: bool
    settled: bool


def compare(study: Study, number: int) -> tuple[dict[str, Spans], list[Stretch]]:
    """The originals, and where they differ. What one of two left unchecked is no difference."""
    found = originals(study, number)
    if len(found) < 2:
        return found, []
    settled, parts = study.get(number, SETTLED) or [], []
    for start, end in stretches(*found.values()):
        readings = {
            tuple((span["start"], is_checked(span) and span["label"]) for span in spans)
            for coding in found.values()
            if any(map(is_checked, spans := overlapping(coding, start, end)))
        }
        differs, agreed = len(readings) > 1, any(start <= place < end for place in settled)
        parts.append(Stretch(start=start, end=end, differs=differs, settled=agreed))
    return found, parts


def conflicts(study: Study) -> list[tuple[int, bool]]:
    """Each text on which coders differ, and whether all of that has a consensus."""
    listed = []
    for number in shared_numbers(study):
        if differing := [part for part in compare(study, number)[1] if part["differs"]]:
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
        settled = study.get(number, SETTLED)
        if settled is None and any(map(is_checked, spans)):
            layer = KEPT + main_coder(spans)
            action.put(number, f"{layer} (1)" if study.get(number, layer) else layer, spans)
        current = overlapping(spans, start, part["end"])
        if side in found:
            window = [
                checked(span, None, coder) if is_checked(span) else span
                for span in overlapping(found[side], start, part["end"])
            ]
        else:
            whole = overlapping(uncoded(text, [start, part["end"]]), start, part["end"])
            window = [checked(span, label, coder) for span in whole]
        action.put(number, SPANS, spliced(text, spans, with_remarks(window, current)))
        action.put(number, SETTLED, sorted({*(settled or ()), window[0]["start"]}))


def with_remarks(spans: Spans, others: Spans) -> Spans:
    """Adds the themes, notes and cells of `others`, each to the span in which it starts."""
    result = []
    for span in spans:
        sources = [span, *(each for each in others if span["start"] <= each["start"] < span["end"])]
        lines = (line for each in sources for line in each.get("note", "").split("\n") if line)
        same = len({each.get("note") for each in sources} - {None}) < 2
        notes = [each["note"] for each in sources if "note" in each][:1] if same else lines
        themes = dict.fromkeys(theme for each in sources for theme in each.get("themes", ()))
        span = annotated(span, note="\n".join(dict.fromkeys(notes)), themes=list(themes))
        if fields := {k: v for each in sources[::-1] for k, v in each.get("fields", {}).items()}:
            span["fields"] = fields
        result.append(span)
    return result
