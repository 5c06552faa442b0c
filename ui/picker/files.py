"""Uploaded and pasted tables. They are private: held in this visitor's memory, and nowhere else."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core import InputError
from core.tables import MAX_BYTES, Ambiguous, read_table
from ui import datasets, navigation, room, saved, text
from ui.state import State, with_data

# The web server would otherwise spool an upload of over 1 MB to disk.
MultiPartParser.spool_max_size = 2 * MAX_BYTES
_UNPACKS_TO = 10  # times its size, for a workbook or a saved view of round numbers


@dataclass
class _Reading:
    """A file that has a question open: which sheet, or how to read something ambiguous."""

    name: str
    choices: dict[str, str] = field(default_factory=dict)
    key: str = ""
    options: dict[str, str] = field(default_factory=dict)


def take(key: str) -> UploadedFile | None:
    """The file in an uploader, which Streamlit is told to let go of."""
    upload: UploadedFile | None = st.session_state[key]
    context = get_script_run_ctx()
    if upload and context:
        manager: Any = context.uploaded_file_mgr
        manager.remove_file(context.session_id, upload.file_id)
        st.session_state.uploads = st.session_state.get("uploads", 0) + 1
    return upload


def fresh_key() -> str:
    """A key that changes after each upload, which empties the uploader."""
    return f"upload-{st.session_state.get('uploads', 0)}"


def uploader() -> None:
    key = fresh_key()

    def uploaded() -> None:
        if upload := take(key):
            _read(upload.getvalue(), _Reading(upload.name))

    st.file_uploader(
        "Upload a CSV, TSV, text or xlsx file, or a saved view",
        key=key,
        on_change=uploaded,
        label_visibility="collapsed",
    )
    reading: _Reading | None = st.session_state.get("reading")
    visitor = navigation.visitor()
    if reading and visitor.workspace.upload and (reading.key != "sheet" or visitor.state.data == "private"):
        _question(reading)


def paste_box() -> None:
    def pasted() -> None:
        if st.session_state.pasted.strip():
            _read(st.session_state.pasted.encode(errors="replace"), _Reading("pasted.txt"))

    st.text_area("Paste cells here", key="pasted", on_change=pasted, help="Pasted tables stay private, like files.")


def _question(reading: _Reading) -> None:
    key = f"reading-{id(reading)}-{reading.key}"

    def answered() -> None:
        reading.choices[reading.key] = st.session_state[key]
        _read(navigation.visitor().workspace.upload, reading)

    chosen = reading.choices.get(reading.key)
    st.selectbox(
        f"{'Sheet of' if reading.key == 'sheet' else 'How to read'} {text.for_markdown(reading.name)}",
        reading.options,
        index=list(reading.options).index(chosen) if chosen in reading.options else None,
        format_func=reading.options.__getitem__,
        key=key,
        on_change=answered,
    )


def _read(data: bytes, reading: _Reading) -> None:
    visitor = navigation.visitor()

    def leave_open(question: _Reading | None) -> None:
        if question:
            room.admit(len(data))
        visitor.workspace.upload = data if question else b""
        st.session_state.reading = question

    def opened(state: State) -> State:
        is_view = reading.name.lower().endswith(saved.SUFFIX)
        packed = is_view or data.startswith(b"PK")
        room.reserve_reading(min(len(data) * (_UNPACKS_TO if packed else 1), MAX_BYTES), state.file)
        if is_view:
            return saved.read(data, reading.name)
        try:
            table = read_table(data, reading.name, reading.choices)
        except Ambiguous as doubt:
            reading.key, reading.options = doubt.key, doubt.options
            leave_open(reading)
            raise InputError(f"{doubt} Choose in the sidebar; until then the data stay as they were.") from None
        sheets = {sheet: sheet for sheet in table.sheets}
        leave_open(_Reading(reading.name, {"sheet": table.sheet or ""}, "sheet", sheets) if len(sheets) > 1 else None)
        fingerprint = datasets.keep_private(table, reading.name)
        # The table that a link was waiting for keeps that link's view.
        return (
            state
            if (state.data, state.file) == ("private", fingerprint)
            else with_data(state, data="private", file=fingerprint)
        )

    with visitor.turn, room.job():
        if visitor.attempt(opened):
            st.session_state.pasting = False
        room.tidy(visitor.state.file)
