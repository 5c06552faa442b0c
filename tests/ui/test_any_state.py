"""Whatever the state, and whatever is done to it, the result is a scene or a message."""

import json
import random
import re
import typing

import pytest

from ui import chrome, events, exports, script
from ui.stage.parts import encode
from ui.stage.protocol import Event
from ui.state import PAGES, change, fields
from ui.visitor import Visitor


def typed(**columns):
    return {"data": "typed", "typed": list(columns.items())}


DATA = [
    typed(y=[5], x=[2]),
    typed(y=[1, 2, 4], x=[0.1, 0.1, 0.1]),
    typed(y=[3, 3, 3], x=[1, 2, 3], x2=[2, 4, 6]),
    typed(y=[0, 0], x=[0, 0], x2=[0, 0]),
    typed(y=[1, 3, 5, 7, 10], x=[1e9 + k for k in range(5)], x2=[1, 0, 1, 0, 2]),
    typed(y=[8e-12, 18e-12, 4e-12, 1e-11], x=[1e-9, 2e-9, 3e-9, 5e-9]),
    typed(y=[1e90, -3e90, 2e90], x=[1e80, 2e80, 4e80]),
    typed(y=[0, 1, 0, 1], x=[0, 0, 1, 1], x2=["1/3", 2, -1, 0]),
    typed(y=[2, 9, 4]),
    {"data": "study", "edits": [[0, "score", None], [12, "hours", 3]], "removed": [4]},
    {"data": "penguins"},
    {"data": "generated", "generator": {"n": 1200, "outliers": 3}},
]
CHOICES = {
    "parameter": [None, None, "1/2", 1, 2, 200, 0.3],
    "loss_formula": ["(y - h)^4", "-h", "ln(h) + y/h", "max(0, y - h)", "sin(y - h)", "1/(y - h)"],
    "guess": [(), (), [0], [1, 2], [1e50, -1e50], ["1/3", 2, 3]],
    "row_weights": ["", "", "typed weight", "x"],
    "y_scale": [1, 1, 1, 0, "-1/3"],
    "x_shift": [0, 0, 1e6],
    "compare": [["squared", "absolute"], [], ["lp", "infinity", "zero_one", "huber", "pinball", "log"]],
    "power": [1, 2.5, 200],
    "intercept": [0, 3],
    "probe": [None, 2, 1e12],
    "pins": [(), (), [""], ["loss=absolute", "data=private&file=gone"]],
    "unfolded": [0, 100],
    "features": [
        None,
        None,
        [],
        ["x"],
        ["x", "x2"],
        ["flipper_length_mm", "species"],
        ["bill_depth_mm", "year", "sex", "bill_length_mm"],
    ],
    "degree": [1, 1, 2, 10],
    "formulas": [(), (), ["1/x"], ["ln(x)", "x^2"]],
    "target_formula": ["", "", "log(y)", "y^2", "y/x"],
    "vectors": [
        [[3, 0, 1], [0, 3, 1]],
        [[0, 0, 0]],
        [[1, 2, 3], [2, 4, 6]],
        [[0, 0, 0], [1, 0, 0], [0, 0, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[1, 2], [2, 4], [0, 1]],
        [[0, 0]],
    ],
    "target": [[2, 2, 6], [2, 2, 6], [0, 0, 0], [0, 0, 1], [1, 2]],
    "angle": [0, 0.01, 45],
    "along": [0, 2],
    "ridge": [None, 1e-30, 1e30],
    "formula": ["t^2", "|t|", "ln(t)", "1/t", "e^t", "x^2 - y^2", "sqrt(x*y)", "t", "0*t", "sin(a)*cos(b)", "t^100"],
    "rate": [None, 1e-9, 1, 1e30],
    "at": [None, 0, 2],
    "chord": [(), [0, 0], [-1, 1, 2, 3]],
    "seed": range(50),
}


def random_state(page, rng):
    settings = {}
    for name, info in fields(PAGES[page]).items():
        if name in CHOICES:
            settings[name] = rng.choice(CHOICES[name])
        elif typing.get_origin(info.type) is typing.Literal:
            options = typing.get_args(info.type)
            settings[name] = rng.choice([*options, *["squared"] * 6 * (name == "loss")])
        elif info.type is bool:
            settings[name] = info.default ^ (rng.random() < 0.25)
    return change(PAGES[page](), **settings, **rng.choice(DATA))


def check(visitor):
    parts = json.loads(encode(chrome.parts(visitor)))
    labels = [mark.get("label") or "" for key, mark in parts.items() if key.startswith("mark/")]
    blocks = [block for key, block in parts.items() if key.startswith("block/")]
    words = json.dumps([parts["readouts"], parts["frame"]["notes"], parts["frame"]["message"], labels, blocks])
    assert not re.search(r"\b(nan|NaN|inf|None|Fraction|float64)\b", words), words
    handles = {handle["name"] for key, handle in parts.items() if key.startswith("handle/")}
    buttons = [button["name"] for group in parts["buttons"].values() for button in group]
    names = [*handles, *buttons, *(slider["name"] for slider in parts["sliders"])]
    assert len(names) == len(set(names)), "two controls would share one action"
    assert visitor.message or parts["readouts"]
    for key, figure in parts.items():
        if key.startswith("figure/"):
            axes = figure["layout"].get("scene", figure["layout"])
            for name in axes.keys() & {"xaxis", "yaxis", "zaxis"}:
                low, high = axes[name]["range"]
                assert low < high
    for name in visitor.scene.facts:
        assert "nan" not in visitor.scene.fact(name).split()


def poke(visitor, rng):
    scene = visitor.scene
    handles = [handle for figure in scene.figures for handle in figure.handles.values()]
    if handles and rng.random() < 0.6:
        handle = rng.choice(handles)
        start = [scene.variables[name][index or 0] for name, index in handle.slots]
        value = tuple(float(v + 30 * step) for v, step in zip(start, rng.choice(handle.moves), strict=True))
        row = 0 if handle.rows is None else int(handle.rows[0])
        return [Event(handle.name, value, row, held=held) for held in (True, False)]
    name = rng.choice([*scene.actions, "reveal", "best", "pin", "undo", "reset"])
    return [Event(name, (1.0,) * rng.randint(0, 2), text=rng.choice(["1/3", "1, 2", "x"]))]


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("seeds", [range(100)])
def test_any_state_and_gesture_gives_a_scene_or_a_message(page, seeds):
    drawn = 0
    for seed in seeds:
        rng = random.Random(seed)
        visitor = Visitor()
        visitor.workspace.enter()
        visitor.show(random_state(page, rng))
        check(visitor)
        drawn += not visitor.broken
        if visitor.scene.report:
            report = visitor.scene.report()
            compile(script.script(report), "script", "exec")
            if report.fitted:
                assert exports.table(report.fitted).count(b"\n") == len(report.fitted.y) + 1
        for event in poke(visitor, rng):
            events.handle(visitor, event)
            check(visitor)
    assert drawn > len(seeds) / 10
