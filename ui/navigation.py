"""The app's pages, and the visitor behind the running script."""

from functools import cache, partial
from typing import NoReturn

import streamlit as st
from starlette.applications import Starlette
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ui import conversation, tuning
from ui.stage import lane, mount
from ui.visitor import Visitor

TITLES = {
    "losses": "Loss functions",
    "regression": "Simple regression",
    "projection": "Projection",
    "multiple-regression": "Multiple regression",
    "descent": "Gradient descent",
    "practice": "Practice",
}
_ROUTED = "routed"


def script(page: str) -> str:
    return f"pages/{page}.py"


@cache
def _prepare_server() -> None:
    # Streamlit takes routes only through `st.App`, which Community Cloud is not known to run.
    for server in tuning.instances(Starlette):
        lane.add_to(server, conversation.answer)
        mount.serve_plotly_packed(server)
    tuning.tune()


def run() -> None:
    _prepare_server()
    st.set_page_config(page_title="Fitscope", layout="wide", initial_sidebar_state=250)
    pages = [st.Page(script(page), title=title, url_path=page) for page, title in TITLES.items()]
    chosen = st.navigation([st.Page(script("start"), title="Fitscope", default=True), *pages], position="top")
    st.session_state[_ROUTED] = True
    with visitor().turn:
        chosen.run()


def ensure_routed() -> None:
    """A cold server runs a deep link's page alone, skipping app.py. Then the page does app.py's work itself."""
    if not st.session_state.get(_ROUTED):
        run()
        st.stop()


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = conversation.new_visitor()
        if context := get_script_run_ctx():
            is_active = get_instance().is_active_session
            st.session_state.visitor.workspace.connected = partial(is_active, context.session_id)
    found: Visitor = st.session_state.visitor
    found.workspace.enter()
    return found


def go(page: str) -> NoReturn:
    """Switches to a page whose state the visitor already holds."""
    st.session_state.expected = page
    st.switch_page(script(page))
