"""The heaviest inputs that Fitscope permits, and inputs just past each limit."""

import base64
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import openpyxl

from benchmarks import apps
from core import custom_loss, parse_formula
from core.features import MAX_CELLS, MAX_DEGREE
from core.formula.parse import LONGEST
from core.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_SHEET_CELLS
from tests.support.stage import link
from ui import links
from ui.datasets import LONGEST_LEVEL
from ui.state import MOST_TYPED

MOST_STEPS = 2000


RELOAD = "reload"


class File(NamedTuple):
    make: Callable[[], bytes]
    name: str = "table.csv"


class Case(NamedTuple):
    """What one visitor does in turn: opens an address, uploads a file, or reloads."""

    name: str
    steps: Sequence[str | File]
    tabs: int = 1  # in which it is all done at once


def _csv(rows: int, columns: int, digits: int) -> File:
    def make() -> bytes:
        table = io.BytesIO()
        values = np.random.default_rng().integers(10 ** (digits - 1), 10**digits, (rows, columns))
        np.savetxt(table, values, "%d", ",", header=",".join(f"c{j}" for j in range(columns)), comments="")
        return table.getvalue()

    return File(make)


def _categories() -> bytes:
    """Four text columns, each with one level as long as a level may be."""
    rows = (f"{k % 9},{k % 7}" + f",{'ab'[k % 2] if k else 'c' * LONGEST_LEVEL}" * 4 for k in range(MAX_ROWS))
    return "\n".join(["x,y,p,q,r,s", *rows]).encode()


def _workbook() -> bytes:
    """As many cells as a sheet may have. They are written out here, since a library would take a minute."""
    empty, full = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    values = np.random.default_rng().integers(10, 99, (MAX_ROWS, MAX_SHEET_CELLS // MAX_ROWS))
    cells = "".join(f"<row><c><v>{'</v></c><c><v>'.join(map(str, row))}</v></c></row>" for row in values.tolist())
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(full, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in parts.namelist():
            book.writestr(name, parts.read(name).replace(b"<sheetData></", f"<sheetData>{cells}</".encode()))
    return full.getvalue()


def _longest(term: str) -> str:
    """A sum of terms, numbered at each #, that is as long as a formula may be."""
    terms = "+".join(term.replace("#", str(k)) for k in range(1, LONGEST))
    return terms[: LONGEST + 1].rpartition("+")[0]


def permitted(pages: list[str]) -> Iterator[Case]:
    def big(page: str, **settings: object) -> str:
        return apps.fresh(page, MAX_ROWS, **settings)

    costly = [{"loss": "absolute"}, {"loss": "huber"}, {"loss": "lp", "parameter": 1.5}, {"loss": "infinity"}]
    views = {
        "losses": ["compare", "powers"],
        "regression": ["compare", "residuals"],
        "projection": ["span", "equations", "inverse", "ridge"],
        "multiple-regression": ["inverse", "ridge"],
        "descent": ["convexity"],
    }
    for page in [page for page in pages if page in views]:
        losses = [] if page == "projection" else costly
        more = {"steps": MOST_STEPS} if page == "descent" else {}
        settings = [*losses, *({"view": view} for view in views[page])]
        yield Case(f"{page}, {MAX_ROWS:,} rows", [big(page, **setting, **more) for setting in settings])
    if (page := "multiple-regression") in pages:
        degree = MAX_CELLS // MAX_ROWS - 1
        settings = [*costly, {"view": "inverse"}]
        addresses = [big(page, features='"x"', degree=degree, **setting) for setting in settings]
        yield Case(f"{page}, {MAX_ROWS:,} rows, degree {degree}", addresses)
        one_hot = link(page, data="private", file="FILE", features='"p","q"')
        yield Case(f"{page}, {MAX_ROWS:,} rows of text", [File(_categories), one_hot])
    if "regression" in pages:
        long, wide = _csv(MAX_ROWS, 4, 12), _csv((MAX_BYTES - 3000) // (2 * MAX_COLUMNS), MAX_COLUMNS, 1)
        yield Case("upload, 25 MB in 500,000 rows, three times", [long] * 3)
        yield Case("upload, 25 MB in 500 columns, three times with reloads", [wide, RELOAD, wide, RELOAD, wide])
        yield Case("upload, 25 MB in three tabs at once", [long], tabs=3)
        yield Case(f"upload, a workbook of {MAX_SHEET_CELLS:,} cells", [File(_workbook, "table.xlsx")])
        yield Case(f"regression, {MAX_ROWS:,} rows in six tabs at once", [big("regression", loss="absolute")], tabs=6)
        reloads = [step for _ in range(8) for step in (big("regression"), RELOAD)]
        yield Case(f"regression, {MAX_ROWS:,} rows, eight times with reloads", reloads)
        formula = _longest("abs(y-h+#)^1.5")
        rows = custom_loss.MOST_WORK // parse_formula(formula, ("y", "h")).size
        typed = [apps.fresh(page, rows, loss="custom", loss_formula=formula) for page in ("losses", "regression")]
        yield Case("longest typed loss, on the most rows", typed)
    if "descent" in pages:
        formulas = [_longest("sin(#t)^2"), _longest("sin(#x*y)^2")]
        addresses = [link("descent", formula=formula, steps=MOST_STEPS) for formula in formulas]
        yield Case(f"descent, longest formulas, {MOST_STEPS:,} steps", addresses)
    if len(data_pages := [page for page in pages if page in views]) > 1:
        yield Case(f"every page in turn, {MAX_ROWS:,} rows", [big(page) for page in data_pages])


def excessive() -> Iterator[Case]:
    packed = base64.urlsafe_b64encode(zlib.compress(b"x=" + b"a" * 10 * links.LARGEST_VIEW, 9)).decode()
    multiple = "multiple-regression"
    addresses = {
        f"{MAX_ROWS + 1:,} generated rows": apps.fresh("regression", MAX_ROWS + 1),
        f"degree {MAX_DEGREE + 1}": link(multiple, degree=MAX_DEGREE + 1),
        "a design matrix of too many cells": apps.fresh(multiple, MAX_ROWS, degree=MAX_DEGREE, products="true"),
        f"{MOST_STEPS + 1:,} steps": link("descent", steps=MOST_STEPS + 1),
        f"a formula of {LONGEST + 1:,} characters": link("descent", formula="t+" * (LONGEST // 2) + "t"),
        "a typed loss on too many rows": apps.fresh("regression", MAX_ROWS, loss="custom"),
        f"{MOST_TYPED + 1:,} typed values": link("losses", data="typed", typed=f'["y",{[1] * (MOST_TYPED + 1)}]'),
        "a link that unpacks to 4 MB": link("regression", z=packed),
    }
    for name, address in addresses.items():
        yield Case(name, [address])
    yield Case(f"a file of {MAX_ROWS + 1:,} rows", [_csv(MAX_ROWS + 1, 2, 6)])
    yield Case(f"a file of {MAX_COLUMNS + 1} columns", [_csv(10_000, MAX_COLUMNS + 1, 3)])
    yield Case("a file of 27 MB", [_csv(MAX_ROWS, 4, 13)])
