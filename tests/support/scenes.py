"""Reading scenes without a browser."""

import json
from typing import Any

import numpy as np

from ui import chrome, events
from ui.scenes.scene import Scene
from ui.stage.parts import encode
from ui.stage.protocol import Event
from ui.state import PAGES, change
from ui.visitor import Visitor


def visiting(page: str, **settings: Any) -> Visitor:
    visitor = Visitor()
    visitor.workspace.enter()
    visitor.show(change(PAGES[page](), **settings))
    return visitor


def typed(**columns: Any) -> dict[str, Any]:
    return {"data": "typed", "typed": [(name, list(values)) for name, values in columns.items()]}


def do(visitor: Visitor, name: str, *value: float, **more: Any) -> None:
    events.handle(visitor, Event(name, value, **more))


def shown(visitor: Visitor) -> dict[str, str]:
    return {readout.name: readout.text for readout in visitor.scene.readouts}


def numbers(visitor: Visitor) -> dict[str, list[float]]:
    return {r.name: [float(part) for part in r.value.split(",")] for r in visitor.scene.readouts if r.value}


def sent(visitor: Visitor) -> Any:
    return json.loads(encode(chrome.parts(visitor)))


def mark(scene: Scene[Any], figure: str, name: str, end: str = "at") -> Any:
    """A mark's points, one a row, worked out from its sums and products as the browser would."""

    def value(live: Any) -> Any:
        if not isinstance(live, dict):
            return np.atleast_1d(np.array(live, dtype=float))
        if live["op"] == "variable":
            return np.atleast_1d(scene.variables[live["name"]][live.get("index", slice(None))])
        parts = [value(part) for part in live["of"]]
        return {"+": np.add, "*": np.multiply, "join": lambda *all: np.concatenate(all)}[live["op"]](*parts)

    (found,) = (each.marks[name] for each in scene.figures if each.name == figure)
    return np.column_stack(np.broadcast_arrays(*map(value, json.loads(encode(getattr(found, end))))))
