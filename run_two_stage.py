#!/usr/bin/env python
"""Train both stages, and join them in one checkpoint that stands alone.

    python run_two_stage.py --push_to_hub --hub_model_id OWNER/dialogic-two-stage

Any other flag, such as --train_file, goes to both stages.
"""

import argparse
import sys
from pathlib import Path

from accelerate import PartialState

import run_classification
import run_segmentation
from dialogic.hub.uploading import Publisher, push_checkpoint
from dialogic.rendering.console import run_for_user
from dialogic.training.pair import save_pair

CONFIGS = Path(__file__).parent / "configs"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--segmentation_config", default=str(CONFIGS / "segmentation.json"))
    parser.add_argument("--classification_config", default=str(CONFIGS / "classification.json"))
    parser.add_argument("--output_dir", type=Path, default=Path("runs/two-stage"))
    parser.add_argument("--push_to_hub", action="store_true")
    parser.add_argument("--hub_model_id", default="dialogic-two-stage")
    parser.add_argument(
        "--hub_private_repo", choices=("true", "false"), default="true", type=str.lower
    )
    own, shared = parser.parse_known_args(arguments)
    publisher = Publisher() if own.push_to_hub else None

    segmenter, classifier, pair = (
        own.output_dir / name for name in ("segmenter", "classifier", "pair")
    )
    run_segmentation.main([own.segmentation_config, *shared, "--output_dir", str(segmenter)])
    run_classification.main([own.classification_config, *shared, "--output_dir", str(classifier)])

    if PartialState().is_main_process:
        save_pair(segmenter, classifier, pair)
        if publisher:
            push_checkpoint(publisher, pair, own.hub_model_id, own.hub_private_repo == "true")


if __name__ == "__main__":
    sys.exit(run_for_user(main))
