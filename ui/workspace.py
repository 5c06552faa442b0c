"""What belongs to one visitor alone: private tables, opened lessons and recent results.

Results are remembered here and not in a shared cache, so they cannot reach another visitor and go when this one does.
"""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast

if TYPE_CHECKING:
    from ui.datasets import Dataset
    from ui.lessons import Lesson

P = ParamSpec("P")
R = TypeVar("R")


@dataclass
class Workspace:
    tables: dict[str, "Dataset"] = field(default_factory=dict)
    lessons: dict[str, "Lesson"] = field(default_factory=dict)
    results: dict[Callable[..., Any], Callable[..., Any]] = field(default_factory=dict)

    def enter(self) -> "Workspace":
        """Makes this the workspace of the running thread."""
        _current.set(self)
        return self


_current: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


def current() -> Workspace:
    return _current.get() or Workspace().enter()


def remembered(calls: int = 3) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Keeps a function's latest results. Three serve a drag: where it began, where it was and where it is."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @wraps(function)
        def recall(*args: P.args, **kwargs: P.kwargs) -> R:
            results = current().results
            if function not in results:
                results[function] = lru_cache(calls)(function)
            return cast(R, results[function](*args, **kwargs))

        return recall

    return decorate
