"""The address of a view, and the view at an address, with lessons and privacy taken into account."""

from collections.abc import Mapping

import numpy as np

from core import InputError
from ui import lessons, links, workspace
from ui.state import PAGES, State, change


def address(state: State) -> str:
    """The query that reproduces a view, private rows aside."""
    state = links.without_private_rows(state)
    if _guess_is_a_private_value(state):
        state = change(state, guess=())
    if state.lesson in workspace.current().lessons:
        state = change(state, lesson="", step=1)  # nobody else has that lesson
    if not state.lesson:
        return links.finished(links.query(state))
    place = links.query(type(state)(lesson=state.lesson, step=state.step))
    if state == lessons.state_at(state.lesson, state.step):
        return place
    # Written out in full, so that the view stays the same if the lesson is edited. `view` marks it as such.
    return links.finished(links.query(state, always="view"))


def _guess_is_a_private_value(state: State) -> bool:
    """A median or a mode is somebody's own grade."""
    table = workspace.current().tables.get(state.file) if state.data == "private" else None
    if table is None or len(state.guess) != 1:
        return False
    scale, shift = (float(getattr(state, name, default)) for name, default in (("y_scale", 1), ("y_shift", 0)))
    return bool(
        np.isclose(table.numbers.get(table.y(state), np.nan) * scale + shift, float(state.guess[0]), 1e-12, 0).any()
    )


def opened(page: str, given: Mapping[str, str]) -> tuple[State, list[str]]:
    """As much of the view as can be read, and a sentence for each part that cannot. A lesson may name another page."""
    default = PAGES[page]()
    try:
        settings, doubts = links.settings_in(given)
    except InputError as error:
        return default, [str(error)]
    state, problems = links.apply(default, settings)
    if state.lesson:
        try:
            step = lessons.state_at(state.lesson, state.step)
            if settings.keys() <= {"lesson", "step", "present"}:
                return change(step, present=state.present), problems
            if type(step) is not type(state):
                raise InputError("That step of the lesson is on another page, so only the view was opened.")
        except InputError as error:
            state = change(state, lesson="", step=1)
            problems.append(str(error))
    return state, doubts + problems
