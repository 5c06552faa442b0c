"""Gestures, undo, hiding, and what follows a visitor from page to page."""

import json

import numpy as np
import pytest

from tests.support.scenes import do, numbers, sent, shown, typed, visiting
from ui import chrome
from ui.picker import lists
from ui.stage.protocol import Line
from ui.state import change, with_data


def test_a_drag_keeps_its_axes_and_is_undone_in_one_step():
    visitor = visiting("losses")
    before = sent(visitor)["figure/risk"]
    for value in (150, 292):
        do(visitor, "point", value, index=4, held=True)
        assert sent(visitor)["figure/risk"] == before
    do(visitor, "point", 292, index=4)
    assert shown(visitor)["best"] == "120"
    assert sent(visitor)["figure/risk"]["layout"]["xaxis"]["range"][1] > 292
    do(visitor, "undo")
    assert shown(visitor)["best"] == "80"


def test_a_refused_change_keeps_the_view_and_says_why():
    visitor = visiting("losses", guess=[70])
    before = visitor.state
    do(visitor, "type-h", text="seventy")
    assert "“seventy” is not a number" in visitor.message
    visitor.attempt(lambda state: change(state, loss="log"))
    assert "0 or 1" in visitor.message
    assert visitor.state == before


def test_the_last_row_cannot_be_removed():
    visitor = visiting("losses", **typed(y=[3]))
    do(visitor, "remove-point", index=0)
    assert "At least one" in visitor.message
    assert shown(visitor)["best"] == "3"


def test_data_edits_and_loss_follow_to_other_pages():
    visitor = visiting("regression")
    visitor.attempt(lambda state: with_data(state, data="three-points"))
    visitor.attempt(lambda state: change(state, loss="absolute"))
    do(visitor, "point", 4, 5, index=1)
    visitor.arrive("losses", {})
    assert shown(visitor)["best"] == "5"
    visitor.arrive("multiple-regression", {})
    assert numbers(visitor)["best"] == [10, -1]


def test_a_page_keeps_its_own_data_and_loss_when_the_chosen_ones_do_not_suit_it():
    visitor = visiting("losses")
    visitor.attempt(lambda state: change(with_data(state, data="six-numbers"), loss="zero_one"))
    visitor.arrive("regression", {})
    assert (visitor.state.data, visitor.state.loss) == ("study", "squared")
    assert "keeps its own data" in visitor.message
    assert "keeps its own loss" in visitor.message


def test_new_data_are_taken_even_if_the_old_loss_does_not_suit_them():
    visitor = visiting("losses", data="zeros-and-ones", loss="log")
    visitor.attempt(lambda state: with_data(state, data="five-numbers"))
    assert shown(visitor)["best"] == "80"
    assert "Squared loss is shown instead" in visitor.message


def test_a_pin_shows_before_and_after_a_shift_and_scale():
    visitor = visiting("regression", data="three-points")
    do(visitor, "pin")
    visitor.attempt(lambda state: change(state, x_scale=2, y_shift=1))
    rows = {row[0].tex: row[1:] for row in visitor.scene.panel[-1].rows}
    assert rows["$w_1^*$"] == ["-11/14", "-11/28"]
    assert rows["$w_0^*$"] == ["111/14", "125/14"]
    assert rows["$r$"][0] == rows["$r$"][1]


@pytest.mark.parametrize(
    ("page", "views"),
    [
        ("losses", ["risk", "terms", "slope", "compare", "powers", "norms"]),
        ("regression", ["bowl", "compare", "slices", "residuals", "formulas", "vectors"]),
        ("projection", ["span", "linked", "equations", "solutions", "conditioning", "inverse", "ridge"]),
        ("multiple-regression", ["fit", "design", "vectors", "equations", "solutions", "inverse", "ridge"]),
    ],
)
def test_a_hidden_answer_is_nowhere_on_screen(page, views):
    data = typed(y=[7, 3, 2, 9, 1, 4, 12], x=[3, 4, 8, 1, 6, 2, 0]) | (
        {"source": "data"} if page == "projection" else {}
    )
    answer = numbers(visiting(page, **data))["best"][0]
    written = shown(visiting(page, **data))["best"].strip("(").split(",")[0].split(" ")[0]
    for view in views:
        parts = sent(visiting(page, **data, view=view, hidden=True, pins=["data=three-points"]))
        visible = json.dumps(
            {key: part for key, part in parts.items() if key.split("/")[0] in ("readouts", "block", "frame", "mark")}
        )
        assert written not in visible
        assert f"{answer:.2f}" not in json.dumps([parts["readouts"], parts["frame"]])
        assert not [key for key in parts if key.startswith("mark/") and ("best" in key or key.endswith("/prediction"))]


