"""A file's non-blank rows as columns of text, before anything is known about their meaning."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.errors import InputError
from core.tables.cells import Cells, Kind, Mask, kinds_of
from core.tables.limits import SPARE_ROWS, check_size
from core.tables.messages import counted, listed, quoted

BATCH = 300_000  # cells held as Python strings at one time


@dataclass
class Grid:
    columns: list[Cells]
    rows: NDArray[np.int64]  # the number of each row in the file, from 1
    lengths: NDArray[np.int64]  # how many cells each row was written with
    kinds: NDArray[np.int8]  # indexed [row, column]
    separator: str = ""
    stored: Mask | None = None  # the cells that a workbook holds as numbers, whose point is never a thousands mark
    notes: list[str] = field(default_factory=list)

    def row(self, position: int) -> list[str]:
        return [column.array[position] for column in self.columns]

    def describe(self, position: int) -> str:
        return f"row {self.rows[position]} ({quoted(', '.join(filter(None, self.row(position))))})"

    def skipped(self, positions: NDArray[np.intp], why: str) -> list[str]:
        examples = listed(map(self.describe, positions), len(positions))
        return [f"Skipped {counted(len(positions), 'row')} {why}: {examples}."] if len(positions) else []


def grid_of(records: Iterable[Sequence[str]]) -> Grid:
    """Gather rows of any lengths, stopping as soon as they pass a limit."""
    numbers, lengths = array("q"), array("q")

    def batches() -> Iterator[list[Sequence[str]]]:
        batch: list[Sequence[str]] = []
        width = 0
        for number, record in enumerate(records, start=1):
            if not "".join(record).strip():
                continue
            numbers.append(number)
            lengths.append(len(record))
            if len(record) > width and not any(record[width:]):  # spreadsheets pad rows with empty cells
                record = record[:width]
            width = max(width, len(record))
            batch.append(record)
            if len(batch) * width >= BATCH:
                check_size(len(numbers), width, SPARE_ROWS)
                yield batch
                batch = []
        check_size(len(numbers), width, SPARE_ROWS)
        yield batch

    blocks = [_Block(batch) for batch in batches() if batch]
    if not blocks:
        raise InputError("There is nothing to read: every cell is empty.")
    width = max(block.kinds.shape[1] for block in blocks)
    index = pd.Index(np.array(numbers))
    columns = [
        pd.concat([block.column(j) for block in blocks], ignore_index=True).set_axis(index) for j in range(width)
    ]
    kinds = np.vstack([np.pad(block.kinds, [(0, 0), (0, width - block.kinds.shape[1])]) for block in blocks])
    return Grid(columns, np.array(numbers), np.array(lengths), kinds)


class _Block:
    """Some rows, packed column after column into one array, so that width costs no more than height."""

    def __init__(self, rows: list[Sequence[str]]) -> None:
        self.height = len(rows)
        self.cells = pd.Series(list(chain.from_iterable(zip_longest(*rows, fillvalue=""))), dtype="str").str.strip()
        self.kinds = kinds_of(self.cells).reshape(-1, self.height).T

    def column(self, position: int) -> Cells:
        if position >= self.kinds.shape[1]:
            return pd.Series([""] * self.height, dtype="str")
        return self.cells.iloc[position * self.height : (position + 1) * self.height]


def numeric_columns(kinds: NDArray[np.int8]) -> Mask:
    return np.asarray((kinds == Kind.VALUE).sum(axis=0) > (kinds == Kind.TEXT).sum(axis=0))
