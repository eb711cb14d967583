"""Learns from a study's checked spans, and suggests again for the rest."""

from pathlib import Path

from ..embeddings.store import PieceStore
from ..files.coded import CodedFile
from ..files.overwriting import check_output
from ..files.registry import OUTPUT_SUFFIXES
from ..files.tables.table import quoted
from ..files.writing import check_fits, check_records_output
from ..inference.checkpoint import Checkpoint
from ..inference.errors import InputError, did_you_mean
from ..inference.message import Option, gettext
from ..inference.repertoires import known_names
from ..learning.checks import lessons
from ..learning.suggesting import Round, info_after, naming_model, suggest_again
from ..notices import warn
from ..provenance import Provenance
from ..records import Record, themes_are_decided
from .convert import write
from .inputs import Inputs, records_and_paths
from .options import InputOptions, ModelOptions, OutputOptions, SuggestOptions

_WITH_PROVENANCE = ".xlsx", ".dialogic"  # the formats that say which model filled them


def suggest(inputs: Inputs, options: SuggestOptions, *, dry_run: bool = False) -> Round:
    """Runs one round of learning and suggesting. The inputs are not changed.

    The records of a `dry_run` are only to look at, so no label of a person's is at risk in it.
    """
    inputs.check_language()
    store = PieceStore(Checkpoint(options.model), options.backend, options.threads)
    if not dry_run:
        _refuse_unknown_labels(inputs.coded)
    return suggest_again(
        inputs.coded.records,
        store,
        read_earlier(options),
        options.keep_spans,
        options.audit,
        options.seed,
        options.decide_copies,
    )


def suggest_to_file(
    inputs: Inputs, output: Path, options: SuggestOptions, writing: OutputOptions
) -> Round:
    """Runs one round and writes its records. A bad output is refused before any work."""
    read = [*inputs.paths, *records_and_paths(options.learn_from)[1]]
    check_output(output, OUTPUT_SUFFIXES, read, writing.overwrite)
    records, info = inputs.coded.records, inputs.coded.info
    check_records_output(output, read, writing.overwrite, keeps=records)
    check_fits(output, records, not options.keep_spans, writing.output_delimiter)
    done = suggest(inputs, options)
    if not any(record.spans for record in records):
        info = Provenance.of_model(done.learner.store.checkpoint, writing.language)
    if output.suffix.lower() not in _WITH_PROVENANCE:
        done.records = list(naming_model(done.records, done.learner))
    write(done.records.copy, output, info_after(done.learner, info), writing, read)
    return done


def read_earlier(options: ModelOptions) -> list[Record]:
    """Reads the earlier studies in `learn_from`, and keeps the records that teach anything."""
    records, paths = records_and_paths(options.learn_from)
    reading = InputOptions(extra_labels=options.extra_labels)
    for path in paths:
        study = Inputs(path, reading).coded.records
        found = lessons(study)
        themed = {at for at, record in enumerate(study) if themes_are_decided(record)}
        if not (themed or any(lesson.checks for lesson in found)):
            warn(gettext("{file} has no checked span to learn from.", file=path))
        records += [study[at] for at in sorted({*themed, *(lesson.number for lesson in found)})]
    return records


def _refuse_unknown_labels(coded: CodedFile) -> None:
    """Their spans are read as unlabelled, so a suggestion would replace a person's label."""
    if names := [name for name, _ in coded.unusable_labels.most_common() if name]:
        raise InputError(
            gettext(
                "{file} has labels that are no repertoire, and suggestions would replace them: "
                "{names}.",
                file=coded.name,
                names=quoted(names),
            ),
            did_you_mean(names[0], known_names()),
            gettext(
                "Correct them, or admit the study's own with {option}.",
                option=Option("extra_labels"),
            ),
        )
