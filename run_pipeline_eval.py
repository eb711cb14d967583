#!/usr/bin/env python
"""Score segmenters and labellers on coded text, beside their baselines.

python run_pipeline_eval.py --test_file coded.xlsx
python run_pipeline_eval.py configs/eval_two_stage.json
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from dialogic.atomic import write_json, write_text
from dialogic.evaluation.measures import documents_of
from dialogic.evaluation.systems import Systems, result_tables, score_systems
from dialogic.inference.errors import InputError
from dialogic.inference.loading import BACKENDS
from dialogic.inference.predictors import GRANULARITIES
from dialogic.rendering.console import run_for_user
from dialogic.training.arguments import DataArguments, flag, parse_arguments
from dialogic.training.data import by_source, load_splits


@dataclass
class EvaluationArguments:
    model_name_or_path: str | None = flag(
        None,
        'What "model" stands for below. Default: the model in the package.',
        aliases=["--model"],
    )
    segmenters: list[str] = flag(
        ["whole", "punkt", "model", "gold"],
        "Any of whole, punkt, gold, model, a checkpoint, or a .jsonl file of boundaries.",
    )
    labellers: list[str] = flag(
        [], "Any of model, tfidf, oracle, chance or a checkpoint. Default: all that can run."
    )
    split: str = flag("test", "The texts to score.", choices=("test", "validation"))
    granularity: str = flag("normal", "Of a model's spans.", choices=tuple(GRANULARITIES))
    backend: str = flag("auto", "auto is what `dialogic label` uses.", choices=BACKENDS)
    bootstrap: int = flag(1000, "Resamples of the texts, for 95%% intervals.")
    seed: int = flag(42, "Of chance, the SVM and the bootstrap.")
    write_texts: str | None = flag(
        None, "Only write the texts as JSONL, for an outside tool to cut."
    )
    output_dir: str = flag(
        "runs/evaluation", "Gets the tables as Markdown, and the figures as JSON."
    )


def main(arguments: list[str] | None = None) -> None:
    data, options = parse_arguments((DataArguments, EvaluationArguments), arguments)
    splits = load_splits(data, need_training=False)
    texts = getattr(splits, options.split)
    if not texts:
        raise InputError(
            f"There are no fully labelled texts to score. Give --{options.split}_file."
        )
    if options.write_texts:
        lines = (json.dumps({"text": coded.text}) + "\n" for coded in texts)
        write_text(Path(options.write_texts), "".join(lines))
        return

    systems = Systems(
        splits.train,
        texts,
        options.model_name_or_path,
        options.backend,
        options.granularity,
        options.seed,
    )
    names = options.labellers or ["model", *["tfidf"] * bool(splits.train), "oracle", "chance"]
    segmenters = {name: systems.segmenter(name) for name in options.segmenters}
    labellers = {name: systems.labeller(name) for name in names}
    results = {
        source: score_systems(
            documents_of(own), segmenters, labellers, options.bootstrap, options.seed
        )
        for source, own in by_source(texts).items()
    }

    tables = "\n\n".join(
        table.markdown() for pair in results.items() for table in result_tables(*pair)
    )
    write_json(Path(options.output_dir, f"{options.split}_results.json"), results)
    write_text(Path(options.output_dir, f"{options.split}_results.md"), tables + "\n")
    print(tables)


if __name__ == "__main__":
    sys.exit(run_for_user(main))
