"""A chord with two handles: a convex function never rises above one."""

import numpy as np

from core.numbers import Floats, floats
from core.objectives import chord_test
from ui import text
from ui.scenes.axes import around, flat
from ui.scenes.descent import path
from ui.scenes.descent.grounds import Curve, Ground
from ui.scenes.figure import Action
from ui.scenes.live import join
from ui.scenes.scene import Scene
from ui.state import DescentState, change


def draw(scene: Scene[DescentState], ground: Ground) -> None:
    shape, size = ground.shape, len(ground.names)
    windows = [shape.across] if isinstance(shape, Curve) else list(shape.plan.windows[:2])

    def ends_of(state: DescentState) -> Floats:
        usual = [window.round_at(at) for at in (0.25, 0.75) for window in windows]
        return floats(state.chord if len(state.chord) == 2 * size else usual).reshape(2, size)

    ends = ends_of(scene.state)
    (figure,) = path.base_figures(scene, ground, solid=False)
    chord = scene.variable("chord", ends.ravel())
    test = chord_test(ground.objective, *ends)

    def moving(k: int) -> Action[DescentState]:
        return lambda state, to: change(state, chord=[*to.value, *ends[1]] if k == 0 else [*ends[0], *to.value])

    tips = []
    for k, name in enumerate("ab"):
        slots = [chord[k * size + j] for j in range(size)]
        tips.append(
            (slots[0], scene.rider("function", shape.heights, shape.xs)(slots[0]))
            if isinstance(shape, Curve)
            else (slots[0], slots[1])
        )
        moves = np.diag([window.step for window in windows]).tolist()
        figure.handle(
            f"chord-{name}",
            f"End {name} of the chord",
            slots,
            moves,
            tips[-1],
            moving(k),
            track=(slots[0], 0) if size == 1 else None,
        )
        figure.mark(f"end-{name}", "label", tips[-1], "h", label=name)
        scene.readout(name, f"${name}$", ends[k], "h", typed=moving(k))
    figure.mark("chord", "line", [join(*pair) for pair in zip(*tips, strict=True)], "h", size=3)

    along = np.linspace(0, 1, 81)

    def profile(ends: Floats) -> Floats:
        points = ends[0] + along[:, None] * (ends[1] - ends[0])
        return path.drawn_heights(ground, floats([ground.objective.value(point) for point in points]))

    heights = profile(ends)
    straight = heights[0] + along * (heights[-1] - heights[0])
    xs = ends[0, 0] + along * (ends[1, 0] - ends[0, 0])
    if size == 2:
        axes = flat(
            "from a (0) to b (1)", around(0, 1, pad=0.03), "height", around(profile(ends_of(scene.settled)), pad=0.3)
        )
        figure, xs = (
            scene.figure("profile", "The function along the chord", "The function and the chord, from a to b.", axes),
            along,
        )
        figure.mark("function", "line", (xs, heights), "ink")
        figure.mark("chord", "line", (xs, straight), "h", size=3, label="chord")
    if not test.holds:
        above = heights > straight
        figure.mark("above", "segments", (xs[above], straight[above]), "e", to=(xs[above], heights[above]), opacity=0.7)
    verdict = "on or below the chord" if test.holds else f"above the chord, by {text.decimal(test.gap)}"
    scene.readout("verdict", "Between $a$ and $b$ the function is", verdict, "best" if test.holds else "e")
    scene.notes.insert(
        0,
        "One chord that passes proves nothing: a convex function passes them all."
        if test.holds
        else "One such chord proves that the function is not convex.",
    )
