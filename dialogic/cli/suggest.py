"""`dialogic suggest`."""

import logging
from argparse import Namespace
from collections.abc import Iterator, Sequence

from ..inference.errors import InputError
from ..inference.message import Message, Option, gettext
from ..inference.repertoires import label_name
from ..learning.order import review_order
from ..learning.suggesting import Round
from ..operations.inputs import Inputs
from ..operations.options import InputOptions, OutputOptions, SuggestOptions
from ..operations.suggest import suggest, suggest_to_file
from ..rendering.console import harmless
from ..rendering.tables import ReportTable
from .options import chosen, other_files, refuse_without_output, wrote

logger = logging.getLogger(__name__)

_EXCERPT = 70  # characters


def run(arguments: Namespace) -> None:
    """Suggests again, says what changed, and prints the lists that were asked for."""
    refuse_without_output(arguments, "audit", "decide_copies", "output_delimiter")
    reading, options = chosen(InputOptions, arguments), chosen(SuggestOptions, arguments)
    inputs = Inputs(arguments.input, reading, uncoded=True, leave_out=other_files(arguments))
    if arguments.precedents and arguments.precedents > (last := len(inputs.coded.records)):
        raise InputError(
            gettext(
                "{option} takes a record's number, from 1 to {last:,}.",
                option=Option("precedents"),
                last=last,
            )
        )
    if output := arguments.output:
        done = suggest_to_file(inputs, output, options, chosen(OutputOptions, arguments))
        ending = wrote(len(done.records), output)
    else:
        done = suggest(inputs, options, dry_run=True)
        ending = gettext("Nothing was written: name a file with {option}.", option=Option("output"))
    for line in (*done.account(), ending):
        logger.info(line)
    for table in _lists(done, arguments):
        print(table.markdown(), end="\n\n")


def _lists(done: Round, arguments: Namespace) -> Iterator[ReportTable]:
    records, learner = done.records, done.learner

    def name(label: str) -> str:
        return label_name(label, arguments.language)

    checked = [gettext("record"), gettext("span"), gettext("checked as")]
    if arguments.next:
        order = review_order(records, learner.store, arguments.order, arguments.seed)
        rows = [[str(at + 1), _excerpt(records[at].text)] for at in order[: arguments.next]]
        yield _table(gettext("To review next"), [gettext("record"), gettext("text")], rows)
    if arguments.outliers:
        yield _table(
            gettext("Checks that disagree most with the rest"),
            [*checked, gettext("the rest suggests"), gettext("confidence")],
            [
                [str(x.record + 1), _excerpt(x.text), name(x.label), name(y["label"]), y["score"]]
                for x, _, y in learner.outliers(arguments.outliers)
            ],
        )
    if arguments.precedents:
        number, earlier = arguments.precedents - 1, str(gettext("earlier"))
        for at, span in enumerate(records[number].spans):
            yield _table(
                gettext("Precedents of span {number}", number=at + 1),
                [*checked, gettext("similarity")],
                [
                    [
                        earlier if x.earlier else str(x.record + 1),
                        _excerpt(x.text),
                        name(x.label),
                        y,
                    ]
                    for x, y, _ in learner.precedents(records[number], at, number=number)
                ],
                str(gettext('The span is "{text}".', text=_excerpt(span["text"]))),
            )


def _table(
    title: Message, columns: list[Message], rows: Sequence[Sequence[str | float]], note: str = ""
) -> ReportTable:
    return ReportTable(str(title), [*map(str, columns)], [*map(list, rows)], note=note, digits=2)


def _excerpt(text: str) -> str:
    line = harmless(" ".join(text.split()))
    return line if len(line) <= _EXCERPT else f"{line[: _EXCERPT - 1]}…"
