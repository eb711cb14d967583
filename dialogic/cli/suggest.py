"""`dialogic suggest`."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from ..embeddings.store import PieceStore
from ..files.overwriting import check_output
from ..files.registry import OUTPUT_SUFFIXES
from ..files.writing import check_fits, check_records_output, write_records
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError
from ..inference.repertoires import label_name
from ..learning.order import review_order
from ..learning.suggesting import (
    Round,
    info_after,
    read_earlier,
    refuse_unknown_labels,
    suggest_again,
)
from ..provenance import Provenance
from ..rendering.console import harmless
from ..rendering.tables import ReportTable
from .options import input_files, open_any

logger = logging.getLogger(__name__)

_EXCERPT = 70  # characters


def run(arguments: Namespace) -> None:
    output, overwrite, delimiter = arguments.output, arguments.overwrite, arguments.output_delimiter
    inputs = [*input_files(arguments), *arguments.learn_from, *filter(None, [arguments.attributes])]
    if output is not None:
        check_output(output, OUTPUT_SUFFIXES, inputs, overwrite)
    elif arguments.audit or arguments.decide_copies or delimiter:
        raise InputError(
            "--audit, --decide-copies and --output-delimiter need -o, a file to write."
        )
    checkpoint = Checkpoint(arguments.model)
    store = PieceStore(checkpoint, arguments.backend, arguments.threads)
    coded = open_any(arguments)
    if (arguments.precedents or 0) > len(coded.records):
        raise InputError(f"--precedents takes a record's number, from 1 to {len(coded.records):,}.")
    if output is not None:
        refuse_unknown_labels(coded)
        check_records_output(output, inputs, overwrite, keeps=coded.records)
        check_fits(output, coded.records, not arguments.keep_spans, delimiter)
    done = suggest_again(
        coded.records,
        store,
        read_earlier(arguments.learn_from, arguments.extra_labels),
        arguments.keep_spans,
        arguments.audit,
        arguments.seed,
        arguments.decide_copies,
    )
    for line in done.account():
        logger.info("%s", line)
    if output is None:
        logger.info("Nothing was written: name a file with -o.")
    else:
        is_new = not any(record.spans for record in coded.records)
        info = Provenance.of_model(checkpoint, arguments.language) if is_new else coded.info
        info = replace(info_after(done.learner, info), language=arguments.language)
        write_records(output, done.records.copy, info, delimiter, keep_old=overwrite)
        logger.info("Wrote %s records to %s.", f"{len(done.records):,}", output)
    for table in _lists(done, arguments):
        print(table.markdown(), end="\n\n")


def _lists(done: Round, arguments: Namespace) -> Iterator[ReportTable]:
    records, learner = done.records, done.learner

    def name(label: str) -> str:
        return label_name(label, arguments.language)

    if arguments.next:
        order = review_order(records, learner.store, arguments.order, arguments.seed)
        rows = [[str(at + 1), _excerpt(records[at].text)] for at in order[: arguments.next]]
        yield ReportTable("To review next", ["record", "text"], rows)
    if arguments.outliers:
        yield ReportTable(
            "Checks that disagree most with the rest",
            ["record", "span", "checked as", "the rest suggests", "confidence"],
            [
                [str(x.record + 1), _excerpt(x.text), name(x.label), name(y["label"]), y["score"]]
                for x, _, y in learner.outliers(arguments.outliers)
            ],
            digits=2,
        )
    if arguments.precedents:
        number = arguments.precedents - 1
        for at, span in enumerate(records[number].spans):
            yield ReportTable(
                f"Precedents of span {at + 1}",
                ["record", "span", "checked as", "similarity"],
                [
                    [
                        "earlier" if x.earlier else str(x.record + 1),
                        _excerpt(x.text),
                        name(x.label),
                        y,
                    ]
                    for x, y, _ in learner.precedents(records[number], at, number=number)
                ],
                note=f'The span is "{_excerpt(span["text"])}".',
                digits=2,
            )


def _excerpt(text: str) -> str:
    line = harmless(" ".join(text.split()))
    return line if len(line) <= _EXCERPT else f"{line[: _EXCERPT - 1]}…"
