"""Rows of prose among or below the data."""

import numpy as np
from numpy.typing import NDArray

from core.tables.cells import Kind, Mask, matching
from core.tables.grid import Grid

REMARK = r"(?i:#(?: .*)?|```.*|[*†©].*|[^:]*[a-z]:(?: .*)?|(?:source|note)s?\b.*)"


def remarks(grid: Grid, body: Mask, has_value: Mask, numeric: Mask) -> NDArray[np.intp]:
    """Footnotes, comments and section titles. A name with nothing beside it is not one: its numbers are missing."""
    filled = grid.kinds != Kind.EMPTY
    left = int(filled[body].any(axis=0).argmax())
    rows = np.flatnonzero(body & filled[:, left] & (grid.kinds[:, left] != Kind.VALUE))
    if not len(rows):
        return rows
    labels = grid.columns[left].iloc[rows]
    worded = matching(labels, REMARK) & (grid.kinds[rows, left] == Kind.TEXT)
    last = np.flatnonzero(body & has_value)[-1]
    apart = (rows > last) & (grid.rows[rows] - grid.rows[last] > rows - last)
    remark = ~has_value[rows] & (worded | apart | matching(labels, r"[-=_]{4,}"))
    if filled[body].any(axis=0).sum() > 1:
        alone = (filled[rows].sum(axis=1) == 1) & (grid.kinds[rows, left] == Kind.TEXT)
        sentence = (rows > last) & matching(labels, r"\S+(?: \S+){3,}")
        remark |= alone & (numeric[left] | sentence)
    # Export details, such as “Saved:” beside a date, may close the file. They do have values.
    positions = np.flatnonzero(body)
    gaps = positions[1:][np.diff(grid.rows[positions]) > np.diff(positions)]
    odd = numeric[left] | (grid.lengths[rows] < grid.lengths[positions[0]])
    pair = (rows >= gaps[-1] if len(gaps) else False) & odd & (filled[rows].sum(axis=1) <= 2)
    detail = np.zeros(len(body), dtype=bool)
    detail[rows] = remark | ((pair | matching(labels, r"#(?: .*)?|.*:")) & (grid.kinds[rows, left] == Kind.TEXT))
    closing = positions[np.logical_and.accumulate(detail[positions][::-1])[::-1]]
    return np.union1d(rows[remark], closing if 2 * has_value[closing].sum() < has_value[body].sum() else rows[:0])
