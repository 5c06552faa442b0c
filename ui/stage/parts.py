"""A scene as named parts, so that a reply carries only those that changed."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import msgspec
import numpy as np

from core.numbers import floats
from ui.scenes.figure import Figure
from ui.scenes.scene import Button, Scene

# Plotly draws flat axes unless there is a 3D trace.
_KEEPS_IT_3D = {"type": "scatter3d", "mode": "none", "x": [0], "y": [0], "z": [0]}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return (floats(value) if value.dtype == object else value).tolist()
    if isinstance(value, Fraction | np.number):
        return float(value)
    raise NotImplementedError(type(value))


encode = msgspec.json.Encoder(enc_hook=_plain).encode


@dataclass
class Chrome:
    """What surrounds a scene on every page."""

    address: str | None = None  # None during a drag, which leaves the address alone
    message: str = ""
    actions: list[Button] = field(default_factory=list)
    steps: list[Button] = field(default_factory=list)
    lesson: dict[str, Any] | None = None
    controls: bool = False  # the sidebar is wanted even while presenting


def split(scene: Scene[Any], chrome: Chrome) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "address": chrome.address,
        "lesson": chrome.lesson,
        "buttons": {"tabs": scene.tabs, "actions": chrome.actions, "steps": chrome.steps, "tools": scene.tools},
        "readouts": scene.readouts,
        "sliders": scene.sliders,
    }
    parts |= {f"block/{i}": block for i, block in enumerate(scene.panel)}
    parts |= {f"variable/{name}": values for name, values in scene.variables.items()}
    parts |= {f"grid/{name}": grid for name, grid in scene.grids.items()}
    outlines = []
    for figure in scene.figures:
        name, axes = figure.name, figure.axes
        camera = _chosen_camera(scene, figure)
        parts[f"figure/{name}"] = {"name": name, **vars(axes)}
        parts[f"traces/{name}"] = figure.traces or [_KEEPS_IT_3D] * ("scene" in axes.layout)
        parts[f"camera/{name}"] = camera or axes.camera
        parts |= {f"mark/{name}/{key}": mark for key, mark in figure.marks.items()}
        parts |= {f"handle/{name}/{key}": handle for key, handle in figure.handles.items()}
        words = {"name": name, "title": figure.title, "description": figure.description, "adds": figure.adds}
        outlines.append(words | {"marks": [*figure.marks], "handles": [*figure.handles], "turned": bool(camera)})
    parts["frame"] = {
        "figures": outlines,
        "arrangement": scene.arrangement,
        "blocks": len(scene.panel),
        "share": scene.share,
        "notes": scene.notes,
        "message": chrome.message,
        "present": scene.state.present,
        "controls": chrome.controls,
    }
    return parts


def _chosen_camera(scene: Scene[Any], figure: Figure[Any]) -> tuple[float, ...] | None:
    """The viewer's camera, if it is one that this figure can take."""
    camera: tuple[float, ...] = dict(scene.state.cameras).get(figure.name, ())
    if len(camera) != len(figure.axes.camera):
        return None
    if len(camera) == 4:
        return camera if camera[0] < camera[1] and camera[2] < camera[3] else None
    return camera if camera[9] > 0 and camera[:3] != camera[3:6] and any(camera[6:9]) else None
