"""Times labelling, each system as a whole process on the same texts. Needs Linux or macOS.

    python benchmarks/speed.py data/repertoires/hyperion_test.csv

Finished parts are kept in the output file, so the parts can be run one at a time.
"""

import argparse
import json
import platform
import statistics
import sys
import tempfile
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from timing import time_python

from dialogic.atomic import write_json
from dialogic.corpus.reading import CodedText, read_corpus
from dialogic.evaluation.measures import documents_of, measures, tally
from dialogic.files.coded import read_coded
from dialogic.inference.analysis import as_spans
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.onnx_backend import usable_cores
from dialogic.inference.spans import Span
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable

PARTS = ("ours", "limit", "scale", "published", "int8")
FEATURES = ("avx2", "avx512f", "avx512_vnni", "avx_vnni", "avx512_bf16", "amx_int8", "asimddp")
SENTENCE = "Forse pioverà, quindi restate a casa."
LONG_TEXT_WORDS = 100_000


def timed(*command: Any) -> dict[str, float]:
    """Wall-clock seconds and peak memory of a Python process."""
    run = time_python(*command)
    return {"seconds": run.seconds, "megabytes": run.megabytes}


def cpu() -> str:
    path = Path("/proc/cpuinfo")
    lines = path.read_text().splitlines() if path.exists() else []
    name = next(
        (line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine()
    )
    words = {word for line in lines for word in line.split()}
    features = ", ".join(each for each in FEATURES if each in words)
    return f"{name}, {usable_cores()} cores, features: {features}"


class Benchmark:
    def __init__(
        self, texts: Sequence[CodedText], folder: Path, options: argparse.Namespace
    ) -> None:
        self.every = options.published_every
        self.texts, self.folder, self.checkpoint = texts, folder, Checkpoint(options.model)
        self.sentence = self.write("sentence", [CodedText(SENTENCE, [Span(0, len(SENTENCE))])])
        self.all = self.write("all", texts)

    def write(self, name: str, texts: Sequence[CodedText]) -> Path:
        path = self.folder / f"{name}.jsonl"
        lines = (
            {"text": each.text, "gold": [[span.start, span.end] for span in each.spans]}
            for each in texts
        )
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return path

    def label(self, path: Path, backend: str = "onnx") -> dict[str, float]:
        options = "--model", self.checkpoint.folder, "--backend", backend
        return timed("-m", "dialogic", "label", path, "-o", self.folder / "out.jsonl", *options)

    def ours(self) -> dict[str, Any]:
        self.label(self.sentence)  # fills the cache
        results: dict[str, Any] = {
            "help_seconds": statistics.median(
                timed("-m", "dialogic", "--help")["seconds"] for _ in range(5)
            )
        }
        for backend, repeats in (("onnx", 5), ("torch", 1)):
            start_up = statistics.median(
                self.label(self.sentence, backend)["seconds"] for _ in range(repeats)
            )
            run = self.label(self.all, backend)
            spans = [
                as_spans(record.spans) for record in read_coded(self.folder / "out.jsonl").records
            ]
            results[backend] = {
                **run,
                "start_up": start_up,
                "f1": measures(tally(documents_of(self.texts), spans))["f1"],
            }
        return results

    def published(self) -> dict[str, Any]:
        script = Path(__file__).with_name("published_design.py")
        timed(script, self.sentence)  # downloads the model
        start_up, share = timed(script, self.sentence)["seconds"], self.texts[:: self.every]
        run = timed(script, self.write("share", share))
        work = (run["seconds"] - start_up) * count_words(self.texts) / count_words(share)
        measured = {"texts": len(share), "words": count_words(share), "seconds": run["seconds"]}
        return {**run, "seconds": start_up + work, "start_up": start_up, "measured": measured}

    def limit(self) -> dict[str, Any]:
        from limit import limit_seconds

        tokenized = self.checkpoint.reader().tokenize([each.text for each in self.texts])
        tokens = sum(len(each.ids) for each in tokenized)
        return {
            "tokens": tokens,
            "seconds": limit_seconds(self.checkpoint.config["encoder_config"], tokens),
        }

    def scale(self) -> dict[str, Any]:
        share = self.texts[::6]
        words = (word for each in cycle(self.texts) for word in each.text.split())
        inputs = {
            "a sixth of the texts": share,
            # Numbered, since a repeated text would be labelled once.
            "ten times those": [
                CodedText(f"{copy} {each.text}", []) for copy in range(10) for each in share
            ],
            "one text": [CodedText(" ".join(islice(words, LONG_TEXT_WORDS)), [])],
        }
        self.label(self.sentence)
        return {
            name: {"words": count_words(own), **self.label(self.write("scale", own))}
            for name, own in inputs.items()
        }

    def int8(self) -> list[list[Any]]:
        from int8_effects import int8_effects

        return int8_effects(self.checkpoint, self.texts[::6])


def count_words(texts: Sequence[CodedText]) -> int:
    return sum(len(each.text.split()) for each in texts)


def tables(results: dict[str, Any]) -> list[ReportTable]:
    ours = results.get("ours", {})
    systems = {
        "published design": results.get("published"),
        "our model, torch fp32": ours.get("torch"),
        "our model, tuned": ours.get("onnx"),
        "the limit": results.get("limit"),
    }
    runs = {name: run for name, run in systems.items() if run}
    rows = [
        [
            name,
            f"{run['seconds']:.1f}",
            round(results["words"] / run["seconds"]),
            f"{run['seconds'] / ours['onnx']['seconds']:.2f}" if ours else None,
            round(run["megabytes"]) if "megabytes" in run else None,
            f"{run['start_up']:.2f}" if "start_up" in run else None,
            f"{run['f1']:.4f}" if "f1" in run else None,
        ]
        for name, run in runs.items()
    ]
    columns = [
        "system",
        "seconds",
        "words a second",
        "time over tuned",
        "peak MB",
        "start-up s",
        "pipeline F1",
    ]
    note = f"{results['cpu']}." + (f" --help: {ours['help_seconds']:.2f} s." if ours else "")
    timed_texts = results.get("published", {}).get("measured", results)["texts"]
    if timed_texts < results["texts"]:
        note += (
            f" The published design read {timed_texts:,} texts, and its time is scaled by words."
        )
    made = [
        ReportTable(f"{results['texts']:,} texts, {results['words']:,} words", columns, rows, note)
    ]
    if scale := results.get("scale"):
        rows = [
            [
                name,
                run["words"],
                run["seconds"],
                round(run["words"] / run["seconds"]),
                round(run["megabytes"]),
            ]
            for name, run in scale.items()
        ]
        made.append(
            ReportTable(
                "Scale", ["input", "words", "seconds", "words a second", "peak MB"], rows, digits=1
            )
        )
    if effects := results.get("int8"):
        columns = ["variant", "seconds", "pipeline F1", "texts as in fp32", "texts as by default"]
        made.append(
            ReportTable(
                "int8, on a sixth of the texts",
                columns,
                [[a, f"{b:.1f}", *c] for a, b, *c in effects],
            )
        )
    return made


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("coded_file", type=Path)
    parser.add_argument("--model", help="a joint model (default: the one in the package)")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--output", type=Path, default=Path("runs/speed.json"))
    parser.add_argument(
        "--published-every",
        type=int,
        choices=range(1, 21),
        default=1,
        metavar="N",
        help="time the slow published design on every Nth text, and scale it up (default: 1)",
    )
    arguments = parser.parse_args()
    texts = read_corpus(arguments.coded_file).texts
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(texts, Path(folder), arguments)
        results = {
            "cpu": cpu(),
            "texts": len(texts),
            "words": count_words(texts),
            "model": benchmark.checkpoint.settings.weights,
        }
        earlier = json.loads(arguments.output.read_text()) if arguments.output.exists() else {}
        results = earlier if results.items() <= earlier.items() else results
        # A child's peak memory starts from this process's, so the part that loads torch is last.
        for part in (part for part in PARTS if part in arguments.parts):
            results[part] = getattr(benchmark, part)()
            write_json(arguments.output, results)
    print("\n\n".join(table.markdown() for table in tables(results)))


if __name__ == "__main__":
    sys.exit(run_for_user(main))
