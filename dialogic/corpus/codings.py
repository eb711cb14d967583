"""Texts that two people coded: a senior's review of a junior, or a later, separate coding."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..files.coded import CodedFile
from ..files.hand_coded.layout import RawRecord, required_column
from ..files.limits import check_file
from ..files.options import ReadOptions
from ..files.tables.table import QUESTION_NAMES, TEXT_NAMES, Table, read_tables
from ..inference.spans import Span
from ..records import as_text
from .reading import CodedText, Corpus, build_corpus
from .splitting import Splits, keys_of, take_share, without

_COLUMNS = (
    TEXT_NAMES,
    QUESTION_NAMES,
    ["divisione stralcio junior"],
    ["divisione stralci senior"],
    ["denominazione senior"],
)


def read_senior_coding(path: str | Path) -> Corpus:
    """Reads the senior's cuts and labels, from a sheet laid out as two_coders.xlsx is."""
    path = Path(path)
    check_file(path)
    coded = CodedFile(path.name)
    for table in read_tables(path, TEXT_NAMES, ReadOptions()):
        coded.add_repaired(_senior_records(table))
    return build_corpus(coded)


def _senior_records(table: Table) -> Iterator[RawRecord]:
    """The senior's span is blank where the junior's cut stands, and the label where it went."""
    columns = [required_column(table, names) for names in _COLUMNS]
    record = None
    for row in table.rows:
        text, question, junior, senior, label = (as_text(row.cells[at]) for at in columns)
        if record is None or text.strip():
            if record is not None:
                yield record
            record = RawRecord(text, question.strip())
        if label.strip() or senior.strip():
            record.pieces.append(senior if senior.strip() else junior)
            record.labels.append(label)
    if record is not None:
        yield record


def hold_out_questions(texts: Sequence[CodedText]) -> tuple[list[CodedText], list[CodedText]]:
    """Splits answers into those to learn from, and those to every third question.

    The second part stands for a new study.
    """
    held_out = set(list(dict.fromkeys(coded.question for coded in texts))[2::3])
    return (
        [coded for coded in texts if coded.question not in held_out],
        [coded for coded in texts if coded.question in held_out],
    )


def add_new_answers(splits: Splits, texts: Sequence[CodedText], share: float, seed: int) -> None:
    """Adds the texts that `splits` lacks, so that what it holds out stays as it was."""
    learnt, held_out = hold_out_questions(texts)
    new = without(learnt, [*splits.train, *splits.validation, *splits.test, *held_out])
    validation = take_share([coded for coded in new if coded.fully_labelled], share, seed)
    splits.validation += validation
    splits.train += without(new, validation)


def with_second_coding(texts: Iterable[CodedText], later: Iterable[CodedText]) -> list[CodedText]:
    """Gives each text, as its `second`, the spans that a later coding labelled in it."""
    by_key = {key: coded for coded in later for key in keys_of([coded])}
    joined = []
    for coded in texts:
        other = next((by_key[key] for key in sorted(keys_of([coded])) if key in by_key), None)
        joined.append(replace(coded, second=tuple(_place(coded, other))) if other else coded)
    return joined


def _place(coded: CodedText, other: CodedText) -> Iterator[Span]:
    """Goes by letters and digits, so a span cut alike gets the first coding's very offsets."""
    positions = [at for at, character in enumerate(coded.text) if character.isalnum()]
    letters = _letters(coded.text)
    own, start = {}, 0
    for span in coded.spans:
        end = start + len(_letters(coded.text[span.start : span.end]))
        own[start, end], start = span, end
    end = 0
    for span in other.spans:
        piece = _letters(other.text[span.start : span.end])
        if piece and span.label and (start := letters.find(piece, end)) >= 0:
            end = start + len(piece)
            found = own.get((start, end)) or Span(positions[start], positions[end - 1] + 1)
            yield replace(found, label=span.label)


def _letters(text: str) -> str:
    return "".join(character.lower()[0] for character in text if character.isalnum())
