"""What a user may choose about each operation, and the one default of each choice.

This imports nothing heavy, so that `dialogic --help` can show the defaults at once. A report's
choices are `reports.data.options.ReportOptions`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from ..files.options import ReadOptions
from ..inference.errors import InputError
from ..inference.message import gettext
from ..records import Record

PathOrRecord = str | Path | Record

LANGUAGES = ("it", "en")
GRANULARITIES = ("coarse", "normal", "fine")
BACKENDS = ("auto", "onnx", "torch")
PUBLISHED_PARTS = ("model", "metrics", "space")


@dataclass(frozen=True, kw_only=True)
class LabelSet:
    """Which labels are admitted beside the 24 repertoires."""

    extra_labels: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class InputOptions(ReadOptions, LabelSet):
    """How files are read."""

    attributes: str | Path | None = None  # a table with a row for each respondent, speaker or file


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    """How a file is written."""

    language: str = "it"  # of headers and names
    overwrite: bool = False
    output_delimiter: str | None = None  # of a .csv

    def __post_init__(self) -> None:
        _check_choices(self, language=LANGUAGES)


@dataclass(frozen=True, kw_only=True)
class ModelOptions(LabelSet):
    """Which model suggests, how it runs, and what it learns from first."""

    model: str | Path | None = None  # a folder or a Hub id. None: the model in the package
    learn_from: Sequence[PathOrRecord] = ()  # earlier studies
    keep_spans: bool = False
    backend: str = "auto"
    threads: int | None = None  # None: all cores

    def __post_init__(self) -> None:
        _check_choices(self, backend=BACKENDS)
        _check_counts(self, "threads")


@dataclass(frozen=True, kw_only=True)
class LabelOptions(ModelOptions):
    """How texts are cut and labelled."""

    segmenter: str | Path | None = None  # cuts the text, when the model is a classifier
    granularity: str = "normal"
    merge: bool = True  # joins neighbours whose labels are equal
    top_k: int | None = 5  # the labels that a span gives, its own among them. None: all
    batch_tokens: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_choices(self, granularity=GRANULARITIES)
        _check_counts(self, "top_k", "batch_tokens")


@dataclass(frozen=True, kw_only=True)
class SuggestOptions(ModelOptions):
    """What a round of learning does besides suggesting."""

    audit: int | None = None  # the size that the random sample should have
    seed: int = 0  # of its draw
    decide_copies: bool = False  # spreads a decision to the untouched copies of its text

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_counts(self, "audit")


@dataclass(frozen=True, kw_only=True)
class AgreeOptions:
    """Which codings are compared."""

    columns: Sequence[str] | None = None  # the label columns of one file. None: all


@dataclass(frozen=True, kw_only=True)
class ConvertOptions:
    """What changes on the way from one format to another."""

    as_suggestions: bool = False  # reads hand-coded labels as a model's, and so unchecked
    drop_columns: Sequence[str] = ()
    replace: str | Path | None = None  # a table of names, and what stands for each


@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    """Who merges into a study or adds to it, and whether she only looks."""

    coder: str = ""
    dry_run: bool = False


@dataclass(frozen=True, kw_only=True)
class TopicOptions:
    """How a document is cut into topics."""

    model: str | Path | None = None
    encoder: str | None = None  # uses no model, and cuts where its similarities dip
    segments: int | None = None
    threshold: float | None = None
    min_sentences: int | None = None
    encoding: str | None = None
    any_language: bool = False  # cuts a text that is not English

    def __post_init__(self) -> None:
        _check_counts(self, "segments", "min_sentences")


@dataclass(frozen=True, kw_only=True)
class RetrainOptions(LabelSet):
    """How training goes on from a model."""

    model: str | Path | None = None
    epochs: int = 3
    learning_rate: float = 5e-5
    include_unchecked: bool = False
    overwrite: bool = False


@dataclass(frozen=True, kw_only=True)
class PublishOptions:
    """What goes to the Hub."""

    model: str | Path | None = None
    only: Sequence[str] = PUBLISHED_PARTS
    public: bool = False
    dry_run: Path | None = None  # a folder that takes the repos, in place of the Hub


def _check_choices(options: object, **choices: Sequence[str]) -> None:
    for name, known in choices.items():
        if (found := getattr(options, name)) not in known:
            raise InputError(
                gettext('"{found}" is no choice for {name}.', found=found, name=name),
                gettext("Choose from {choices}.", choices=known),
            )


def _check_counts(options: object, *names: str) -> None:
    for name in names:
        found = getattr(options, name)
        if found is not None and not (isinstance(found, Integral) and int(found) > 0):
            raise InputError(
                gettext(
                    "{name} must be a whole number above 0, and is {found}.", name=name, found=found
                )
            )
