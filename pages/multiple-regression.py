"""Multiple regression."""

import streamlit as st

from ui import common_controls as controls
from ui import feature_controls
from ui.page import Page
from ui.picker import data_menu, editor
from ui.state import MultipleState

page = Page(MultipleState)
page.watch("view")
with st.sidebar:
    dataset = data_menu(page)
    columns = controls.features(page, dataset) if dataset else []
    controls.loss(page, controls.LINE_LOSSES, typed=False)
    if page.state.view == "ridge" and page.state.ones:
        page.switch("free_intercept", "Leave the intercept unpenalised")
    feature_controls.building(page)
    feature_controls.slice_values(page)
    if dataset:
        editor(page, dataset, columns)
    controls.footer(page)
page.stage()
