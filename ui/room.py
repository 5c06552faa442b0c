"""Keeps all visitors together within a small server's memory. docs/files.md gives the limits.

Three things are large: work in progress, which takes turns; remembered results, which can be worked out again; and
private tables, which cannot.
"""

import itertools
import threading
from collections.abc import Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from core import InputError
from core.tables.limits import MEGABYTE
from ui import tuning, workspace
from ui.workspace import Workspace

SMALL, LARGE, HUGE = 10_000, 100_000, 400_000  # cells of the rows or the design matrix
RESULT_CELLS = 2_500_000
TABLE_BYTES = 105 * MEGABYTE
_SPARED_BYTES = 20 * MEGABYTE  # beyond that, so that one large table does not shut out a class's small ones
_READING_BYTES = 365 * MEGABYTE  # for the tables held and a file being read, together
_COST_OF_A_BYTE = 13  # at most, while a text file is read
_WORTH_A_PAUSE = 8 * MEGABYTE  # giving memory back stops everyone for a moment
_FULL = (
    "The server has no room for this table beside the large ones that are open. "
    "Close any of yours that you do not need, or choose other data in them, then try again."
)

# Small jobs take turns too, since threads that share the interpreter spend a third of their time handing it over.
_small_turn, _large_turns, _huge_turn = threading.Semaphore(1), threading.Semaphore(2), threading.Semaphore(1)
_PATIENCE = 0.03  # seconds, after which a small job goes ahead anyway
_arrivals = itertools.count(1)
_lock = threading.Lock()
_keeping: WeakKeyDictionary[Workspace, int] = WeakKeyDictionary()  # cells, with the latest user last


@dataclass
class _Job:
    cells: int = 0
    turn: threading.Semaphore | None = None

    def take(self, turn: threading.Semaphore | None) -> None:
        """Gives up one turn before waiting for another, so that no two jobs can wait for each other."""
        if turn is not self.turn:
            if self.turn:
                self.turn.release()
            if turn:
                turn.acquire()
            self.turn = turn


_job: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def job() -> Iterator[None]:
    """Work that may turn out to be large. A job within another is part of it."""
    if _job.get():
        yield
        return
    started = _Job(turn=_small_turn if _small_turn.acquire(timeout=_PATIENCE) else None)
    token = _job.set(started)
    try:
        yield
    finally:
        _job.reset(token)
        started.take(None)
        _keep_results(started.cells)


def reserve(cells: int) -> None:
    """Says that the present job works on so many cells, and waits for its turn if that is a lot."""
    if (running := _job.get()) and cells > running.cells:
        running.cells = cells
        if cells > SMALL:
            running.take(_huge_turn if cells > HUGE else _large_turns if cells > LARGE else None)
        _keep_results(cells)


def _keep_results(cells: int) -> None:
    """The latest visitors keep their results, as many as fit. A session outlives its visitor by minutes."""
    if cells <= SMALL:
        return
    freed = 0
    with _lock:
        _keeping.pop(workspace.current(), None)
        _keeping[workspace.current()] = cells
        for other in list(_keeping)[:-1]:
            if sum(_keeping.values()) > RESULT_CELLS:
                other.forget_results()
                freed += _keeping.pop(other)
    if freed > HUGE:
        tuning.give_back()


def welcome() -> None:
    """Call for each new visitor. Ended sessions go only in a full collection, which is otherwise rare."""
    if next(_arrivals) % 50 == 0:
        tuning.give_back()


def reserve_reading(size: int, in_use: str) -> None:
    """Makes room to read a file whose text has `size` bytes. `in_use` names the table that this visitor needs."""
    if size <= MEGABYTE:
        return
    reserve(size // 4)
    limit = _READING_BYTES - _COST_OF_A_BYTE * size
    _clear_departed(limit)
    if _held(workspace.everyone(), without=_spares(in_use)) > limit:
        raise InputError(_FULL)
    _drop_spares(limit, in_use)
    if size > _WORTH_A_PAUSE:
        workspace.current().forget_results()
        tuning.give_back()


def admit(size: int) -> None:
    """Refuses so many more bytes of tables if others leave no room. This visitor's own older ones will make way."""
    limit = TABLE_BYTES + _SPARED_BYTES * (size <= MEGABYTE)
    mine = workspace.current()
    _clear_departed(limit - size)
    others = _held([other for other in workspace.everyone() if other is not mine])
    if others and size and others + size > limit:
        raise InputError(_FULL)


def tidy(in_use: str) -> None:
    """Call once a new table has been drawn or refused, so that the one which is not needed can go."""
    _clear_departed(TABLE_BYTES)
    _drop_spares(TABLE_BYTES, in_use)
    if _held([workspace.current()]) > _WORTH_A_PAUSE:
        tuning.give_back()


def _spares(in_use: str) -> list[str]:
    """This visitor's earlier tables, but for small ones."""
    return [name for name, table in workspace.current().tables.items() if name != in_use and table.size > MEGABYTE]


def _drop_spares(limit: int, in_use: str) -> None:
    for spare in _spares(in_use):
        if _held(workspace.everyone()) > limit:
            del workspace.current().tables[spare]


def _clear_departed(limit: int) -> None:
    for other in workspace.everyone():
        if (other.tables or other.upload) and not other.connected() and _held(workspace.everyone()) > limit:
            other.tables, other.upload = {}, b""
            other.forget_results()


def _held(workspaces: list[Workspace], without: Container[str] = ()) -> int:
    """Bytes of private data, but for some of this visitor's tables. Those who opened the same table share one copy."""
    sizes = {
        id(table.frame): table.size
        for each in workspaces
        for name, table in each.tables.copy().items()
        if name not in without or each is not workspace.current()
    }
    return sum(sizes.values()) + sum(len(each.upload) for each in workspaces)
