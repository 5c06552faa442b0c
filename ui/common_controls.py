"""Sidebar controls that several pages have: columns, the loss, and writing a lesson."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from core.losses import LOSSES
from ui import authoring, datasets
from ui.datasets import Dataset
from ui.page import Apply, Page
from ui.state import State, change, fields

ALL_LOSSES = {name: kind.title for name, kind in LOSSES.items()}
LINE_LOSSES = {name: title for name, title in ALL_LOSSES.items() if name not in ("zero_one", "log")}
_TIED_TO_WEIGHTS = ("guess", "probe", "rate", "chord", "along", "ridge", "at")


def afresh(name: str) -> Apply:
    """Stores a setting that changes what the weights mean, so that the guess starts again."""

    def apply(state: State, value: Any) -> State:
        known = fields(type(state))
        fresh = {other: known[other].default for other in _TIED_TO_WEIGHTS if other in known}
        return change(state, **fresh | {name: value})

    return apply


def target(page: Page[Any], dataset: Dataset, label: str = "y") -> str:
    def apply(state: State, name: str) -> State:
        state = afresh("y")(state, name)
        chosen = getattr(state, "features", None)
        state = change(state, features=[other for other in chosen if other != name]) if chosen else state
        return change(state, x="") if state.x == name else state

    page.choice("y", label, list(dataset.numbers), dataset.y(page.state), apply)
    return dataset.y(page.state)


def x_and_y(page: Page[Any], dataset: Dataset) -> list[str]:
    def apply(state: State, name: str) -> State:
        table = datasets.load(state)  # Streamlit keeps this function after the visitor has left
        # Choosing y's column as x swaps the two.
        swapped = change(state, y=table.x(state)) if name == table.y(state) and len(table.numbers) > 1 else state
        return afresh("x")(swapped, name)

    page.choice("x", "x", dataset.choices, dataset.x(page.state), apply)
    return [dataset.x(page.state), target(page, dataset)]


def features(page: Page[Any], dataset: Dataset) -> list[str]:
    y = target(page, dataset)
    chosen = dataset.features(page.state)
    options = {name: name for name in dataset.choices} | {name: f"{name} (one-hot)" for name in dataset.categories}
    options.pop(y, None)
    page.several("features", "Features", options, chosen, afresh("features"))
    return [*chosen, y]


def loss(page: Page[Any], options: Mapping[str, str], *, typed: bool = True) -> None:
    choices = {**options, "custom": "Type your own…"} if typed else options
    page.choice("loss", "Loss", choices, apply=lambda state, name: change(state, loss=name, parameter=None))
    if page.state.loss == "custom":
        page.words("loss_formula", "L(y, h)", hint="|y - h|^3")


def compared_losses(page: Page[Any], options: Mapping[str, str]) -> None:
    page.watch("view")
    if page.state.view == "compare":
        page.several("compare", "Losses to compare", options, page.state.compare)


def rescaling(page: Page[Any], names: Sequence[str]) -> None:
    controls = [f"{name}_{part}" for name in names for part in ("scale", "shift")]
    if group := page.fold("Shift and scale", *controls):
        with group:
            for name in names:
                left, right = st.columns(2)
                with left:
                    page.number(f"{name}_scale", f"Multiply {name} by", afresh(f"{name}_scale"))
                with right:
                    page.number(f"{name}_shift", "then add", afresh(f"{name}_shift"))


def footer(page: Page[Any]) -> None:
    if group := page.fold("More", "decimals"):
        with group:
            page.whole_number("decimals", "Decimal places", 2, 10)
            if page.shows("authoring"):
                authoring.form(page.visitor)
