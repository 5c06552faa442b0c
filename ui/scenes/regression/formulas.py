"""The least-squares line's formulas, with this data's numbers in them."""

from typing import Any

from core import make_loss
from core.statistics import Summary
from ui.scenes.blocks import Block, Text, heading, math, say
from ui.scenes.regression import scatter
from ui.scenes.regression.problem import Points, best_line
from ui.scenes.regression.scatter import Pins
from ui.scenes.regression.trial import Trial
from ui.scenes.scene import Scene
from ui.text import factor, latex, latex_both

_SXY = r"\sum (x_i - \bar x)(y_i - \bar y)"
_SXX = r"\sum (x_i - \bar x)^2"


def draw(now: Trial, before: Pins) -> None:
    scene, s = now.scene, now.points.summary
    figure = scatter.draw(now, before, residuals=scene.state.residuals)
    figure.mark("means", "rings", (s.x_mean, s.y_mean), "best", label="(x̄, ȳ)", secret=True)
    scene.share = 50
    scene.readout("r", "Correlation $r$", s.r, secret=True)
    scene.options("derivation", {"summary": "Summary", "slope": "Derive the slope", "risk": "Derive the risk"})
    least = best_line(now.points, now.loss).risk
    if scene.state.hidden:
        scene.add(say("The formulas are hidden with the answer."))
    elif scene.state.derivation == "summary" or s.slope is None or s.r is None:
        scene.add(*_summary(s, least))
    else:
        scene.unfold(_slope_steps(s) if scene.state.derivation == "slope" else _risk_steps(s, least))


def offer_facts(scene: Scene[Any], points: Points) -> None:
    scene.offer(n=lambda: len(points.y))
    scene.offer(
        secret=True,
        r=lambda: points.summary.r,
        slope=lambda: points.summary.slope,
        intercept=lambda: points.summary.intercept,
        mse=lambda: best_line(points, make_loss("squared")).risk,
        x_mean=lambda: points.summary.x_mean,
        y_mean=lambda: points.summary.y_mean,
        x_sd=lambda: points.summary.x_sd,
        y_sd=lambda: points.summary.y_sd,
        y_variance=lambda: points.summary.y_variance,
        risk_from_r=lambda: points.summary.risk_from_r,
    )


def _slope(s: Summary) -> str:
    return (
        rf"\fbest{{w_1^*}} = \frac{{{_SXY}}}{{{_SXX}}} = \frac{{{latex(s.sxy)}}}{{{latex(s.sxx)}}} "
        rf"= {latex_both(s.slope)}"
    )


def _slope_from_r(s: Summary) -> str:
    numbers = rf"{factor(s.r)} \cdot \frac{{{latex(s.y_sd)}}}{{{latex(s.x_sd)}}}"
    return rf"\fbest{{w_1^*}} = r \, \frac{{\sigma_y}}{{\sigma_x}} = {numbers} = {latex(s.slope_from_r)}"


def _intercept(s: Summary) -> str:
    numbers = rf"{latex(s.y_mean)} - {factor(s.slope)} \cdot {factor(s.x_mean)}"
    return rf"\fbest{{w_0^*}} = \bar y - w_1^* \bar x = {numbers} = {latex_both(s.intercept)}"


def _risk(s: Summary) -> str:
    numbers = rf"{latex(s.y_variance)} \cdot \left(1 - {latex(s.r_squared)}\right)"
    return rf"\sigma_y^2 (1 - r^2) = {numbers} = {latex_both(s.risk_from_r)}"


def _measured(least: Any) -> str:
    return rf"R_{{\text{{sq}}}}(\fbest{{w^*}}) = \frac{{1}}{{n}} \sum \fe{{e_i}}^2 = {latex_both(least)}"


def _summary(s: Summary, least: Any) -> list[Block]:
    lines = [
        rf"\fx{{\bar x}} = {latex(s.x_mean)} \qquad \fy{{\bar y}} = {latex(s.y_mean)} \qquad \fx{{\sigma_x}} "
        rf"= {latex(s.x_sd)} \qquad \fy{{\sigma_y}} = {latex(s.y_sd)}",
        rf"r = \frac{{{_SXY}}}{{n \, \sigma_x \sigma_y}} = {latex(s.r)}",
    ]
    lines += [] if s.slope is None else [_slope(s), *([] if s.r is None else [_slope_from_r(s)]), _intercept(s)]
    lines += [_measured(least), *([] if s.r is None else [_risk(s)])]
    return [math(*lines), Text(s.why_undefined or "Standard deviations divide by n.")]


def _slope_steps(s: Summary) -> list[list[Block]]:
    error = r"\big(y_i - w_0 - w_1 x_i\big)"
    return [
        [
            heading("At the bottom of the bowl, both partial derivatives are 0"),
            math(rf"-\frac{{2}}{{n}} \sum {error} = 0 \qquad -\frac{{2}}{{n}} \sum {error} x_i = 0"),
        ],
        [say(r"The first says that the line passes through $(\bar x, \bar y)$:"), math(r"w_0 = \bar y - w_1 \bar x")],
        [
            say(r"Put that in the second. The errors sum to 0, so $x_i$ may be replaced by $x_i - \bar x$:"),
            math(r"\sum \big((y_i - \bar y) - w_1 (x_i - \bar x)\big)(x_i - \bar x) = 0"),
        ],
        [say("Solve for the slope:"), math(_slope(s))],
        [
            say(r"The top is $n r \sigma_x \sigma_y$, by the definition of $r$, and the bottom is $n \sigma_x^2$:"),
            math(_slope_from_r(s), _intercept(s)),
        ],
    ]


def _risk_steps(s: Summary, least: Any) -> list[list[Block]]:
    return [
        [
            heading(r"Put $w_0^* = \bar y - w_1^* \bar x$ into the risk"),
            math(r"R_{\text{sq}}(w^*) = \frac{1}{n} \sum \big((y_i - \bar y) - w_1^* (x_i - \bar x)\big)^2"),
        ],
        [
            say(r"Expand the square. Its three means are $\sigma_y^2$, $r \sigma_x \sigma_y$ and $\sigma_x^2$:"),
            math(r"= \sigma_y^2 - 2 w_1^* \, r \sigma_x \sigma_y + (w_1^*)^2 \sigma_x^2"),
        ],
        [
            say(r"Put in $w_1^* = r \sigma_y / \sigma_x$:"),
            math(r"= \sigma_y^2 - 2 r^2 \sigma_y^2 + r^2 \sigma_y^2 = \sigma_y^2 (1 - r^2)"),
        ],
        [say("Each side, worked out on its own from these data:"), math(_measured(least), _risk(s))],
    ]
