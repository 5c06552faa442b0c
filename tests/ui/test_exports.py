import csv
import io
import json

import numpy as np
import pytest

from tests.support.scenes import numbers, typed, visiting
from ui import exports, script

NAMES = ['=HYPERLINK("x")', "@a\"'''; raise SystemExit #\\"]

VIEWS = [
    *(("losses", {"loss": loss}) for loss in ("squared", "absolute", "infinity", "huber", "pinball", "lp", "custom")),
    ("losses", {"loss": "zero_one", "data": "even-with-ties"}),
    ("losses", {"loss": "log", "data": "zeros-and-ones"}),
    ("losses", {"loss": "lp", "parameter": 0.5}),
    ("losses", {"loss": "absolute", "row_weights": "typed weight", "edits": [[2, "typed weight", 9]]}),
    *(
        ("regression", {"loss": loss, "data": "commute"})
        for loss in ("squared", "absolute", "infinity", "huber", "pinball", "lp")
    ),
    ("regression", {"model": "fixed", "intercept": 40, "loss": "absolute"}),
    ("regression", {"data": "generated", "generator": {"n": 4000}}),
    ("regression", typed(**dict(zip(NAMES, [[7, 3, 2], [3, 4, 8]], strict=True)))),
    ("regression", typed(y=[1, 3, 5, 7, 10], x=[1e9 + k for k in range(5)])),
    ("projection", {"vectors": [[1, 2, 1], [2, 4, 2]]}),
    ("multiple-regression", {"data": "auto-mpg", "degree": 2, "target_formula": "log(y)"}),
    ("descent", {}),
    ("descent", {"formula": "max(x, y^2) + |x - 1|^(4/3) + cos(y)", "guess": [-2, 1]}),
    ("descent", {"formula": "t^2 if t < 1 else 2t - 1", "guess": [3], "rate": 0.1}),
    *(
        ("descent", {"objective": "line", "loss": loss, "rate": 0.001})
        for loss in ("squared", "absolute", "huber", "infinity", "pinball")
    ),
]


@pytest.mark.parametrize(("page", "settings"), VIEWS)
def test_the_script_prints_the_numbers_on_screen(page, settings, tmp_path, monkeypatch, capsys):
    visitor = visiting(page, **settings)
    report, on_screen = visitor.scene.report(), numbers(visitor)
    monkeypatch.chdir(tmp_path)
    if report.fitted:
        (tmp_path / exports.DATA_FILE).write_bytes(exports.table(report.fitted))
    exec(script.script(report), {})
    printed = dict(line.split(" ", 1) for line in capsys.readouterr().out.splitlines())
    compared = printed.keys() & on_screen.keys()
    assert compared
    for name in compared:
        value = np.ravel(json.loads(printed[name]))
        if name == "best" and len(on_screen[name]) > len(value):
            assert on_screen[name][0] - 1e-6 <= value[0] <= on_screen[name][-1] + 1e-6
        else:
            assert value == pytest.approx(on_screen[name], rel=1e-5 if name == "best" else 1e-7)


def test_the_csv_has_predictions_and_residuals_and_keeps_names_as_text():
    visitor = visiting("regression", **typed(**dict(zip(NAMES, [[7, 3, 2], [3, 4, 8]], strict=True))), guess=[8, -1])
    head, *rows = csv.reader(io.StringIO(exports.table(visitor.scene.report().fitted).decode("utf-8-sig")))
    assert head == [
        "1",
        f"'{NAMES[1]}",
        f"'{NAMES[0]}",
        "best prediction",
        "best residual",
        "your prediction",
        "your residual",
    ]
    assert np.array(rows, dtype=float)[0] == pytest.approx([1, 3, 7, 39 / 7, 10 / 7, 5, 2])


def test_the_latex_holds_the_worked_numbers_in_plain_ascii():
    latex = exports.equations(visiting("projection", source="data").state)
    assert r"3 & 15 \\ 15 & 89" in latex
    assert r"\tfrac{111}{14}" in latex
    assert latex.isascii()


def test_a_column_name_stays_text_in_the_latex():
    name = r"\input{x}$%"
    state = visiting("multiple-regression", **typed(**{"y": [1, 2, 4], name: [1, 2, 3]}), formulas=["1/x"]).state
    latex = exports.equations(state)
    assert "input" in latex
    assert r"\input" not in latex
    assert r'{\char"24}{\char"25}' in latex
