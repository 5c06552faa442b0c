"""Choosing data: a bundled set, a typed list or the generator. Files and pasted tables are in `files`."""

from fractions import Fraction
from typing import Any, NamedTuple

import msgspec
import streamlit as st

from core import InputError
from core.numbers import parse_number
from ui import datasets, text
from ui.datasets import Dataset
from ui.page import Page
from ui.picker import files, lists
from ui.state import DATA_FIELDS, State, change, uses_data, with_data


class _NoData(NamedTuple):
    """The setting by which a page works without a dataset."""

    setting: str
    value: str
    title: str


_NO_DATA = {
    "projection": _NoData("source", "vectors", "Vectors, typed or dragged"),
    "descent": _NoData("objective", "formula", "None: the typed function"),
}
_NONE = "/none"  # no file can have these names
_PASTE = "/paste"
_FIRST_TYPED = (("y", (7, 3, 2)), ("x", (3, 4, 8)))
_GENERATOR_FIELDS = {
    "n": "Rows",
    "slope": "Slope",
    "noise": "Noise (standard deviation)",
    "correlation": "Or set the correlation r",
    "outliers": "Outliers",
    "overlap": "Correlation of x and x2",
    "seed": "Seed",
}


def data_menu(page: Page[Any]) -> Dataset | None:
    """Draws the picker, and returns the chosen dataset if there is one."""
    state = page.state
    try:
        dataset = datasets.load(state)
    except InputError:
        dataset = None
    no_data = _NO_DATA.get(page.name)
    unused = not uses_data(state)
    if page.shows("data"):
        _menu(page, dataset, no_data, unused)
        if st.session_state.get("pasting"):
            files.paste_box()
        elif state.data == "typed" and not unused:
            lists.fields(page)
        elif state.data == "generated" and not unused:
            _generator(page)
        files.uploader()
    return None if unused else dataset


def _menu(page: Page[Any], dataset: Dataset | None, no_data: _NoData | None, unused: bool) -> None:
    def choose(state: State, name: str) -> State:
        st.session_state.pasting = name == _PASTE
        if no_data and name == _NONE:
            view = "span" if state.view == "linked" else state.view  # that view is of a dataset
            return change(state, **{no_data.setting: no_data.value}, guess=(), view=view)
        if name == state.data:
            return with_data(state, **{field: getattr(state, field) for field in DATA_FIELDS}) if unused else state
        first = _FIRST_TYPED[: 1 if page.name == "losses" else 2]
        return state if name == _PASTE else with_data(state, data=name, typed=first if name == "typed" else ())

    options = {_NONE: no_data.title} if no_data else {}
    if page.state.data == "private":
        options["private"] = f"Yours: {dataset.about.title}" if dataset else "A table that is not here"
    options |= {"typed": "Type a list…", _PASTE: "Paste from a spreadsheet…", "generated": "Generate…"}
    if no_data:
        page.watch(no_data.setting)
    chosen = _PASTE if st.session_state.get("pasting") else _NONE if unused else page.state.data
    page.choice("data", "Data", options | datasets.titles(), chosen, choose)


def _generator(page: Page[Any]) -> None:
    for name, label in _GENERATOR_FIELDS.items():

        def apply(state: State, typed: str, name: str = name) -> State:
            value: Fraction | int | None = parse_number(typed) if typed.strip() or name != "correlation" else None
            if value is not None and value.denominator == 1:
                value = int(value)
            settings = msgspec.structs.asdict(state.generator) | {name: value}
            return change(state, generator=settings, edits=(), removed=())

        value = getattr(page.state.generator, name)
        written = "" if value is None else text.typed(Fraction(value))
        st.text_input(label, **page.bind("generator", written, apply, part=name, keep_refused=True))
