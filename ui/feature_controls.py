"""Multiple regression's controls for building columns, and for placing a slice."""

from typing import Any

from core import InputError
from ui import text
from ui.common_controls import afresh
from ui.page import Page
from ui.scenes.multiple.problem import model_of
from ui.scenes.multiple.slices import held_values
from ui.state import MultipleState, State, change

_MOST_HELD = 12


def building(page: Page[MultipleState]) -> None:
    if group := page.fold("Build columns", "ones", "degree", "products", "drop_first", "formulas", "target_formula"):
        with group:
            page.switch("ones", "Column of ones", afresh("ones"))
            page.whole_number("degree", "Polynomial degree", 1, 10, afresh("degree"))
            page.switch("products", "Products of pairs", afresh("products"))
            page.switch("drop_first", "Drop one category", afresh("drop_first"))
            typed = "; ".join(page.state.formulas)
            page.words("formulas", "More features, with ; between", typed, _with_formulas, hint="1/x; x1*x2")
            page.words("target_formula", "Predict a function of y", apply=afresh("target_formula"), hint="log(y)")


def _with_formulas(state: State, typed: str) -> Any:
    return afresh("formulas")(state, [part.strip() for part in typed.split(";") if part.strip()])


def slice_values(page: Page[MultipleState]) -> None:
    try:
        model = model_of(page.state)
        held = held_values(model, page.state.held)
    except InputError:
        return  # the stage says why
    if not (held and model.numeric and (group := page.fold("Hold the other inputs at", "held"))):
        return
    with group:
        for k, (name, value) in enumerate(list(held.items())[:_MOST_HELD]):

            def apply(state: MultipleState, chosen: str, name: str = name) -> State:
                return change(state, held=list((dict(state.held) | {name: chosen}).items()))

            label = text.for_label(name)
            if isinstance(value, str):
                page.choice("held", label, model.design.levels[name], value, apply, part=k)
            else:
                page.words("held", label, f"{value:.12g}", apply, part=k)
