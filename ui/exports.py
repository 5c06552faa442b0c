"""What is on screen, as a spreadsheet and as LaTeX."""

import csv
import io
import re
import unicodedata
from typing import Any

import numpy as np

from core import InputError
from core.numbers import floats
from core.residuals import fitted_values
from ui import room, text
from ui.scenes.blocks import Block, Math, Matrices, Matrix
from ui.scenes.draw import draw
from ui.scenes.report import Fitted
from ui.state import State, change, fields

DATA_FILE = "fitscope-data.csv"
_COLOR_MACROS = "\n".join(rf"\providecommand{{\f{name}}}[1]{{#1}}" for name in ("x", "y", "h", "e", "best"))
_SYMBOLS = {"⋮": r"\vdots", "⋯": r"\cdots", "⋱": r"\ddots", "∞": r"\infty", "τ": r"$\tau$", "*": "^*"}


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. A leading apostrophe keeps it text."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) or name[:1] in "\t\r" else name


def table(fitted: Fitted) -> bytes:
    """The design's columns, the target, any row weights, then each model's predictions and residuals."""
    room.reserve(fitted.design.size)
    columns = [*zip(fitted.columns, floats(fitted.design).T, strict=True), (fitted.target, floats(fitted.y))]
    if fitted.row_weights is not None:
        columns.append(("row weight", floats(fitted.row_weights)))
    for whose, weights in (("best", fitted.best), ("your", fitted.guess)):
        if weights is not None:
            prediction = fitted_values(fitted.design, fitted.y, weights, fitted.offset)
            columns += [
                (f"{whose} prediction", floats(prediction)),
                (f"{whose} residual", floats(fitted.y - prediction)),
            ]
    out = io.TextIOWrapper(file := io.BytesIO(), "utf-8-sig", newline="", write_through=True)
    csv.writer(out, quoting=csv.QUOTE_ALL).writerow(_as_text(" ".join(name.splitlines())) for name, _ in columns)
    csv.writer(out).writerows(row.tolist() for row in np.column_stack([values for _, values in columns]))
    return file.getvalue()


def _matrix(matrix: Matrix) -> str:
    def cell(written: str) -> str:
        written = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", text.powers_of_ten(written))
        written = re.sub("[₀-₉]+", lambda digits: f"_{{{unicodedata.normalize('NFKC', digits[0])}}}", written)
        return written.translate(str.maketrans(_SYMBOLS))

    body = r" \\ ".join(" & ".join(map(cell, row)) for row in matrix.cells)
    return rf"\underbrace{{\begin{{bmatrix}} {body} \end{{bmatrix}}}}_{{{matrix.label}}}"


def _lines(block: Block) -> list[str]:
    if isinstance(block, Matrices):
        return [" ".join(item if isinstance(item, str) else _matrix(item) for item in block.items)]
    if isinstance(block, Math):
        return [line.replace(r"\text{∞}", r"\infty").replace(r"\text{τ}", r"\tau") for line in block.lines]
    return []


def equations(state: State) -> str:
    """The formulas of the view on screen, then those of the page's views that work the problem through."""
    views = ("terms", "formulas", "slices", "equations", "steps")
    worked: list[dict[str, Any]] = [{}, *({"view": view} for view in views)]
    if "derivation" in fields(type(state)):
        worked.append({"view": "equations", "derivation": "elimination"})
    lines: dict[str, None] = {}
    for settings in worked:
        try:
            scene = draw(change(state, unfolded=100, **settings))
        except InputError:
            continue  # this page has no such view
        lines |= dict.fromkeys(line for block in scene.panel for line in _lines(block))
    return "\n".join([r"% Needs \usepackage{amsmath}.", _COLOR_MACROS, "", *(rf"\[ {line} \]" for line in lines), ""])
