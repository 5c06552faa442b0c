"""The body of a table, turned into named columns of numbers or of text."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np
import pandas as pd

from core.errors import InputError
from core.numbers import EXACT_ROWS, LARGEST, Floats
from core.tables import numerals
from core.tables.cells import CLOCK, DATE, Cells, Kind, Mask, matching, simplified
from core.tables.dates import read_clock, read_dates
from core.tables.grid import Grid
from core.tables.layout import Layout
from core.tables.messages import counted, listed, located, quoted

Fractions = dict[tuple[int, str], Fraction]


class _Column:
    """One column's cells, and which of them look like values."""

    def __init__(self, grid: Grid, position: int, body: Mask | slice, name: str) -> None:
        self.name = name
        self.cells: Cells = grid.columns[position].iloc[body]
        self.kinds = grid.kinds[body, position]
        self.is_value = self.kinds == Kind.VALUE
        self.stored = None if grid.stored is None else grid.stored[body, position][self.is_value]
        self.present = int((self.kinds >= Kind.TEXT).sum())

    def values(self) -> Cells:
        return simplified(self.cells if self.is_value.all() else self.cells[self.is_value])

    def is_mostly(self, found: Mask) -> bool:
        return bool(2 * found.sum() > self.present)


def read_columns(grid: Grid, layout: Layout, choices: Mapping[str, str]) -> tuple[pd.DataFrame, list[str], Fractions]:
    rows = np.flatnonzero(layout.body)
    body = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else layout.body  # a view, if it can
    used = (grid.kinds[body] != Kind.EMPTY).any(axis=0)
    notes = []
    if empty := [quoted(name) for name, is_used in zip(layout.header, used, strict=True) if name and not is_used]:
        notes.append(f"Skipped {counted(len(empty), 'empty column')}: {listed(empty, len(empty))}.")
    positions = np.flatnonzero(used).tolist()
    names = _names([layout.header[position] for position in positions], notes)
    columns = [_Column(grid, position, body, name) for position, name in zip(positions, names, strict=True)]
    scans = [numerals.scan(c.values(), c.stored) if c.is_mostly(c.is_value) else None for c in columns]
    scans = [scan if scan and c.is_mostly(scan.readable) else None for c, scan in zip(columns, scans, strict=True)]
    evidence = set().union(*(scan.evidence for scan in scans if scan))

    data: dict[str, Floats | pd.api.extensions.ExtensionArray] = {}
    fractions: Fractions = {}
    for column, scan in zip(columns, scans, strict=True):
        name = column.name
        if scan:
            mark = numerals.decimal_mark(scan, name, evidence, grid.separator, choices)
            values, how = numerals.evaluate(scan, mark), numerals.conversions(scan, mark)
        else:
            values, unit, phrase = _read_times(column, choices)
            name, how = _unused(f"{name} ({unit})", {*names, *data}), [phrase]
        values[~(np.abs(values) <= LARGEST)] = np.nan
        if np.isnan(values).all():
            data[column.name] = column.cells.where(column.kinds != Kind.EMPTY).array
            if 0 < column.present <= 4 * column.is_value.sum():
                notes.append(f"Kept column {quoted(column.name)} as text: too few cells are numbers of one kind.")
            continue
        data[name] = full = np.full(len(rows), np.nan)
        full[column.is_value] = values
        if how:
            notes.append(f"In column {quoted(column.name)}, read {'; '.join(how)}.")
        notes += _missing(column, np.isnan(full))
        if scan and len(rows) <= EXACT_ROWS:
            exact = scan.fraction & ~np.isnan(values)
            for row, text in zip(np.flatnonzero(column.is_value)[exact], scan.digits[exact], strict=True):
                fractions[int(row), name] = Fraction(text.replace(" ", ""))
    if not any(isinstance(values, np.ndarray) for values in data.values()):
        column = max(columns, key=lambda column: int(column.is_value.sum()))
        raise InputError(
            "No column holds mostly numbers in one unit, so there is nothing to fit. "
            f"Column {quoted(column.name)} has {located(column.cells)}."
        )
    return pd.DataFrame(data, copy=False), notes, fractions


def _read_times(column: _Column, choices: Mapping[str, str]) -> tuple[Floats, str, str]:
    if column.is_mostly(column.is_value):
        cells = column.values()
        if column.is_mostly(matching(cells, DATE)):
            days, unit, how = read_dates(cells, column.name, choices)
            if column.is_mostly(~np.isnan(days)):
                return days, unit, how
        elif column.is_mostly(matching(cells, CLOCK)):
            return read_clock(cells)
    return np.empty(0), "", ""


def _missing(column: _Column, missing: Mask) -> list[str]:
    if not missing.any():
        return []
    reasons = {
        "": column.kinds == Kind.MISSING,
        " (not readable like the rest, or beyond 1e100)": missing & (column.kinds >= Kind.TEXT),
    }
    notes = [
        f"In column {quoted(column.name)}, treated {counted(int(mask.sum()), 'cell')} as missing{why}: "
        f"{located(column.cells[mask])}."
        for why, mask in reasons.items()
        if mask.any()
    ]
    if len(rows := column.cells.index[column.kinds == Kind.EMPTY]):
        where = listed((f"row {row}" for row in rows), len(rows))
        notes.append(f"Column {quoted(column.name)} has {counted(len(rows), 'empty cell')}: {where}.")
    return notes


def _names(header: list[str], notes: list[str]) -> list[str]:
    names: list[str] = []
    taken = set(header)
    for number, typed in enumerate(header, start=1):
        name = typed if typed and typed not in names else _unused(typed or f"column {number}", taken)
        if name != typed and any(header):
            notes.append(f"A column with {'a repeated' if typed else 'no'} name is called {quoted(name)}.")
        names.append(name)
        taken.add(name)
    return names


def _unused(name: str, taken: set[str]) -> str:
    candidates = (f"{name} ({copy})" if copy > 1 else name for copy in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)
