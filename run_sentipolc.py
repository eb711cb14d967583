#!/usr/bin/env python
"""Classify texts by their repertoires, beside controls: on SENTIPOLC, or on any labelled file.

python run_sentipolc.py configs/sentipolc.json
python run_sentipolc.py --train_file train.csv --test_file test.csv --tasks sentiment
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from dialogic.atomic import write_json, write_text
from dialogic.downstream.experiment import CONTROLS, Experiment, task_results
from dialogic.downstream.presenting import plot_distribution, task_table
from dialogic.downstream.tasks import SENTIPOLC, LabelledTexts, find_tasks
from dialogic.embeddings.features import FEATURE_SETS
from dialogic.files.options import ReadOptions
from dialogic.inference.errors import InputError
from dialogic.inference.onnx_backend import usable_cores
from dialogic.rendering.console import run_for_user
from dialogic.training.arguments import SMALL_ENCODER, flag, parse_arguments

SYSTEMS = (*FEATURE_SETS, *CONTROLS)


@dataclass
class SentipolcArguments:
    train_file: str | None = flag(None, "Texts and labels: .csv, .tsv, .xlsx or .jsonl.")
    test_file: str | None = flag(None, "The same columns. It is only scored.")
    text_column: str | None = flag(None, "Default: text, testo, answer or risposta.")
    encoding: str | None = flag(None, "Of both files. Default: work it out.")
    delimiter: str | None = flag(None, "Of both files. Default: work it out.")
    tasks: list[str] = flag(
        [], 'subjectivity, polarity, irony, or columns of labels. Default: those three, or "label".'
    )
    features: list[str] = flag(list(SYSTEMS), "Feature sets and controls.", choices=SYSTEMS)
    model_name_or_path: str | None = flag(
        None, "Default: the model in the package.", aliases=["--model"]
    )
    untrained_encoder: str = flag(SMALL_ENCODER, "The encoder that the model was trained from.")
    finalists: int = flag(4, "Candidates to cross-validate on all texts. 64 is the whole grid.")
    bootstrap: int = flag(1000, "Resamples of the test texts, for 95%% intervals.")
    seed: int = flag(42, "Of the folds and the bootstrap.")
    threads: int | None = flag(None, "SVMs to train at a time. Default: one a core.")
    output_dir: str = flag("runs/sentipolc", "Gets the figures, the tables and the plots.")
    cache_dir: str | None = flag(None, "Keeps features and searches. Default: in output_dir.")


def main(arguments: list[str] | None = None) -> None:
    (options,) = parse_arguments((SentipolcArguments,), arguments)
    if not (options.train_file and options.test_file):
        raise InputError("Give --train_file and --test_file, or configs/sentipolc.json.")
    if options.finalists < 1 or min(options.bootstrap, options.seed, options.threads or 0) < 0:
        raise InputError("--finalists must be 1 or more, and no other number can be negative.")
    reading = ReadOptions(
        options.text_column, encoding=options.encoding, delimiter=options.delimiter
    )
    train, test = (
        LabelledTexts.read(Path(name), reading) for name in (options.train_file, options.test_file)
    )
    tasks = find_tasks(options.tasks, train)
    columns = list(dict.fromkeys(column for own in tasks.values() for column in own))
    for column in columns:
        test.labels(column)  # a missing label is refused before any work
    print(f"{len(train.records):,} training and {len(test.records):,} test texts.", file=sys.stderr)

    folder = Path(options.output_dir)
    experiment = Experiment(
        train,
        test,
        options.model_name_or_path,
        options.untrained_encoder,
        Path(options.cache_dir or folder / "cache"),
        options.finalists,
        options.seed,
        options.threads or usable_cores(),
    )
    names = dict.fromkeys([*options.features, "majority"])
    outcomes = {name: experiment.run(name, columns) for name in names}
    results = {
        task: task_results(outcomes, own, options.bootstrap, options.seed)
        for task, own in tasks.items()
    }

    tables = "\n\n".join(
        task_table(task, results[task], own == SENTIPOLC.get(task)).markdown()
        for task, own in tasks.items()
    )
    write_json(folder / "test_results.json", results)
    write_text(folder / "test_results.md", tables + "\n")
    counter = experiment.transformer("absolute_frequencies")
    counts = counter.transform(train.texts)
    for task, own in tasks.items():
        picture = folder / (re.sub(r"\W", "_", task) + "_repertoires.png")
        plot_distribution(counts, counter.labels_, {at: train.labels(at) for at in own}, picture)
    print(tables)


if __name__ == "__main__":
    sys.exit(run_for_user(main))
