"""What several test files share."""

import json
import random
import socket
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "examples" / "coded_sample.csv"
ANSWERS = ROOT / "examples" / "answers.csv"
# Put first in a script, this makes the installed package impossible to import.
WITHOUT_PACKAGE = "import sys; sys.modules['dialogic'] = None\n"

_AWKWARD = [
    "",
    " \n\t",
    "Mah",
    "NULL",
    "0042",
    "1e5",
    "=1+1",
    "+39 no",
    "-bene",
    "@tutti ciao",
    "'=già protetto",
    "'ndo vai",
    "\t=con tabulazione",
    "uno\r\ndue\rtre\n\n quattro ",
    "campanello\x07 e \x1b[31m colore\x00 nullo",
    "\x01",
    "scritto _x000B_ e _x005F_ così",
    "<r>grassetto</r>",
    "<script>alert(1)</script> & altro",
    "famiglia 👨‍👩‍👧 e perche\u0301\u200b no\u2028riga",
    'virgolette "doppie"; punto, e virgola',
    "İSTANBUL </s> <s> ß ﬁne",
    "!!! ... ???",
    "Piove, ma usciamo lo stesso. " * 40,
]


class Outcome(NamedTuple):
    out: str
    err: str


def awkward_texts():
    """Ours, and the project's reference cases where they are at hand."""
    path = SHARED / "inputs" / "texts.jsonl"
    return _AWKWARD + ([line["text"] for line in read_jsonl(path)] if path.exists() else [])


def random_texts(count, seed=0):
    generator = random.Random(seed)
    parts = [
        "casa",
        "ma",
        "NO",
        "l'uva",
        "😷",
        "中",
        "...",
        "!",
        ",",
        "«",
        "-",
        "\x0b",
        "\u200b",
        "é",
    ]
    parts += [" "] * 8 + ["\n", "\r\n", "\u00a0", "www.a.it/b?c", "#RestoQui", "3,5"]
    return ["".join(generator.choices(parts, k=generator.randrange(80))) for _ in range(count)]


def assert_contract(text, spans):
    end = 0
    for span in spans:
        assert end <= span["start"] < span["end"] <= len(text)
        assert span["text"] == text[span["start"] : span["end"]] == span["text"].strip()
        assert not text[end : span["start"]].strip()
        end = span["end"]
    assert not text[end:].strip()


def cuts_and_labels(spans):
    return [(span["start"], span["end"], span["label"]) for span in spans]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def coded(*parts, **fields):
    """A JSONL record from (piece, label) pairs, and optionally a dict of more keys for the span."""
    text, spans = "", []
    for piece, label, *more in parts:
        spans.append(
            {"start": len(text), "end": len(text) + len(piece), "label": label, **dict(*more)}
        )
        text += piece + " "
    return {**fields, "text": text.rstrip(), "spans": spans}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def two_processes(*command):
    """Arguments that run `command` under accelerate, in two CPU processes on loopback."""
    launch = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    return [*launch, "--main_process_ip", "127.0.0.1", "--main_process_port", free_port(), *command]


def results(folder, name="all"):
    return json.loads((folder / f"{name}_results.json").read_text())
