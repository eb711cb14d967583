#!/usr/bin/env python
"""Train the joint model: one encoder that finds boundaries and labels spans in one pass.

accelerate launch run_joint.py configs/joint.json
"""

import sys

from dialogic.inference.checkpoint import JOINT
from dialogic.inference.standalone import save_standalone
from dialogic.rendering.console import run_for_user
from dialogic.training.arguments import (
    DataArguments,
    JointArguments,
    ModelArguments,
    RunArguments,
    parse_arguments,
)
from dialogic.training.data import labels_of, load_splits
from dialogic.training.joint import joint_trainer, teach, tune_and_score
from dialogic.training.models import joint_model
from dialogic.training.run import Run


def main(arguments: list[str] | None = None) -> None:
    model_arguments, data, options, training = parse_arguments(
        (ModelArguments, DataArguments, JointArguments, RunArguments),
        arguments,
        output_dir="runs/sample-joint",
        head_learning_rate=1e-3,
    )
    run = Run(training, model_arguments, data, options)
    splits = load_splits(data)

    texts = [coded.text for coded in splits.train]
    model, tokenizer = joint_model(
        model_arguments, labels_of(data, splits), options.vocabulary_size, texts
    )
    model = run.fit(joint_trainer(run, model, tokenizer, splits, options), splits)

    if run.is_main:
        save_standalone(model, tokenizer, run.folder, options.int8_weights)
        tune_and_score(run, splits)
        run.finish(JOINT)
        if options.write_soft_labels:
            teach(run, splits, options)


if __name__ == "__main__":
    sys.exit(run_for_user(main))
