"""Corrects a study's texts, fields, themes and added repertoires. Each can be undone."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..inference.errors import InputError
from ..inference.message import gettext
from ..inference.repertoires import LABELS, find_label, fold
from .codebook import check_label
from .history import acting
from .index import storable
from .log.entries import FIELDS, read_changes
from .log.overview import Overview
from .search import as_spelt, themes
from .store import Study, decode


def edit_text(study: Study, coder: str, number: int, text: str) -> None:
    """Gives a text a new wording. Its spans, checks and notes move to fit, in every coding."""
    with acting(study, coder, "edit_text") as action:
        action.edit_text(number, text)


def field_names(study: Study) -> list[str]:
    """The names of the texts' fields, in the order in which they first come."""
    stored = study.column("SELECT fields FROM records JOIN queue ON record = id ORDER BY id")
    return list(dict.fromkeys(name for fields in stored for name in decode(fields)))


def set_field(study: Study, coder: str, numbers: Iterable[int], name: str, value: Any) -> None:
    """Edits a field of these texts, or adds it."""
    if not name.strip():
        raise InputError(gettext("A field needs a name."), code="field_unnamed")
    with acting(study, coder, "edit_field") as action:
        for number in numbers:
            action.set_fields(number, {name: value})


def join_fields(study: Study, coder: str, fields: Mapping[int, Mapping[str, Any]]) -> int:
    """Gives each text its own fields, as from a table of respondents. Returns how many changed."""
    with acting(study, coder, "join_fields") as action:
        return sum(action.set_fields(number, its) for number, its in fields.items())


def drop_field(study: Study, coder: str, name: str) -> None:
    """Takes a field off every text, and off those that are added later."""
    with acting(study, coder, "drop_field") as action:
        _check_field(study, name)
        asked = study.column(
            "SELECT DISTINCT question_field FROM records JOIN queue ON record = id"
        )
        if name in map(decode, asked):
            raise InputError(
                gettext('"{field}" holds the questions, and cannot be dropped.', field=name),
                code="field_needed",
            )
        action.tell({"did": "rename", "column": [name, None]})


def choose_respondent(study: Study, coder: str, name: str | None) -> None:
    """Makes a field the one that says who answered. With None, it is as the files had it."""
    with acting(study, coder, "choose_respondent") as action:
        if name is not None:
            _check_field(study, name)
        if name != action.overview.respondent:
            action.tell({"did": "respondent", "column": name})


def rename_theme(study: Study, coder: str, old: str, new: str | None) -> None:
    """Renames a theme everywhere. A name in use merges the two, and None deletes it."""
    new = new if new is None else new.strip()
    with acting(study, coder, "rename_theme") as action:
        if not _in_use(study, old):
            raise InputError(
                gettext('No span has the theme "{theme}".', theme=old), code="theme_unknown"
            )
        if new == "":
            raise InputError(gettext("A theme needs a name."), code="theme_unnamed")
        new = new and as_spelt(new, (each for each in themes(study) if each != old))
        if new != old:
            action.tell(
                {"did": "rename", "theme": [old, new], "merged": bool(new and _in_use(study, new))}
            )


def rename_repertoire(study: Study, coder: str, old: str, new: str | None) -> None:
    """Renames an added repertoire everywhere. Naming another one merges it into that.

    None deletes it, and its spans are then to be checked again.
    """
    with acting(study, coder, "rename_repertoire") as action:
        check_label(study, old)
        if old in LABELS:
            raise InputError(
                gettext("Only a repertoire that the study added can be renamed or deleted."),
                code="label_fixed",
            )
        other = None
        if new is not None:
            if not fold(new := " ".join(new.split())):
                raise InputError(gettext("A repertoire needs a name."), code="label_unnamed")
            other = find_label(new, tuple(each for each in study.info.labels if each != old))
        if new != old:
            action.tell({"did": "rename", "label": [old, other or new], "merged": bool(other)})


def past_fields(study: Study, number: int) -> list[tuple[str, Any]]:
    """Each value that a step which is not undone gave a text's field. None: it was dropped."""
    edits = (each for each in read_changes(study, number) if each.kind == FIELDS and each.live)
    given = [
        (name, value) for edit in edits for entry in edit.value for name, value in entry["fields"]
    ]
    renamings = Overview.read(study).renamings
    return given + [
        (each.old, None) for each in renamings if each.what == "column" and not each.new
    ]


def _in_use(study: Study, theme: str) -> bool:
    return bool(study.rows("SELECT 1 FROM themes WHERE theme = ? LIMIT 1", storable(theme)))


def _check_field(study: Study, name: str) -> None:
    if name not in field_names(study):
        raise InputError(
            gettext('No text has the field "{field}".', field=name), code="field_unknown"
        )
