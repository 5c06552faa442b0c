"""What is descended: a typed function or the data's risk, with the window that shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from core.descent import Descent
from core.formula import Formula, name_latex, parse_objective
from core.losses import Loss
from core.minima import Minima
from core.numbers import Floats, floats
from core.objectives import Objective, Risk, largest_stable_rate
from core.search import find_minima
from core.search_2d import find_minima_2d
from ui.scenes import loss_choice, numerical
from ui.scenes.regression import bowl, curve
from ui.scenes.regression.problem import Points, line_points
from ui.scenes.regression.trial import Trial, trial_of
from ui.scenes.relief import EVEN, Plan, Relief, ticks_around
from ui.scenes.scene import Scene
from ui.scenes.windows import Window, around, nice
from ui.state import DescentState, as_fraction
from ui.workspace import remembered

_FORMULA_RATE = Fraction(1, 100)


@dataclass(frozen=True, eq=False)
class Curve:
    xs: Floats
    heights: Floats
    across: Window
    up: Window


@dataclass(frozen=True)
class Ground:
    objective: Objective
    names: tuple[str, ...]  # plain text, for axes
    symbol: str  # LaTeX for the function
    point_symbol: str  # LaTeX for a point
    start: tuple[Fraction, ...]
    usual_rate: Fraction
    shape: Curve | Relief
    minima: Floats  # one a row, the lowest first
    lowest: int  # how many of them are tied for lowest
    stable_rate: float | None = None
    formula: Formula | None = None
    line: Trial | None = None


def typed(scene: Scene[DescentState], descend: Callable[..., Descent]) -> Ground:
    formula = parse_objective(scene.state.formula)
    names = formula.variables

    def start_of(state: DescentState) -> tuple[Fraction, ...]:
        return state.guess if len(state.guess) == len(names) else _defined_start(formula)

    settled = scene.settled
    minima = _minima(formula, nice(max(1.0, *(abs(float(v)) for v in start_of(settled)))))
    walk = descend(formula, start_of(settled), _FORMULA_RATE if settled.rate is None else settled.rate, settled.steps)
    # A path that runs away would shrink everything else to a dot, so only its first step counts.
    visited = walk.points[:2] if walk.outcome == "diverged" else walk.points
    chord = floats(settled.chord).reshape(2, -1) if len(settled.chord) == 2 * len(names) else visited[:1]
    found = floats([point.at for point in minima.points]).reshape(-1, len(names))
    nearest = found[np.argsort(np.abs(found - visited[0]).max(axis=1))[:4]]
    reach = 3 * max(float(np.abs(np.vstack([nearest, visited[:1]])).max()), 1.0)
    held = np.vstack([np.clip(visited, -reach, reach), nearest, chord])
    shape = _shape(formula, tuple(_stepped(column) for column in held.T), float(np.nan_to_num(walk.values[0])))
    scene.notes.append(numerical.remark(minima, names).replace("Found", "Minima are found", 1))
    point = name_latex(names[0]) if len(names) == 1 else _point_symbol(names[0])
    start = start_of(scene.state)
    return Ground(formula, names, "f", point, start, _FORMULA_RATE, shape, found, len(minima.best), formula=formula)


def _point_symbol(first: str) -> str:
    """The letter for a point of two variables, of which this is the first."""
    return "w" if first.startswith("w") else "p" if first == "x" else "x"


def _stepped(values: Floats) -> Window:
    """A window in coarse steps, so that most drags leave it alone."""
    width = max(float(np.ptp(values)), 1.0)
    step = nice(width / 4)
    return Window(
        np.floor((values.min() - 0.25 * width) / step) * step, np.ceil((values.max() + 0.25 * width) / step) * step
    )


@remembered
def _defined_start(formula: Formula) -> tuple[Fraction, ...]:
    """The first of a few round points where the function has a slope to follow."""
    candidates = [
        (Fraction(a), Fraction(b))[: len(formula.variables)]
        for a, b in ((2 * (len(formula.variables) - 1), 1), (1, 2), (-1, -1), ("1/2", "1/2"), (10, 10))
    ]
    sloped = (
        point for point in candidates if np.isfinite(g := floats(formula.gradient(floats(point)))).all() and g.any()
    )
    return next(sloped, candidates[0])


@remembered
def _minima(formula: Formula, size: float) -> Minima:
    if len(formula.variables) == 1:
        return find_minima(formula, -10 * size, 10 * size)
    return find_minima_2d(formula, (0.0, 0.0), (5 * size, 5 * size))


def _heights(values: Floats, start: float, share: float) -> tuple[float, Window]:
    """The lowest value, and a window that shows the lowest `share` of them and the start."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return 0.0, Window(0, 1)
    low, most, high = np.quantile(finite, [0.03, share, 0.97])
    floor = float(finite.min() if finite.min() > low - (high - low) else low)  # not the depth of a pole
    return floor, around(floor, most, start, pad=0.1)


