"""Random reviews, and both formats behind one pair of functions."""

import random
from typing import NamedTuple
from zipfile import ZipFile

import pytest
from support import awkward_texts, random_texts

from dialogic.files.qda.label_studio import read_tasks, write_tasks
from dialogic.files.qda.refi import read_qdpx, write_qdpx
from dialogic.inference.repertoires import LABELS
from dialogic.inference.spans import partition
from dialogic.notices import collect_notices
from dialogic.records import Record, complete_span

ODD = ["\ufeffcon BOM", "mezza \ud83d emoji", "a\r\nb\tc ", "nul\x00 _x0041_ _x0041\x01", '<&">']
THEMES = ["salute", "causa", "causa (tema)", "da controllare", "Temi", "altro", "a; b", *ODD]
VALUES = [None, "", " ", "0042", 7, 2**70, 1.5, 3.0, 1e-9, True, [1, "a"], {"a": None}, *ODD]


class Format(NamedTuple):
    suffix: str
    read: object
    write: object


@pytest.fixture(params=["qdpx", "json"])
def exchange(request):
    functions = (read_qdpx, write_qdpx) if request.param == "qdpx" else (read_tasks, write_tasks)
    return Format(f".{request.param}", *functions)


@pytest.fixture
def notices():
    with collect_notices() as collected:
        yield collected


def _span(generator, text, piece):
    def suggestion():
        return {"label": generator.choice(LABELS), "score": round(generator.random(), 4)}

    label = generator.choice([*LABELS, "ironia"])
    model = {**suggestion(), "alternatives": [suggestion(), suggestion()]}
    span = generator.choice(
        [
            model,
            model | {"checked": False},
            model | {"checked": True, "bulk": True},
            {"label": label, "checked": False},
            {"label": label},
            {"label": label, "suggestion": suggestion(), "coder": generator.choice(["A", *ODD])},
            {"label": None},
        ]
    )
    optional = {
        "themes": generator.sample(THEMES, generator.randint(1, 3)),
        "note": generator.choice(ODD),
        "cut": "person",
        "aside": True,
        "starred": True,
        "fields": {"riga": generator.choice(VALUES)},
    }
    span |= {key: value for key, value in optional.items() if generator.random() < 0.25}
    return complete_span(text, {"start": piece.start, "end": piece.end, **span})


@pytest.fixture
def review():
    """Makes a seeded review, with every key that a span can have."""

    def make(seed, texts=None):
        generator, records = random.Random(seed), []
        for text in texts or [*awkward_texts(), *ODD, *random_texts(30, seed)]:
            cuts = [generator.randrange(len(text) + 1) for _ in range(generator.randrange(5))]
            spans = [_span(generator, text, piece) for piece in partition(text, cuts)]
            names = generator.sample(["domanda", "question", "text", "", *ODD], 3)
            fields = {name: generator.choice(VALUES) for name in names}
            fields |= {"età": generator.choice([30, None]), "peso": generator.choice([1, 0.5, 2.0])}
            record = Record(text, fields, generator.choice([None, names[0]]), spans)
            if generator.random() < 0.3:
                edges = [{"start": each.start, "end": each.end} for each in partition(text, [3])]
                record.audit = {"spans": [each | {"label": "opinion"} for each in edges]}
            records.append(record)
        return records

    return make


@pytest.fixture
def members():
    def read(path):
        with ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return read


@pytest.fixture
def zipped(tmp_path):
    def write(members):
        with ZipFile(path := tmp_path / "edited.qdpx", "w") as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        return path

    return write
