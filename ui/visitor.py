"""One visitor's way through the app: the state of each page, undo, and what follows them from page to page."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from typing import Any

from core import InputError
from ui import address, datasets, lessons, links
from ui.scenes.draw import draw
from ui.scenes.scene import Scene
from ui.stage.protocol import Line
from ui.state import (
    DATA_FIELDS,
    LOSS_FIELDS,
    PAGES,
    SOURCE_FIELDS,
    State,
    change,
    fields,
    page_of,
    uses_data,
    with_data,
)
from ui.workspace import Workspace

UNDO_STEPS = 50
_NOT_UNDONE = ("cameras", "present", "all_controls")
_SET_UP = {"typed", "features", "formulas", "target_formula", "vectors", "target", "formula", "rate"}


def _values(state: State, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(state, name) for name in names}


def _is_worked_on(state: State) -> bool:
    """Whether the visitor has set up something on this page that they would miss."""
    known = fields(type(state))
    return any(getattr(state, name) != known[name].default for name in known.keys() & _SET_UP)


class Visitor:
    def __init__(self) -> None:
        self.workspace = Workspace()
        self.line = Line()
        self.turn = threading.RLock()  # Streamlit's threads and the lane's take turns
        self.page_shown = ""
        self.controls_shown: dict[str, Any] = {}  # the settings that the sidebar depends on, as it last drew them
        self.page = ""  # where `state` belongs; the app goes there if it is not there already
        self.states: dict[str, State] = {}
        self.history: dict[str, deque[State]] = defaultdict(lambda: deque(maxlen=UNDO_STEPS))
        self.carried: dict[tuple[str, ...], dict[str, Any]] = {}
        self.drag_start: State | None = None
        self._addresses: dict[str, str] = {}
        self.message = ""
        self.broken = False  # the state cannot be drawn, as when a link's file is missing
        self.glide = False
        self.sharing = False
        self.draft: list[lessons.Step] = []

    @property
    def state(self) -> State:
        return self.states[self.page]

    @property
    def scene(self) -> Scene[Any]:
        scene: Scene[Any] | None = self.workspace.scene
        if scene is None:
            scene = self.workspace.scene = (
                Scene(self.state, self.state) if self.broken else draw(self.state, self.drag_start)
            )
        return scene

    @scene.setter
    def scene(self, scene: Scene[Any]) -> None:
        if old := self.workspace.scene:
            old.close()
        self.workspace.scene = scene

    def address(self) -> str:
        report = self.scene.report
        self._addresses[self.page] = address.address(self.state, report() if report else None)
        return self._addresses[self.page]

    def arrive(self, page: str, query: Mapping[str, str]) -> None:
        """Opens a page: at the view in its address if there is one, and otherwise as the visitor left it."""
        before = self.states.get(self.page)
        left = self.states.get(page)
        self.page, self.drag_start = page, None
        linked, problems = address.opened(page, query)
        # Going back in the browser finds the page as it was left, with any private edits.
        returning = left is not None and links.parameters(self._addresses.get(page, "")) == dict(query)
        if left is not None and query and returning:
            self.show(left)
        elif linked != PAGES[page]() or problems:
            self.show(linked)
            self._carry(PAGES[self.page](), linked)
            self.message = " ".join([*problems, self.message]).strip()
        else:
            state = left if left and not left.lesson else linked
            self.show(change(state, present=before.present, decimals=before.decimals) if before else state)
            self._follow()

    def _follow(self) -> None:
        if self.page == "practice":
            return
        notes = [self.message]
        data = self.carried.get(DATA_FIELDS)
        if data and data != _values(self.state, DATA_FIELDS):
            before = self.state
            if not self.attempt(lambda state: self._on_carried(state, data), carry=False):
                self.message = f"This page keeps its own data. {self.message}"
            elif (
                not self.message
                and _values(before, SOURCE_FIELDS) != _values(self.state, SOURCE_FIELDS)
                and _is_worked_on(before)
            ):
                self.message = "The data that you changed on another page followed you here. Undo goes back."
            notes = [self.message]
        loss = self.carried.get(LOSS_FIELDS)
        if loss and loss != _values(self.state, LOSS_FIELDS):
            self.attempt(lambda state: change(state, **loss), carry=False)
            notes.append(self.message and f"This page keeps its own loss. {self.message}")
        self.message = " ".join(filter(None, notes))

    def _on_carried(self, state: State, data: dict[str, Any]) -> State:
        same_table = all(data[name] == getattr(state, name) for name in (*SOURCE_FIELDS, "x", "y"))
        if same_table or (_is_worked_on(state) and not uses_data(state)):
            return change(state, **data)  # nothing else on this page is put out of date
        moved = with_data(state, **data)
        if moved.data == "private" and moved.file not in self.workspace.tables:
            self.broken = True  # so that this page asks for the file too
        elif self.page != "losses" and len(datasets.load(moved).numbers) < 2:
            raise InputError("The data that you chose have one numeric column, and it needs two.")
        return moved

    def _carry(self, old: State, new: State) -> None:
        for group in (DATA_FIELDS, LOSS_FIELDS):
            if not new.lesson and _values(old, group) != _values(new, group):
                self.carried[group] = _values(new, group)

    def show(self, state: State) -> None:
        """Makes this the view, even if all that it can show is why it cannot be drawn."""
        self.page = page_of(state)
        self.states[self.page] = state
        try:
            self.scene, self.broken, self.message = draw(state, state), False, ""
        except InputError as error:
            self.scene, self.broken, self.message = Scene(state, state), True, str(error)

    def attempt(self, action: Callable[[Any], State], *, held: bool = False, carry: bool = True) -> bool:
        """Changes the state. If that cannot be done, everything stays as it was and the message says why."""
        with self.turn:
            return self._attempt(action, held, carry)

    def _attempt(self, action: Callable[[Any], State], held: bool, carry: bool) -> bool:
        old = self.state
        start = self.drag_start or old
        try:
            new = action(old)
            if self.broken:
                self.show(new)
            else:
                self.scene, self.message = self._drawn(new, start if held else None)
                new = self.scene.state
            accepted = True
        except InputError as error:
            new, accepted = old, False
            if self.drag_start and not held:
                self.show(old)
            self.message = str(error)
        self.page = page_of(new)
        self.states[self.page] = new
        self.drag_start = start if held else None
        if not held and type(new) is type(start):
            if any(getattr(new, name) != getattr(start, name) for name in fields(type(new)).keys() - _NOT_UNDONE):
                self.history[self.page].append(start)
            if carry:
                self._carry(start, new)
        return accepted

    def _drawn(self, new: State, settled: State | None) -> tuple[Scene[Any], str]:
        try:
            return draw(new, settled or new), ""
        except InputError as error:
            # New data should not be refused only because the old loss does not suit them.
            chosen = ("data", "file", "x", "y")
            if new.loss == "squared" or _values(new, chosen) == _values(self.state, chosen):
                raise
            plain = change(new, loss="squared", parameter=None)
            return draw(plain, plain), f"{error} Squared loss is shown instead."

    def undo(self) -> None:
        if self.history[self.page]:
            old = self.state
            self.show(change(self.history[self.page].pop(), **_values(old, _NOT_UNDONE)))
            self._carry(old, self.state)
