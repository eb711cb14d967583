"""The splits that a script's flags describe."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ..corpus.codings import add_new_answers, read_senior_coding, with_second_coding
from ..corpus.reading import CodedText, Corpus, build_corpus, read_corpus
from ..corpus.splitting import Splits, split_corpora, take_share
from ..files.coded import CodedFile
from ..inference.errors import InputError, did_you_mean, first_line
from ..inference.message import gettext, ngettext
from ..inference.repertoires import LABELS, find_label
from ..notices import warn
from ..project_files import project_file
from .arguments import DataArguments

logger = logging.getLogger(__name__)

SAMPLE = "examples/coded_sample.csv"


def load_splits(arguments: DataArguments, need_training: bool = True) -> Splits:
    """Read the coded files or the dataset, as training, validation and test texts."""
    if need_training:
        _default_to_sample(arguments)
    train, validation, test = (
        [read_corpus(name, arguments.extra_labels, arguments.include_unchecked) for name in names]
        for names in (arguments.train_file, arguments.validation_file, arguments.test_file)
    )
    if arguments.dataset_name:
        hosted = _read_dataset(arguments)
        for name, corpora in (("train", train), ("validation", validation), ("test", test)):
            corpora += [hosted[name]] if name in hosted else []
    for corpus in (*train, *validation, *test):
        logger.info("%s", corpus.report)

    shares = arguments.test_share or [0.0]
    shares = shares * len(train) if len(shares) == 1 else shares
    if len(shares) != len(train):
        raise InputError(
            ngettext(
                "--test_share takes one share, for the {count} file.",
                "--test_share takes one share, or one for each of {count} files.",
                len(train),
            )
        )
    if not all(0 <= share < 1 for share in (*shares, arguments.validation_share)):
        raise InputError(gettext("--validation_share and --test_share must be from 0 to below 1."))
    sheet, sheets = arguments.held_out_sheet, {each.sheet for own in train for each in own.texts}
    if sheet is not None and sheet not in sheets - {""}:
        raise InputError(
            gettext('No training file has a sheet "{name}".', name=sheet),
            did_you_mean(sheet, sheets),
        )
    splits = split_corpora(
        [corpus.texts for corpus in train],
        arguments.validation_share,
        shares,
        [coded for corpus in validation for coded in corpus.texts],
        [coded for corpus in test for coded in corpus.texts],
        arguments.split_seed,
        sheet,
    )
    if arguments.two_coders_file:
        answers = read_senior_coding(arguments.two_coders_file).texts
        add_new_answers(splits, answers, arguments.validation_share, arguments.split_seed)
    if arguments.second_coding_file:
        later = read_corpus(arguments.second_coding_file, arguments.extra_labels).texts
        splits.train = with_second_coding(splits.train, later)
    splits.train = _at_most(splits.train, arguments.max_train_samples)
    splits.validation = _scorable(splits.validation, arguments.max_eval_samples)
    splits.test = _scorable(splits.test, arguments.max_predict_samples)
    counts = {name: len(texts) for name, texts in vars(splits).items()}
    logger.info("Texts: %s", ", ".join(f"{count:,} {name}" for name, count in counts.items()))
    labelled = any(span.label for coded in splits.train for span in coded.spans)
    if need_training and not (labelled and splits.validation):
        raise InputError(
            gettext(
                "Too few labelled texts: {train} to train on and {validation} to validate on.",
                train=counts["train"],
                validation=counts["validation"],
            ),
            gettext(
                "A suggestion counts once its row is marked as checked, and only texts "
                "checked in full are held out."
            ),
        )
    return splits


def _default_to_sample(arguments: DataArguments) -> None:
    if not (arguments.train_file or arguments.dataset_name):
        warn(
            gettext(
                "No --train_file was given, so this trains on {sample}: a few invented, "
                "model-labelled texts. That shows how the script works, and gives no usable "
                "model.",
                sample=SAMPLE,
            )
        )
        arguments.train_file = [str(project_file(SAMPLE))]
        arguments.validation_share = max(arguments.validation_share, 0.2)
        arguments.test_share = arguments.test_share or [0.0 if arguments.test_file else 0.2]


def labels_of(arguments: DataArguments, splits: Splits) -> list[str]:
    """The 24 repertoires, then the admitted labels and those that an earlier model added."""
    admitted = (find_label(name, tuple(arguments.extra_labels)) for name in arguments.extra_labels)
    used = (span.label for coded in splits.train for span in coded.spans)
    return [label for label in dict.fromkeys([*LABELS, *admitted, *used]) if label]


def by_source(texts: Sequence[CodedText]) -> dict[str, list[CodedText]]:
    """Group texts by the file that they came from."""
    sources: dict[str, list[CodedText]] = {}
    for coded in texts:
        sources.setdefault(coded.source, []).append(coded)
    return sources


def _scorable(texts: Sequence[CodedText], limit: int | None) -> list[CodedText]:
    labelled = [coded for coded in texts if coded.fully_labelled]
    if len(labelled) < len(texts):
        warn(
            ngettext(
                "{count:,} held-out text lacks a label, and is not scored.",
                "{count:,} held-out texts lack a label, and are not scored.",
                len(texts) - len(labelled),
            )
        )
    return [coded for own in by_source(labelled).values() for coded in _at_most(own, limit)]


def _at_most(texts: list[CodedText], limit: int | None) -> list[CodedText]:
    if limit is None or limit >= len(texts):
        return texts
    return take_share(texts, limit / len(texts), seed=1)[:limit]


def _read_dataset(arguments: DataArguments) -> dict[str, Corpus]:
    from datasets import load_dataset

    name = str(arguments.dataset_name)
    try:
        dataset = load_dataset(name, arguments.dataset_config_name)
    except (OSError, ValueError) as error:
        raise InputError(
            gettext(
                'Cannot load the dataset "{name}": {reason}', name=name, reason=first_line(error)
            )
        ) from None
    corpora = {}
    for split, rows in dataset.items():
        coded = CodedFile(Path(name).name, arguments.extra_labels)
        for index, row in enumerate(rows):
            coded.add_json(f"{name}, {split} row {index}", row)
        corpora[split] = build_corpus(coded, arguments.include_unchecked)
    return corpora
