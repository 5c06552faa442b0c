"""A chord with two handles: a convex function never rises above one."""

from typing import Any

import numpy as np

from core import InputError
from core.convexity import chord_test
from core.numbers import Floats, floats
from ui import text
from ui.scenes.axes import flat
from ui.scenes.descent import path
from ui.scenes.descent.grounds import Curve, Ground
from ui.scenes.figure import Action, Figure
from ui.scenes.live import join
from ui.scenes.scene import Scene
from ui.scenes.windows import Window, around
from ui.state import DescentState, change

_ALONG = np.linspace(0, 1, 81)


def draw(scene: Scene[DescentState], ground: Ground) -> None:
    shape, size = ground.shape, len(ground.names)
    windows = [shape.across] if isinstance(shape, Curve) else list(shape.plan.windows[:2])

    def ends_of(state: DescentState) -> Floats:
        usual = [window.round_at(at) for at in (0.25, 0.75) for window in windows]
        return floats(state.chord if len(state.chord) == 2 * size else usual).reshape(2, size)

    ends = ends_of(scene.state)
    (figure,) = path.base_figures(scene, ground, solid=False)
    _add_chord(scene, figure, ground, ends, windows)
    heights = _profile(ground, ends)
    straight = heights[0] + _ALONG * (heights[-1] - heights[0])
    xs = np.linspace(ends[0, 0], ends[1, 0], len(_ALONG))
    if size == 2:
        up = around(_profile(ground, ends_of(scene.settled)), pad=0.3)
        axes = flat("from a (0) to b (1)", around(0, 1, pad=0.03), "height", up)
        figure = scene.figure("profile", "Along the chord", "The function and the chord, from a to b.", axes)
        xs = _ALONG
        figure.mark("function", "line", (xs, heights), "ink")
        figure.mark("chord", "line", (xs, straight), "h", size=3, label="chord")

    label = "Between $a$ and $b$ the function is"
    try:
        test = chord_test(ground.objective, *ends)
    except InputError:
        scene.readout("verdict", label, "not defined everywhere")
        return
    if test.holds:
        scene.readout("verdict", label, "on or below the chord", "best")
        scene.notes.insert(0, "One chord that passes proves nothing: a convex function passes them all.")
    else:
        above = heights > straight
        figure.mark("above", "segments", (xs[above], straight[above]), "e", to=(xs[above], heights[above]), opacity=0.7)
        scene.readout("verdict", label, f"above the chord, by {text.decimal(test.gap)}", "e")
        scene.notes.insert(0, "One such chord proves that the function is not convex.")


def _profile(ground: Ground, ends: Floats) -> Floats:
    return path.drawn_heights(ground, floats(ground.objective.value(np.linspace(ends[0], ends[1], len(_ALONG)))))


def _add_chord(
    scene: Scene[DescentState], figure: Figure[Any], ground: Ground, ends: Floats, windows: list[Window]
) -> None:
    def moving(k: int) -> Action[DescentState]:
        return lambda state, to: change(state, chord=[*to.value, *ends[1]] if k == 0 else [*ends[0], *to.value])

    shape, size = ground.shape, len(windows)
    chord = scene.variable("chord", ends.ravel())
    moves = np.diag([window.step for window in windows]).tolist()
    tips = []
    for k, name in enumerate("ab"):
        tip = slots = [chord[k * size + j] for j in range(size)]
        track = None
        if isinstance(shape, Curve):
            tip, track = [*slots, scene.rider("function", shape.heights, shape.xs)(*slots)], (*slots, 0)
        figure.handle(f"chord-{name}", f"End {name} of the chord", slots, moves, tip, moving(k), track=track)
        figure.mark(f"end-{name}", "label", tip, "h", label=name)
        scene.readout(name, f"${name}$", ends[k], "h", typed=moving(k))
        tips.append(tip)
    figure.mark("chord", "line", [join(*pair) for pair in zip(*tips, strict=True)], "h", size=3)
