"""What a row says of its span: the model's suggestion, and what the analyst decided."""

from typing import Any

from ...inference.errors import InputError, did_you_mean
from ...inference.message import Option, gettext
from ...inference.repertoires import find_label, fold, known_names
from ...records import as_text, is_blank
from .cells import read_number, split_alternatives, split_suggested_themes, split_themes
from .hidden_sheet import NOTE, HiddenRow, restore
from .rows import ReviewRow

_YES = {"si", "yes", "x", "ok", "v", "s", "y", "1", "true", "vero"}
_NO = {"no", "n", "0", "false", "falso"}
_TICKS = ("✓", "✔", "✔️", "☑", "✅")
_OTHER_REMEDIES = (
    gettext("Choose one from the cell's list."),
    gettext("Or admit it with {option}.", option=Option("extra_labels")),
)


class Verdicts:
    def __init__(self, labels: tuple[str, ...]) -> None:
        self.labels = labels
        self._known: dict[Any, str | None] = {None: None}  # by spelling

    def label(self, row: ReviewRow) -> str | None:
        """Reads the row's repertoire, and refuses a name that is none."""
        label = self._find(cell := row.cells["label"])
        if label is None and (spelling := as_text(cell).strip()):
            if spelling == as_text(row.cells["suggestion"]):
                return spelling  # a retrained model's own label
            hint = did_you_mean(spelling, known_names())
            raise InputError(
                gettext(
                    '{where}: "{spelling}" is not a repertoire.', where=row.where, spelling=spelling
                ),
                *([hint] if hint else _OTHER_REMEDIES),
            )
        return label

    def suggestion(self, row: ReviewRow) -> str | None:
        cell = row.cells["suggestion"]
        return self._find(cell) or as_text(cell).strip() or None

    def keys(self, row: ReviewRow, written: HiddenRow | None) -> dict[str, Any]:
        """Reads a span's keys from its row, but for its place and fields.

        `written` is the row as we wrote it.
        """
        cells, label = row.cells, self.label(row)
        keys: dict[str, Any] = {"label": label}
        if written is not None:
            suggested, score = written.suggestion, written.score
            others = [{"label": name, "score": share} for name, share in written.alternatives]
        else:
            suggested, score = self.suggestion(row), read_number(cells["score"])
            others = [*map(dict, split_alternatives(as_text(cells["alternatives"]), self.labels))]
            if score is not None and not suggested and not row.inserted:
                raise InputError(
                    gettext(
                        "{where}: {column} is empty, so a correction cannot be told from the "
                        "model's label. Put it back from an earlier copy.",
                        where=row.where,
                        column=row.header("suggestion"),
                    )
                )
        if suggested and suggested != label:
            keys["suggestion"] = {"label": suggested, "score": score}
        elif suggested:
            keys |= {"checked": False} if score is None else {"score": score}
        if others:
            keys["alternatives"] = others
        if cells["checked"] is not None and is_marked(row, "checked") and label:
            keys["checked"] = True
        for key, value in (("cut", "person"), ("bulk", True), ("aside", True), ("starred", True)):
            if cells[key] is not None and is_marked(row, key):
                keys[key] = value
        if cells["coder"] is not None and not is_blank(cells["coder"]):
            keys["coder"] = as_text(cells["coder"])
        mark = written.marks.get(NOTE) if written is not None and written.marks else None
        if (mark or cells["note"] is not None) and (note := as_text(restore(cells["note"], mark))):
            keys["note"] = note
        if cells["model"] is not None and not is_blank(cells["model"]):
            keys["model"] = as_text(cells["model"])
        offered = {}
        if cells["suggested_themes"] is not None and (
            offered := split_suggested_themes(as_text(cells["suggested_themes"]))
        ):
            keys["suggested_themes"] = list(offered.values())
        if cells["themes"] is not None and (themes := split_themes(as_text(cells["themes"]))):
            # She takes a suggestion by copying its cell, which brings the score along.
            keys["themes"] = [offered[x]["theme"] if x in offered else x for x in themes]
        elif cells["no_themes"] is not None and is_marked(row, "no_themes"):
            keys["no_themes"] = True
        return keys

    def _find(self, cell: Any) -> str | None:
        if cell not in self._known:
            self._known[cell] = find_label(as_text(cell), self.labels)
        return self._known[cell]


def is_marked(row: ReviewRow, key: str) -> bool:
    """Reads a cell that says yes or no, and refuses anything else."""
    mark = as_text(row.cells[key]).strip()
    if fold(mark) in _YES or mark in _TICKS:
        return True
    if mark and fold(mark) not in _NO:
        raise InputError(
            gettext(
                '{where}: "{mark}" in {column} is neither yes nor no. Type yes or no.',
                where=row.where,
                mark=mark,
                column=row.header(key),
            )
        )
    return False
