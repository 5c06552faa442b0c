"""Gradient descent."""

import streamlit as st

from ui import common_controls as controls
from ui.page import Page
from ui.picker import data_menu, editor
from ui.state import DescentState

OBJECTIVES = {"formula": "A typed function", "constant": "The risk of a constant", "line": "The risk of a line"}

page = Page(DescentState)
with st.sidebar:
    page.choice("objective", "Descend", OBJECTIVES, apply=controls.afresh("objective"))
    if page.state.objective == "formula":
        page.words("formula", "Function of one or two variables", apply=controls.afresh("formula"))
    page.whole_number("steps", "Steps", 1, 2000)
    dataset = data_menu(page)
    if dataset:
        columns = controls.x_and_y(page, dataset)
        controls.loss(page, controls.LINE_LOSSES)
        page.switch("standardise", "Standard units", controls.afresh("standardise"))
        editor(page, dataset, columns)
    controls.footer(page)
page.stage()
