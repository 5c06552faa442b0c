"""Where the table lies in a grid: its header, its rows, and what surrounds them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.tables.blocks import choose_block
from core.tables.cells import Kind, Mask, matching
from core.tables.grid import Grid, numeric_columns
from core.tables.header import find_header, is_units, repeats
from core.tables.messages import counted, listed
from core.tables.remarks import remarks

NO_ROWS = "There is a header but no rows of data under it."
FULL_MARKS = r"(?i:points possible|max(?:imum)? (?:points|score|marks))"  # the first row of a gradebook


@dataclass
class Layout:
    header: list[str]  # empty where a column has no name
    body: Mask
    notes: list[str]


def find_table(grid: Grid, choices: Mapping[str, str]) -> Layout:
    has_value = (grid.kinds == Kind.VALUE).any(axis=1)
    if not has_value.any():
        if len(grid.rows) == 1:
            raise InputError(NO_ROWS)
        raise InputError("No column holds numbers, so there is nothing to fit.")
    start, stop = choose_block(grid, has_value, choices)
    first = start + int(has_value[start:].argmax())
    header_row = find_header(grid, start, first, stop, choices)
    body = np.zeros(len(grid.rows), dtype=bool)
    body[first if header_row is None else header_row + 1 : stop] = True
    top = int(body.argmax()) if header_row is None else header_row
    notes = grid.skipped(np.arange(top), "above the table")
    numeric = numeric_columns(grid.kinds[body & has_value])

    def drop(positions: NDArray[np.intp], why: str) -> None:
        notes.extend(grid.skipped(positions, why))
        body[positions] = False

    if header_row is None:
        header = [""] * len(grid.columns)
        notes.append(f"Found no header, so row {grid.rows[first]} is data and the columns are numbered.")
    else:
        header = grid.row(header_row)
        units = [row for row in range(header_row + 1, first)[:3] if is_units(grid, row, numeric)]
        for row in [*units, header_row - 1]:  # a merged header cell leaves its name in the row next to this one
            if row >= start and (grid.kinds[row, 1:] == Kind.TEXT).any() and grid.rows[row] >= grid.rows[top] - 1:
                header = [name or other for name, other in zip(header, grid.row(row), strict=True)]
        drop(np.array(units, dtype=np.intp), "of units or further headings")
        drop(repeats(grid, header_row, body), "repeating the header")
    opening = np.flatnonzero(body)[:3]
    drop(opening[matching(grid.columns[0].iloc[opening], FULL_MARKS)], "of full marks")
    if not (body & has_value).any():
        raise InputError(NO_ROWS)
    drop(remarks(grid, body, has_value, numeric), "of remarks")
    drop(np.arange(stop, len(body)), "below the table")
    if blank := int(grid.rows[stop - 1] - grid.rows[top]) - (stop - 1 - top):
        notes.append(f"Skipped {counted(blank, 'blank row')}.")
    notes += _check_lengths(grid, body, header_row)
    return Layout(header, body, notes)


def _check_lengths(grid: Grid, body: Mask, header_row: int | None) -> list[str]:
    """A row of the wrong length may have its cells under the wrong names."""
    filled = grid.kinds != Kind.EMPTY
    ends = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    if header_row is None:
        expected = int(np.bincount(grid.lengths[body]).argmax())
        needed = min(expected, int(ends[body].max()))
    else:
        expected, needed = int(grid.lengths[header_row]), int(ends[header_row])
    long, short = body & (ends > expected), body & (grid.lengths < needed)
    if grid.separator == " ":
        long |= body & (ends != needed) & (grid.kinds == Kind.VALUE).any(axis=1)
    if long.any():
        row = int(long.argmax())
        raise InputError(
            f"There are {counted(int(ends[row]), 'cell')} in {grid.describe(row)}, but the table has "
            f"{counted(needed, 'column')}. Give each column one name and one cell a row, and put quotes around "
            "any cell that contains the separator."
        )
    rows = listed((f"row {row}" for row in grid.rows[short]), int(short.sum()))
    return [f"Took the last cells as missing where a row ends early: {rows}."] if short.any() else []
