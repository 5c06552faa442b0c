"""Where the table lies in a grid: its header, its rows, and what surrounds them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.tables.cells import CURRENCY, DATE, Kind, Mask, matching
from core.tables.grid import Grid
from core.tables.messages import ask, counted, listed, quoted

MAX_BLOCKS = 20  # places examined where another table may start
HEADING_ROWS = 100  # rows above the first number in which the header is sought
NO_ROWS = "There is a header but no rows of data under it."
REMARK = r"(?i:#(?: .*)?|```.*|[*†©].*|[^:]*[a-z]:(?: .*)?|(?:source|note)s?\b.*)"
FULL_MARKS = r"(?i:points possible|max(?:imum)? (?:points|score|marks))"  # the first row of a gradebook
UNIT_OR_RULE = rf"[(\[].*[)\]]|{CURRENCY}|%|```.*|[-=:+_ ]*"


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
    start, stop = _choose_block(grid, has_value, choices)
    first = start + int(has_value[start:].argmax())
    header_row = _header_row(grid, start, first, stop, choices)
    body = np.zeros(len(grid.rows), dtype=bool)
    body[first if header_row is None else header_row + 1 : stop] = True
    top = int(body.argmax()) if header_row is None else header_row
    notes = skipped(grid, np.arange(top), "above the table")
    numeric = _numeric_columns(grid.kinds[body & has_value])

    def drop(positions: NDArray[np.intp], why: str) -> None:
        notes.extend(skipped(grid, positions, why))
        body[positions] = False

    if header_row is None:
        header = [""] * len(grid.columns)
        notes.append(f"Found no header, so row {grid.rows[first]} is data and the columns are numbered.")
    else:
        header = grid.row(header_row)
        units = [row for row in range(header_row + 1, first)[:3] if _is_units(grid, row, numeric)]
        for row in [*units, header_row - 1]:  # a merged header cell leaves its name in the row next to this one
            if row >= start and (grid.kinds[row, 1:] == Kind.TEXT).any() and grid.rows[row] >= grid.rows[top] - 1:
                header = [name or other for name, other in zip(header, grid.row(row), strict=True)]
        drop(np.array(units, dtype=np.intp), "of units or further headings")
        drop(_repeats(grid, header_row, body), "repeating the header")
    opening = np.flatnonzero(body)[:3]
    drop(opening[matching(grid.columns[0].iloc[opening], FULL_MARKS)], "of full marks")
    if not (body & has_value).any():
        raise InputError(NO_ROWS)
    drop(_remarks(grid, body, has_value, numeric), "of remarks")
    drop(np.arange(stop, len(body)), "below the table")
    if blank := int(grid.rows[stop - 1] - grid.rows[top]) - (stop - 1 - top):
        notes.append(f"Skipped {counted(blank, 'blank row')}.")
    notes += _check_lengths(grid, body, header_row)
    return Layout(header, body, notes)


def skipped(grid: Grid, positions: NDArray[np.intp], why: str) -> list[str]:
    examples = listed((_describe(grid, position) for position in positions), len(positions))
    return [f"Skipped {counted(len(positions), 'row')} {why}: {examples}."] if len(positions) else []


def _describe(grid: Grid, position: int) -> str:
    return f"row {grid.rows[position]} ({quoted(', '.join(filter(None, grid.row(position))))})"


def _numeric_columns(kinds: NDArray[np.int8]) -> Mask:
    return np.asarray((kinds == Kind.VALUE).sum(axis=0) > (kinds == Kind.TEXT).sum(axis=0))


def _choose_block(grid: Grid, has_value: Mask, choices: Mapping[str, str]) -> tuple[int, int]:
    """The rows of the table, where export details or other tables share the file."""
    filled = (grid.kinds != Kind.EMPTY).sum(axis=1)
    valued = np.flatnonzero(has_value)
    first = int(valued[0])
    names = [grid.row(row) for row in range(first)[-3:]]
    headed = bool((grid.kinds[:first, 1:] == Kind.TEXT).any())
    widest = np.maximum.accumulate(filled)
    cuts = [0]
    for after in np.flatnonzero(np.diff(valued) > 1)[: 10 * MAX_BLOCKS]:
        above, below = int(valued[after]), int(valued[after + 1])
        heading = above + 1 + int(filled[above + 1 : below].argmax())
        covered = grid.kinds[heading, grid.kinds[below] == Kind.VALUE] == Kind.TEXT
        if filled[heading] < 2 or covered.mean() <= 0.5 or len(cuts) == MAX_BLOCKS:
            continue
        cells = grid.row(heading)
        if cells in names or len(set(cells) - {""}) < filled[heading]:
            continue
        apart = grid.rows[heading] - grid.rows[above] > 1 and grid.rows[heading] - grid.rows[above] > heading - above
        wider = filled[heading] > widest[above] + (headed and covered.sum() < 2)
        reordered = any(sorted(cells) == sorted(row) for row in names)
        if apart or wider or reordered or (not headed and len(cuts) == 1 and 2 * after < len(valued) - 1):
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
    why = f"A second table seems to start at {_describe(grid, tables[1][0])}."
    return spans.get(ask(choices, "table", options, why), (0, len(filled)))


def _header_row(grid: Grid, start: int, first: int, stop: int, choices: Mapping[str, str]) -> int | None:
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
    numeric = _numeric_columns(grid.kinds[row + 1 : stop])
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
        why = f"The first row of the table, {_describe(grid, row)}, could be a header or data."
        return ask(choices, "header", options, why) == "yes"
    return False


def _is_units(grid: Grid, row: int, numeric: Mask) -> bool:
    """Whether a row between the header and the first number says more about the columns, and is no observation."""
    kinds, cells = grid.kinds[row], grid.row(row)
    if all(re.fullmatch(UNIT_OR_RULE, cell) for cell in cells):
        return True
    words = {cell for cell, kind in zip(cells, np.where(numeric, kinds, 0), strict=True) if kind == Kind.TEXT}
    return len(words) > 1 or bool(words and len(cells) > 1 and not (kinds[~numeric] == Kind.TEXT).any())


def _repeats(grid: Grid, header_row: int, body: Mask) -> NDArray[np.intp]:
    rows = np.flatnonzero(body & (grid.kinds == grid.kinds[header_row]).all(axis=1))
    for column in grid.columns:
        if len(rows):
            rows = rows[(column.iloc[rows].str.lower() == column.iloc[[header_row]].str.lower().iloc[0]).to_numpy()]
    return rows


def _remarks(grid: Grid, body: Mask, has_value: Mask, numeric: Mask) -> NDArray[np.intp]:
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
            f"There are {counted(int(ends[row]), 'cell')} in {_describe(grid, row)}, but the table has "
            f"{counted(needed, 'column')}. Give each column one name and one cell a row, and put quotes around "
            "any cell that contains the separator."
        )
    rows = listed((f"row {row}" for row in grid.rows[short]), int(short.sum()))
    return [f"Took the last cells as missing where a row ends early: {rows}."] if short.any() else []