def _shape(formula: Formula, windows: tuple[Window, ...], start: float) -> Curve | Relief:
    if len(windows) == 1:
        xs, heights = _curve(formula, windows[0])
        seen = (windows[0].low <= xs) & (xs <= windows[0].high)
        return Curve(xs, heights, windows[0], _heights(heights[seen], start, 0.86)[1])
    half = max(window.width for window in windows) / 2
    centres = tuple(window.at(0.5) for window in windows)
    floor, up = _heights(_grid(formula, centres, half)[2][EVEN, EVEN], start, 0.7)
    first, second = (Window(centre - half, centre + half) for centre in centres)
    return _relief(
        formula,
        centres,
        half,
        Plan((formula.variables[0], formula.variables[1], "f"), (first, second, up), floor, square=True),
    )


@remembered
def _curve(formula: Formula, across: Window) -> tuple[Floats, Floats]:
    xs = np.union1d(across.grid(401), np.linspace(across.at(-1), across.at(2), 121))
    return xs, floats(formula(xs))


@remembered
def _grid(formula: Formula, centres: tuple[float, ...], half: float) -> tuple[Floats, Floats, Floats]:
    u, v = (ticks_around(centre, half, 2.6 * half, 61) for centre in centres)
    return u, v, floats(formula(u, v[:, None]))


@remembered
def _relief(formula: Formula, centres: tuple[float, ...], half: float, plan: Plan) -> Relief:
    return Relief(plan, *_grid(formula, centres, half))


@remembered
def _risk(points: Points, loss: Loss) -> tuple[Risk, float]:
    return Risk(points.design, points.y, loss), largest_stable_rate(points.design)


def risk(scene: Scene[DescentState]) -> Ground:
    def points_of(state: DescentState) -> Points:
        return line_points(state, state.objective, units="standard" if state.standardise else "original")

    loss = loss_choice.for_lines(scene.state)
    line = trial_of(scene, points_of(scene.state), points_of(scene.settled), loss)
    scene.notes += [line.points.rows.note, *loss_choice.note(loss), line.best.remark]
    loss_choice.add_controls(scene, loss, line.settled.y, convex=True)
    objective, stable = _risk(line.points, loss)
    shape: Any
    if scene.state.objective == "line":
        shape = bowl.bowl_of(line, "plain", square=scene.state.standardise).relief
    else:
        across = curve.window(line)
        shape = Curve(*curve.samples(line.points, loss, across), across, curve.heights(line, across))
    best = [] if line.best.weights is None else [line.best.weights]
    minima = floats([*best, *line.best.others]).reshape(-1, len(line.guess))
    names, point = (("w₀", "w₁"), "w") if scene.state.objective == "line" else (("h",), "h")
    start = tuple(map(as_fraction, line.guess))
    usual = as_fraction(nice(_risk(line.settled, loss)[1] * _rate_scale(line) * 0.8))
    return Ground(
        objective,
        names,
        loss_choice.symbol(loss),
        point,
        start,
        usual,
        shape,
        minima,
        len(best),
        stable if loss.name == "squared" else None,
        line=line,
    )


def _rate_scale(line: Trial) -> float:
    """How much steeper squared loss is than this one, at an error of ordinary size."""
    size = line.settled.y_spread
    middle = float(line.settled.summary.y_mean)
    slopes = np.abs(floats(line.loss.row_gradients(floats([middle, middle]), floats([middle + size, middle - size]))))
    return float(
        np.clip(
            np.nan_to_num(2 * size / slopes.max(), nan=1) * (1 if line.loss.name == "squared" else 0.3), 1e-80, 1e80
        )
    )
