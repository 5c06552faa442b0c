"""Every control, tab and lesson step, timed to the finished picture."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Error, FilePayload, Locator

from benchmarks import apps
from benchmarks.browser import PATIENCE, at_least_a_frame, launched
from benchmarks.report import Table
from benchmarks.slider_step import slider_step
from tests.support.server import Server
from tests.support.stage import Stage
from ui import lessons

NOTE = (
    "From the press to the presented frame in which every figure of the new scene is drawn, against the baseline's "
    "slider step on as many rows. Each change is timed once, since a second would find its results remembered; "
    "a change of dataset is the median of three new seeds, which stand for all of the generator's fields."
)
MOST_PASTED = 1000  # rows; a browser is slow to fill a field with more
LESSONS = ("loss-and-risk", "risk-bowl")
# What to type in each field. Any other takes a 2.
TYPED = {"formulas": "x^2", "target_formula": "y^2", "formula": "t^4 - 3t^2 + t"}
TYPED |= dict.fromkeys(("vectors0", "target"), "4, 1, 2") | {"vectors1": "1, 4, -1"}
# The stage writes each new scene's address, so a new address tells a new scene from the old one.
# Its own buttons make it busy within their click.
_WATCH = """([kind, patience]) => {
  const message = () => document.querySelector(".stage-message")?.textContent;
  const [address, said] = [location.href, message()];
  const changed = () => kind === "click" || location.href !== address || (message() && message() !== said);
  const done = () => probe.stageReady() && changed();
  window.waits = probe.after(kind, [done], patience).then(([wait]) => [wait, location.href === address && message()]);
}"""
_KEYS = """(nodes) => nodes.map((node) => [node.className.match(/st-key-(\\S+)/)[1], node.firstChild.dataset.testid])"""


class RefusedError(Exception):
    pass


def _table(rows: int) -> str:
    values = np.random.default_rng().normal(50, 10, (rows, 3))
    return "\n".join(["u\tv\tw", *("\t".join(f"{value:.2f}" for value in row) for row in values)])


def run(scope: apps.Scope) -> None:
    with Server() as server, launched() as chromium:
        with chromium.tab() as tab:
            Stage(tab, server.url).open("losses")  # a cold server is the business of `first_visit`
        for rows in scope.rows:
            step = slider_step(chromium, rows).picture
            with chromium.tab() as tab:
                user = User(Stage(tab, server.url), Table(f"Controls, {rows:,} rows", NOTE), scope, step)
                for page in scope.data_pages:
                    user.on_data(page, rows)
        rows = min(*scope.rows, 1000)
        step = slider_step(chromium, rows).picture
        table = Table("Lessons, and controls without a dataset", f"Against the baseline on {rows:,} rows.")
        with chromium.tab() as tab:
            user = User(Stage(tab, server.url), table, scope, step)
            for name in LESSONS:
                user.lesson(name)
            for page in [page for page in ("projection", "descent", "practice") if page in scope.pages]:
                user.stage.open(page)
                user.views(page)
                user.buttons(page)
                user.sidebar(page)


class User(NamedTuple):
    stage: Stage
    table: Table
    scope: apps.Scope
    baseline: list[float]

    def on_data(self, page: str, rows: int) -> None:
        self.stage.open(apps.fresh(page, rows))
        seed = self.widget(f"{page}-generatorseed")
        self.measure(f"{page}, dataset", lambda: self.type(seed, str(apps.seed())), target=2, repeats=3)
        self.losses(page)
        self.views(page)
        self.buttons(page)
        self.measure(f"{page}, table editor", partial(self.edit_cell, page))
        self.sidebar(page)
        self.measure(f"{page}, dataset: penguins", partial(self.choose, self.widget(f"{page}-data"), "enguins"), 2)
        self.measure(f"{page}, dataset: pasted", partial(self.paste, page, min(rows, MOST_PASTED)), 2)
        self.measure(f"{page}, dataset: uploaded", partial(self.upload, rows), 2)

    def lesson(self, name: str) -> None:
        steps = lessons.find(name).steps
        if steps[0].page in self.scope.pages and self.scope.wants(measure := f"lesson {name}, next step"):
            self.stage.open(f"{steps[0].page}?lesson={name}")
            self.measure(measure, partial(self.click, self.stage.button("next")), target=2, repeats=len(steps) - 1)

    def losses(self, page: str) -> None:
        if (menu := self.widget(f"{page}-loss")).count():
            first, *others = self.options(menu).all_inner_texts()
            self.stage.page.keyboard.press("Escape")
            # Log loss needs zeros and ones, and a typed loss few rows. Ending on the first leaves the page as it was.
            for title in [*(title for title in others if not title.startswith(("Log", "Type"))), first]:
                self.measure(f"{page}, loss: {title}", partial(self.choose, menu, title), target=2)

    def views(self, page: str) -> None:
        first, *others = self.stage.find('[data-action^="view-"]').all()
        for tab in [*others, first]:
            if tab.get_attribute("aria-pressed") != "true":
                self.measure(f"{page}, view: {tab.inner_text()}", partial(self.click, tab), target=2)

    def buttons(self, page: str) -> None:
        """Presses each button beside the first view, and undoes what it did. Some lead elsewhere, and are left out."""
        shown = self.stage.find(":is(.stage-actions, .stage-buttons) button:enabled")
        for action in shown.evaluate_all("(buttons) => buttons.map((button) => button.dataset.action)"):
            if action not in ("undo", "share", "present", "descend") and self.stage.button(action).count():
                before, name = self.stage.page.url, f"{page}, button: {self.stage.button(action).inner_text()}"
                self.measure(name, partial(self.press, action))
                if self.stage.page.url != before and not action.startswith("camera"):
                    self.measure(f"{name}, undone", partial(self.press, "undo"))

    def edit_cell(self, page: str) -> float:
        fold = self.stage.find(f'[class*="st-key-{page}-fold-Edit"] summary')
        fold.click()
        self.stage.find('[data-testid="data-grid-canvas"]').wait_for()
        self.stage.settle().find(".dvn-scroller").click(position={"x": 80, "y": 48})
        self.stage.until(self.stage.find("#glide-cell-1-0:focus").count, 1)
        self.stage.page.keyboard.press("Enter")
        self.stage.find(".gdg-clip-region textarea").fill("3.5")
        wait = self._timed("keydown", lambda: self.stage.page.keyboard.press("Enter"))
        fold.click()
        return wait

    def paste(self, page: str, rows: int) -> float:
        self.options(self.widget(f"{page}-data")).filter(has_text="Paste").click()
        self.widget("pasted").locator("textarea").fill(_table(rows))
        return self._timed("keydown", lambda: self.stage.page.keyboard.press("Control+Enter"))

    def upload(self, rows: int) -> float:
        file = FilePayload(name="table.tsv", mimeType="text/plain", buffer=_table(rows).encode())
        return self._timed("change", partial(self.stage.find('input[type="file"]').set_input_files, file))

    def sidebar(self, page: str) -> None:
        """Changes each of the other controls once, and undoes what may hide the rest."""
        for fold in self.stage.find(f'[class*="st-key-{page}-fold"]:not([class*=Edit]):not([class*=About])').all():
            fold.locator("summary").click()
            fold.locator("input").first.wait_for()
        self.stage.until(self.stage.find('[data-testid="stSkeleton"]').count, 0)  # widgets whose code is on its way
        widgets = self.stage.settle().find(f'.stElementContainer[class*="st-key-{page}-"]')
        # From the bottom up, since the choices at the top decide what is offered below.
        for key, kind in reversed(widgets.evaluate_all(_KEYS)):
            name, widget = key.removeprefix(f"{page}-"), self.widget(key)
            if name in ("data", "loss") or name.startswith("generator") or not widget.count():
                continue
            change = {
                "stSelectbox": partial(self.choose, widget),
                "stMultiSelect": partial(self.click, widget.get_by_role("button", name="Remove").last),
                "stCheckbox": partial(self.click, widget.locator("label").first),
                "stNumberInput": partial(self.count_up, widget),
                "stTextInput": partial(self.type, widget, TYPED.get(name, "2")),
            }[kind]
            if self.measure(f"{page}, {name}", change) and not name.endswith(("scale", "shift", "decimals")):
                self.stage.press("undo")

    def measure(self, name: str, change: Callable[[], float], target: float | None = None, repeats: int = 1) -> bool:
        """Returns whether the change was made."""
        if not self.scope.wants(name):
            return False
        try:
            waits = [change() for _ in range(repeats)]
        except (Error, RefusedError) as error:
            self.table.failed(name, error)
            return False
        self.table.faster(name, at_least_a_frame(waits), self.baseline, target)
        return True

    def widget(self, key: str) -> Locator:
        return self.stage.find(f".st-key-{key}")

    def options(self, menu: Locator) -> Locator:
        # A scroll shuts the list, so it must be over before the list opens.
        menu.scroll_into_view_if_needed()
        menu.get_by_role("button", name="Open").click()
        options = self.stage.page.get_by_role("option")
        options.first.wait_for()
        return options

    def choose(self, menu: Locator, title: str = "") -> float:
        """Picks the option that holds `title`, or else the first that is not chosen."""
        options = self.options(menu).and_(self.stage.find(':not([aria-selected="true"])'))
        return self.click(options.filter(has_text=title).first)

    def click(self, target: Locator) -> float:
        target.hover(timeout=5000)
        return self._timed("pointerdown", lambda: (self.stage.page.mouse.down(), self.stage.page.mouse.up()))

    def press(self, action: str) -> float:
        return self._timed("click", self.stage.button(action).click)

    def type(self, widget: Locator, text: str) -> float:
        widget.locator("input").fill(text)
        return self._timed("keydown", lambda: self.stage.page.keyboard.press("Enter"))

    def count_up(self, widget: Locator) -> float:
        return self.type(widget, str(int(widget.locator("input").input_value()) + 1))

    def _timed(self, kind: str, act: Callable[[], object]) -> float:
        self.stage.page.evaluate(_WATCH, [kind, PATIENCE])
        act()
        wait, refusal = self.stage.page.evaluate("waits")
        self.stage.settle()
        if refusal:
            raise RefusedError(refusal)
        return float(wait)
