"""The address of a view, and the view at an address, with lessons and privacy taken into account."""

from collections.abc import Mapping

from core import InputError
from core.numbers import floats
from core.residuals import fitted_values
from ui import lessons, links, workspace
from ui.scenes.report import Report
from ui.state import PAGES, State, change


def address(state: State, report: Report | None = None) -> str:
    """The query that reproduces a view, private rows aside. `report` is that of the view's scene."""
    state = links.without_private_rows(state)
    if state.data == "private" and _gives_a_row_away(report):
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


def _gives_a_row_away(report: Report | None) -> bool:
    """A median is somebody's own grade, and a fit with a weight for each row holds them all."""
    fitted = report and report.fitted
    if not fitted or fitted.guess is None:
        return False
    return bool((floats(fitted_values(fitted.design, fitted.y, fitted.guess, fitted.offset)) == floats(fitted.y)).any())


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
