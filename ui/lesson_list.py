"""The start page's list of lessons, with search, and opening a lesson from a file."""

from collections import defaultdict
from pathlib import PurePath

import streamlit as st

from core import InputError
from ui import lessons, navigation, text
from ui.lessons import Lesson
from ui.picker import files

_MOST_OPENED = 10


def follow_link() -> None:
    """A link to a lesson on the start page leads to whichever page its step is on."""
    if "lesson" in st.query_params:
        visitor = navigation.visitor()
        visitor.arrive("losses", st.query_params.to_dict())
        navigation.go(visitor.page)


def _matches(name: str, lesson: Lesson, query: str) -> bool:
    words = " ".join([name, lesson.topic, lesson.question, *(step.text for step in lesson.steps)]).casefold()
    return all(word in words for word in query.casefold().split())


def show() -> None:
    visitor = navigation.visitor()
    found, problems = lessons.catalogue()
    st.header("Lessons", anchor=False)
    query = st.text_input("Search the lessons", placeholder="median, orthogonal, learning rate…", live=True)
    topics: dict[str, list[str]] = defaultdict(list)
    for name, lesson in found.items():
        if _matches(name, lesson, query):
            topics[lesson.topic].append(name)
    if not topics:
        st.text("No lesson matches that.")
    columns = [column for _ in range(0, len(topics), 3) for column in st.columns(3)]
    for column, (topic, names) in zip(columns, topics.items(), strict=False):
        with column.container(gap=None):
            st.markdown(f"**{text.for_label(topic)}**")
            for name in names:
                page = navigation.script(found[name].steps[0].page)
                st.page_link(page, label=text.for_label(found[name].question), query_params={"lesson": name})
    for problem in problems:
        st.warning(text.for_markdown(problem))

    key = files.fresh_key()

    def opened() -> None:
        if upload := files.take(key):
            st.session_state.lesson_file = (upload.getvalue(), upload.name)

    st.file_uploader("Open a lesson of your own (TOML)", key=key, on_change=opened)
    if file := st.session_state.pop("lesson_file", None):
        try:
            lesson = lessons.read(*file)
        except InputError as error:
            st.error(text.for_markdown(str(error)))
            return
        own, name = visitor.workspace.lessons, f"my/{PurePath(file[1]).stem[:100]}"
        if len(own) >= _MOST_OPENED and name not in own:
            st.error(f"Up to {_MOST_OPENED} lessons can be open at once. Reload the page to start again.")
            return
        # A page that is partway through an earlier version of this lesson may be past its end.
        visitor.states = {page: state for page, state in visitor.states.items() if state.lesson != name}
        visitor.history.clear()
        own[name] = lesson
        visitor.show(lessons.state_at(name, 1))
        navigation.go(visitor.page)
