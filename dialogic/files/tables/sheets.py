"""Which sheets of a workbook are read, and what their reader should know of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...inference.errors import InputError
from ...notices import warn
from .cells import ErrorValue, Sheet, UnsavedFormula

_REPEATED_SHARE = 0.6  # of a sheet's rows, for it to be called a copy of another


def chosen_sheets(
    path: Path, sheets: Sequence[Sheet], name: str | None
) -> tuple[list[Sheet], dict[str, InputError]]:
    """The sheets to read, of which there is at least one, and why the hidden ones are not."""
    if name is not None:
        titles = ", ".join(sheet.name for sheet in sheets)
        sheets = [sheet for sheet in sheets if sheet.name.casefold() == name.casefold()]
        if not sheets:
            raise InputError(
                f'{path} has no sheet "{name}". Its sheets: {titles}.',
                code="no_such_sheet",
                file=path.name,
                sheet=name,
                sheets=titles,
            )
    hidden = {
        sheet.name: InputError(
            f'{path}, sheet "{sheet.name}" is hidden. Read it with --sheet.',
            code="hidden_sheet",
            file=path.name,
            sheet=sheet.name,
        )
        for sheet in sheets
        if sheet.hidden and sheet.rows and name is None
    }
    if not (shown := [sheet for sheet in sheets if sheet.rows and sheet.name not in hidden]):
        empty = InputError(f"{path} is empty.", code="empty_file", file=path.name)
        raise next(iter(hidden.values()), empty)
    return shown, hidden


def warn_skipped(path: Path, refusals: Mapping[str, InputError]) -> None:
    for name, refusal in refusals.items():
        code = "hidden_sheet" if refusal.code == "hidden_sheet" else "skipped_sheet"
        warn(f"Skipped a sheet. {refusal}", code=code, file=path.name, sheet=name)


def without_copies(path: Path, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Leaves out a sheet that equals an earlier one, and warns of one that nearly does."""
    if len(sheets) < 2:
        return list(sheets)
    kept: list[tuple[Sheet, list[int], set[int]]] = []
    for sheet in sheets:
        rows = [hash(repr(row.cells)) for row in sheet.rows]
        start, facts = f'{path}: sheet "{sheet.name}"', {"file": path.name, "sheet": sheet.name}
        for first, first_rows, known in kept:
            if rows == first_rows and len(rows) > 1:
                warn(
                    f'{start} repeats sheet "{first.name}", and is left out.',
                    code="copied_sheet",
                    first=first.name,
                    **facts,
                )
                break
            count = sum(row in known for row in rows[1:])
            if count and count >= _REPEATED_SHARE * (min(len(rows), len(first_rows)) - 1):
                warn(
                    f'{start} repeats {count:,} rows of sheet "{first.name}", and they are counted '
                    "twice. Read one alone with --sheet.",
                    code="overlapping_sheet",
                    first=first.name,
                    count=count,
                    **facts,
                )
        else:
            kept.append((sheet, rows, set(rows)))
    return [sheet for sheet, _, _ in kept]


def warn_of_cells(path: Path, sheet: Sheet, quiet_rows: bool = False) -> None:
    source, facts = f'{path}, sheet "{sheet.name}"', {"file": path.name, "sheet": sheet.name}
    if sheet.hidden_rows and not quiet_rows:
        count, rows = len(sheet.hidden_rows), _first(sheet.hidden_rows)
        hidden = "1 row is hidden" if count == 1 else f"{count:,} rows are hidden"
        warn(
            f"{source}: {hidden} (no. {rows}), and read with the rest. To leave a row out, "
            "delete it.",
            code="hidden_rows",
            count=count,
            rows=rows,
            **facts,
        )
    if errors := [f"{at} {cell}" for at, cell in sheet.faults if isinstance(cell, ErrorValue)]:
        warn(
            f"{source}: an error value is no answer, and is not coded ({_first(errors)}).",
            code="error_cells",
            cells=_first(errors),
            **facts,
        )
    if unsaved := [at for at, cell in sheet.faults if isinstance(cell, UnsavedFormula)]:
        warn(
            f"{source}: a formula has no saved value ({_first(unsaved)}). To get it, open the "
            "file in a spreadsheet and save it again.",
            code="unsaved_formula",
            cell=_first(unsaved),
            **facts,
        )


def _first(items: Sequence[object], most: int = 5) -> str:
    return ", ".join(map(str, items[:most])) + ("…" if len(items) > most else "")
