"""Markdown tables, printed a row at a time, and the machine that they were measured on."""

import os
import platform
import subprocess
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
import psutil

from tests.support import chromium

MEGABYTE = 10**6
MEMORY_CAP = 690  # MB; the least that Community Cloud gives an app


def median(values: Sequence[float]) -> float:
    return float(np.median(values))


def p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ms(value: float) -> str:
    return f"{figure(value)} ms"


def spread(times: Sequence[float]) -> str:
    """The median and the 95th percentile."""
    return f"{figure(median(times))} / {ms(p95(times))}"


class Table:
    def __init__(self, title: str, note: str, against: str = "Baseline") -> None:
        self.head = f"\n## {title}\n\n{note}\n\n| Measure | Ours | {against} | Ratio | Target | Result |\n{'|---' * 6}|"

    def row(
        self,
        measure: str,
        ours: str,
        theirs: str = "",
        ratio: float | None = None,
        target: str = "",
        met: bool | None = None,
    ) -> None:
        if self.head:
            print(self.head)
            self.head = ""
        result = {None: "", True: "met", False: "**missed**"}[met]
        cells = (measure, ours, theirs, "" if ratio is None else f"{figure(ratio)}×", target, result)
        print("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |", flush=True)

    def faster(self, measure: str, ours: Sequence[float], theirs: Sequence[float], times: float | None) -> None:
        """Two sets of waits in milliseconds, whose medians should differ by a factor of `times`, if that is given."""
        ratio = median(theirs) / median(ours)
        shown = [spread(waits) if len(waits) >= 20 else ms(median(waits)) for waits in (ours, theirs)]
        self.row(measure, *shown, ratio, f"{times:g}×" if times else "", ratio >= times if times else None)

    def failed(self, measure: str, why: object) -> None:
        self.row(measure, f"not measured: {(str(why) or repr(why)).splitlines()[0][:160]}", met=False)


def hardware() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    processor = next((line.split(":")[1].strip() for line in lines if "model name" in line), platform.machine())
    path = chromium.find()
    browser = subprocess.run([path, "--version"], capture_output=True, text=True).stdout.split()[:2] if path else []
    return (
        f"{processor}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start. Python {platform.python_version()}, "
        f"Streamlit {version('streamlit')}, {' '.join(browser) or 'no browser'} (headless, software WebGL). "
        "Server, browser and load share this machine."
    )
