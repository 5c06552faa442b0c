"""Names what a descent is doing.

A short path can mislead: it may fall while a wobble grows that will throw it off. So a quadratic is judged by its
curvatures, which settle the matter, and any other function by running on past the steps that were asked for.
"""

from typing import Literal, NamedTuple

import numpy as np

from core.numbers import Floats, floats
from core.objectives import Objective
from core.path import Path, iterate

Outcome = Literal["converged", "converging", "oscillating", "cycle", "diverged", "undefined", "wandering"]
Verdict = tuple[Outcome, str]

LONGEST_PERIOD = 64
_LOOK_AHEAD = 50_000  # operations


class Modes(NamedTuple):
    """The Hessian's eigenvectors. Near the point, a step multiplies the slope along each by 1 - rate·curvature."""

    directions: Floats  # one a row
    curvatures: Floats
    slopes: Floats  # 0 where only rounding is left


@np.errstate(all="ignore")
def judge(objective: Objective, path: Path, rate: float) -> Verdict:
    """The outcome, and one sentence that names it."""
    if path.obstacle:
        return _stopped(path)
    modes = _modes(objective, path, path.points[-1], path.gradients[-1])
    if _has_converged(path, modes, rate):
        near = np.abs(path.points - path.points[-1]).max(axis=1) <= _closeness(path)
        step = 0 if near.all() else len(near) - int(near[::-1].argmin())
        place = _stationary_point(objective, path, modes)
        return "converged", f"Converged by step {step} to {place}." if step else f"The start is already {place}."
    if period := _period(path.points):
        return "cycle", f"Caught in a cycle of period {period}: the same {period} points repeat."
    return _judge_quadratic(path, modes, rate) if objective.quadratic else _look_ahead(objective, path, modes, rate)


def _stopped(path: Path) -> Verdict:
    step = len(path.points)
    if path.obstacle == "overflow" and step:
        return "diverged", f"Diverged: at step {step} the numbers grow too large to compute."
    problem = {"value": "the function is undefined", "gradient": "the slope is undefined"}
    where = f"Step {step} lands" if step else "The start lies"
    return "undefined", f"{where} where {problem.get(path.obstacle, 'the function is too large to compute')}."


def _falling(path: Path, later: str = "") -> Verdict:
    return "converging", f"Still falling at step {len(path.points) - 1}{later}."


def _closing_in(path: Path, overshoots: bool) -> Verdict:
    if not overshoots:
        return _falling(path)
    return "oscillating", f"Oscillating at step {len(path.points) - 1}: it overshoots from side to side, yet closes in."


def _diverging(path: Path, why: str) -> Verdict:
    return "diverged", f"Diverging at step {len(path.points) - 1}: {why}."


def _heading_for_cycle(period: int) -> Verdict:
    return "cycle", f"Heading into a cycle of period {period}, so it will not converge."


def _judge_quadratic(path: Path, modes: Modes, rate: float) -> Verdict:
    moving = modes.slopes != 0
    curvatures, slopes = modes.curvatures[moving], modes.slopes[moving]
    if (rate * curvatures > 2 + 1e-12).any():
        return _diverging(path, "each overshoot is larger than the last")
    straight = (curvatures == 0) & (np.count_nonzero(modes.directions[moving], axis=1) == 1)
    if (straight | (curvatures < -1e-12 * np.abs(modes.curvatures).max())).any():
        return _diverging(path, "the function falls without end in this direction")
    if (rate * curvatures > 2 - 1e-12).any():
        return _heading_for_cycle(2)
    return _closing_in(path, _turns_back(slopes, (1 - rate * curvatures) * slopes))


