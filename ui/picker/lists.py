"""Typed lists: one field a column, showing the values as they now are, with any dragged or added."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import streamlit as st

from core import InputError
from core.tables import read_list
from ui import text
from ui.page import Page
from ui.state import State, change, with_data

_OFFERED = {"losses": ("y",), "regression": ("y", "x"), "descent": ("y", "x")}
_ALL = ("y", "x", "x2")


def current(state: State) -> tuple[list[int], dict[str, list[Fraction]]]:
    """The ids of the rows that have a value in every list, and the lists."""
    cells = {name: dict[int, Fraction | None](enumerate(values)) for name, values in state.typed}
    for row, name, value in state.edits:
        cells.get(name, {})[row] = value
    known = {name: {row: value for row, value in column.items() if value is not None} for name, column in cells.items()}
    ids = sorted(set.intersection(*map(set, known.values())) - set(state.removed)) if known else []
    return ids, {name: [column[row] for row in ids] for name, column in known.items()}


def retyped(state: State, lists: Mapping[str, Sequence[Fraction]]) -> State:
    """The state on these lists. Its other settings stay, and so do typed weights, by position."""
    ids, before = current(state)
    if lists.keys() != before.keys():
        return with_data(state, data="typed", typed=list(lists.items()))
    place = {row: k for k, row in enumerate(ids[: min(map(len, lists.values()))])}
    weights = [(place[row], name, value) for row, name, value in state.edits if name not in lists and row in place]
    return change(state, typed=list(lists.items()), edits=weights, removed=())


def fields(page: Page[Any]) -> None:
    """The fields are applied together, since lists that grow are briefly of unequal length."""
    page.watch("edits", "removed")
    _, columns = current(page.state)
    names = list(dict.fromkeys([*columns, *(_OFFERED.get(page.name, _ALL) if columns.keys() <= set(_ALL) else ())]))

    def apply(state: State, _: str) -> State:
        typed = {name: st.session_state[f"{page.name}-typed{k}"] for k, name in enumerate(names)}
        if not typed[names[0]].strip():
            raise InputError(f"Type at least one value of {names[0]}.")
        return retyped(state, {name: read_list(written) for name, written in typed.items() if written.strip()})

    for k, name in enumerate(names):
        written = ", ".join(map(text.typed, columns.get(name, ())))
        bound = page.bind("typed", written, apply, part=k, keep_refused=True)
        st.text_input(f"Values of {text.for_label(name)}", placeholder="72, 90, 61/2", **bound)
