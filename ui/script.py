"""A short NumPy script that reproduces the numbers on screen. Users' text enters it only as string literals."""

from typing import Any

from core.custom_loss import CustomLoss
from core.formula.numpy_code import numpy_code
from core.losses import Loss
from core.numbers import floats
from ui.exports import DATA_FILE
from ui.scenes.report import Fitted, Report, Steps

INLINE_CELLS = 5000

# Each loss and its slope in the prediction h, for e = y - h. `k` is the loss's parameter.
_LOSSES = {
    "squared": ("e**2", "-2 * e"),
    "absolute": ("np.abs(e)", "-np.sign(e)"),
    "lp": ("np.abs(e) ** k", "-k * np.sign(e) * np.abs(e) ** (k - 1)"),
    "infinity": ("np.abs(e)", "-np.sign(e) * (worst := np.abs(e) == np.abs(e).max()) * len(e) / worst.sum()"),
    "zero_one": ("~np.isclose(y, h, rtol=1e-12, atol=0)", ""),
    "huber": ("np.where(np.abs(e) <= k, e**2 / 2, k * (np.abs(e) - k / 2))", "np.clip(-e, -k, k)"),
    "pinball": ("np.maximum(k * e, (k - 1) * e)", "(1 - np.sign(e)) / 2 - k"),
    "log": ("-np.log(np.where(y == 1, h, 1 - h))", ""),
}

_LEAST_SQUARES = """\
# Scaling keeps lstsq accurate; the shortest solution of dependent columns needs X as it is.
root = np.sqrt(c)[:, None]
size = np.abs(X).max(axis=0)
size = size if np.linalg.matrix_rank(X / np.maximum(size, 1e-300)) == X.shape[1] else 1
best = np.linalg.lstsq(root * X / size, root[:, 0] * (y - offset), rcond=None)[0] / size"""

_QUANTILE_PROGRAM = """\
# A linear program, solved through its dual.
from scipy.optimize import linprog

tau = {tau}
bounds = np.column_stack([(tau - 1) * c, tau * c])
best = -linprog(offset - y, A_eq=X.T, b_eq=np.zeros(X.shape[1]), bounds=bounds).eqlin.marginals"""

_MINIMAX_PROGRAM = """\
# A linear program: the least t with -t <= y - Xw <= t.
from scipy.optimize import linprog

A, b = X[c > 0], (y - offset)[c > 0]
sides = np.column_stack([np.vstack([A, -A]), -np.ones(2 * len(b))])
best = linprog(np.eye(sides.shape[1])[-1], sides, np.append(b, -b), bounds=(None, None)).x[:-1]"""

_AT_A_DATA_POINT = """\
# This risk is lowest at one of the data.
best = min(np.unique(y)[:, None], key=risk)"""

_SEARCH = """\
# No formula gives this minimizer, so search for it, in an orthonormal basis of the columns.
from scipy.optimize import minimize

back = np.linalg.pinv(X) @ np.linalg.qr(X)[0] * len(y) ** 0.5
best = {start}
for _ in range(4):
    found = minimize(lambda z: risk(best + back @ z), np.zeros(back.shape[1]), method="Powell", tol=1e-13)
    best = best + back @ found.x"""


def _array(values: Any) -> str:
    return f"np.array({floats(values).tolist()})"


def _data(fitted: Fitted) -> list[str]:
    width = fitted.design.shape[1]
    lines = [f"columns, target = {list(fitted.columns)!a}, {fitted.target!a}"]
    if fitted.design.size <= INLINE_CELLS:
        lines += [f"X = {_array(fitted.design.T)}.T", f"y = {_array(fitted.y)}"]
        weights = "" if fitted.row_weights is None else _array(fitted.row_weights)
    else:
        lines += [
            f'data = np.loadtxt("{DATA_FILE}", delimiter=",", skiprows=1, encoding="utf-8")  # the CSV export',
            f"X, y = data[:, :{width}], data[:, {width}]",
        ]
        weights = "" if fitted.row_weights is None else f"data[:, {width + 1}]"
    return [
        *lines,
        f"c = {weights or 'np.ones(len(y))'}  # row weights",
        f"offset = {float(fitted.offset)}  # a fixed intercept",
    ]


def _function(name: str, returned: str) -> str:
    return f"\n\ndef {name}(w):\n    h = X @ w + offset\n    e = y - h\n    return {returned}\n\n"


def _formulas(loss: Loss) -> tuple[str, str]:
    if isinstance(loss, CustomLoss):
        return numpy_code(loss.formula, "yh"), numpy_code(loss.formula.derivative("h"), "yh")
    return _LOSSES[loss.name]


def _solver(fitted: Fitted) -> str:
    loss = fitted.loss
    if loss.name in ("squared", "log"):
        return _LEAST_SQUARES
    if loss.name in ("absolute", "pinball") or (loss.name == "lp" and loss.parameter == 1):
        return _QUANTILE_PROGRAM.format(tau="k" if loss.name == "pinball" else 0.5)
    if loss.name == "infinity":
        return _MINIMAX_PROGRAM
    if loss.name == "custom":
        start = f"{_array(fitted.best)}  # Fitscope's search ended here; other starts may find other minima"
        return _SEARCH.format(start=start)
    return _SEARCH.format(start="np.linalg.pinv(X) @ (y - offset)") if loss.convex else _AT_A_DATA_POINT


def _descent(steps: Steps) -> list[str]:
    return [
        f"w = {_array(steps.start)}",
        f"for step in range({steps.count}):",
        f"    w = w - {float(steps.rate)} * gradient(w)",
        'print("iterate", w.tolist())',
        'print("value", risk(w))',
    ]


def script(report: Report) -> str:
    lines = ["import numpy as np", ""]
    fitted, steps = report.fitted, report.steps
    if steps and steps.formula:
        names = [f"w[{j}]" for j in range(len(steps.start))]
        slopes = ", ".join(numpy_code(steps.formula.derivative(name), names) for name in steps.formula.variables)
        lines += [
            f"\ndef risk(w):\n    return {numpy_code(steps.formula, names)}\n\n",
            f"def gradient(w):\n    return np.array([{slopes}])\n\n",
        ]
    if fitted:
        each, slope = _formulas(fitted.loss)
        lines += _data(fitted)
        if fitted.loss.knob:
            lines.append(f"k = {float(fitted.loss.parameter or 0)}  # the loss's parameter")
        risk = f"np.average({each}, weights=c)" if fitted.loss.averages else f"{each}[c > 0].max()"
        lines.append(_function("risk", risk))
        if steps:
            lines.append(_function("gradient", f"X.T @ ({slope}) / len(y)").removeprefix("\n\n"))
    if steps:
        lines += _descent(steps)
    elif fitted:
        if fitted.guess is not None:
            lines += [f'print("risk", risk({_array(fitted.guess)}))', ""]
        if fitted.best is not None:
            lines += [
                _solver(fitted),
                'print("best", best.tolist())  # one minimizer, if there are many',
                'print("best-risk", risk(best))',
            ]
    return "\n".join(lines) + "\n"