def _look_ahead(objective: Objective, path: Path, modes: Modes, rate: float) -> Verdict:
    budget = max(_LOOK_AHEAD // objective.cost, 20)
    future = iterate(objective, path.points[-1], rate, 4)
    steady = _falls_steadily(future)
    overshoots = any(map(_turns_back, future.gradients, future.gradients[1:]))
    if steady and not future.obstacle and (modes.curvatures > 0).all() and (rate * modes.curvatures < 2).all():
        return _falling(path)

    whole = _joined(path, future)
    period = 0
    for steps in (budget // 8, budget - budget // 8):
        if whole.obstacle or period:
            break
        whole = _joined(whole, iterate(objective, whole.points[-1], rate, steps))
        if not whole.obstacle:
            if _has_converged(whole, _modes(objective, whole, whole.points[-1], whole.gradients[-1]), rate):
                return _closing_in(path, overshoots)
            period = _period(whole.points)

    if whole.obstacle == "overflow":
        return _diverging(path, f"by step {len(whole.points)} the numbers would be too large to compute")
    if whole.obstacle:
        later = f", but step {len(whole.points)} would land where the function or its slope is undefined"
        return _falling(path, later) if steady else ("wandering", f"Not settling{later}.")
    if steady:
        return _falling(path, f", but further on it enters a cycle of period {period}" if period else "")
    return _heading_for_cycle(period) if period else _trend(objective, path, whole, rate, overshoots)


def _trend(objective: Objective, path: Path, whole: Path, rate: float, overshoots: bool) -> Verdict:
    """For a path that is still undecided after the look ahead."""
    values, moves = whole.values[-20:], np.abs(whole.gradients[-20:]).max(axis=1)
    changes, centre = values[2:] - values[:-2], whole.points[-2:].mean(axis=0)
    if (changes > 0).all():
        # Swings that grow here may be held in further out.
        swings = 2.0 ** np.arange(30)[:, None] * (whole.points[-1] - centre)
        after = [swing - rate * objective.gradient(centre + swing) for swing in swings]
        if not (np.abs(after).max(axis=1) <= np.abs(swings).max(axis=1)).any():
            return _diverging(path, "each overshoot is larger than the last")
    calming = moves[-1] < moves[-3] or not _turns_back(whole.gradients[-2], whole.gradients[-1])
    stable = (rate * _modes(objective, whole, centre, whole.gradients[-1]).curvatures <= 2 + 1e-6).all()
    if (changes <= 0).all() and calming and stable:
        return _closing_in(path, overshoots)
    return "wandering", f"Not settling by step {len(path.points) - 1}: it keeps jumping about, and no cycle was found."


def _joined(path: Path, more: Path) -> Path:
    points, values, gradients = (np.concatenate([a, b[1:]]) for a, b in zip(path[:3], more[:3], strict=True))
    return Path(points, values, gradients, more.obstacle)


def _turns_back(gradient: Floats, following: Floats) -> bool:
    return bool(gradient / np.abs(gradient).max(initial=0) @ following < 0)


def _falls_steadily(path: Path) -> bool:
    rises = np.diff(path.values) > 1e-12 * np.abs(path.values[1:])
    return not rises.any() and not any(map(_turns_back, path.gradients, path.gradients[1:]))


def _closeness(path: Path) -> float:
    """The distance that counts as having arrived: a millionth of the journey or, if less, of the point's size."""
    size, journey = np.abs(path.points[-1]).max(), np.abs(path.points[-1] - path.points[0]).max()
    return float(1e-6 * np.clip(size, journey / 100, journey) + 1e-13 * size)


def _probe(path: Path) -> float:
    """A distance that is small beside the journey and large beside rounding."""
    return float(100 * _closeness(path) + 1e-7 * np.abs(path.points[-1]).max()) or 1e-4


def _modes(objective: Objective, path: Path, point: Floats, gradient: Floats) -> Modes:
    # A quadratic's gradient is affine, so a huge difference gives its Hessian to full precision.
    step, centre = (2.0**200, 0 * point) if objective.quadratic else (_probe(path), point)
    rows = [objective.gradient(centre + e) - objective.gradient(centre - e) for e in step * np.eye(len(point))]
    hessian = np.nan_to_num(floats(rows) / (2 * step), nan=0, posinf=0, neginf=0)
    curvatures, vectors = np.linalg.eigh(hessian)
    slopes = gradient @ vectors
    noise = 1e-14 * (np.abs(hessian) @ np.abs(point)) @ np.abs(vectors)
    return Modes(vectors.T, curvatures, np.where(np.abs(slopes) <= noise, 0, slopes))


def _has_converged(path: Path, modes: Modes, rate: float) -> bool:
    """Whether along each direction the slope is zero, or its zero is close by and attracts."""
    close = np.abs(modes.slopes) <= _closeness(path) * modes.curvatures
    at_rest = rate * np.abs(path.gradients[-1]).max() <= 2 * _closeness(path)
    return bool(at_rest and ((modes.slopes == 0) | (close & (rate * modes.curvatures < 2))).all())


def _stationary_point(objective: Objective, path: Path, modes: Modes) -> str:
    """What kind of point the path ends at, from the slopes that lead away from it."""
    directions = modes.directions
    if len(directions) == 2:
        angles = np.linspace(0, np.pi, 6, endpoint=False)
        directions = np.column_stack([np.cos(angles), np.sin(angles)]) @ directions
    point, radius = path.points[-1], _probe(path)
    outward = floats([objective.gradient(point + radius * d) @ d for d in [*directions, *-directions]])
    outward = outward[~np.isnan(outward)]  # beyond the edge of the domain
    steepest = np.abs(outward).max(initial=0)
    if (outward < -1e-7 * steepest).any():
        return "a stationary point that is not a minimum"
    if steepest and (outward > 1e-7 * steepest).all():
        return "a local minimum"
    return "a stationary point, where the function is flat or nearly flat in some direction"


def _period(points: Floats) -> int:
    """The period with which the last points repeat, or 0."""
    recent = points[::-1][: LONGEST_PERIOD + 1]
    distances = np.abs(recent[1:] - recent[0]).max(axis=1)
    if len(distances) < 2 or not distances[0] or distances.min() > 1e-7 * distances[0]:
        return 0
    # On the way into a cycle, a multiple of its period can match more closely than the period itself.
    return int((distances <= 1e-4 * distances[0]).argmax()) + 1
