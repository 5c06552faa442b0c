"""Functions of one or two variables that gradient descent can run on."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from core.errors import InputError
from core.formula.formula import differ
from core.inputs import alike, checked_system
from core.losses.base import Loss
from core.numbers import Array, checked, floats, is_exact
from core.rounding import EPSILON, snapped


class Objective(Protocol):
    """A point has one entry a variable. `value` and `at_kink` also take a stack of points, and answer for each."""

    @property
    def variables(self) -> tuple[str, ...]: ...

    @property
    def quadratic(self) -> bool:
        """Whether it is known to be a polynomial of degree 2 at most."""

    @property
    def cost(self) -> int:
        """The time that one gradient takes, in operations on single numbers."""

    def value(self, point: Any) -> Any:
        """NaN where undefined, and infinite where a float overflows."""

    def gradient(self, point: Any) -> Array:
        """At a kink, each partial derivative is midway between the one-sided slopes."""

    def at_kink(self, point: Any) -> Any: ...


class Risk:
    """R(w), the risk of the predictions Xw."""

    def __init__(self, design: Any, y: Any, loss: Loss) -> None:
        self.design, self.y = checked_system(design, y)
        self.loss = loss
        n, d = self.design.shape
        if d > 2:
            raise InputError(f"Descent is drawn for one or two weights, and this model has {d}.")
        if not loss.continuous:
            raise InputError(f"{loss.title} loss is flat between its jumps, so it has no gradient to follow.")
        if not loss.applies_to(self.y):
            raise InputError(f"{loss.title} loss does not apply to these values of y.")
        self._x, self._y = floats(self.design), floats(self.y)
        self.variables = ("w0", "w1") if d == 2 else ("h",) if (self._x == 1).all() else ("w",)
        self.quadratic = loss.name == "squared"
        self.cost = 20 if self.quadratic else 200 + getattr(loss, "size", 4) * (5 + n // 50)
        if self.quadratic:
            self._hessian, self._pull = 2 * (self._x.T @ self._x) / n, 2 * (self._x.T @ self._y) / n
            # With [X y] = QT, |Xw - y| is |T(w, -1)|, which unlike the expanded square does not cancel.
            self._triangle = floats(np.linalg.qr(np.column_stack([self._x, self._y]), mode="r"))

    def value(self, point: Any) -> Any:
        w = self._weights(point)
        if not self.quadratic or w.dtype == object:
            return self._each(w, self._risk)
        t, last = self._triangle[:, :-1].T, self._triangle[:, -1]
        with np.errstate(over="ignore", invalid="ignore"):
            errors = snapped(w @ t - last, 8 * EPSILON * np.abs(last).max())
            return (errors * errors).sum(axis=-1) / len(self.y)

    def gradient(self, point: Any) -> Array:
        w = self._weights(point)
        with np.errstate(over="ignore", invalid="ignore"):
            if self.quadratic and w.dtype != object:
                return np.asarray(w @ self._hessian - self._pull)
            return np.asarray(self._each(w, self._gradient))

    def at_kink(self, point: Any) -> Any:
        w = self._weights(point)
        found = np.zeros(w.shape[:-1], dtype=bool) if self.quadratic else np.asarray(self._each(w, self._kinked))
        return found if found.ndim else bool(found)

    def _weights(self, point: Any) -> Array:
        w = np.atleast_1d(point)
        if w.shape[-1] != len(self.variables):
            raise InputError(f"There must be one weight for each of the {len(self.variables)} columns.")
        return w if w.dtype == self.design.dtype == object and is_exact(w) else floats(w)

    def _each(self, w: Array, compute: Callable[[Array, Array, Array | None], Any]) -> Any:
        """`compute(X, y, h)` for each w. h is None where the loss cannot judge the predictions."""
        if w.ndim > 1:
            return np.array([self._each(row, compute) for row in w])
        x, y = (self.design, self.y) if w.dtype == object else (self._x, self._y)
        h, (low, high) = x @ w, self.loss.domain
        least, most = h.min(), h.max()
        return compute(x, y, h if -np.inf < least and most < np.inf and low <= least and most <= high else None)

    def _risk(self, x: Array, y: Array, h: Array | None) -> Any:
        return np.nan if h is None else self.loss.risk(y, h)

    def _gradient(self, x: Array, y: Array, h: Array | None) -> Array:
        if h is None:
            return np.full(x.shape[1], np.nan)
        slopes, x = alike(self.loss.row_gradients(y, h), x)
        return np.asarray(slopes @ x / len(y))

    def _kinked(self, x: Array, y: Array, h: Array | None) -> bool:
        if h is None:
            return False
        if self.loss.averages:
            return bool((differ(*self.loss.slopes(y, h)) & x.any(axis=1)).any())
        # The largest error has a kink where rows that pull in different ways tie for it.
        signs = np.sign(floats(self.loss.row_gradients(y, h)))
        pulls = (signs[:, None] * floats(x))[signs != 0]
        return len(pulls) == 0 or bool((pulls != pulls[0]).any())


def largest_stable_rate(design: Any) -> float:
    """Descent on mean squared error converges from every start just if its rate is below this: 2/λmax(2XᵀX/n)."""
    x = floats(checked(design, "the design matrix"))
    if x.ndim != 2:
        raise InputError("The design matrix must have rows and columns.")
    with np.errstate(divide="ignore", over="ignore"):
        return float(len(x) / np.linalg.norm(x, 2) ** 2)


def checked_point(point: Any, objective: Objective, name: str) -> Array:
    array = np.atleast_1d(checked(point, name))
    if array.shape != (len(objective.variables),):
        raise InputError(f"Give one number for each variable in {name}: {', '.join(objective.variables)}.")
    return array
