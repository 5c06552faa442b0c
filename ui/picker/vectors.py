"""Typing the vectors of the projection page."""

from fractions import Fraction

import streamlit as st

from core import InputError
from core.tables import read_list
from ui import text
from ui.page import Page
from ui.state import ProjectionState, change

_SPARE = ((3, 0, 1), (0, 3, 1), (-1, 1, 3))


def _resized(state: ProjectionState, entries: int, count: int) -> ProjectionState:
    vectors = [*state.vectors, *_SPARE[len(state.vectors) :]][:count]
    return change(state, vectors=[(*v, 0)[:entries] for v in vectors], target=(*state.target, 3)[:entries], guess=())


def _read(typed: str, entries: int) -> tuple[Fraction, ...]:
    values = read_list(typed)
    if len(values) != entries:
        raise InputError(f"A vector in R{text.superscript(entries)} has {entries} entries, and that has {len(values)}.")
    return values


def fields(page: Page[ProjectionState]) -> None:
    state = page.state
    entries, count = len(state.target), len(state.vectors)
    page.watch("vectors", "target")
    if page.shows("vectors"):
        left, right = st.columns(2)
        with left:
            page.choice(
                "vectors",
                "Space",
                {2: "R²", 3: "R³"},
                entries,
                lambda s, n: _resized(s, n, len(s.vectors)),
                part="space",
            )
        with right:
            page.choice(
                "vectors",
                "Vectors",
                {1: "1", 2: "2", 3: "3"},
                count,
                lambda s, k: _resized(s, len(s.target), k),
                part="count",
            )
    for j, vector in enumerate(state.vectors):

        def apply(state: ProjectionState, typed: str, j: int = j) -> ProjectionState:
            return change(state, vectors=[*state.vectors[:j], _read(typed, entries), *state.vectors[j + 1 :]])

        page.words("vectors", text.column_symbol(j + 1), ", ".join(map(text.typed, vector)), apply, part=j)
    page.words(
        "target",
        "y",
        ", ".join(map(text.typed, state.target)),
        lambda s, typed: change(s, target=_read(typed, entries)),
    )
