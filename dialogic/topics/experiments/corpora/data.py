"""The documents and pairs that the flags describe."""

from pathlib import Path
from typing import Any

import numpy as np

from ....corpus.splitting import Splits
from ....inference.errors import InputError
from ....inference.message import gettext
from ....project_files import project_file
from ..arguments import MRPC, PairArguments, TopicDataArguments
from .corpus import Passage, of_category, read_articles, read_books, read_segmented, split_documents
from .pairs import Pair, filter_lengths, natural_share, read_mrpc, sample_pairs
from .streams import IN_ORDER, segments_of

SAMPLE = "examples/articles.jsonl"


def load_documents(data: TopicDataArguments) -> Any:
    """Splits of passages. No document is in two."""
    if data.data is None and data.scenario != "news":
        raise InputError(gettext("--scenario {scenario} needs --data.", scenario=data.scenario))
    path = Path(data.data or project_file(SAMPLE))
    if data.scenario in IN_ORDER and path.is_dir():  # a corpus with a split of its own
        names = (f"{data.scenario}_{split}.jsonl" for split in ("train", "validation", "test"))
        published: list[Any] = [_read_sections(path / name) for name in names]
        return Splits(*published)
    if data.scenario in IN_ORDER:
        passages = _read_sections(path)
    else:
        passages = read_articles(path) if data.scenario == "news" else read_books(path)
    if data.category:
        passages = of_category(passages, data.category)
    splits: Any = split_documents(passages, data.folds, data.fold, data.split_seed)
    return Splits(*splits)


def _read_sections(path: Path) -> list[Passage]:
    return [section for document in read_segmented(path) for section in document]


def load_pairs(data: TopicDataArguments, options: PairArguments, seed: int) -> Any:
    """Splits of pairs, each drawn from its own documents."""
    splits: list[Any]
    if data.scenario == MRPC:
        if data.data is None:
            raise InputError(gettext("MRPC needs --data, a folder with train.tsv and test.tsv."))
        train, test = (read_mrpc(Path(data.data, name)) for name in ("train.tsv", "test.tsv"))
        train = [train[at] for at in np.random.default_rng(data.split_seed).permutation(len(train))]
        held = max(1, len(train) // 10)
        splits = [train[held:][: options.num_pairs], train[:held], test]
        return Splits(*splits)

    def draw(passages: Any, count: int, seed: int) -> list[Pair]:
        books = data.scenario in ("chapters", "batches")
        if options.filter_lengths:
            passages = filter_lengths(passages, books)
        segments = segments_of(data.scenario, passages, seed)
        natural = options.new_share == "natural"
        share = natural_share(segments) if natural else float(options.new_share)
        by_length = options.filter_lengths and books
        return sample_pairs(
            segments, count, share, seed, options.weighted, by_length, options.neighbours
        )

    documents = load_documents(data)
    held = max(2, options.num_pairs // 4)
    splits = [
        draw(documents.train, options.num_pairs, seed),
        *(draw(own, held, data.split_seed) for own in (documents.validation, documents.test)),
    ]
    return Splits(*splits)
