"""Pinned fits, and the table that compares them with the present one."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from core import InputError
from ui import links
from ui.scenes.blocks import Table, Tex, Text, Words, heading
from ui.scenes.scene import Scene
from ui.state import S

T = TypeVar("T")


def pinned(scene: Scene[S], fit: Callable[[S], T]) -> list[T]:
    """Each pin's fit. A pin holds a state and no results, so its numbers are worked out like any others."""
    scene.can_pin = True
    fits = []
    for state in links.pinned(scene.state):
        try:
            fits.append(fit(state))
        except InputError as error:
            scene.add(Text(f"A pin cannot be shown. {error}"))
    return fits


def name(index: int, count: int) -> str:
    return "pinned" if count == 1 else f"pin {index + 1}"


def compare(scene: Scene[Any], before: Sequence[dict[str, str]], now: dict[str, str]) -> None:
    """The before-and-after table. Keys are our own words; values are plain text."""
    head = ["", *(name(i, len(before)).capitalize() for i in range(len(before))), "Now"]
    rows: list[list[Words]] = [[Tex(label), *(column[label] for column in (*before, now))] for label in now]
    scene.add(heading("Before and after"), Table(head, rows), secret=True)
