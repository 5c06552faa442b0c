"""The two apps under measure, and addresses that open Fitscope on fresh data."""

import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.server import Server
from tests.support.stage import link

BASELINE_ROWS = 65  # its default, and the size used wherever no other is stated
# What each page that takes data needs in order to use them.
ON_DATA: dict[str, dict[str, str]] = {
    "losses": {},
    "regression": {},
    "projection": {"source": "data"},
    "multiple-regression": {},
    "descent": {"objective": "line"},
}


class Scope(NamedTuple):
    """How much the command line asks for."""

    rows: list[int]
    pages: list[str]
    only: str
    visitors: int

    @property
    def data_pages(self) -> list[str]:
        return [page for page in self.pages if page in ON_DATA]

    def wants(self, measure: str) -> bool:
        return self.only in measure


def baseline() -> Server:
    """Started in its own folder, so that none of Fitscope's settings apply."""
    command = (sys.executable, "-m", "streamlit", "run", "app.py")
    return Server("--browser.gatherUsageStats", "false", command=command, cwd=Path(__file__).parent / "baseline")


def seed() -> int:
    return random.randrange(2**31)


def fresh(page: str, rows: int, **settings: object) -> str:
    """The address of a page on random rows that no cache has seen."""
    generator = json.dumps({"n": rows, "seed": seed()})
    return str(link(page, data="generated", generator=generator, **ON_DATA[page] | settings))
