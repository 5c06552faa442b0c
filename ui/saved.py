"""A view saved with its data as one file, for data too large or too private for a link. See docs/links.md."""

import zlib
from fractions import Fraction
from typing import Annotated

import msgspec
import numpy as np
import pandas as pd
from msgspec import Meta, Struct

from core import InputError
from core.numbers import LARGEST, parse_number
from core.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from ui import datasets, links, room, text, workspace
from ui.datasets import About, Dataset
from ui.state import PAGES, State, change, page_of

SUFFIX = ".fitscope"
FORMAT = 1
_LARGEST_UNPACKED = 5 * MAX_BYTES
_Level = Annotated[str, Meta(max_length=datasets.LONGEST_LEVEL)]


class _Column(Struct):
    name: str
    values: memoryview  # little-endian doubles; with `levels`, one byte a row, 255 for missing
    levels: Annotated[list[_Level], Meta(max_length=255)] | None = None


class _Table(Struct):
    columns: Annotated[list[_Column], Meta(min_length=1, max_length=MAX_COLUMNS)]
    fractions: Annotated[list[tuple[int, str, str]], Meta(max_length=30 * MAX_COLUMNS)]


class _File(Struct):
    format: int
    page: str
    view: str
    tables: Annotated[dict[str, _Table], Meta(max_length=8)]


def write(state: State) -> bytes:
    state = change(state, lesson="", step=1)
    held = workspace.current().tables
    used = {view.file for view in (state, *links.pinned(state)) if view.data == "private" and view.file in held}
    room.reserve(sum(held[name].frame.size for name in used))
    file = _File(FORMAT, page_of(state), links.query(state), {name: _packed(held[name]) for name in used})
    return zlib.compress(msgspec.msgpack.encode(file))


def _packed(dataset: Dataset) -> _Table:
    """Only what a page can use is kept, so names and other free text stay behind."""
    columns = [_Column(name, np.ascontiguousarray(values, "<f8").data) for name, values in dataset.numbers.items()]
    for name in dataset.categories:
        codes, levels = pd.factorize(dataset.frame[name])
        columns.append(_Column(name, codes.astype(np.uint8).data, [str(level) for level in levels]))
    return _Table(columns, [(row, name, text.typed(value)) for (row, name), value in dataset.exact.items()])


def read(data: bytes, filename: str) -> State:
    """The saved view. Its tables become this visitor's private ones."""
    try:
        file = msgspec.msgpack.decode(zlib.decompressobj().decompress(data, _LARGEST_UNPACKED), type=_File)
        tables = {name: _unpacked(table, filename) for name, table in file.tables.items()}
        default = PAGES[file.page]()
    except (zlib.error, msgspec.MsgspecError, ValueError, LookupError, RecursionError):
        raise InputError(f"{filename} is damaged or too large, or is not a view that Fitscope saved.") from None
    if file.format != FORMAT:
        raise InputError(f"{filename} has format {file.format}, but this Fitscope reads format {FORMAT}.")
    state, problems = links.apply(default, links.parameters(file.view))
    if problems:
        raise InputError(f"{filename}: {problems[0]}")
    for fingerprint, dataset in tables.items():
        datasets.hold(fingerprint, dataset)
    return change(state, lesson="", step=1)


def _unpacked(table: _Table, title: str) -> Dataset:
    columns: dict[str, object] = {}
    for column in table.columns:
        values = np.frombuffer(column.values, "<f8" if column.levels is None else np.int8)
        if len(values) > MAX_ROWS or (np.abs(values) > LARGEST).any():
            raise ValueError
        levels = column.levels
        columns[column.name] = values if levels is None else pd.Categorical.from_codes(values, pd.Index(levels))
    exact: dict[tuple[int, str], Fraction] = {(row, name): parse_number(value) for row, name, value in table.fractions}
    dataset = Dataset(pd.DataFrame(columns, copy=False), About(title), exact=exact)
    if not dataset.numbers:
        raise ValueError
    return dataset
