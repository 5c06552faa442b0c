"""One visitor's heaviest input, and what it does to the server's memory and to a second visitor."""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
from websockets import ConnectionClosed

from benchmarks import apps, habits, heavy
from benchmarks.report import MEGABYTE, MEMORY_CAP, Table, ms, spread
from benchmarks.session import AppError, Session
from tests.support.server import Server
from tests.support.stage import link
from ui.links import parameters

QUICK = 1000  # ms: the longest that a refusal, or the second visitor's reply, should take
NOTE = (
    "Each case has a new server, on which one visitor opens the costliest settings in turn while a second moves a "
    f"guess ten times a second. The kernel refuses the server memory beyond {MEMORY_CAP} MB (RLIMIT_DATA, plus the "
    "address space that lay unused at rest), and keeps the count of its peak resident memory. Linux only."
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
            with _capped() as server:
                try:
                    _report(table, case, asyncio.run(_outcome(server, case)))
                except _FAILURES as error:
                    table.failed(case.name, f"{error!r}; the server's log ends: {server.log.splitlines()[-1]}")

    table = Table("Input past a limit", "The time to the refusal, the server's peak memory, and the refusal itself.")
    with _capped() as server:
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


@contextmanager
def _capped() -> Iterator[Server]:
    async def warm_up(server: Server) -> None:
        """So that every library which a class would call for is loaded."""
        for address in (link("losses", loss="lp", parameter=1.5), link("descent", view="steps"), "regression"):
            await (await Session(server.url).open(address)).close()

    with Server() as server:
        asyncio.run(warm_up(server))
        unused = _status(server, "VmData") - _status(server, "RssAnon")
        cap = MEMORY_CAP * MEGABYTE - _status(server, "RssFile") + unused
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (cap, cap))
        yield server


def _status(server: Server, name: str) -> int:
    """One of the kernel's counts of the server's memory, in bytes."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return 1024 * int(status.partition(f"{name}:")[2].split()[0])


def _report(table: Table, case: heavy.Case, outcome: Outcome) -> None:
    waits, messages, others, peak = outcome
    table.row(f"{case.name}, own waits", ", ".join(f"{wait / 1000:.1f}" for wait in waits) + " s")
    # A refusal is cheap, so it must not pass for the work.
    for message in dict.fromkeys(filter(None, messages)):
        table.failed(f"{case.name}, {messages.count(message)} of {len(messages)} settings", message)
    table.row(f"{case.name}, peak memory", f"{peak:.0f} MB", target=f"under {MEMORY_CAP} MB", met=peak < MEMORY_CAP)
    ours = f"{spread(others)}, longest {ms(max(others))}"
    table.row(f"{case.name}, second visitor", ours, target=f"none over {ms(QUICK)}", met=max(others) <= QUICK)


async def _show(visitor: Session, address: str) -> None:
    page, _, query = address.replace("FILE", parameters(visitor.part("address")).get("file", "")).partition("?")
    # Within one page, only the stage can bring in a new address.
    await (visitor.send(name="restore", text=query) if page == visitor.page else visitor.open(f"{page}?{query}"))
    # A costly gradient is allowed fewer steps, and the refusal says how many.
    if "steps=" in address and (most := re.search(r"at most ([\d,]+) steps", visitor.message)):
        await _show(visitor, re.sub(r"steps=\d+", f"steps={most[1].replace(',', '')}", address))


async def _outcome(server: Server, case: heavy.Case) -> Outcome:
    files = [step.make() for _ in range(case.tabs) for step in case.steps if isinstance(step, heavy.File)]
    bystander, *tabs = [await Session(server.url).open("regression") for _ in range(1 + case.tabs)]
    waits: list[float] = []
    messages: list[str] = []
    others: list[float] = []

    async def work(visitor: Session) -> None:
        for step in case.steps:
            start = time.perf_counter()
            if step == heavy.RELOAD:
                await visitor.close()
                visitor = await Session(server.url).open("regression")
                continue
            if isinstance(step, heavy.File):
                messages.append(await visitor.upload(step.name, files.pop(0)))
            else:
                await _show(visitor, step)
                messages.append(visitor.message)
            waits.append(1000 * (time.perf_counter() - start))
        await visitor.close()

    async def stand_by() -> None:
        while not working.done():
            start = time.perf_counter()
            await habits.gesture(bystander)
            others.append(1000 * (time.perf_counter() - start))
            await asyncio.sleep(0.1)

    working = asyncio.gather(*map(work, tabs))
    await asyncio.gather(working, stand_by())
    await bystander.close()
    return Outcome(waits, messages, others, _status(server, "VmHWM") / MEGABYTE)
