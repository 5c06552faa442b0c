"""Simple regression."""

import streamlit as st

from ui import common_controls as controls
from ui.page import Page
from ui.picker import data_menu, editor
from ui.state import RegressionState

MODELS = {"line": "Line", "constant": "Constant", "origin": "Through the origin", "fixed": "Fixed intercept"}
RESIDUALS = {"sticks": "Sticks", "squares": "Squares", "none": "Not drawn"}
UNITS = {"original": "Original", "centred": "Centred", "standard": "Standard units"}
AXES = {"auto": "Whichever shows the bowl", "plain": "Intercept", "pivot": "Height near the mean of x"}

page = Page(RegressionState)
with st.sidebar:
    dataset = data_menu(page)
    columns = controls.x_and_y(page, dataset) if dataset else []
    page.choice("model", "Model", MODELS, apply=controls.afresh("model"))
    if page.state.model == "fixed":
        page.number("intercept", "Intercept", controls.afresh("intercept"))
    controls.loss(page, controls.LINE_LOSSES)
    controls.compared_losses(page, controls.LINE_LOSSES)
    if group := page.fold("Residuals, units and axes", "residuals", "units", "axes"):
        with group:
            page.choice("residuals", "Residuals", RESIDUALS)
            page.choice("units", "Units", UNITS, apply=controls.afresh("units"))
            page.choice("axes", "First axis of the surface", AXES)
    controls.rescaling(page, ["x", "y"])
    if dataset:
        editor(page, dataset, columns)
    controls.footer(page)
page.stage()