def test_reveal_sends_the_guess_to_the_optimum_exactly():
    visitor = visiting("regression", data="three-points", hidden=True)
    do(visitor, "reveal")
    assert (shown(visitor)["w0"], shown(visitor)["w1"]) == ("111/14", "-11/14")
    assert visitor.glide


def test_at_a_float_optimum_the_error_reads_as_orthogonal():
    visitor = visiting("regression", data="auto-mpg", view="vectors")
    do(visitor, "best")
    assert numbers(visitor)["products"] == [0, 0]
    assert shown(visitor)["angle"] == "90°"


def test_a_guess_drag_resends_no_figure_surface_or_mark():
    visitor = visiting("regression", data="auto-mpg")
    line = Line()
    line.reply(chrome.parts(visitor))
    do(visitor, "weights", 35, -0.1, held=True)
    changed = json.loads(line.reply(chrome.parts(visitor)))["parts"]
    assert changed.keys() <= {"variable/w", "readouts", "address", "buttons"}
    assert changed["variable/w"] == [35, -0.1]


def test_a_sample_keeps_the_extremes_while_the_fit_uses_every_row():
    visitor = visiting("regression", data="generated", generator={"n": 20_000, "outliers": 3})
    fitted = visitor.scene.report().fitted
    assert numbers(visitor)["best"] == pytest.approx(np.polyfit(fitted.design[:, 1], fitted.y, 1)[::-1])
    assert set(fitted.y[:3]) | {fitted.y.min()} <= set(visitor.scene.variables["y"])
    assert "A sample of 1,000 is drawn" in visitor.scene.notes[0]


def test_exact_arithmetic_gives_way_to_floats_before_it_gets_slow():
    visitor = visiting(
        "descent",
        **typed(y=["1/3", 0.9, "2/7"], x=[0.1, 0.2, 0.4]),
        objective="line",
        loss="lp",
        parameter=200,
        view="steps",
    )
    assert np.isfinite(numbers(visitor)["iterate"]).all()
    many = visiting("losses", **typed(y=[f"1/{10**20 + k}" for k in range(30)]))
    assert many.scene.report().fitted.y.dtype == float


def test_an_edit_on_another_page_leaves_typed_work_alone():
    visitor = visiting("multiple-regression", data="study", formulas=["hours^2"], target_formula="log(y)")
    visitor.arrive("descent", {"formula": "(t - 3)^2", "guess": "1", "rate": "0.1", "v": "1"})
    visitor.arrive("regression", {})
    do(visitor, "add")
    visitor.arrive("multiple-regression", {})
    assert (visitor.state.formulas, visitor.state.target_formula) == (("hours^2",), "log(y)")
    assert "13 rows" in visitor.scene.notes[0]
    visitor.arrive("descent", {})
    assert (visitor.state.objective, visitor.state.guess) == ("formula", (1,))


def test_new_data_that_replace_typed_work_say_so_and_can_be_undone():
    visitor = visiting("multiple-regression", formulas=["1/x"])
    visitor.arrive("regression", {})
    do(visitor, "add")
    visitor.arrive("multiple-regression", {})
    assert "Undo goes back" in visitor.message
    do(visitor, "undo")
    assert visitor.state.formulas == ("1/x",)


def test_typed_lists_show_edits_and_retyping_keeps_the_other_settings():
    edits = [[4, "y", "1/3"], [2, "typed weight", 7]]
    state = visiting("losses", **typed(y=[1, 2, 3, 10]), edits=edits, removed=[0], y_shift=5).state
    _, columns = lists.current(state)
    assert list(map(str, columns["y"])) == ["2", "3", "10", "1/3"]
    after = lists.retyped(state, {"y": [*columns["y"], 4]})
    assert (after.y_shift, after.edits, after.removed) == (5, ((1, "typed weight", 7),), ())


def test_descending_a_hidden_surface_keeps_it_hidden():
    visitor = visiting("regression", hidden=True)
    do(visitor, "descend")
    assert (visitor.page, visitor.state.hidden) == ("descent", True)
