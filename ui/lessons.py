"""Lessons: a question and a few steps, each a page state with words. The format is in docs/lessons.md."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct

from core import InputError
from ui import content, links, workspace
from ui.state import PAGES, State, change, fields

FORMAT = 1
LARGEST_FILE = 500_000
TOOLS = ("pin", "add", "predict", "swap", "descend", "derivation")  # buttons that a step may ask for
_FORMULA_OR_FACT = re.compile(r"(?<!\\)\$.*?(?<!\\)\$|\{([a-z][a-z0-9_-]*)\}", re.DOTALL)

Prose = Annotated[str, Meta(max_length=2000)]


class Step(Struct, forbid_unknown_fields=True, omit_defaults=True):
    page: str
    text: Prose
    task: Prose = ""
    controls: tuple[str, ...] = ()
    link: str = ""
    state: dict[str, Any] = {}

    def opened(self) -> State:
        """The page state that this step shows."""
        if self.page not in PAGES:
            raise InputError(f"“page” must be one of {', '.join(PAGES)}.")
        settings, _ = links.settings_in(links.parameters(urlsplit(self.link).query if "?" in self.link else self.link))
        state, problems = links.apply(PAGES[self.page](), settings)
        if problems:
            raise InputError(f"in “link”: {problems[0]}")
        return change(state, **self.state)


class Lesson(Struct, forbid_unknown_fields=True, omit_defaults=True):
    format: int
    question: Annotated[str, Meta(min_length=1, max_length=200)]
    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=100)]
    topic: Annotated[str, Meta(max_length=100)] = "More lessons"
    order: int = 1000


def read(data: bytes, filename: str) -> Lesson:
    if len(data) > LARGEST_FILE:
        raise InputError(f"{filename} is larger than {LARGEST_FILE // 1000} kB, the limit for a lesson.")
    try:
        document = msgspec.toml.decode(data.decode("utf-8-sig"))
        if document.get("format") != FORMAT:
            raise InputError(f"“format” must be {FORMAT}, the lesson format that this Fitscope reads.")
        lesson = msgspec.convert(document, Lesson)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise InputError(f"{filename} is not a lesson that can be read: {str(error)[:300]}") from None
    for number, step in enumerate(lesson.steps, 1):
        try:
            unknown = set(step.controls) - {*fields(type(step.opened())), *TOOLS}
            if unknown:
                raise InputError(f"“controls” names “{min(unknown)[:40]}”, which that page does not have.")
        except ValueError as error:
            raise InputError(f"{filename}, step {number}: {error}") from None
    return lesson


def write(lesson: Lesson) -> bytes:
    return msgspec.toml.encode(lesson)


@lru_cache(256)
def _from_folder(path: Path, _version: int) -> Lesson:
    return read(path.read_bytes(), path.name)


def find(name: str) -> Lesson:
    if name in workspace.current().lessons:
        return workspace.current().lessons[name]
    path = content.files("lessons", ".toml").get(name)
    if path is None:
        raise InputError(f"There is no lesson called “{name[:60]}” on this server.")
    return _from_folder(path, content.version(path))


def catalogue() -> tuple[dict[str, Lesson], list[str]]:
    """Every lesson, in teaching order, and a message for each file that cannot be read."""
    found, problems = {}, []
    # A TOML file beside a CSV describes that dataset.
    names = [name for name, path in content.files("lessons", ".toml").items() if not path.with_suffix(".csv").exists()]
    for name in (*names, *workspace.current().lessons):
        try:
            found[name] = find(name)
        except InputError as error:
            problems.append(str(error))
    return dict(sorted(found.items(), key=lambda item: item[1].order)), problems


def step(name: str, number: int) -> Step:
    steps = find(name).steps
    if not 1 <= number <= len(steps):
        raise InputError(f"The lesson “{name}” has {len(steps)} steps, so there is no step {number}.")
    return steps[number - 1]


def state_at(name: str, number: int) -> State:
    return change(step(name, number).opened(), lesson=name, step=number)


def is_last(name: str) -> bool:
    return name == _last_of((*content.files("lessons", ".toml"), *workspace.current().lessons))


@workspace.remembered
def _last_of(_names: tuple[str, ...]) -> str | None:
    """Every reply in a drag asks, and the catalogue looks at every lesson's file."""
    return next(reversed(catalogue()[0]), None)


def neighbour(state: State, direction: int) -> State | None:
    """The step before or after this one, running on into the next lesson."""
    if 1 <= state.step + direction <= len(find(state.lesson).steps):
        return state_at(state.lesson, state.step + direction)
    names = list(catalogue()[0])
    place = names.index(state.lesson) + direction
    if not 0 <= place < len(names):
        return None
    return state_at(names[place], 1 if direction > 0 else len(find(names[place]).steps))


def filled(prose: str, fact: Callable[[str], str]) -> str:
    """The text with each {name} outside formulas replaced by that number."""
    return _FORMULA_OR_FACT.sub(lambda match: fact(match[1]).replace("$", r"\$") if match[1] else match[0], prose)
