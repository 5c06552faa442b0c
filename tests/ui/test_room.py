"""Visitors share one server's memory."""

import gc
import sys
import threading
import tracemalloc
import weakref
import zlib

import msgspec
import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from core import InputError
from core.norms import minimizer_path
from core.tables import Table
from core.tables.limits import MEGABYTE
from tests.support.scenes import do, numbers, visiting
from tests.support.server import ROOT
from ui import datasets, room, rows, saved, workspace
from ui.state import PAGES, change
from ui.workspace import Workspace


@pytest.fixture(autouse=True)
def small_server(monkeypatch):
    """Room for two tables of 2 MB, and nobody else."""
    monkeypatch.setattr(room, "TABLE_BYTES", 5 * MEGABYTE)
    monkeypatch.setattr(workspace, "_everyone", type(workspace._everyone)())


def upload(seed, count=2 * MEGABYTE // 8, owner=None):
    owner = (owner or Workspace()).enter()
    frame = pd.DataFrame({"y": np.random.default_rng(seed).random(count)})
    room.tidy(datasets.keep_private(Table(frame), "table.csv"))
    return owner


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_few_visitors_keep_results_on_large_tables_and_the_rest_carry_on(monkeypatch):
    monkeypatch.setattr(room, "RESULT_CELLS", 250_000)
    first, *others = [visiting("regression", data="generated", generator={"n": 60_000}) for _ in range(3)]
    assert first.workspace.scene is None
    assert not first.workspace.earlier
    first.workspace.enter()
    do(first, "weights", 5, 2)
    assert numbers(first)["best"] == numbers(others[-1])["best"]
    assert numbers(first)["w0"] == [5]


def test_a_full_server_refuses_a_large_table_takes_a_small_one_and_loses_nobodys():
    present = [upload(1), upload(2)]
    with pytest.raises(InputError, match="no room"):
        upload(3)
    assert upload(4, 100_000).tables
    assert all(len(each.tables) == 1 for each in present)


def test_a_departed_visitors_table_goes_only_when_its_room_is_needed():
    gone = upload(1)
    gone.connected = lambda: False
    present = upload(2)
    assert gone.tables
    assert upload(3).tables
    assert not gone.tables
    assert present.tables


def test_ones_own_older_table_makes_way_for_a_new_one():
    other, mine = upload(1), upload(2)
    (old,) = mine.tables
    upload(3, owner=mine)
    assert len(mine.tables) == len(other.tables) == 1
    assert old not in mine.tables


def test_reading_a_large_file_drops_ones_spare_table_only_if_that_makes_room(monkeypatch):
    mine = upload(2, owner=upload(1))
    _, in_use = mine.tables
    monkeypatch.setattr(room, "_READING_BYTES", 27 * MEGABYTE)
    with pytest.raises(InputError, match="no room"):
        room.reserve_reading(2 * MEGABYTE, in_use)
    assert len(mine.tables) == 2
    monkeypatch.setattr(room, "_READING_BYTES", 29 * MEGABYTE)
    room.reserve_reading(2 * MEGABYTE, in_use)
    assert list(mine.tables) == [in_use]


def test_a_class_that_opens_one_file_shares_its_cells_but_not_a_lookalikes():
    everyone = [upload(1) for _ in range(6)]
    assert len({id(table.frame) for each in everyone for table in each.tables.values()}) == 1
    (fingerprint,) = everyone[0].tables
    forger = Workspace().enter()
    datasets.hold(fingerprint, datasets.Dataset(pd.DataFrame({"y": [7.0]}), datasets.About()))
    assert forger.tables[fingerprint].numbers["y"].tolist() == [7]


def test_huge_jobs_take_turns_and_hold_up_no_smaller_one():
    def start(cells):
        def work():
            with room.job():
                room.reserve(cells)

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        return thread

    with room.job():
        room.reserve(room.LARGE + 1)
        room.reserve(room.HUGE + 1)
        waiting = [start(room.HUGE + 1) for _ in range(3)]
        for smaller in (start(room.HUGE), start(10)):
            smaller.join(60)
            assert not smaller.is_alive()
        assert all(thread.is_alive() for thread in waiting)
    for thread in waiting:
        thread.join(60)
        assert not thread.is_alive()


def test_one_long_level_does_not_widen_every_row():
    frame = pd.DataFrame({"y": np.arange(50_000.0), "group": ["z" * 40, *"ab" * 24_999, "a"]})
    assert datasets.Dataset(frame, datasets.About()).column("group", 50_000).nbytes <= 16 * 50_000


def test_too_many_chosen_cells_are_refused_before_they_are_copied(monkeypatch):
    monkeypatch.setattr(rows, "MOST_CELLS", 1000)
    state = change(PAGES["multiple-regression"](), data="generated", generator={"n": 400})
    assert len(rows.select(state, ["x", "y"])) == 400
    with pytest.raises(InputError, match="at most 1,000 cells"):
        rows.select(state, ["x", "x2", "y"])


def test_a_saved_view_of_text_takes_about_a_byte_a_cell():
    text = [{"name": f"c{k}", "values": bytes(100_000), "levels": ["z" * 40]} for k in range(20)]
    table = {"columns": [{"name": "y", "values": bytes(800_000)}, *text], "fractions": []}
    file = zlib.compress(msgspec.msgpack.encode({"format": 1, "page": "losses", "view": "", "tables": {"a": table}}))
    mine = Workspace().enter()
    saved.read(file, "view.fitscope")
    assert mine.tables["a"].size < 3_000_000
    assert mine.tables["a"].column("c3", 100_000)[-1] == "z" * 40


@pytest.mark.parametrize("page", ["losses", "regression", "projection", "multiple-regression", "descent"])
def test_a_scene_goes_as_soon_as_it_is_replaced(page):
    on_data = {"projection": {"source": "data"}, "descent": {"objective": "line"}}.get(page, {})
    visitor = visiting(page, data="generated", **on_data)
    gc.disable()
    try:
        for tab in [*visitor.scene.tabs, visitor.scene.tabs[0]]:
            old = weakref.ref(visitor.scene)
            do(visitor, tab.name)
            assert old() is None, tab.name
    finally:
        gc.enable()


@pytest.mark.parametrize("page", ["losses", "regression", "multiple-regression"])
def test_the_sidebar_keeps_no_hold_on_a_table(page):
    app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=90)
    app.query_params |= {"data": "generated", "v": "1"}
    app.session_state.routed = True
    app.session_state[f"{page}-fold-Edit the table"] = True
    main = sys.modules["__main__"]
    visitor = app.run().session_state.visitor
    sys.modules["__main__"] = main  # Streamlit leaves the last script's variables here, whoever ran it
    assert app.session_state.editing.ids
    visitor.workspace.enter()
    table = weakref.ref(datasets.load(visitor.state))
    visitor.workspace.forget_results()
    gc.collect()
    assert table() is None


def test_the_path_of_minimizers_leaves_no_copies_of_the_data_behind():
    y = np.random.default_rng(0).random(20_000)
    minimizer_path(y, [1.5])
    gc.disable()
    try:
        assert peak_of(lambda: minimizer_path(y, np.linspace(1.1, 9, 40))) < 20 * y.nbytes
    finally:
        gc.enable()
