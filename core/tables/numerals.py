"""Numbers as people write them: decimal commas, thousands marks, currency, units and fractions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.numbers import Floats, floats
from core.tables.cells import (
    BEFORE,
    CURRENCY,
    DIGITS,
    EXPONENT,
    FRACTION,
    NUMBER,
    PLAIN,
    Cells,
    Mask,
    matching,
    without,
)
from core.tables.messages import ask, located, quoted


def _spelling(decimal: str, group: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:[{group}][0-9]{{3}})+|(?:[ '][0-9]{{3}})+)"
    if group == ",":
        grouped += r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # lakhs and crores
    return rf"[+-]?(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){EXPONENT}"


WITH_POINT, WITH_COMMA = _spelling(".", ","), _spelling(",", ".")
DOUBTFUL = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
MARKS = {"point": "The point is decimal: 1,234.5", "comma": "The comma is decimal: 1.234,5"}


@dataclass
class Numerals:
    """A column's numbers, stripped of all but digits and marks. What the marks mean may depend on other columns."""

    cells: Cells
    digits: Cells
    signs: Floats  # NaN where the cell is no number in the column's unit
    point: Mask  # readable with a decimal point
    comma: Mask  # readable with a decimal comma
    doubtful: Mask  # readable both ways, as different numbers
    fraction: Mask
    evidence: set[str]  # the decimal marks that some cell requires
    unit: str
    plain: bool

    @property
    def readable(self) -> Mask:
        return (self.point | self.comma | self.fraction) & ~np.isnan(self.signs)


def scan(cells: Cells, stored: Mask | None = None) -> Numerals:
    """Take apart cells that look like values. `stored` marks those that were numbers in a workbook."""
    plain = bool(matching(cells, PLAIN).all())
    # Constant arrays are broadcast, as every column's scan is held at once.
    digits, signs, unit = cells, np.broadcast_to(1.0, len(cells)), ""
    point, fraction = np.broadcast_to(True, len(cells)), np.broadcast_to(False, len(cells))
    if not plain:
        fraction = matching(cells, FRACTION)
        if not (fraction | matching(cells, rf"[+-]?{DIGITS}")).all():
            digits, signs, unit = _undress(cells, fraction)
        point = matching(digits, WITH_POINT)
    typed = ~np.isnan(signs) if stored is None else ~np.isnan(signs) & ~stored
    comma = matching(digits, WITH_COMMA) & typed
    evidence = {mark for mark, only in (("point", point & ~comma & typed), ("comma", comma & ~point)) if only.any()}
    doubtful = matching(digits, DOUBTFUL) & typed
    return Numerals(cells, digits, signs, point, comma, doubtful, fraction, evidence, unit, plain)


def _undress(cells: Cells, fraction: Mask) -> tuple[Cells, Floats, str]:
    """The digits, sign and common unit. A column has few shapes, such as `($0)`, so each is examined once."""
    number = matching(cells, NUMBER)
    codes, shapes = pd.factorize(cells.where(number, "0").str.replace(DIGITS, "0", n=1, regex=True))
    signs = np.array([_sign(shape) for shape in shapes])[codes]
    signs[~number & ~fraction] = np.nan
    unit_codes, units = pd.factorize(without(pd.Series(shapes), r"[-+()0' ]"))
    unit_codes = unit_codes[codes]
    digits = without(without(cells, f"^{BEFORE}"), r"[^0-9]*$").where(number, cells)
    counts = np.bincount(unit_codes, weights=~np.isnan(signs))
    bare = np.asarray(units == "")
    # A $ or % is often typed in some cells alone. But 5k beside 5000 is another unit, as is 0.5 beside 50%.
    optional = rf"{CURRENCY}|°[CF]?" + ("" if matching(digits[bare[unit_codes]], r"0?[.,].*").any() else "|%")
    spared = matching(pd.Series(units), optional)
    main = int((counts + spared * (counts[bare].sum() + 0.5)).argmax())
    agrees = (unit_codes == main) | (bare[unit_codes] & spared[main])
    return digits, np.where(agrees, signs, np.nan), str(units[main])


def _sign(shape: str) -> float:
    marks = re.sub(r"[^-+()0]", "", shape)
    return {"0": 1.0, "+0": 1.0, "-0": -1.0, "0-": -1.0, "(0)": -1.0}.get(marks, np.nan)


def decimal_mark(column: Numerals, name: str, elsewhere: set[str], separator: str, choices: Mapping[str, str]) -> str:
    """What a cell such as 1.234 means, going by its own column, then by the other columns and the separator."""
    if not column.doubtful.any():
        return "point"
    evidence = column.evidence or elsewhere
    if not column.evidence and separator == ",":
        only_commas = not column.digits[column.doubtful].str.contains(".", regex=False).any()
        evidence = elsewhere if elsewhere and only_commas else elsewhere | {"point"}
    if not evidence and column.plain and separator == " ":
        evidence = {"point"}
    if len(evidence) == 1:
        return next(iter(evidence))
    cell = located(column.cells[column.doubtful].iloc[:1])
    why = f"In column {quoted(name)}, the mark in {cell} could be a decimal mark or a thousands mark."
    return ask(choices, "decimal", MARKS, why)


def evaluate(column: Numerals, mark: str) -> Floats:
    """The correctly rounded values, with NaN for what is no number."""
    if column.plain and mark == "point":
        return _parsed(column.digits)
    values = np.full(len(column.digits), np.nan)
    by_comma = _by_comma(column, mark)
    by_point = column.point & ~by_comma
    values[by_point] = _parsed(without(column.digits[by_point], "[, ']"))
    values[by_comma] = _parsed(without(column.digits[by_comma], "[. ']").str.replace(",", "."))
    if column.fraction.any():
        written = column.digits[column.fraction]
        with np.errstate(all="ignore"):
            values[column.fraction] = _parsed(without(written, " ?/.*")) / _parsed(without(written, ".*/ ?"))
    return floats(values * column.signs)


def conversions(column: Numerals, mark: str) -> list[str]:
    """What `evaluate` made of the cells that are not plain numbers, as phrases."""
    if column.plain and mark == "point":
        return []
    by_comma = _by_comma(column, mark)
    grouped = np.where(by_comma, matching(column.digits, ".*[. '].*"), matching(column.digits, ".*[, '].*"))
    found = {
        "a comma as the decimal mark": by_comma & matching(column.digits, ".*,.*"),
        "marks between thousands": grouped & ~column.fraction,
        "brackets or a final minus as negative": (column.signs < 0) & matching(column.cells, r".*(?:\(|[0-9].*-$).*"),
        "fractions as their values": column.fraction,
        f"the numbers without their {quoted(column.unit)}": np.asarray(
            column.cells.str.contains(column.unit, regex=False) & bool(column.unit)
        ),
    }
    where = {phrase: np.flatnonzero(mask & column.readable)[:1] for phrase, mask in found.items()}
    return [f"{phrase} (as in {quoted(column.cells.iloc[at[0]])})" for phrase, at in where.items() if len(at)]


def _by_comma(column: Numerals, mark: str) -> Mask:
    return column.comma & (~column.point | (column.doubtful & (mark == "comma")))


def _parsed(digits: Cells) -> Floats:
    return np.array(digits.astype(np.float64), dtype=np.float64)
