"""A class of simulated visitors: how many a server holds, and in how much memory."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import psutil

from benchmarks import apps, habits
from benchmarks.report import MEGABYTE, MEMORY_CAP, Table, median, p95, spread
from benchmarks.session import Session
from tests.support.server import Server

EVERY = 2  # seconds between a visitor's changes
HELD = 250  # ms, at the 95th percentile
NOTE = (
    f"Visitors on /regression with {apps.BASELINE_ROWS} fresh rows each change something every {EVERY} s: the guess, "
    "a data point or the sidebar's loss; on the baseline, a slider. A wait runs from when the change was due to the "
    "end of the server's run. One more visitor drags throughout: ours at up to 60 requests a second, and the "
    "baseline's, whose slider sends only when let go, at up to 5. Waits are median / 95th percentile."
)
MEMORY_NOTE = (
    "The server's resident memory with a whole round connected, spread over the pages with data to drag. "
    "From round 2 on, Streamlit also still holds 128 sessions of the round before."
)
Habit = Callable[[Session], Awaitable[None]]


class Crowd(NamedTuple):
    address: Callable[[], str]
    change: Habit
    drag: Habit
    drags_a_second: int
    lane: bool = True


OURS = Crowd(
    partial(apps.fresh, "regression", apps.BASELINE_ROWS), habits.any_change, partial(habits.gesture, held=True), 60
)
THEIRS = Crowd(lambda: f"?n={apps.BASELINE_ROWS}", habits.slide, habits.slide, 5)


def run(scope: apps.Scope) -> None:
    table = Table("A class", NOTE)
    with apps.baseline() as server:
        their_trials = asyncio.run(_trials(server, THEIRS, 2 * scope.visitors))
    with Server() as server:
        our_trials = asyncio.run(_trials(server, OURS, 2 * scope.visitors))
    for count in sorted(our_trials | their_trials):
        waits = [spread(trials[count]) if count in trials else "" for trials in (our_trials, their_trials)]
        table.row(f"Wait with {count} visitors", *waits)
    ours, theirs = _most_held(our_trials), _most_held(their_trials)
    # A baseline that holds nobody tells of a busy machine, and gives no ratio.
    ratio, met = (ours / theirs, ours >= 5 * theirs) if theirs else (None, None)
    table.row(f"Most visitors held at {HELD} ms", str(ours), str(theirs), ratio, "5×; aim for 150", met)
    with Server() as server:
        laneless = _most_held(asyncio.run(_trials(server, OURS._replace(lane=False), 2 * scope.visitors)))
    table.row("The same, on a host that refuses the stage's websocket", str(laneless), str(theirs))

    table = Table("Memory of a class", MEMORY_NOTE)
    with Server() as server:
        sizes = [asyncio.run(_round(server, scope)) for _ in range(9)]
    for number, size in enumerate(sizes, 1):
        measure = f"{scope.visitors} visitors, round {number}"
        table.row(measure, f"{size:.0f} MB", target=f"under {MEMORY_CAP} MB", met=size < MEMORY_CAP)
    growth = median(sizes[5:]) / median(sizes[1:5]) - 1
    table.row(
        "Growth of the median, from rounds 2-5 to 6-9", f"{growth:+.1%}", target="none (within 3%)", met=growth <= 0.03
    )


def _most_held(trials: dict[int, list[float]]) -> int:
    return max((count for count, waits in trials.items() if p95(waits) <= HELD), default=0)


async def _trials(server: Server, crowd: Crowd, most: int) -> dict[int, list[float]]:
    """The waits at each size tried: doubling until the class is not held, then halving the gap three times."""

    def arrival() -> Awaitable[Session]:
        return Session(server.url, lane=crowd.lane).open(crowd.address())

    dragger = await arrival()
    for _ in range(20):  # so that no trial pays for an import
        await crowd.change(dragger)
    await dragger.close()
    dragger = await arrival()
    sessions: list[Session] = []
    trials: dict[int, list[float]] = {}

    async def holds(count: int) -> bool:
        while len(sessions) < count:
            sessions.append(await arrival())
        trials[count] = await _lecture(crowd, sessions[:count], dragger)
        return p95(trials[count]) <= HELD

    low, high = 0, min(16, most)
    while low < most and await holds(high):
        low, high = high, min(2 * high, most)
    for _ in range(3):
        if (middle := (low + high) // 2) > low:
            low, high = (middle, high) if await holds(middle) else (low, middle)
    await asyncio.gather(*(session.close() for session in [dragger, *sessions]))
    return trials


async def _lecture(crowd: Crowd, sessions: list[Session], dragger: Session, turns: int = 3) -> list[float]:
    waits: list[float] = []
    start = time.perf_counter()

    async def attend(session: Session) -> None:
        for turn in range(turns):
            # Timed from when it was due, so that a server that falls behind is not spared the queue.
            due = start + EVERY * (turn + random.random())
            await asyncio.sleep(due - time.perf_counter())
            await crowd.change(session)
            waits.append(1000 * (time.perf_counter() - due))

    async def drag() -> None:
        while time.perf_counter() < start + EVERY * turns:
            await asyncio.gather(crowd.drag(dragger), asyncio.sleep(1 / crowd.drags_a_second))

    await asyncio.gather(drag(), *map(attend, sessions))
    return waits


async def _round(server: Server, scope: apps.Scope) -> float:
    """Megabytes held once everyone has come and made some changes."""
    # On many rows, the projection page has nothing to drag.
    pages = [page for page in scope.data_pages if page != "projection"] or ["regression"]
    addresses = [apps.fresh(pages[k % len(pages)], apps.BASELINE_ROWS) for k in range(scope.visitors)]
    dragger, *sessions = [await Session(server.url).open(address) for address in addresses]
    await _lecture(OURS, sessions, dragger)
    size = psutil.Process(server.process.pid).memory_info().rss / MEGABYTE
    await asyncio.gather(*(session.close() for session in [dragger, *sessions]))
    return float(size)
