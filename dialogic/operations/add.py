"""Adds texts to a study that exists, and gives them the model's suggestions."""

from dataclasses import replace

from ..inference.errors import InputError
from ..inference.message import gettext
from ..provenance import Provenance
from ..records import FILE_FIELD
from ..study.imports import add_records
from ..study.queue import teaching
from ..study.store import Study
from .accounts import Account, of_adding
from .inputs import Inputs
from .journal import chunks
from .label import Labelling
from .options import LabelOptions, StudyOptions


def add_files(
    study: Study, inputs: Inputs, labelling: LabelOptions, options: StudyOptions
) -> Account:
    """Adds the texts that the study lacks, and labels every text that has no spans yet.

    The model first learns from the study's checks, as it does in the workbench. The texts are
    stored before they are labelled, so a run that was interrupted goes on where it stopped.
    """
    if any(source.path.samefile(study.path) for source in inputs.sources):
        raise InputError(gettext("{file} is the study itself.", file=study.path))
    lessons = [] if labelling.segmenter else [each for _, each in study.records(teaching(study))]
    learn_from = [*labelling.learn_from, *lessons]
    labels = labelling.extra_labels if learn_from else ()
    model = Labelling(replace(labelling, learn_from=learn_from, extra_labels=labels))
    inputs.check_language()
    for record in (records := inputs.coded.records):
        record.fields.setdefault(FILE_FIELD, inputs.sources[0].path.name)
    account = of_adding(add_records(study, options.coder, records, options.dry_run))
    if not options.dry_run:
        _suggest(study, model)
    return account


def _suggest(study: Study, model: Labelling) -> None:
    waiting = study.column("SELECT record FROM queue WHERE state = 'waiting' ORDER BY record")
    if waiting:
        study.name_model(Provenance.of_model(model.checkpoint, study.info.language))
    numbers = iter(waiting)
    for chunk in chunks(record for _, record in study.records(waiting)):
        read = {next(numbers): record for record in chunk}
        study.store_suggestions(read, list(model.label(chunk)), fit="")
