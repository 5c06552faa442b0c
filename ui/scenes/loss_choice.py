"""The loss that a state names: its slider, its symbols and its colour."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from core import InputError, make_loss
from core.custom_loss import custom_loss
from core.losses import LOSSES, Loss
from core.numbers import Array, Number, floats
from ui import text
from ui.scenes.scene import Scene, setting
from ui.scenes.windows import nice
from ui.state import State

POWERS = [*np.arange(1, 4, 0.1), *np.arange(4, 10, 0.5), *range(10, 20), *range(20, 50, 5), *range(50, 201, 10)]
COLORS = {"squared": "best", "absolute": "y", "infinity": "rose", "huber": "olive", "pinball": "brown"}
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def chosen(state: State) -> Loss:
    if state.loss == "custom":
        return custom_loss(state.loss_formula)
    return make_loss(state.loss, state.parameter if LOSSES[state.loss].knob else None)


def for_lines(state: State) -> Loss:
    loss = chosen(state)
    if not (loss.fits_lines or loss.name == "custom"):
        raise InputError(f"{title(loss)} loss has no exact best line, so it is offered only for a constant.")
    return loss


def compared(state: State, names: Iterable[str]) -> list[Loss]:
    """The named losses. The page's own loss keeps its parameter; the others take their usual one."""
    wanted = [name for name in dict.fromkeys(names) if name in LOSSES or name == state.loss] or [state.loss]
    return [chosen(state) if name == state.loss else make_loss(name) for name in wanted]


def title(loss: Loss) -> str:
    return f"{loss.title} ({loss.knob.symbol} = {text.short(loss.parameter)})" if loss.knob else loss.title


def symbol(loss: Loss) -> str:
    """R with the loss's subscript, in LaTeX."""
    return rf"R_{{\text{{{loss.subscript}}}}}"


def axis_title(loss: Loss) -> str:
    return "p-th root of R" if loss.rooted else "Risk R"


def note(loss: Loss) -> list[str]:
    words = "For p above 4 the picture shows the p-th root of R, which has the same minimizer."
    return [words] if loss.drawable().rooted else []


def reading(loss: Loss, y: Array, h: Any, weights: Array | None = None, known: Number | None = None) -> Number | str:
    """A risk as a readout's value. One that no float can hold is written as a power of its root."""
    value = loss.risk(y, h, weights) if known is None else known
    if loss.drawable().rooted and not 1e-300 < value < 1e300 and (root := loss.drawable().risk(y, h, weights)):
        return f"{text.decimal(root)}^{text.short(loss.parameter)}"
    return value


def round_stops(low: float, high: float) -> list[float]:
    """Round numbers from `low` to `high`, about evenly spaced on a log scale."""
    exponents = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    return [stop for k in exponents for lead in _ROUND if low <= (stop := float(f"{lead}e{k}")) <= high]


def add_controls(scene: Scene[Any], loss: Loss, y: Array, *, convex: bool = False) -> None:
    """The slider for the loss's parameter, or a typed loss as it was understood."""
    if loss.name == "custom":
        scene.readout("formula", f"$L(y, h) = {loss.latex('y', 'h')}$", "")
    if not loss.knob or loss.parameter is None:
        return
    if loss.name == "lp":
        stops = [*([] if convex else np.arange(0.1, 0.95, 0.1)), *POWERS]
    elif loss.name == "pinball":
        stops = list(np.arange(1, 100) / 100)
    else:
        spread = nice(float(np.ptp(floats(y))) or 1)
        stops = round_stops(spread / 200, spread * 5)
    scene.slider("parameter", loss.knob.symbol, loss.parameter, stops, setting("parameter"))
