"""One visitor's heaviest input, and what it does to the server's memory and to a second visitor."""

import asyncio
import re
import time
from typing import NamedTuple

import psutil
from websockets import ConnectionClosed

from benchmarks import apps, habits, heavy
from benchmarks.report import MEGABYTE, MEMORY_CAP, Table, ms, spread
from benchmarks.session import AppError, Session
from tests.support.server import Server

QUICK = 1000  # ms: the longest that a refusal, or the second visitor's reply, should take
NOTE = (
    "Each case has a new server, on which one visitor opens the costliest settings in turn while a second moves a "
    "guess ten times a second. No cap is set, since a limit on address space counts memory that is never used: "
    "the server's resident memory is read every 5 ms instead, and its peak compared with the cap."
)
_FAILURES = (AppError, ConnectionClosed, TimeoutError)


class Outcome(NamedTuple):
    waits: list[float]  # for each address and file of the case
    messages: list[str]
    bystander: list[float]
    peak: float  # MB


def run(scope: apps.Scope) -> None:
    table = Table("The heaviest permitted input", NOTE)
    for case in heavy.permitted(scope.pages):
        if scope.wants(case.name):
            with Server() as server:
                try:
                    _report(table, case, asyncio.run(_outcome(server, case)))
                except _FAILURES as error:
                    table.failed(case.name, f"{error!r}; the server's log ends: {server.log.splitlines()[-1]}")

    table = Table("Input past a limit", "The time to the refusal, the server's peak memory, and the refusal itself.")
    with Server() as server:
        for case in heavy.excessive():
            if scope.wants(measure := f"refusing {case.name}"):
                try:
                    (wait,), (message,), _, peak = asyncio.run(_outcome(server, case))
                except _FAILURES as error:
                    table.failed(measure, error)
                    continue
                ours = f"{ms(wait)}, {peak:.0f} MB: {message[:110] or 'not refused'}"
                met = bool(message) and wait <= QUICK and peak < MEMORY_CAP
                table.row(measure, ours, target=f"{ms(QUICK)}, {MEMORY_CAP} MB", met=met)


def _report(table: Table, case: heavy.Case, outcome: Outcome) -> None:
    waits, messages, others, peak = outcome
    table.row(f"{case.name}, own waits", ", ".join(f"{wait / 1000:.1f}" for wait in waits) + " s")
    # A refusal is cheap, so it must not pass for the work.
    for message in dict.fromkeys(filter(None, messages)):
        table.failed(f"{case.name}, {messages.count(message)} of {len(messages)} settings", message)
    table.row(f"{case.name}, peak memory", f"{peak:.0f} MB", target=f"under {MEMORY_CAP} MB", met=peak < MEMORY_CAP)
    ours = f"{spread(others)}, longest {ms(max(others))}"
    table.row(f"{case.name}, second visitor", ours, target=f"none over {ms(QUICK)}", met=max(others) <= QUICK)


async def _show(visitor: Session, address: str) -> float:
    start = time.perf_counter()
    page, _, query = address.partition("?")
    # Within one page, only the stage can bring in a new address.
    await (visitor.send(name="restore", text=query) if page == visitor.page else visitor.open(address))
    return 1000 * (time.perf_counter() - start)


async def _outcome(server: Server, case: heavy.Case) -> Outcome:
    file = case.file() if case.file else None
    visitor, bystander = [await Session(server.url).open("regression") for _ in range(2)]
    process = psutil.Process(server.process.pid)
    waits: list[float] = []
    messages: list[str] = []
    others: list[float] = []
    sizes: list[int] = []

    async def work() -> None:
        for address in case.addresses:
            wait = await _show(visitor, address)
            # A costly gradient is allowed fewer steps, and the refusal says how many.
            if most := re.search(r"at most ([\d,]+) steps", visitor.message):
                wait = await _show(visitor, re.sub(r"steps=\d+", f"steps={most[1].replace(',', '')}", address))
            waits.append(wait)
            messages.append(visitor.message)
        if file:
            start = time.perf_counter()
            messages.append(await visitor.upload("table.csv", file))
            waits.append(1000 * (time.perf_counter() - start))

    async def stand_by() -> None:
        while not working.done():
            start = time.perf_counter()
            await habits.gesture(bystander)
            others.append(1000 * (time.perf_counter() - start))
            await asyncio.sleep(0.1)

    async def weigh() -> None:
        while not working.done():
            sizes.append(process.memory_info().rss)
            await asyncio.sleep(0.005)

    working = asyncio.create_task(work())
    await asyncio.gather(working, stand_by(), weigh())
    await asyncio.gather(visitor.close(), bystander.close())
    return Outcome(waits, messages, others, max(sizes) / MEGABYTE)
