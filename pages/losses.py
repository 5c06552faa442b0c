"""Loss functions."""

import streamlit as st

from ui import common_controls as controls
from ui.datasets import TYPED_WEIGHT
from ui.page import Page
from ui.picker import data_menu, editor
from ui.state import LossesState

page = Page(LossesState)
with st.sidebar:
    dataset = data_menu(page)
    y = controls.target(page, dataset, "Column") if dataset else ""
    controls.loss(page, controls.ALL_LOSSES)
    controls.compared_losses(page, controls.ALL_LOSSES)
    if dataset:
        columns = {name: name for name in dataset.numbers if name != y}
        page.choice("row_weights", "Weights", {"": "All equal", TYPED_WEIGHT: "Typed in the table"} | columns)
        editor(page, dataset, [y, *filter(None, [page.state.row_weights])])
    controls.rescaling(page, ["y"])
    controls.footer(page)
page.stage()
