"""Which rows hold the table, where export details or other tables share the file."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from core.tables.cells import Kind, Mask, matching
from core.tables.grid import Grid
from core.tables.messages import ask
from core.tables.remarks import REMARK

MAX_BLOCKS = 20  # places examined where another table may start


def choose_block(grid: Grid, has_value: Mask, choices: Mapping[str, str]) -> tuple[int, int]:
    filled = (grid.kinds != Kind.EMPTY).sum(axis=1)
    valued = np.flatnonzero(has_value)
    first = int(valued[0])
    names = [grid.row(row) for row in range(first)[-3:]]
    headed = bool((grid.kinds[:first, 1:] == Kind.TEXT).any())
    widest = np.maximum.accumulate(filled)
    cuts = [0]
    # Another table may start wherever words interrupt the rows of numbers.
    for after in np.flatnonzero(np.diff(valued) > 1)[: 10 * MAX_BLOCKS]:
        above, below = int(valued[after]), int(valued[after + 1])
        heading = above + 1 + int(filled[above + 1 : below].argmax())
        covered = grid.kinds[heading, grid.kinds[below] == Kind.VALUE] == Kind.TEXT
        if filled[heading] < 2 or covered.mean() <= 0.5 or len(cuts) == MAX_BLOCKS:
            continue
        cells = grid.row(heading)
        if cells in names or len(set(cells) - {""}) < filled[heading]:
            continue
        apart = grid.rows[heading] - grid.rows[above] > heading - above  # a blank row lies between
        wider = filled[heading] > widest[above] + (headed and covered.sum() < 2)
        reordered = any(sorted(cells) == sorted(row) for row in names)
        first_header = not headed and len(cuts) == 1 and 2 * after < len(valued) - 1  # with most numbers below it
        if apart or wider or reordered or first_header:
            cuts.append(above + 1)
    blocks = list(pairwise([*cuts, len(filled)]))
    if len(blocks) == 1:
        return blocks[0]
    main = max(blocks, key=lambda block: (grid.kinds[slice(*block)] == Kind.VALUE).sum())

    def is_details(start: int, stop: int) -> bool:
        """Whether these rows are a few pairs of a label and its value."""
        rows = start + np.flatnonzero(has_value[start:stop])
        if len(rows) > 20 or filled[rows].max() > 2:
            return False
        labelled = (filled[rows] == 1) | (grid.kinds[rows, 0] == Kind.TEXT)
        narrower = filled[slice(*main)].max() > 2
        apart = start == 0 and not headed and grid.rows[stop] - grid.rows[stop - 1] > 1
        return bool((labelled.all() and (narrower or apart)) or matching(grid.columns[0].iloc[rows], REMARK).all())

    tables = [block for block in blocks if block == main or not is_details(*block)]
    if len(tables) == 1:
        return main
    spans = {f"{grid.rows[start]}-{grid.rows[stop - 1]}": (start, stop) for start, stop in tables}
    options = {span: f"The table in rows {span.replace('-', ' to ')}" for span in spans} | {"all": "All one table"}
    why = f"A second table seems to start at {grid.describe(tables[1][0])}."
    return spans.get(ask(choices, "table", options, why), (0, len(filled)))
