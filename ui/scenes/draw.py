"""The scene of any state."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core import InputError
from ui import datasets, room, text, workspace
from ui.scenes import practice
from ui.scenes.descent import build as descent
from ui.scenes.losses import build as losses
from ui.scenes.multiple import build as multiple
from ui.scenes.projection import build as projection
from ui.scenes.regression import build as regression
from ui.scenes.scene import Scene
from ui.state import State, page_of

_BUILDERS: dict[str, Callable[[Scene[Any]], None]] = {
    "losses": losses.build,
    "regression": regression.build,
    "projection": projection.build,
    "multiple-regression": multiple.build,
    "descent": descent.build,
    "practice": practice.build,
}


def draw(state: State, settled: State | None = None) -> Scene[Any]:
    """`settled` is the state when the present drag began, if there is one."""
    text.decimals.set(state.decimals)
    scene = Scene(state, settled or state)
    try:
        # A wild guess may overflow. That is shown as ∞, or left undrawn.
        with np.errstate(all="ignore"), room.job():
            _BUILDERS[page_of(state)](scene)
    except (OverflowError, np.linalg.LinAlgError):
        raise InputError("These numbers are too large or too small to draw. Try other units.") from None
    finally:
        workspace.current().sweep()
    if scene.report and scene.report().used and not datasets.load(state).about.licence:
        notes = datasets.load(state).notes
        scene.notes += [*notes[:3], *["More is under “About these data”."] * (len(notes) > 3)]
    scene.notes = [note for note in scene.notes if note]
    return scene
