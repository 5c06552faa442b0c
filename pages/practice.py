"""Practice problems."""

import streamlit as st

from ui.page import Page
from ui.scenes.practice import fresh_problem
from ui.state import PracticeState

page = Page(PracticeState)
with st.sidebar:
    page.whole_number("seed", "Problem number", 0, 999_999, lambda state, seed: fresh_problem(state, seed=seed))
    st.caption("The same number always gives the same problem, so Share gives a whole class this one.")
page.stage()
