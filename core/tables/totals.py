"""Rows that summarise the others. A label alone does not make one: Total is a company, and Max a student."""

import numpy as np
from numpy.typing import NDArray

from core.numbers import LARGEST, Floats
from core.tables import numerals
from core.tables.cells import Kind, Mask, matching, simplified
from core.tables.grid import Grid
from core.tables.messages import listed

SUM = r"(?:grand |sub-? ?)?totals?|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt|totale|totaal|somme|suma|итого|合[计計]"
MEAN = r"mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|median"
SPREAD = r"std|st\.? ?dev|std\.? dev|sd|standard deviation|variance|count"
EXTREME = r"min|max|minimum|maximum"
CHECKED_COLUMNS = 8


def drop_totals(grid: Grid, body: Mask) -> list[str]:
    """Take the summary rows out of `body`, and say so."""
    rows = np.flatnonzero(body)
    kinds = grid.kinds[rows]
    total, mean, spread, extreme, phrase = _labelled(grid, body)[:, rows]
    # A last row may also be a total with its label left blank.
    blank = np.zeros(len(rows), dtype=bool)
    convincing = len(rows) > 2 and len(rows) + (kinds[-1] == Kind.VALUE).sum() > 4  # 2, 3, 5 may be chance
    blank[-1] = convincing and ((kinds[:-1] >= Kind.TEXT).all(axis=0) & (kinds[-1] == Kind.EMPTY))[0]
    suspect = total | mean | spread | extreme | phrase | blank
    if not suspect.any() or suspect.all():
        return []
    closing = np.logical_and.accumulate(suspect[::-1])[::-1]
    ordinary = ~(total | phrase | blank | (closing & (mean | spread)))
    is_sum, is_mean, is_extreme = _agreement(grid, rows, ordinary, closing & extreme)
    summary = (total & closing) | ((total | phrase | blank) & is_sum) | (closing & (mean | phrase) & is_mean)
    counted_in = (closing & total & is_sum).any()  # a total that includes Max shows that row to be data
    if not counted_in and (closing & (total | mean | spread | extreme)).sum() > 1:
        summary |= closing & extreme & is_extreme
    if summary[closing].any() or (closing & (mean | spread)).sum() > 1:
        summary |= closing & (mean | spread)
    body[rows[summary]] = False
    notes = grid.skipped(rows[summary], "of totals or averages")
    kept = grid.rows[rows[~summary & (total | (closing & (mean | spread) & ((mean | spread).sum() == 1)))]]
    if len(kept):
        where = listed((f"row {row}" for row in kept), len(kept))
        notes.append(f"Kept {where}: the label suggests a summary, but the numbers do not confirm it.")
    return notes


def _labelled(grid: Grid, body: Mask) -> Mask:
    """For each kind of label, the rows whose first text is one."""
    patterns = [SUM, MEAN, SPREAD, EXTREME, rf"(?:{SUM}|{MEAN})[ :(].*|.* (?:{SUM}|{MEAN})|all|overall"]
    found = np.zeros((len(patterns), len(body)), dtype=bool)
    text = grid.kinds == Kind.TEXT
    first = np.where(body & text.any(axis=1), text.argmax(axis=1), -1)
    for column in np.unique(first[first >= 0]):
        rows = np.flatnonzero(first == column)
        labels = grid.columns[column].iloc[rows].str.strip("*:. ")
        for mask, pattern in zip(found, patterns, strict=True):
            mask[rows] = matching(labels, f"(?i:{pattern})")
    return found


def _agreement(grid: Grid, rows: NDArray[np.intp], ordinary: Mask, extreme: Mask) -> Mask:
    """Which rows hold, in at least half of their numbers, the sum, an average or an extreme of the ordinary rows."""
    hits, counts = np.zeros((3, len(rows))), np.zeros(len(rows))
    is_value = grid.kinds[rows] == Kind.VALUE
    for column in np.flatnonzero(is_value[~ordinary | extreme].any(axis=0))[:CHECKED_COLUMNS]:
        scanned = numerals.scan(simplified(grid.columns[column].iloc[rows]))
        agrees = np.zeros(hits.shape, dtype=bool)
        for mark in numerals.MARKS if scanned.doubtful.any() else ["point"]:
            values = numerals.evaluate(scanned, mark)
            values[~(np.abs(values) <= LARGEST)] = np.nan
            agrees |= _summarises(values, ordinary, extreme)
        hits += agrees
        counts += scanned.readable
    return np.logical_and([2 * hits[0] >= counts, 2 * hits[1] >= counts, hits[2] == counts], counts > 0)


def _summarises(values: Floats, ordinary: Mask, extreme: Mask) -> Mask:
    known = ordinary & ~np.isnan(values)
    others = values[known & ~extreme]
    if not len(others):
        return np.zeros((3, len(values)), dtype=bool)
    running = np.cumsum(np.where(known, values, 0))
    previous = np.maximum.accumulate(np.where(ordinary, 0, np.arange(len(values)) + 1))  # just past each summary
    subtotal = running - np.r_[0, running][np.r_[0, previous[:-1]]]

    def rounds_to(exact: Floats | float) -> Mask:
        near = np.isclose(values, exact, rtol=1e-4, atol=0)
        return np.asarray(near | np.any([values == np.round(exact, places) for places in range(4)], axis=0))

    return np.array(
        [
            rounds_to(running[-1]) | rounds_to(subtotal),
            rounds_to(values[known].mean()) | rounds_to(others.mean()) | rounds_to(np.median(others)),
            (values == others.min()) | (values == others.max()),
        ]
    )
