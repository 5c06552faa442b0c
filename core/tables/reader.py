"""From a file's bytes to a table: grid, then layout, then columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from core.errors import InputError
from core.tables.columns import Fractions, read_columns
from core.tables.grid import Grid
from core.tables.layout import find_table
from core.tables.limits import MAX_BYTES, MEGABYTE, check_size
from core.tables.messages import Ambiguous, listed, quoted
from core.tables.text import read_text
from core.tables.totals import drop_totals
from core.tables.workbook import Workbook

SHEETS_TRIED = 20


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame = field(repr=False)  # the rows are private, so they stay out of any printed Table
    notes: tuple[str, ...] = field(default=(), repr=False)
    sheets: tuple[str, ...] = ()
    fractions: Fractions = field(default_factory=dict, repr=False)
    sheet: str | None = None


def read_table(data: bytes, filename: str, choices: Mapping[str, str] | None = None) -> Table:
    """The table in a text file or a workbook. `choices` holds a sheet's name and the answers to `Ambiguous`."""
    choices = choices or {}
    if len(data) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit.")
    if not data.strip():
        raise InputError("The file is empty.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls workbook, or one with a password. Save it as plain .xlsx or as CSV.")
    try:
        if data.startswith(b"PK\x03\x04"):
            return _from_workbook(Workbook(data), choices)
        return _from_grid(read_text(data, filename, choices), choices)
    except MemoryError:
        raise InputError("The server has too little memory for this table. Try fewer rows or columns.") from None


def _from_grid(grid: Grid, choices: Mapping[str, str]) -> Table:
    layout = find_table(grid, choices)
    totals = drop_totals(grid, layout.body)
    check_size(int(layout.body.sum()), len(grid.columns))
    frame, notes, fractions = read_columns(grid, layout, choices)
    return Table(frame, (*grid.notes, *layout.notes, *totals, *notes, *_unlabelled_total(frame)), fractions=fractions)


def _unlabelled_total(frame: pd.DataFrame) -> list[str]:
    columns = [column.to_numpy() for _, column in frame.items() if column.dtype == np.float64]
    if len(frame) < (4 if len(columns) > 1 else 5):  # 1, 2, 3 is no total
        return []
    if all(values[-1] and np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-9, atol=0) for values in columns):
        return ["Kept the last row, though it equals the sum of the others. If it is a total, delete it."]
    return []


def _from_workbook(book: Workbook, choices: Mapping[str, str]) -> Table:
    if "sheet" not in choices:
        names = sorted(book.sheets, key=lambda name: name in book.hidden)[:SHEETS_TRIED]
    elif choices["sheet"] in book.sheets:
        names = [choices["sheet"]]
    else:
        raise InputError(f"The workbook has no sheet named {quoted(choices['sheet'])}.")
    tables: list[Table] = []
    refusals: list[str] = []
    for name in names:
        try:
            tables.append(replace(_from_grid(book.grid(name), choices), sheets=book.sheets, sheet=name))
        except Ambiguous:
            raise
        except InputError as error:
            refusals.append(f"Sheet {quoted(name)}: {error}")
            continue
        if len(tables[-1].frame) > 1:  # a cover sheet may hold a lone date or number
            break
    if not tables:
        raise InputError(" ".join(refusals[:3]) or "The workbook has no sheets of cells.")
    table = max(tables, key=lambda table: len(table.frame))
    if others := [quoted(name) for name in book.sheets if name != table.sheet]:
        note = f"Read sheet {quoted(str(table.sheet))}, and not {listed(others, len(others))}."
        return replace(table, notes=(note, *refusals[:3], *table.notes))
    return table
