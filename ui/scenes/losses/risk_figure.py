"""The data on a number line, with R(h) above them on the same axis."""

from fractions import Fraction
from typing import Any

import numpy as np

from core.constant import risk_curve
from core.losses import Loss
from core.numbers import Floats, Number, floats
from ui import rows, text
from ui.scenes import loss_choice, pins, points
from ui.scenes.axes import flat
from ui.scenes.figure import Figure
from ui.scenes.live import Coordinate, Live, packed
from ui.scenes.losses.problem import Sample, best_constant, guess_of, sample_of
from ui.scenes.scene import Scene, guessing
from ui.scenes.windows import Window, around, rounded
from ui.state import LossesState, as_fraction, change
from ui.workspace import remembered

FEW = 12  # up to this many points are labelled one by one


@remembered
def curve(sample: Sample, loss: Loss, across: Window) -> tuple[Floats, Floats]:
    """R on a grid that includes its kinks and minimizers. It runs on past the window, for drags that leave it."""
    beyond = np.linspace(across.at(-1), across.at(2), 61)
    kinks = floats(sample.y if len(sample.y) <= 300 else [])
    hs = np.unique(np.concatenate([across.grid(241), beyond, kinks, floats(best_constant(sample, loss).ends)]))
    low, high = loss.domain
    hs = hs[(low <= hs) & (hs <= high) & np.isfinite(hs)]
    return hs, risk_curve(sample.y, loss.drawable(), hs, sample.weights)


def horizontal(scene: Scene[LossesState], *more: Any) -> Window:
    y, h = sample_of(scene.settled).y, float(guess_of(scene, scene.settled))
    across = around(y.min(), y.max(), *more, pad=0.2)
    return across if across.at(0.02) <= h <= across.at(0.98) else around(y.min(), y.max(), h, *more, pad=0.2)


def _step(loss: Loss, across: Window) -> float:
    """0-1 loss turns on exact ties, which a coarse step makes easy to reach."""
    return across.step * (1 if loss.continuous else 10)


def _vertical(sample: Sample, loss: Loss, across: Window) -> Window:
    if not loss.continuous:
        return Window(0, 1.15)
    hs, risks = curve(sample, loss, across)
    seen = risks[(across.low <= hs) & (hs <= across.high) & np.isfinite(risks)]
    if not len(seen):
        return Window(0, 1)
    # Where a risk runs off to infinity at an edge or a pole, the window follows the rest of it.
    steep = loss.name in ("log", "custom")
    low, high = np.quantile(seen, [0.05, 0.9]) if steep else (seen.min(), seen.max())
    window = around(min(low, best_constant(sample, loss).risk or 0, 0), max(high, 0), pad=0.04)
    return Window(0, window.high) if seen.min() >= 0 else window


def draw(
    scene: Scene[LossesState], sample: Sample, loss: Loss, h: Number, name: str = "", *, spread: bool = False
) -> tuple[Figure[LossesState], Window]:
    """`name` tells several of these figures apart. With `spread`, each point has a lane of its own."""
    settled = sample_of(scene.settled)
    ghosts = [] if name else pins.pinned(scene, lambda state: (sample_of(state), loss_choice.chosen(state)))
    minima = best_constant(settled, loss) if loss.name == "custom" and not scene.state.hidden else None
    reach = [end for other, _ in ghosts for end in (other.y.min(), other.y.max())]
    across = horizontal(scene, *reach, *scene.state.reach, *(minima.middle if minima else []))
    up = _vertical(settled, loss, across)
    strip = Window(up.at(-0.4 if spread or name else -0.24), up.low)
    label = rows.rescaled_name(sample.name, scene.state.y_scale, scene.state.y_shift)
    ticks = {"tickvals": up.ticks(4 if name else 6), "fixedrange": True}
    upright = loss_choice.axis_title(loss.drawable())
    axes = flat(label, across, upright, Window(strip.low, up.high), yaxis=ticks, xaxis={"zeroline": False})
    description = f"The data on a number line, and above them the {loss.title} risk of each prediction h."
    title = f"{loss_choice.title(loss)} loss" + ("" if name else ": the risk of every prediction h")
    figure = scene.figure(f"risk{name}", title, description, axes)

    live_h = scene.variable("h", float(h))[0]
    for k, (other, other_loss) in enumerate(ghosts):
        if other_loss.name == loss.name and loss.continuous:
            ghost = curve(other, other_loss, across)
            figure.mark(f"pin-curve-{k}", "line", ghost, "muted", dashed=True, size=1.5, secret=True)
        ends, named = best_constant(other, other_loss).ends, f"{pins.name(k, len(ghosts))} h*"
        foot, top = (ends, strip.low), (ends, up.at(0.8))
        figure.mark(f"pin-{k}", "segments", foot, "muted", to=top, dashed=True, label=named, secret=True)
    height = _draw_risk(scene, figure, sample, loss, across, live_h, h)
    _draw_best(figure, sample, loss, strip)

    figure.mark("h", "segments", (live_h, strip.low), "h", to=(live_h, height), size=2)
    _draw_points(scene, figure, sample, loss, across, strip, h, name, spread)
    figure.mark("h-label", "label", (live_h, strip.high), "h", label="h", side=(1, -1))
    bounds = (0.001, 0.999) if loss.name == "log" else None
    moves = [[_step(loss, across)]]
    figure.handle(f"h{name}", "Prediction h", [live_h], moves, (live_h, strip.high), guessing, bounds=bounds)
    riding: Any = {"track": (live_h, 0), "bounds": bounds}
    figure.handle(
        f"h-on-curve{name}", "Prediction h, on the curve", [live_h], moves, (live_h, height), guessing, **riding
    )
    figure.marks["h"].grab = f"h{name}"
    figure.on_double_click(lambda state, at: with_point_added(state, rounded(float(at.value[0]), across.step), h))
    return figure, across


