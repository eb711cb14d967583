"""Arguments that say which files to read, and how."""

from argparse import ArgumentParser, _ArgumentGroup
from pathlib import Path

from ...files.options import SPLITS
from ...files.registry import CODED_SUFFIXES

CODED = f"a review, hand coding, results, a study or a project ({', '.join(CODED_SUFFIXES)})"


def add_coded_input(parser: ArgumentParser) -> None:
    """Adds the coded files to read, and their table of attributes."""
    parser.add_argument("input", type=Path, nargs="+", help=f"files or folders: {CODED}")
    add_attributes(parser)


def add_attributes(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--attributes",
        type=Path,
        metavar="FILE",
        help="a table with a row for each respondent, speaker or file, whose columns become fields",
    )


def add_reading(parser: ArgumentParser) -> _ArgumentGroup:
    """Adds the flags for reading any file, and gives their group."""
    group = parser.add_argument_group("reading, where the file leaves a doubt")
    group.add_argument("--sheet", help="read this sheet alone (default: all)")
    group.add_argument("--encoding", help="such as utf-8, cp1252 or utf-16")
    group.add_argument("--delimiter", help='one character, or "tab"')
    group.add_argument("--header-row", type=int, metavar="N", help="from 1; 0 if there is none")
    group.add_argument("--id-column", metavar="NAME", help="the column that names the respondent")
    group.add_argument(
        "--label-column", metavar="NAME", help="which to take, of several coders' columns"
    )
    return group


def add_text_choices(group: _ArgumentGroup) -> None:
    """Adds the flags that find the texts in a file with no spans yet."""
    add = group.add_argument
    add(
        "--text-column",
        action="append",
        metavar="NAME",
        help="repeatable (default: testo, text, risposta or answer, or else the open questions)",
    )
    add("--question-column", metavar="NAME", help="default: question or domanda")
    add(
        "--split",
        choices=SPLITS,
        help="what one record is in running text (default: turn for an interview, or else line)",
    )
    add(
        "--interviewer",
        action="append",
        metavar="NAME",
        help="a speaker who asks, and is not coded; repeatable (default: I, INT., Moderatore...)",
    )
    add("--any-language", action="store_true", help="label texts even if they are not Italian")
