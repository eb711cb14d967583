#!/usr/bin/env python
"""Train and score topic segmenters for English, from the thesis's to the one that ships.

accelerate launch run_topic_segmentation.py configs/topics_news.json
python run_topic_segmentation.py configs/topics_news.json --sweep num_pairs=500,1000
python run_topic_segmentation.py configs/topics_mixed.json
"""

import logging
import sys
from functools import cache
from pathlib import Path
from typing import Any

from dialogic.atomic import write_json, write_text
from dialogic.hub.uploading import Publisher
from dialogic.inference.errors import InputError
from dialogic.rendering.console import run_for_user
from dialogic.topics.experiments.arguments import MIXED, MRPC, TopicArguments
from dialogic.topics.experiments.as_text import on_running_text
from dialogic.topics.experiments.comparison import (
    baseline,
    plot_tolerances,
    result_tables,
    tune,
    validate,
)
from dialogic.topics.experiments.corpora.corpus import read_segmented
from dialogic.topics.experiments.corpora.data import SAMPLE, load_documents, load_pairs
from dialogic.topics.experiments.corpora.mixed import REWRITTEN_IN_ORDER, cue_corpus, load_mixed
from dialogic.topics.experiments.corpora.streams import IN_ORDER, validators
from dialogic.topics.experiments.saving import push_topic_model, write_topic_card
from dialogic.topics.experiments.sweeps import plot_sweep, run_sweep, sweep_table
from dialogic.topics.experiments.training.bilstm import train_bilstm
from dialogic.topics.experiments.training.context import train_context_model
from dialogic.topics.experiments.training.cue import train_cue_model
from dialogic.topics.experiments.training.pair import THESIS_RULE, pair_scores, train_pair_model
from dialogic.topics.segmenter.cutting import TopicSegmenter
from dialogic.topics.segmenter.similarity import Embeddings


def compare(arguments: TopicArguments, folder: Path) -> dict[str, Any]:
    """Each method's scores on each set of test streams."""
    data, experiment, seed = arguments.data, arguments.experiment, arguments.training.seed
    methods, encoder = experiment.methods, arguments.context.sentence_encoder
    if data.scenario == MIXED:
        corpora, tuning, tests = load_mixed(data)
    else:
        documents = load_documents(data)
        corpora = cue_corpus(data.scenario, documents.train, data.split_seed)
        tuning, tests = (
            validators(data.scenario, split, data.streams, data.split_seed)
            for split in (documents.validation, documents.test)
        )
    main_kind = next(iter(tuning))
    tests |= {Path(x).stem: read_segmented(Path(x)) for x in experiment.extra_test_file}
    embeddings = Embeddings(encoder, Path(experiment.cache_dir))

    fixed, scorers = {}, {}  # methods with one rule, and those that get a rule for each kind
    if "pair" in methods:
        pairs = load_pairs(data, arguments.pair, seed)
        classifier = train_pair_model(arguments, pairs, folder / "pair")
        fixed["pair"] = TopicSegmenter(classifier, THESIS_RULE)
    if "context" in methods:
        scorers["context"] = train_context_model(
            arguments, documents, tuning[main_kind], embeddings, folder / "context"
        )
    if "bilstm" in methods:
        scorers["bilstm"] = train_bilstm(arguments, documents, tuning[main_kind], folder / "bilstm")
    left_out: dict[str, Any] = {}
    if "cues" in methods:
        kinds = tuning if data.scenario == MIXED else {main_kind: tuning[main_kind]}
        home = folder / "cues" if arguments.training.process_index == 0 else None
        fixed["cues"], left_out = train_cue_model(arguments, corpora, kinds, home)

    @cache
    def tuned(method: str, kind: str) -> tuple[Any, dict[str, Any]]:
        by_pk = kind in (*IN_ORDER, *REWRITTEN_IN_ORDER)
        if method in fixed:
            return fixed[method], fixed[method].rule._asdict()
        if method in scorers:
            return tune({None: scorers[method]}, tuning[kind], by_pk)
        return baseline(method, tuning[kind], embeddings, seed, by_pk)

    results: dict[str, Any] = {name: {} for name in tests}
    for name, streams in tests.items():
        for method in methods:
            # An extra file is never tuned on.
            segmenter, notes = tuned(method, name if name in tuning else main_kind)
            results[name][method] = {**validate(segmenter, streams), **notes}
        if "cues" in methods:
            results[name]["cues, on running text"] = validate(
                on_running_text(fixed["cues"]), streams
            )
    if "pair" in methods:
        results[main_kind]["pair"]["pairs"] = pair_scores(classifier, pairs.test)
    return results | left_out


def main(command: list[str] | None = None) -> None:
    command = sys.argv[1:] if command is None else command
    arguments = TopicArguments.parse(command)
    training, scenario = arguments.training, arguments.data.scenario
    folder, is_main = Path(str(training.output_dir)), training.process_index == 0
    sweeping = arguments.experiment.sweep or scenario == MRPC
    encoders = {
        "pair": arguments.model.model_name_or_path,
        **dict.fromkeys(("bilstm", "context", "cues"), arguments.context.sentence_encoder),
    }
    trained = [method for method in encoders if method in arguments.experiment.methods]
    if training.publish and (sweeping or not trained):
        raise InputError(
            "--push_to_hub needs one run that trains a method, such as pair or context."
        )
    if arguments.data.data is None and scenario == "news":
        logging.getLogger("dialogic").warning(
            "No --data was given, so this trains on %s: a few invented articles. That shows how "
            "the script works, and gives no usable model.",
            SAMPLE,
        )
    publisher = Publisher() if training.publish and is_main else None

    results = run_sweep(command, arguments) if sweeping else compare(arguments, folder)
    if not is_main:
        return

    name, tables, plot = (
        ("sweep", sweep_table(results), plot_sweep)
        if sweeping
        else ("test", result_tables(results), plot_tolerances)
    )
    write_json(folder / f"{name}_results.json", results)
    write_text(folder / f"{name}_results.md", tables + "\n")
    plot(results, folder / f"{name}_results.png")
    print(tables)
    for method in [] if sweeping else trained:
        write_topic_card(folder / method, method, encoders[method], scenario, tables)
    if publisher:
        repo = training.hub_model_id or f"dialogic-topics-{scenario}"
        private = training.hub_private_repo is not False
        push_topic_model(publisher, folder / trained[-1], repo, private)


if __name__ == "__main__":
    sys.exit(run_for_user(main))
