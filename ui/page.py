"""A page: sidebar controls bound to its state, and the stage that shows that state."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, cast

import streamlit as st

from core.numbers import parse_number
from ui import chrome, conversation, navigation, share, text
from ui.stage import mount
from ui.state import S, State, change, page_of

Apply = Callable[[Any, Any], State]
# Whatever the page, its controls depend on these.
_ALWAYS_WATCHED = ("lesson", "step", "all_controls", "data", "file")


class Page(Generic[S]):
    def __init__(self, kind: type[S]) -> None:
        navigation.ensure_routed()
        self.name = page_of(kind())
        self.visitor = navigation.visitor()
        self.visitor.controls_shown = {}
        if self.visitor.page_shown != self.name:
            self.visitor.page_shown = self.name
            self.visitor.line.turn_page()
            if st.session_state.pop("expected", None) != self.name:
                self.visitor.arrive(self.name, st.query_params.to_dict())
        self._listen()
        self.watch(*_ALWAYS_WATCHED)

    @property
    def state(self) -> S:
        return cast(S, self.visitor.state)

    def watch(self, *names: str) -> None:
        """Has the page run again when a gesture changes one of these settings, because its controls depend on them."""
        self.visitor.controls_shown |= {name: getattr(self.state, name) for name in names}

    def _listen(self) -> None:
        for request in mount.requests():
            conversation.listen(self.visitor, request)
        if self.visitor.page != self.name:
            navigation.go(self.visitor.page)

    def stage(self) -> None:
        """Shows the scene. A gesture that comes through Streamlit reruns only this part, if it can."""

        @st.fragment
        def live() -> None:
            visitor = navigation.visitor()
            with visitor.turn:
                self._listen()
                if conversation.needs_a_run(visitor):
                    st.rerun()
                mount.show(conversation.reply(visitor))

        sharing, self.visitor.sharing = self.visitor.sharing, False
        live()
        mount.hang_bell()
        if sharing:
            share.dialog(self.visitor)

    def shows(self, control: str) -> bool:
        return chrome.in_view(self.state, control)

    def fold(self, label: str, *controls: str) -> Any:
        """A folded group of controls, or None while it is shut, so that closed controls cost nothing."""
        if not any(map(self.shows, controls)):
            return None
        if self.state.lesson and not self.state.all_controls:
            return st.container()
        group = st.expander(label, key=f"{self.name}-fold-{label}", on_change="rerun")
        return group if group.open else None

    def bind(
        self, name: str, value: Any, apply: Apply | None, *, part: object = "", keep_refused: bool = False
    ) -> dict[str, Any]:
        """Arguments that make a widget show `value`, and change the setting `name` directly or through `apply`.

        `part` tells apart the widgets of one setting. With `keep_refused`, text that the state would not take stays in
        its field, to be corrected.
        """
        key, session = f"{self.name}-{name}{part}", st.session_state
        self.watch(name)
        untouched = keep_refused and session.get(f"{key}-for") == value
        if key not in session or (session[key] != value and not untouched):
            session[key] = value
        session[f"{key}-for"] = value

        def changed() -> None:
            given = st.session_state[key]
            navigation.visitor().attempt(lambda state: apply(state, given) if apply else change(state, **{name: given}))

        return {"key": key, "on_change": changed}

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[Any, str] | Sequence[str],
        value: Any = None,
        apply: Apply | None = None,
        *,
        part: object = "",
    ) -> None:
        if self.shows(name):
            titles = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
            value = getattr(self.state, name) if value is None else value
            titles.setdefault(value, str(value))
            bound = self.bind(name, value, apply, part=part)
            # The browser knows a choice by its title, so it must be told when the same choice gets another.
            if st.session_state.get(titled := f"{bound['key']}-title") != titles[value]:
                st.session_state[bound["key"]], st.session_state[titled] = value, titles[value]
            st.selectbox(label, titles, format_func=titles.__getitem__, **bound)

    def several(
        self, name: str, label: str, options: Mapping[str, str], value: Sequence[str], apply: Apply | None = None
    ) -> None:
        if self.shows(name):
            titles = {item: options.get(item, item) for item in (*options, *value)}
            st.multiselect(label, titles, format_func=titles.__getitem__, **self.bind(name, list(value), apply))

    def switch(self, name: str, label: str, apply: Apply | None = None) -> None:
        if self.shows(name):
            st.toggle(label, **self.bind(name, getattr(self.state, name), apply))

    def whole_number(self, name: str, label: str, low: int, high: int, apply: Apply | None = None) -> None:
        if self.shows(name):
            st.number_input(label, low, high, **self.bind(name, getattr(self.state, name), apply))

    def number(self, name: str, label: str, apply: Apply) -> None:
        """A field for a decimal or a fraction."""
        written = text.typed(getattr(self.state, name))
        self.words(name, label, written, lambda state, typed: apply(state, parse_number(typed)))

    def words(
        self,
        name: str,
        label: str,
        value: str | None = None,
        apply: Apply | None = None,
        *,
        hint: str = "",
        part: object = "",
    ) -> None:
        if self.shows(name):
            value = getattr(self.state, name) if value is None else value
            st.text_input(label, placeholder=hint, **self.bind(name, value, apply, part=part, keep_refused=True))
