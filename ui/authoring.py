"""Writing a lesson with no code: each step is the view on screen, with words."""

import streamlit as st

from core import InputError
from ui import lessons, links
from ui.state import State, change, fields, page_of
from ui.visitor import Visitor

_CONTROLS = ("data", "x", "y", "features", "edits", "model", "loss", "view", "pin")


def step_from(state: State, words: str, task: str, controls: list[str]) -> lessons.Step:
    if state.data == "private":
        raise InputError(
            "A lesson cannot hold a private table. Put the file in the datasets folder, or type its numbers."
        )
    view = links.without_private_rows(change(state, lesson="", step=1, all_controls=False, present=False))
    return lessons.Step(page_of(state), words, task, tuple(controls), links.finished(links.query(view)))


def form(visitor: Visitor) -> None:
    question = st.text_input("The lesson’s question", key="question", max_chars=200, persist_state="session")
    with st.form("step", clear_on_submit=True, border=False):
        words = st.text_area("What to say at this view", max_chars=2000, key="step-text")
        task = st.text_input("Something to try", max_chars=2000, key="step-task")
        offered = [name for name in _CONTROLS if name in fields(type(visitor.state)) or name == "pin"]
        controls = st.multiselect("Controls to show", offered, key="step-controls")
        added = st.form_submit_button("Add this view as a step", disabled=len(visitor.draft) >= 100)
    st.caption("Text may quote " + ", ".join(f"`{{{name}}}`" for name in visitor.scene.facts) + ".")
    if added:
        try:
            visitor.draft.append(step_from(visitor.state, words, task, controls))
        except InputError as error:
            st.error(str(error))
    if visitor.draft:
        lesson = lessons.Lesson(lessons.FORMAT, question.strip() or "My lesson", tuple(visitor.draft))
        st.download_button(
            f"Download {len(visitor.draft)}-step lesson", lessons.write(lesson), "my-lesson.toml", on_click="ignore"
        )
        if st.button("Remove the last step"):
            visitor.draft.pop()
            st.rerun()
