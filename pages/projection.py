"""Spans, projection and the normal equations."""

import streamlit as st

from ui import common_controls as controls
from ui.page import Page
from ui.picker import data_menu, editor, vectors
from ui.state import ProjectionState

page = Page(ProjectionState)
page.watch("view")
with st.sidebar:
    dataset = data_menu(page)
    if dataset:
        columns = controls.features(page, dataset)
        page.switch("ones", "Column of ones", controls.afresh("ones"))
        if page.state.view == "ridge" and page.state.ones:
            page.switch("free_intercept", "Leave the intercept unpenalised")
        editor(page, dataset, columns)
    elif page.state.source == "vectors":
        vectors.fields(page)
    controls.footer(page)
page.stage()
