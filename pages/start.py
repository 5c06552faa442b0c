"""The start page: the explorers, and the lessons by topic."""

import streamlit as st

from ui import lesson_list, navigation

SUMMARIES = {
    "losses": "Drag a prediction along its risk, and see why the mean, median and mode are each best.",
    "regression": "A line, its residuals, and the bowl of every line, moving together.",
    "projection": "Spans, right angles and the normal equations, with your own vectors.",
    "multiple-regression": "Planes, curved features, categories, and what dependent columns do.",
    "descent": "Descend any function that you can type, step by step.",
    "practice": "Problems with small numbers, checked and then worked through.",
}
STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-top: 3.5rem; max-width: 84rem }
[data-testid="stPageLink-NavLink"] { padding: 0.15rem 0; margin: 0 }
[data-testid="stPageLink-NavLink"] :is(span, div, p) { white-space: normal; font-size: 1rem; line-height: 1.3 }
[data-testid="stPageLink-NavLink"] strong { font-size: 1.3rem }
</style>"""

navigation.ensure_routed()
navigation.visitor().page_shown = "start"
lesson_list.follow_link()

st.html(STYLE)
st.title("Fitscope", anchor=False)
st.text("Loss functions, regression and projection that you can drag.")
for row in (list(SUMMARIES)[:3], list(SUMMARIES)[3:]):
    for column, name in zip(st.columns(3, border=True), row, strict=True):
        column.page_link(navigation.script(name), label=f":primary[**{navigation.TITLES[name]}**]")
        column.text(SUMMARIES[name])
lesson_list.show()
