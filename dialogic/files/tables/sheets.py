"""Which sheets of a workbook are read, and what their reader should know of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...inference.errors import InputError
from ...inference.message import Option, gettext, ngettext
from ...notices import warn
from ..places import in_sheet
from .cells import ErrorValue, Sheet, UnsavedFormula

_REPEATED_SHARE = 0.6  # of a sheet's rows, for it to be called a copy of another
READ_IT_ALONE = gettext("Read it with {option}.", option=Option("sheet"))


def chosen_sheets(
    path: Path, sheets: Sequence[Sheet], name: str | None
) -> tuple[list[Sheet], dict[str, InputError]]:
    """The sheets to read, of which there is at least one, and why the hidden ones are not."""
    if name is not None:
        titles = [sheet.name for sheet in sheets]
        sheets = [sheet for sheet in sheets if sheet.name.casefold() == name.casefold()]
        if not sheets:
            raise InputError(
                gettext(
                    '{file} has no sheet "{sheet}". Its sheets: {sheets}.',
                    file=path,
                    sheet=name,
                    sheets=titles,
                ),
                code="no_such_sheet",
            )
    hidden = {
        sheet.name: InputError(
            gettext("{where} is hidden.", where=in_sheet(path, sheet.name)),
            READ_IT_ALONE,
            code="hidden_sheet",
        )
        for sheet in sheets
        if sheet.hidden and sheet.rows and name is None
    }
    if not (shown := [sheet for sheet in sheets if sheet.rows and sheet.name not in hidden]):
        empty = InputError(gettext("{where} is empty.", where=path), code="empty_file")
        raise next(iter(hidden.values()), empty)
    return shown, hidden


def warn_skipped(refusals: Mapping[str, InputError]) -> None:
    """Warns of each sheet that was not read, with the reason."""
    for refusal in refusals.values():
        code = "hidden_sheet" if refusal.code == "hidden_sheet" else "skipped_sheet"
        warn(gettext("Skipped a sheet."), *refusal.args, code=code)


def without_copies(path: Path, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Leaves out a sheet that equals an earlier one, and warns of one that nearly does."""
    if len(sheets) < 2:
        return list(sheets)
    kept: list[tuple[Sheet, list[int], set[int]]] = []
    for sheet in sheets:
        rows = [hash(repr(row.cells)) for row in sheet.rows]
        for first, first_rows, known in kept:
            if rows == first_rows and len(rows) > 1:
                warn(
                    gettext(
                        '{file}: sheet "{sheet}" repeats sheet "{first}", and is left out.',
                        file=path,
                        sheet=sheet.name,
                        first=first.name,
                    ),
                    code="copied_sheet",
                )
                break
            count = sum(row in known for row in rows[1:])
            if count and count >= _REPEATED_SHARE * (min(len(rows), len(first_rows)) - 1):
                warn(
                    ngettext(
                        '{file}: sheet "{sheet}" repeats a row of sheet "{first}", and it is '
                        "counted twice. If the sheet is a copy, delete it.",
                        '{file}: sheet "{sheet}" repeats {count:,} rows of sheet "{first}", and '
                        "they are counted twice. If the sheet is a copy, delete it.",
                        count,
                        file=path,
                        sheet=sheet.name,
                        first=first.name,
                    ),
                    gettext("Read one alone with {option}.", option=Option("sheet")),
                    code="overlapping_sheet",
                )
        else:
            kept.append((sheet, rows, set(rows)))
    return [sheet for sheet, _, _ in kept]


def warn_of_cells(path: Path, sheet: Sheet, quiet_rows: bool = False) -> None:
    """Warns of a sheet's hidden rows, error values and formulas with no saved value."""
    source = in_sheet(path, sheet.name)
    if sheet.hidden_rows and not quiet_rows:
        warn(
            ngettext(
                "{where}: {count:,} row is hidden (no. {rows}), and read with the rest. To leave a "
                "row out, delete it.",
                "{where}: {count:,} rows are hidden (no. {rows}), and read with the rest. To leave "
                "a row out, delete it.",
                len(sheet.hidden_rows),
                where=source,
                rows=_first(sheet.hidden_rows),
            ),
            code="hidden_rows",
        )
    if errors := [f"{at} {cell}" for at, cell in sheet.faults if isinstance(cell, ErrorValue)]:
        warn(
            gettext(
                "{where}: an error value is no answer, and is not coded ({cells}).",
                where=source,
                cells=_first(errors),
            ),
            code="error_cells",
        )
    if unsaved := [at for at, cell in sheet.faults if isinstance(cell, UnsavedFormula)]:
        warn(
            gettext(
                "{where}: a formula has no saved value ({cells}). To get it, open the file in a "
                "spreadsheet and save it again.",
                where=source,
                cells=_first(unsaved),
            ),
            code="unsaved_formula",
        )


def _first(items: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(str, items[:most])) + ("…" if len(items) > most else "")