def _draw_risk(
    scene: Scene[LossesState],
    figure: Figure[LossesState],
    sample: Sample,
    loss: Loss,
    across: Window,
    live_h: Live,
    h: Number,
) -> Coordinate:
    if loss.continuous:
        hs, risks = curve(sample, loss, across)
        at, spots = (packed(hs), packed(risks)), (hs[::12], risks[::12])
        figure.mark("risk", "line", at, "ink", secret=True, label="R(h)", anchor=spots, side=(-1, -1))
        return scene.rider(figure.name, at[1], at[0])(live_h)
    # The 0-1 risk is 1 everywhere but at the data, where it drops: a line with holes, and a dot under each.
    values = np.unique(floats(sample.y[sample.rows.drawn]))
    drops = risk_curve(sample.y, loss, values, sample.weights)
    few = len(values) <= 60
    level = ([across.at(-1), across.at(2)], 1)
    figure.mark("risk", "line", level, "ink", secret=True, label="R(h)", anchor=(across.at(0.95), 1))
    figure.mark("holes", "rings", (values[drops < 1], 1), "ink", size=4.5 if few else 2, secret=True)
    figure.mark("drops", "dots", (values, drops), "ink", size=4.5 if few else 2, secret=True)
    return loss.risk(sample.y, h, sample.weights)


def _draw_best(figure: Figure[LossesState], sample: Sample, loss: Loss, strip: Window) -> None:
    best = best_constant(sample, loss)
    if best.others:
        others = tuple(zip(*best.others, strict=True))
        figure.mark("local-minima", "rings", others, "best", label="local minimum", secret=True)
    if not best.intervals:
        return
    lows, highs = np.clip(floats(best.intervals[:200]).T, -1e150, 1e150)
    level = loss.drawable().risk(sample.y, best.middle[0], sample.weights)
    ends = np.unique([lows, highs])
    figure.mark("best-drop", "segments", (ends, strip.low), "best", to=(ends, level), dashed=True, secret=True)
    if (lows < highs).any():
        figure.mark("flat-minimum", "segments", (lows, level), "best", to=(highs, level), size=7, secret=True)
    label = f"h* {'in' if best.words[0] == '[' else '='} {best.words}"
    middle = (best.middle[0], level)
    figure.mark("best", "dots", (ends, level), "best", label=label, anchor=middle, side=(1, 1), secret=True)


def _draw_points(
    scene: Scene[LossesState],
    figure: Figure[LossesState],
    sample: Sample,
    loss: Loss,
    across: Window,
    strip: Window,
    h: Number,
    name: str,
    spread: bool,
) -> None:
    shown = sample_of(scene.settled).rows.drawn
    values = floats(sample.y[shown])
    y = scene.variable("y", values)
    count = len(shown)
    if count > 30:
        places = 0.1 + 0.7 * (np.arange(count) * 0.618034 % 1)
    elif spread:
        places = np.linspace(0.8, 0.1, count) if count > 1 else floats([0.45])
    else:
        before = floats(sample_of(scene.settled).y)
        ties = np.array([np.count_nonzero(before[:i] == before[i]) for i in range(count)])
        places = 0.2 + ties * min(0.2, 0.6 / max(ties.max(), 1))
        figure.mark("number-line", "line", ([across.at(-5), across.at(6)], strip.at(0.2)), "muted", size=1)
    lanes = strip.low + places * strip.width
    if spread and count <= 30:
        figure.mark("errors", "segments", (y, lanes), "e", to=(scene.variable("h", float(h))[0], lanes), size=2)
    points.dots(figure, (y, lanes), count, "y")
    if count <= FEW and not name:
        _label_points(figure, sample, y, lanes, spread)

    def cells(to: tuple[Fraction, ...]) -> dict[str, Fraction]:
        return {sample.name: rows.unscaled(to[0], scene.state.y_scale, scene.state.y_shift)}

    step, bounds = (1, (0, 1)) if loss.name == "log" else (_step(loss, across), None)
    more: Any = {"name": f"point{name}", "bounds": bounds, "stride": 5 if step == across.step else 1}
    points.draggable(figure, [y], [[step]], (y, lanes), sample.rows.ids[shown], cells, [h], **more)


def _label_points(figure: Figure[LossesState], sample: Sample, y: Live, lanes: Floats, spread: bool) -> None:
    for i, value in enumerate(sample.y):
        if not spread and sample.weights is None and value in sample.y[i + 1 :]:
            continue  # the top of a stack speaks for it
        label = text.short(value) + ("" if sample.weights is None else f" ×{text.short(sample.weights[i])}")
        figure.mark(f"value-{i}", "label", (y[i], lanes[i]), "y", label=label, side=(1, 0) if spread else (0, -1))


def with_point_added(state: LossesState, value: Number, h: Number) -> LossesState:
    sample = sample_of(state)
    value = Fraction(int(value > 0.5)) if state.loss == "log" else as_fraction(value)
    cells = dict.fromkeys(sample.rows.columns, Fraction(1))
    cells[sample.name] = rows.unscaled(value, state.y_scale, state.y_shift)
    return rows.add_row(change(state, guess=[h]), cells)
