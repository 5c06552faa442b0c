"""The views of one loss, and of several side by side."""

import numpy as np

from core.constant import balance
from core.losses import Loss
from core.numbers import Number, floats
from ui import text
from ui.scenes import loss_choice
from ui.scenes.axes import aligned
from ui.scenes.blocks import Table, Tex, Words, heading, math, say
from ui.scenes.losses import risk_figure
from ui.scenes.losses.problem import Sample, best_constant
from ui.scenes.scene import Scene
from ui.state import LossesState

_WRITTEN_OUT = 8
_LISTED = 12


def risk(scene: Scene[LossesState], sample: Sample, loss: Loss, h: Number) -> None:
    risk_figure.draw(scene, sample, loss, h)


def terms(scene: Scene[LossesState], sample: Sample, loss: Loss, h: Number) -> None:
    figure, across = risk_figure.draw(scene, sample, loss, h, spread=True)
    y, weights = sample.y, sample.weights
    shares = loss.shares(y, h, weights)
    listed = np.arange(len(y)) if len(y) <= _LISTED else np.argsort(-floats(shares))[:_LISTED]
    if loss.continuous and not loss.drawable().rooted:
        for i in listed:
            hs = np.sort(np.append(across.grid(121), float(y[i])))
            hs = hs[(loss.domain[0] <= hs) & (hs <= loss.domain[1])]
            own = (hs, floats(loss.pointwise(float(y[i]), hs)))
            figure.mark(f"loss-{i}", "line", own, "y", size=1.3, opacity=0.75, secret=len(y) == 1)
        figure.mark("losses-at-h", "dots", (h, loss.pointwise(y[listed], h)), "y", size=3.5)
        kind = "mean" if loss.averages else "largest"
        some = "" if len(y) <= _LISTED else f" Only the {_LISTED} points with the largest share are drawn and listed."
        scene.notes.append(f"Each thin curve is one point’s loss; R is their {kind}.{some}")

    scene.add(math(*_written_out(sample, loss, h)))
    head: list[Words] = [Tex("$y_i$"), Tex("$e_i$"), "Loss", "Share"]
    each = zip(y[listed], loss.pointwise(y[listed], h), shares[listed], strict=True)
    table = [
        [text.short(value), text.short(value - h), text.short(cost), f"{float(share):.1%}"]
        for value, cost, share in each
    ]
    if weights is not None:
        head.insert(1, "Weight")
        for row, weight in zip(table, weights[listed], strict=True):
            row.insert(1, text.short(weight))
    scene.add(Table(head, table))
    scene.offer(share=lambda: f"{float(shares.max()):.1%}")


def _written_out(sample: Sample, loss: Loss, h: Number) -> list[str]:
    y, weights = sample.y, sample.weights
    symbol, term = loss_choice.symbol(loss), loss.latex(r"\fy{y_i}", r"\fh{h}")
    bracket = (lambda part: rf"\left[{part}\right]") if loss.name in ("log", "custom") else str
    if not loss.averages:
        lines = [rf"{symbol}(\fh{{h}}) = \max_i {term}"]
    elif weights is None:
        lines = [rf"{symbol}(\fh{{h}}) = \frac{{1}}{{n}} \sum_{{i=1}}^{{n}} {bracket(term)}"]
    else:
        lines = [rf"{symbol}(\fh{{h}}) = \frac{{1}}{{\sum_i c_i}} \sum_{{i=1}}^{{n}} c_i \, {bracket(term)}"]
    if len(y) <= _WRITTEN_OUT:
        # A loss that is defined by cases, as Huber's is, would fill the panel if repeated for every point.
        by_cases = "cases" in term
        parts = [
            text.latex(np.ravel(loss.pointwise(value, h))[0])
            if by_cases
            else bracket(loss.latex(rf"\fy{{{text.factor(value)}}}", rf"\fh{{{text.factor(h)}}}"))
            for value in y
        ]
        if not loss.averages:
            counted = [part for i, part in enumerate(parts) if weights is None or weights[i]]
            lines.append("= \\max\\big(" + ",\\allowbreak ".join(counted) + "\\big)")
        else:
            if weights is not None:
                parts = [rf"{text.latex(weight)} \cdot {part}" for weight, part in zip(weights, parts, strict=True)]
            total = len(y) if weights is None else weights.sum()
            lines.append(rf"= \frac{{1}}{{{text.latex(total)}}} \big({' + '.join(parts)}\big)")
    return [*lines, f"= {text.latex_both(loss.risk(y, h, weights))}"]


def slope(scene: Scene[LossesState], sample: Sample, loss: Loss, h: Number) -> None:
    figure, across = risk_figure.draw(scene, sample, loss, h, spread=True)
    left, right = loss.risk_slopes(sample.y, h, sample.weights)
    if not loss.continuous:
        scene.add(say("This risk is flat between the data and jumps at them, so slopes cannot find its minimum."))
    elif left == right:
        scene.readout("slope", "Slope $R'(h)$", left, "e")
        scene.add(say("The tangent is level only at a minimizer. Elsewhere, moving $h$ downhill lowers the risk."))
    else:
        scene.readout("slope", "Slopes to the left and right", (left, right), "e")
        scene.add(say("$R$ has a kink here, so it has two slopes. It is lowest where they lie on both sides of 0."))
    if loss.continuous:
        reach = across.width / 6
        steepness = loss.drawable().risk_slopes(sample.y, h, sample.weights)
        level = float(loss.drawable().risk(sample.y, h, sample.weights))
        ends = (float(h) + floats([-reach, reach]), level + floats(steepness) * [-reach, reach])
        label = "tangent" if left == right else "one-sided slopes"
        figure.mark("tangent", "segments", (h, level), "e", to=ends, size=2.5, label=label)

    sides = balance(sample.y, h, sample.weights)
    counted = "Points" if sample.weights is None else "Weight"
    pulls = Tex(r"$\sum |y_i - h|$" if sample.weights is None else r"$\sum c_i |y_i - h|$")
    table: list[list[Words]] = [
        [counted, *map(text.short, (sides.below, sides.at, sides.above))],
        [pulls, *map(text.short, (sides.pull_below, 0, sides.pull_above))],
    ]
    scene.add(heading("The balance at $h$"), Table(["", "Below", "At", "Above"], table))
    scene.add(say("The mean balances the deviations on its two sides. The median balances the counts."))


def compare(scene: Scene[LossesState], sample: Sample, loss: Loss, h: Number) -> None:
    losses = loss_choice.compared(scene.state, scene.state.compare)
    usable = [other for other in losses if other.applies_to(sample.y)] or [loss]
    scene.notes += [f"{other.title} loss needs data that are all 0 or 1." for other in losses if other not in usable]
    scene.arrangement = "stack" if len(usable) <= 2 else "row" if len(usable) == 3 else "grid"
    scene.share = 32
    table = []
    for other in usable:
        risk_figure.draw(scene, sample, other, h, f"-{other.name}")
        best = best_constant(sample, other)
        table.append([other.title, other.minimizer_name, best.words, text.short(best.risk)])
    aligned([figure.axes for figure in scene.figures])
    scene.add(Table(["Loss", "", Tex("$h^*$"), Tex("$R(h^*)$")], table), secret=True)
    scene.add(say("Each risk is in its own units, so compare where the minima lie, not how low they are."))
