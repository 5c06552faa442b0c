"""Which row names the columns, and which others say more about them."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from core.tables.cells import CURRENCY, DATE, Kind, Mask
from core.tables.grid import Grid, numeric_columns
from core.tables.messages import ask
from core.tables.remarks import REMARK

HEADING_ROWS = 100  # rows above the first number in which the header is sought
UNIT_OR_RULE = rf"[(\[].*[)\]]|{CURRENCY}|%|```.*|[-=:+_ ]*"


def find_header(grid: Grid, start: int, first: int, stop: int, choices: Mapping[str, str]) -> int | None:
    """The row of column names: above `first`, the first row with a number, or that row itself."""
    values = grid.kinds[first] == Kind.VALUE
    width = int((grid.kinds[first] != Kind.EMPTY).sum())
    left = int((grid.kinds[first:stop] != Kind.EMPTY).any(axis=0).argmax())

    def merit(row: int) -> tuple[int, bool, int, int]:
        cells = grid.row(row)
        over_values = {name for name, value in zip(cells, values, strict=True) if value} - {""}
        gaps = int(grid.rows[row]) - row  # of two equal rows, the one after a blank row is nearer the data
        return len(over_values), not re.fullmatch(REMARK, cells[left]), len(set(cells[left + 1 :]) - {""}), gaps

    named = (grid.kinds[:first] == Kind.TEXT) | (grid.kinds[:first] == Kind.MISSING)
    rows = [row for row in range(start, first)[-HEADING_ROWS:] if (grid.kinds[row] == Kind.TEXT).any()]
    if width == 1 and not named[start:, left + 1 :].any():  # one column: the name is the last of the titles
        rows = [row for row in rows if not re.fullmatch(UNIT_OR_RULE, grid.row(row)[left])][-1:]
    else:
        rows = [row for row in rows if named[row, left + 1 :].any() and 2 * named[row].sum() >= width]
    best = max(rows, key=merit, default=None)
    if best is not None and (named[best, values].all() or not _names_columns(grid, first, stop, choices, True)):
        return best
    return first if best is not None or _names_columns(grid, first, stop, choices, False) else None


def _names_columns(grid: Grid, row: int, stop: int, choices: Mapping[str, str], has_rival: bool) -> bool:
    """Whether a row with numbers in it is the header all the same, as `country, 2019, 2020` is."""
    if row + 1 == stop:
        return False
    kinds, cells, below = grid.kinds[row], grid.row(row), grid.row(row + 1)
    numeric = numeric_columns(grid.kinds[row + 1 : stop])
    words = int((numeric & (kinds == Kind.TEXT)).sum())
    pairs = [(cells[column], below[column]) for column in np.flatnonzero(numeric & (kinds == Kind.VALUE))]
    period = rf"(?:19|20)[0-9]{{2}}|{DATE}"
    periods = all(re.fullmatch(period, name) and not re.fullmatch(period, cell) for name, cell in pairs)
    if periods and (words or len(pairs) > 1):
        return True
    if has_rival:
        return False
    if words >= max(len(pairs), 2):
        return True
    names = [name for name, _ in pairs]
    counting = any(names == [str(origin + i) for i in range(len(names))] for origin in (0, 1))
    if words or (counting and kinds[0] != Kind.VALUE and len(names) > (2 if cells[0] else 1)):
        options = {"yes": "It holds the column names", "no": "It is data"}
        why = f"The first row of the table, {grid.describe(row)}, could be a header or data."
        return ask(choices, "header", options, why) == "yes"
    return False


def is_units(grid: Grid, row: int, numeric: Mask) -> bool:
    """Whether a row between the header and the first number says more about the columns, and is no observation."""
    kinds, cells = grid.kinds[row], grid.row(row)
    if all(re.fullmatch(UNIT_OR_RULE, cell) for cell in cells):
        return True
    words = {cell for cell, kind in zip(cells, np.where(numeric, kinds, 0), strict=True) if kind == Kind.TEXT}
    return len(words) > 1 or bool(words and len(cells) > 1 and not (kinds[~numeric] == Kind.TEXT).any())


def repeats(grid: Grid, header_row: int, body: Mask) -> NDArray[np.intp]:
    rows = np.flatnonzero(body & (grid.kinds == grid.kinds[header_row]).all(axis=1))
    for column in grid.columns:
        if len(rows):
            rows = rows[(column.iloc[rows].str.lower() == column.iloc[[header_row]].str.lower().iloc[0]).to_numpy()]
    return rows
