"""The table of the rows in use, for reading and editing, with what was read from the file."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core import InputError
from core.numbers import parse_number
from ui import navigation, rows, text
from ui.datasets import ROW_NUMBER, Dataset
from ui.page import Page
from ui.state import State, change

MOST_SHOWN = 1000


@dataclass
class _Editing:
    """The editor reports all edits since it was drawn, so its input is kept still and they are replayed on `base`."""

    key: str
    base: State
    ids: list[int]
    frame: pd.DataFrame
    shows: tuple[Any, ...]


def editor(page: Page[Any], dataset: Dataset, names: Sequence[str]) -> None:
    if group := page.fold("Edit the table", "edits"):
        with group:
            editable = [name for name in dict.fromkeys(names) if name != ROW_NUMBER and name not in dataset.categories]
            _table(page, dataset, editable, can_add=not set(names) & set(dataset.categories))
    if group := page.fold("About these data", "data"):
        with group:
            about = dataset.about
            st.text(" ".join(filter(None, [f"{about.title}.", about.source, about.licence, *dataset.notes])))
            st.text(
                f"{text.count(len(dataset.frame), 'row')} and {text.count(dataset.frame.shape[1], 'column')} were read."
            )
            st.dataframe(dataset.frame.iloc[:100, :50], height=220, hide_index=True)


def _table(page: Page[Any], dataset: Dataset, names: list[str], *, can_add: bool) -> None:
    page.watch("edits", "removed")
    state = page.state
    editing: _Editing | None = st.session_state.get("editing")
    source = weakref.ref(dataset)  # Streamlit keeps all this after the visitor has left
    shows = (source, names, can_add, state.edits, state.removed)
    if editing is None or editing.shows != shows or editing.key not in st.session_state:
        st.session_state.editors = st.session_state.get("editors", 0) + 1
        editing = _Editing(f"editor-{st.session_state.editors}", state, *_cells(state, dataset, names), shows)
        st.session_state.editing = editing

    def edited() -> None:
        visitor = navigation.visitor()
        problems: list[str] = []
        visitor.attempt(lambda state: _replayed(state, editing, names, st.session_state[editing.key], problems))
        visitor.message = " ".join([*problems[:2], visitor.message]).strip()
        editing.shows = (source, names, can_add, visitor.state.edits, visitor.state.removed)

    columns = {str(k): st.column_config.TextColumn(name, width=100) for k, name in enumerate(names)}
    st.data_editor(
        editing.frame,
        key=editing.key,
        on_change=edited,
        num_rows="dynamic" if can_add else "delete",
        hide_index=True,
        column_config=columns,
        row_height=28,
    )
    if not can_add:
        st.caption("Text is not edited here, so rows can be added only while no text column is in use.")
    if len(editing.ids) == MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} rows are shown.")


def _cells(state: State, dataset: Dataset, names: list[str]) -> tuple[list[int], pd.DataFrame]:
    size = rows.length(dataset, state.edits)
    ids = np.setdiff1d(np.arange(size), state.removed)[:MOST_SHOWN].tolist()
    known = {**dataset.exact, **{(row, name): value for row, name, value in state.edits}}

    def written(row: int, name: str, value: float) -> str:
        cell = known.get((row, name), None if np.isnan(value) else Fraction(repr(value)))
        return "" if cell is None else text.typed(cell)

    # Cells are text, so that fractions can be typed.
    columns = {name: zip(ids, dataset.column(name, size)[ids].tolist(), strict=True) for name in names}
    cells = {str(k): [written(row, name, value) for row, value in columns[name]] for k, name in enumerate(names)}
    return ids, pd.DataFrame(cells, dtype=str)


def _replayed(state: State, editing: _Editing, names: list[str], changes: dict[str, Any], problems: list[str]) -> State:
    """A cell that is no number is left out and added to `problems`, so that it does not hold the others up."""

    def parsed(cells: dict[str, str | None], position: int) -> dict[str, Fraction | None]:
        values = {}
        for k, typed in cells.items():
            try:
                values[names[int(k)]] = parse_number(typed) if typed and typed.strip() else None
            except InputError as error:
                problems.append(f"The edit in row {position + 1} is not used. {error}")
        return values

    state = change(state, edits=editing.base.edits, removed=editing.base.removed)
    for position, cells in changes["edited_rows"].items():
        state = rows.set_cells(state, editing.ids[int(position)], parsed(cells, int(position)))
    for position in changes["deleted_rows"]:
        state = rows.remove_row(state, editing.ids[position])
    for position, cells in enumerate(changes["added_rows"], len(editing.ids)):
        state = rows.add_row(state, parsed(cells, position))
    return state
