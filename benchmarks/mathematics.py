"""The solvers against the usual ways, and how each page's work grows with the rows. No server is involved."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import linprog

from benchmarks import apps
from benchmarks.report import MEGABYTE, Table, figure, median, ms
from core import fit_linear, make_loss, risk_surface
from core.numbers import Floats
from ui import links
from ui.scenes.draw import draw
from ui.state import PAGES
from ui.workspace import Workspace

ROWS = 20_000
INTERCEPTS, SLOPES = np.linspace(60, 220, 60), np.linspace(-18, 2, 60)
# Each loss's parameter, its plain NumPy formula, and how many times faster than that its surface should be.
SURFACES: dict[str, tuple[float | None, Callable[[Floats], Floats], int]] = {
    "squared": (None, np.square, 100),
    "absolute": (None, np.abs, 8),
    "pinball": (0.8, lambda e: np.maximum(0.8 * e, -0.2 * e), 8),
    "huber": (10, lambda e: np.where(np.abs(e) <= 10, e**2 / 2, 10 * (np.abs(e) - 5)), 8),
}


def run(scope: apps.Scope) -> None:
    table = Table(f"Solvers, {ROWS:,} rows", "Medians on fresh data. The answers are checked to agree.", "Usual way")
    _absolute_line(table)
    for name in SURFACES:
        _surface(table, name)
    note = "Building the opening scene from nothing, data included. Memory is the peak that Python and NumPy allocate."
    table = Table("100,000 rows against 10,000", note, "At 10,000")
    for page in scope.data_pages:
        _growth(table, page)


def _timed(work: Callable[[], Any], waits: list[float]) -> Any:
    start = time.perf_counter()
    result = work()
    waits.append(1000 * (time.perf_counter() - start))
    return result


def _points() -> tuple[Floats, Floats]:
    random = np.random.default_rng()
    x = random.uniform(6, 11, ROWS)
    return x, 142 - 8.2 * x + random.normal(0, 10, ROWS)


def _absolute_line(table: Table) -> None:
    ours: list[float] = []
    theirs: list[float] = []
    for _ in range(6):
        x, y = _points()
        design = np.column_stack([np.ones(ROWS), x])
        fit = _timed(partial(fit_linear, design, y, make_loss("absolute")), ours)
        # The dual: the greatest y·d with Xᵀd = 0 and -1 ≤ d ≤ 1.
        problem = partial(linprog, -y, A_eq=design.T, b_eq=[0, 0], bounds=(-1, 1))
        dual = _timed(partial(problem, method="highs-ipm", options={"presolve": False}), theirs)
        np.testing.assert_allclose(fit.risk, -dual.fun / ROWS, rtol=1e-7)
    table.faster("Absolute-loss line, against HiGHS on the dual", ours[1:], theirs[1:], 10)


def _surface(table: Table, name: str) -> None:
    parameter, formula, target = SURFACES[name]
    x, y = _points()
    ways = {
        "one broadcast": lambda: formula(y - SLOPES[:, None, None] * x - INTERCEPTS[:, None]).mean(axis=2),
        "a slope at a time": lambda: [formula(y - w1 * x - INTERCEPTS[:, None]).mean(axis=1) for w1 in SLOPES],
    }
    ours: list[float] = []
    for _ in range(7):
        surface = _timed(partial(risk_surface, x, y, make_loss(name, parameter), INTERCEPTS, SLOPES), ours)
    for way, work in ways.items():
        theirs: list[float] = []
        for _ in range(3):
            np.testing.assert_allclose(surface, _timed(work, theirs), rtol=1e-8)
        table.faster(f"60 × 60 surface, {name}, against {way}", ours, theirs, target)


def _scene(page: str, rows: int) -> Callable[[], object]:
    settings, _ = links.settings_in(links.parameters(apps.fresh(page, rows).partition("?")[2]))
    state, problems = links.apply(PAGES[page](), settings)
    assert not problems
    Workspace().enter()
    return partial(draw, state)


def _cost(page: str, rows: int) -> tuple[float, float]:
    """Milliseconds and megabytes. Tracing memory is slow, so the two are measured apart."""
    waits: list[float] = []
    for _ in range(6):
        _timed(_scene(page, rows), waits)
    build = _scene(page, rows)
    tracemalloc.start()
    build()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return median(waits[1:]), peak / MEGABYTE


def _growth(table: Table, page: str) -> None:
    shown = {"time": ms, "memory": lambda size: f"{figure(size)} MB"}
    for (what, show), small, large in zip(shown.items(), _cost(page, 10_000), _cost(page, 100_000), strict=True):
        table.row(f"{page}, {what}", show(large), show(small), large / small, "at most 12×", large <= 12 * small)
