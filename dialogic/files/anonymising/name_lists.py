"""Reads the user's table of names to replace."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...inference.errors import InputError
from ...inference.message import gettext
from ...records import as_text, is_blank
from ..limits import check_file
from ..options import ReadOptions
from ..registry import TABLE_SUFFIXES
from ..tables.cells import Row
from ..tables.table import Table, read_tables

_OLD = re.compile(
    r"(nom[ei]|cognom[ei]|names?|original[ei]?|test[oi]|text|parol[ae]|words?|termin[ei]|terms?|"
    r"da|from|cerca|trova|find|search|vecchio|old|prima|before|real|vero|pattern|source|replace)"
    r"([\s_].*)?",
    re.IGNORECASE,
)
_NEW = re.compile(
    r"(sostitu\w+|pseudonim[oi]|pseudonyms?|replace\w*|substitut\w+|alias|a|to|con|with|nuovo|new|"
    r"dopo|after|codice|code|anonim\w+|anonym\w+|target|nome|name)([\s_].*)?",
    re.IGNORECASE,
)
_HEADER_REACH = 10  # rows


def read_names(path: Path) -> dict[str, str]:
    """Reads each name, and what stands for it. A table of two columns needs no header."""
    check_file(path)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(
            gettext(
                "{file}: the names to replace must be in a table, such as .xlsx or .csv.", file=path
            )
        )
    pairs: dict[str, str] = {}
    for table in read_tables(path, [], ReadOptions(header_row=0)):
        for row, name, new in _pairs(table):
            if name and pairs.setdefault(name, new) != new:
                raise InputError(
                    gettext(
                        '{where}: "{name}" is listed twice, as "{first}" and as "{second}". Keep '
                        "one.",
                        where=table.where(row),
                        name=name,
                        first=pairs[name],
                        second=new,
                    )
                )
    if not pairs:
        raise InputError(gettext("{file} lists no name to replace.", file=path))
    return pairs


def _pairs(table: Table) -> Iterator[tuple[Row, str, str]]:
    rows = list(table.rows)
    used = [at for at in range(len(table.columns)) if not all(is_blank(r.cells[at]) for r in rows)]
    cells = [[as_text(row.cells[at]).strip() for at in used] for row in rows]
    # Above a header there may be a title, which stands alone in its row.
    top = next((at for at, row in enumerate(cells[:_HEADER_REACH]) if sum(map(bool, row)) > 1), 0)
    named = _named_columns(cells[top])
    if named is None and len(used) != 2:
        raise InputError(
            gettext(
                "{source}: expected two columns, a name and what stands for it. Among "
                'more, call those two "nome" and "sostituto".',
                source=table.source,
            )
        )
    old, new = named or (0, 1)
    for at in range(top + 1 if named else 0, len(rows)):
        yield rows[at], cells[at][old], cells[at][new]


def _named_columns(row: Sequence[str]) -> tuple[int, int] | None:
    """If the row is a header: the column of the names, and that of what stands for them."""
    olds = [at for at, cell in enumerate(row) if _OLD.fullmatch(cell)]
    news = [at for at, cell in enumerate(row) if _NEW.fullmatch(cell)]
    if len(row) == 2 and 0 in olds and (1 in news or (row[1] and len(row[0].split()) == 1)):
        return 0, 1
    news = [at for at in news if at not in olds]
    return (olds[0], news[0]) if len(olds) == len(news) == 1 else None
