"""What belongs to one visitor alone: private tables, opened lessons and recent results.

Results are remembered here and not in a shared cache, so they cannot reach another visitor and go when this one does.
"""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from ui.datasets import Dataset
    from ui.lessons import Lesson

P = ParamSpec("P")
R = TypeVar("R")
_UNKNOWN = object()


@dataclass(eq=False)
class Workspace:
    tables: dict[str, "Dataset"] = field(default_factory=dict)
    lessons: dict[str, "Lesson"] = field(default_factory=dict)
    results: dict[Any, Any] = field(default_factory=dict)
    earlier: dict[Any, Any] = field(default_factory=dict)
    scene: Any = None  # the one on screen, whose actions hold on to those results
    upload: bytes = b""  # a file that has a question open
    connected: Callable[[], bool] = lambda: True

    def __post_init__(self) -> None:
        with _lock:
            _everyone[self] = None

    def enter(self) -> "Workspace":
        """Makes this the workspace of the running thread."""
        _current.set(self)
        return self

    def sweep(self) -> None:
        """Lets go of every result that was not asked for since the last sweep."""
        self.earlier, self.results = self.results, {}

    def forget_results(self) -> None:
        self.results, self.earlier, self.scene = {}, {}, None


_everyone: WeakKeyDictionary[Workspace, None] = WeakKeyDictionary()
_lock = threading.Lock()
_current: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


def everyone() -> list[Workspace]:
    """Every workspace, the oldest first."""
    with _lock:
        return list(_everyone)


def current() -> Workspace:
    return _current.get() or Workspace().enter()


def remembered(function: Callable[P, R]) -> Callable[P, R]:
    """Keeps a result for as long as each scene in turn asks for it, so a drag redoes only what it changes."""

    @wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> R:
        workspace, key = current(), (function, args, *kwargs.items())
        result = workspace.results.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            result = workspace.earlier.pop(key, _UNKNOWN)
            result = workspace.results[key] = function(*args, **kwargs) if result is _UNKNOWN else result
        return cast(R, result)

    return recall
