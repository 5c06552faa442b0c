"""The Share dialog: the link, its QR code and embed snippet, and the exports."""

import html
import ipaddress
from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

from core import InputError
from core.features import is_text
from ui import address, datasets, exports, links, room, rows, saved, script
from ui.scenes.report import Report
from ui.state import MOST_TYPED, MOST_TYPED_COLUMNS, DesignState, LossesState, State, as_fraction, change
from ui.visitor import Visitor

_SERVING = (
    "This address works only on this computer, so others cannot open it. To serve a room on one network, start "
    "Fitscope with `fitscope --server.address 0.0.0.0`, open the network address that it prints, and share from there."
)


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback or host == "0.0.0.0"
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _named_columns(state: State) -> dict[str, Any]:
    """The columns that a view uses by default, as settings, so that they stay the same on a table of those alone."""
    dataset = datasets.load(state)
    named: dict[str, Any] = {"y": dataset.y(state)}
    if isinstance(state, DesignState):
        return named | {"x": "", "features": dataset.features(state)}
    return named | {"x": "" if isinstance(state, LossesState) else dataset.x(state)}


def with_rows(state: State, report: Report) -> State:
    """The view with its private rows typed in, so that a link can carry them."""
    chosen = rows.select(state, report.used)
    has_text = any(map(is_text, chosen.columns.values()))
    if len(chosen) > MOST_TYPED or len(chosen.columns) > MOST_TYPED_COLUMNS or has_text:
        raise InputError(
            f"A link can hold up to {MOST_TYPED:,} rows of numbers, and no text. Save the view as a file instead."
        )
    typed = [(name, list(map(as_fraction, column))) for name, column in chosen.columns.items()]
    return change(state, **_named_columns(state), data="typed", typed=typed, file="", edits=(), removed=())


@st.dialog("Share this view", width="large")
def dialog(visitor: Visitor) -> None:
    visitor.workspace.enter()
    state = visitor.state
    report = visitor.scene.report() if visitor.scene.report else None
    code, words = st.columns([11, 10], gap="medium")
    with words:
        url = _link(visitor, report)
        if url:
            st.code(url, language=None, wrap_lines=True, height=110 if len(url) > 200 else "content")
            if _is_loopback(url):
                st.warning(_SERVING)
            embedded = html.escape(url.replace("?", "?embed=true&", 1) if "?" in url else f"{url}?embed=true")
            st.caption("To embed it in a course page")
            st.code(
                f'<iframe src="{embedded}" title="Fitscope" width="100%" height="720" allow="fullscreen"></iframe>',
                language=None,
            )
        with st.container(horizontal=True):

            def download(label: str, name: str, make: Callable[[], Any]) -> None:
                def made() -> Any:
                    # Streamlit calls this on a thread of its own, and only when the file is asked for.
                    visitor.workspace.enter()
                    with room.job():
                        return make()

                st.download_button(label, made, name, on_click="ignore")

            if report and (fitted := report.fitted):
                download("Data and residuals (CSV)", exports.DATA_FILE, lambda: exports.table(fitted))
            download("Equations (LaTeX)", "fitscope-equations.tex", lambda: exports.equations(state))
            if report:
                download("Script (NumPy)", "fitscope-script.py", lambda: script.script(report))
            download("View with its data", f"view{saved.SUFFIX}", lambda: saved.write(state))
        st.caption("Each figure has its own PNG button.")
    if url:
        with code:
            _qr_code(url)


def _link(visitor: Visitor, report: Report | None) -> str:
    state = visitor.state
    if state.data == "private" and report and report.used:
        if st.checkbox("Put my rows in the link. Anyone who has it can then read them."):
            try:
                state = with_rows(state, report)
            except InputError as error:
                st.warning(str(error))
        else:
            st.caption("The link holds none of your rows. Whoever opens it is asked for the same file.")
    query = address.address(change(state, present=False), report)
    if len(query) > links.LONGEST:
        st.warning("This view is too large for a link. Save the view with its data, and open that file with Upload.")
        return ""
    return urljoin(st.context.url or "http://localhost/", visitor.page) + f"?{query}" * bool(query)


def _qr_code(url: str) -> None:
    try:
        code = segno.make(url, error="L", micro=False)
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.")
        return
    style = "width: min(100%, 74vh); image-rendering: pixelated"
    st.html(f'<img alt="QR code of the link" style="{style}" src="{code.png_data_uri(scale=8, border=3)}">')
