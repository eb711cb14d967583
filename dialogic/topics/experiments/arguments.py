"""The flags of run_topic_segmentation.py."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...inference.errors import InputError
from ...inference.message import gettext
from ...training.arguments import ModelArguments, RunArguments, flag, parse_arguments
from ..segmenter.similarity import ENCODER
from .corpora.streams import SCENARIOS

MRPC = "mrpc"
MIXED = "mixed"
_USUAL_METHODS = (
    "never",
    "always",
    "chance",
    "texttiling",
    "utiyama",
    "embedding",
    "pair",
    "context",
)
METHODS = (*_USUAL_METHODS, "bilstm", "cues")


@dataclass
class TopicDataArguments:
    scenario: str = flag("news", "What a segment is.", choices=(*SCENARIOS, MIXED, MRPC))
    data: str | None = flag(
        None, "news and articles: a .jsonl file. Otherwise a folder. Default: the sample of news."
    )
    category: str | None = flag(None, "Use only the articles of this category.")
    folds: int = flag(5, "Parts to split the documents in: one tests, and one validates.")
    fold: int = flag(0, "The part that tests.")
    streams: int = flag(10, "Streams in each validator.")
    split_seed: int = flag(0, "Seeds the split and the streams, so that runs can be compared.")


@dataclass
class PairArguments:
    num_pairs: int = flag(7500, "Pairs to train on. A quarter as many are held out.")
    new_share: str = flag("0.5", 'The share of pairs from two segments, or "natural".')
    filter_lengths: bool = flag(False, "Leave out unusually short or long segments and sentences.")
    weighted: bool = flag(False, "Draw books by their chapters, and chapters by their sentences.")
    neighbours: bool = flag(False, "Draw real neighbours, and not any two sentences.")
    lowercase: bool = flag(False, "Read lower case. For cased text, choose a cased encoder.")


@dataclass
class ContextArguments:
    sentence_encoder: str = flag(ENCODER, "Of every method but pair. It is frozen.")
    context_steps: int = flag(600, "Training steps of the context method.")
    context_learning_rate: float = flag(3e-3, "Its peak learning rate.")


@dataclass
class BilstmArguments:
    bilstm_steps: int = flag(300, "Training steps of the bilstm method.")


@dataclass
class CueArguments:
    cue_epochs: int = flag(8, "Epochs of each network of the cues method.")
    cue_networks: int = flag(3, "How many networks it averages.")


@dataclass
class ExperimentArguments:
    methods: list[str] = flag(list(_USUAL_METHODS), "What to train and score.", choices=METHODS)
    extra_test_file: list[str] = flag([], 'More .jsonl files to test on, with "segments".')
    sweep: list[str] = flag(
        [], "Train the pair method for each combination, such as num_pairs=500,1000 fold=0,1."
    )
    sweep_split: str = flag("validation", "What a sweep scores.", choices=("validation", "test"))
    cache_dir: str = flag("runs/topics/cache", "Keeps the sentence embeddings.")


class TopicArguments(NamedTuple):
    model: ModelArguments
    data: TopicDataArguments
    pair: PairArguments
    context: ContextArguments
    bilstm: BilstmArguments
    cues: CueArguments
    experiment: ExperimentArguments
    training: RunArguments

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> "TopicArguments":
        parsed = cls(
            *parse_arguments(
                list(cls.__annotations__.values()),
                arguments,
                model_name_or_path=ENCODER,
                max_seq_length=128,
                per_device_train_batch_size=32,
                learning_rate=1e-4,
                head_learning_rate=1e-3,
                output_dir="runs/topics/sample",
            )
        )
        experiment = parsed.experiment
        if min(parsed.data.streams, parsed.pair.num_pairs, parsed.context.context_steps) < 1:
            raise InputError(
                gettext("--streams, --num_pairs and --context_steps must be 1 or more.")
            )
        if min(parsed.bilstm.bilstm_steps, parsed.cues.cue_epochs, parsed.cues.cue_networks) < 1:
            raise InputError(
                gettext("--bilstm_steps, --cue_epochs and --cue_networks must be 1 or more.")
            )
        others = {"pair", "context", "bilstm"}.intersection(experiment.methods)
        if parsed.data.scenario == MIXED and (others or experiment.sweep):
            raise InputError(
                gettext("--scenario mixed trains only --methods cues, and has no --sweep.")
            )
        share = str(parsed.pair.new_share)
        if share != "natural" and not (
            share.replace(".", "", 1).isdecimal() and 0 < float(share) < 1
        ):
            raise InputError(gettext('--new_share must be between 0 and 1, or "natural".'))
        return parsed
