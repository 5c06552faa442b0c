"""The rows that a page works on: the chosen columns of a dataset, with the user's edits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from core import InputError
from core.features import is_text
from core.numbers import EXACT_ROWS, Array, as_written, digits, floats
from ui import datasets, room, text
from ui.datasets import ROW_NUMBER, Dataset
from ui.state import Edit, S, State, change
from ui.workspace import remembered

MOST_DRAWN = 1000
MOST_CELLS = 5_000_000
_EXTREMES = 10


@dataclass(frozen=True, eq=False)
class Rows:
    ids: Array  # each row's place in the dataset
    columns: dict[str, Array]  # all exact or all floats, but for categories, which are text
    dropped: int
    edited: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.ids)

    def numeric(self, name: str) -> Array:
        if is_text(self.columns[name]):
            raise InputError(f"The column “{name}” holds text, and numbers are needed here.")
        return self.columns[name]

    @cached_property
    def drawn(self) -> Array:
        """The positions of the rows to draw: all, or a sample with each column's extremes and the edited rows."""
        if len(self) <= MOST_DRAWN:
            return np.arange(len(self))
        keep = [np.flatnonzero(np.isin(self.ids, self.edited))]
        numeric = [column for column in self.columns.values() if column.dtype.kind == "f"]
        # A point can stand far from the trend without being extreme in either column.
        for values in [*numeric[:8], *_diagonals(numeric)]:
            order = np.argpartition(values, [_EXTREMES, -_EXTREMES])
            keep += [order[:_EXTREMES], order[-_EXTREMES:]]
        sample = np.random.default_rng(0).choice(len(self), MOST_DRAWN, replace=False)
        chosen = dict.fromkeys(np.concatenate([*keep, sample]).tolist())
        return np.sort(list(chosen)[:MOST_DRAWN])

    @property
    def note(self) -> str:
        words = f"{text.count(len(self), 'row')}."
        if self.dropped:
            words += f" {text.count(self.dropped, 'row')} dropped for missing values."
        if len(self) > MOST_DRAWN:
            words += f" A sample of {MOST_DRAWN:,} is drawn, with the extremes; every number uses all rows."
        return words


def _diagonals(columns: list[Array]) -> list[Array]:
    if len(columns) < 2:
        return []
    first, last = (column / (column.std() or 1) for column in (columns[0], columns[-1]))
    return [first + last, first - last]


def select(state: State, names: Sequence[str]) -> Rows:
    dataset, names = datasets.load(state), tuple(dict.fromkeys(names))
    if (cells := len(dataset.frame) * len(names)) > MOST_CELLS:
        raise InputError(f"A view can use at most {MOST_CELLS:,} cells of a table. Choose fewer columns.")
    room.reserve(cells)
    return _select(dataset, state.edits, state.removed, names)


def length(dataset: Dataset, edits: tuple[Edit, ...]) -> int:
    """The number of rows, counting those added."""
    rows = max([len(dataset.frame), *(row + 1 for row, _, _ in edits)])
    if rows > len(dataset.frame) + 2000:
        raise InputError("This view edits rows that the dataset does not have.")
    return rows


@remembered
def _select(dataset: Dataset, edits: tuple[Edit, ...], removed: tuple[int, ...], names: tuple[str, ...]) -> Rows:
    size = length(dataset, edits)
    columns = {name: dataset.column(name, size) for name in names}
    numeric = [name for name in names if columns[name].dtype.kind == "f"]
    cells = {(row, name): value for row, name, value in edits if name in numeric}
    for (row, name), value in cells.items():
        columns[name][row] = np.nan if value is None else float(value)

    present = np.ones(size, dtype=bool)
    present[[row for row in removed if row < size]] = False
    complete = present.copy()
    for name, column in columns.items():
        complete &= ~np.isnan(column) if name in numeric else column != ""
    ids = np.flatnonzero(complete)
    if not len(ids):
        wanted = " and ".join(f"“{name}”" for name in names)
        raise InputError(f"No row has a value for {wanted}. At least one must.")
    columns = {name: column[ids] for name, column in columns.items()}
    if len(ids) <= EXACT_ROWS:
        columns |= _exact({name: columns[name] for name in numeric}, ids, {**dataset.exact, **cells})
    return Rows(ids, columns, int(present.sum()) - len(ids), tuple(sorted({row for row, _ in cells})))


def _exact(columns: dict[str, Array], ids: Array, known: Mapping[tuple[int, str], Fraction | None]) -> dict[str, Array]:
    """The columns as fractions if every cell was typed or is a short decimal, and nothing otherwise."""
    exact = {}
    for name, column in columns.items():
        given = [known.get((int(row), name)) for row in ids]
        written = as_written(np.where([value is None for value in given], column, 0))
        if written is None:
            return {}
        exact[name] = np.array([w if g is None else g for g, w in zip(given, written, strict=True)], dtype=object)
    # Many unrelated denominators would make every sum slow, and too long to read.
    return exact if digits(np.array([*exact.values()])) <= 30 else {}


def like(column: Array, values: Sequence[Fraction]) -> Array:
    """Numbers from the state, exact if `column` is."""
    return np.array(values, dtype=object) if column.dtype == object else floats(values)


def rescaled(column: Array, scale: Fraction, shift: Fraction) -> Array:
    if scale == 1 and shift == 0:
        return column
    factor, offset = like(column, [scale, shift])
    return np.asarray(column * factor + offset)


def unscaled(value: Fraction, scale: Fraction, shift: Fraction) -> Fraction:
    if scale == 0:
        raise InputError("With a scale of 0 every value is the same, so none can be moved.")
    return (value - shift) / scale


def rescaled_name(name: str, scale: Fraction, shift: Fraction) -> str:
    scaled = name if scale == 1 else f"{text.typed(scale)} × {name}"
    return f"{scaled} {'+' if shift > 0 else '−'} {text.typed(abs(shift))}" if shift else scaled


def set_cells(state: S, row: int, cells: Mapping[str, Fraction | None]) -> S:
    kept = [edit for edit in state.edits if edit[0] != row or edit[1] not in cells]
    return change(state, edits=[*kept, *((row, name, value) for name, value in cells.items() if name != ROW_NUMBER)])


def add_row(state: S, cells: Mapping[str, Fraction | None]) -> S:
    return set_cells(state, length(datasets.load(state), state.edits), cells)


def remove_row(state: S, row: int) -> S:
    return change(state, removed=sorted({*state.removed, row}))
