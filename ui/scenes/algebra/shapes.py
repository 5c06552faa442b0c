"""Why inner dimensions must match: two matrices of the user's own shapes."""

from typing import Any

import numpy as np

from core.geometry import dot
from core.numbers import fractions
from ui.scenes.algebra.matrices import matrix, product
from ui.scenes.blocks import Matrices, say
from ui.scenes.figure import Action
from ui.scenes.scene import Scene
from ui.state import ProjectionState, change

_SIZES = ("Rows of $A$", "Columns of $A$", "Rows of $B$", "Columns of $B$")


def _resizing(k: int) -> Action[ProjectionState]:
    return lambda state, size: change(state, shapes=[*state.shapes[:k], float(size.value[0]), *state.shapes[k + 1 :]])


def draw(scene: Scene[ProjectionState]) -> None:
    scene.arrangement = "stack"
    m, n, p, q = scene.state.shapes
    for k, label in enumerate(_SIZES):
        scene.slider(f"size-{k}", label, scene.state.shapes[k], range(1, 6), _resizing(k))
    # Small whole numbers that stay in place as the matrices grow.
    i, j = np.indices((5, 5))
    a, b = fractions((2 * i + j * j + 1) % 6)[:m, :n], fractions((3 * i + 2 * j + 2) % 5)[:p, :q]
    scene.readout("shapes", "Shapes", f"({m} × {n}) times ({p} × {q})")
    scene.readout("result", "$AB$", f"{m} × {q}" if n == p else "undefined", "best" if n == p else "e")
    if n == p:
        result = np.column_stack([dot(a.T, column) for column in b.T])
        items: list[Any] = [
            matrix("a", "A", a, "x"),
            matrix("b", "B", b, "y"),
            "=",
            product("ab", "AB", result, a, b, "best"),
        ]
        scene.add(Matrices(items, "Point at an entry of AB."))
        scene.add(
            say(
                "Each entry pairs a row of $A$ with a column of $B$, term by term. "
                f"Both have {n} entries, so every entry has a partner."
            )
        )
        return
    spare_a, spare_b = [(0, k) for k in range(p, n)], [(k, 0) for k in range(n, p)]
    scene.add(Matrices([matrix("a", "A", a, "x", flagged=spare_a), matrix("b", "B", b, "y", flagged=spare_b)]))
    pairs = [rf"\fx{{{a[0, k] if k < n else '?'}}} \cdot \fy{{{b[k, 0] if k < p else '?'}}}" for k in range(max(n, p))]
    scene.add(say(f"The first entry would be ${' + '.join(pairs)}$."))
    scene.add(say(f"A row of $A$ has {n} entries and a column of $B$ has {p}, so the outlined ones have no partner."))
