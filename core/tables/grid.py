"""A file's non-blank rows as columns of text, before anything is known about their meaning."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.errors import InputError
from core.tables.cells import Cells, Mask, kinds_of
from core.tables.limits import SPARE_ROWS, check_size

BATCH = 200_000  # cells held as Python strings at one time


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

    parts = [(len(batch), [_text(cells) for cells in zip_longest(*batch, fillvalue="")]) for batch in batches()]
    if not numbers:
        raise InputError("There is nothing to read: every cell is empty.")
    rows = np.array(numbers)
    index = pd.Index(rows)
    columns = []
    while any(part for _, part in parts):
        pieces = [part.pop(0) if part else _text([""] * height) for height, part in parts if height]
        columns.append((pd.concat(pieces) if len(pieces) > 1 else pieces[0]).set_axis(index))
    return Grid(columns, rows, np.array(lengths), np.column_stack([kinds_of(column) for column in columns]))


def _text(cells: Sequence[str]) -> Cells:
    return pd.Series(cells, dtype="str").str.strip()
