"""Runs the chosen sections, and prints their tables as Markdown."""

import argparse
import time

from benchmarks import classroom, controls, drag, first_visit, limits, mathematics, report
from benchmarks.apps import Scope
from ui.state import PAGES

SECTIONS = {
    "drag": drag.run,
    "controls": controls.run,
    "first-visit": first_visit.run,
    "core": mathematics.run,
    "class": classroom.run,
    "limits": limits.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
    add("--rows", nargs="+", type=int, default=[10, 1000, 100_000], help="sizes of data, for drag and controls")
    add("--pages", nargs="+", choices=PAGES, default=list(PAGES), metavar="PAGE", help=", ".join(PAGES))
    add("--only", default="", metavar="TEXT", help="only measures whose name holds this, in drag, controls and limits")
    add("--visitors", type=int, default=150, help="the size of the class")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section called {min(unknown)}")

    print(report.hardware(), flush=True)
    for name in options.sections or SECTIONS:
        start = time.monotonic()
        SECTIONS[name](Scope(options.rows, options.pages, options.only, options.visitors))
        print(f"\nThe section `{name}` took {time.monotonic() - start:.0f} s.", flush=True)


main()
