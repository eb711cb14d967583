"""Labelled texts, and SENTIPOLC's tasks as columns of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..files.options import ReadOptions
from ..files.tables.table import find_column
from ..files.uncoded import read_records
from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record, as_text

# A task's score is the mean of its columns' macro F1.
SENTIPOLC = {"subjectivity": ("subj",), "polarity": ("opos", "oneg"), "irony": ("iro",)}
FOLDS = 5


@dataclass
class LabelledTexts:
    path: Path
    records: Sequence[Record]

    @classmethod
    def read(cls, path: Path, options: ReadOptions) -> "LabelledTexts":
        """A .csv may double its quotation marks, or escape them with a backslash."""
        try:
            records = list(read_records(path, options))
        except InputError as error:
            try:
                records = list(read_records(path, replace(options, backslash_quotes=True)))
            except InputError:
                raise error from None
        if not records:
            raise InputError(gettext("{file} has no texts.", file=path))
        return cls(path, records)

    @property
    def texts(self) -> list[str]:
        return [record.text for record in self.records]

    def labels(self, column: str) -> list[str]:
        names = list(self.records[0].fields)
        name = names[find_column(names, (), column, str(self.path), "--tasks") or 0]
        labels = [as_text(record.fields.get(name)).strip() for record in self.records]
        if "" in labels:
            raise InputError(
                gettext(
                    '{file}: text {number} has no label in "{column}".',
                    file=self.path,
                    number=labels.index("") + 1,
                    column=name,
                )
            )
        return labels


def find_tasks(names: Sequence[str], train: LabelledTexts) -> Mapping[str, Sequence[str]]:
    """Each task's columns. A name is a column of the file, or else a task of SENTIPOLC."""
    columns = train.records[0].fields
    if not names:
        names = [name for name, own in SENTIPOLC.items() if columns.keys() >= set(own)] or ["label"]
    tasks = {name: (name,) if name in columns else SENTIPOLC.get(name, (name,)) for name in names}
    for column in (column for own in tasks.values() for column in own):
        counts = Counter(train.labels(column))
        label, fewest = counts.most_common()[-1]
        if len(counts) < 2 or fewest < FOLDS:
            raise InputError(
                gettext(
                    '{file}: "{column}" needs two classes or more, each with at least {folds} '
                    'texts. It has {classes}, and "{label}" has {fewest}.',
                    file=train.path,
                    column=column,
                    folds=FOLDS,
                    classes=len(counts),
                    label=label,
                    fewest=fewest,
                )
            )
    return tasks
