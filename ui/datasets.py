"""The table that a state names: bundled, typed, generated or private."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from core import InputError
from core.features import MAX_LEVELS
from core.numbers import Array, Floats, floats
from core.simulate import simulate
from core.tables import Table, read_table
from ui import content, room, workspace
from ui.state import DesignState, Generator, State

ROW_NUMBER = "row number"
TYPED_WEIGHT = "typed weight"
LONGEST_LEVEL = 40


class About(msgspec.Struct, frozen=True):
    """What the TOML file beside a dataset may say."""

    title: str = ""
    source: str = ""
    licence: str = ""
    x: str = ""
    y: str = ""
    features: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame
    about: About
    notes: tuple[str, ...] = ()
    exact: Mapping[tuple[int, str], Fraction] = field(default_factory=dict)  # cells that a float cannot hold

    @cached_property
    def numbers(self) -> dict[str, Floats]:
        return {str(name): floats(column) for name, column in self.frame.select_dtypes("number").items()}

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The text columns that can be one-hot encoded."""
        levels = {
            str(name): column.dropna().unique() for name, column in self.frame.select_dtypes(exclude="number").items()
        }
        few = {name: found for name, found in levels.items() if 0 < len(found) <= MAX_LEVELS}
        return tuple(name for name, found in few.items() if max(len(str(level)) for level in found) <= LONGEST_LEVEL)

    @cached_property
    def size(self) -> int:
        """In bytes."""
        return int(self.frame.memory_usage().sum())

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys([*self.numbers, ROW_NUMBER]))

    def column(self, name: str, rows: int) -> Array:
        """A copy of a column, lengthened to `rows` with missing cells."""
        extra = rows - len(self.frame)
        if name in self.numbers:
            return np.append(self.numbers[name], np.full(extra, np.nan))
        if name in (ROW_NUMBER, TYPED_WEIGHT):
            return np.arange(1.0, rows + 1) if name == ROW_NUMBER else np.ones(rows)
        if name in self.categories:
            # Not of fixed width, at which one long level would make every row take 160 bytes.
            levels = self.frame[name].to_numpy(object, na_value="")
            return np.append(levels, [""] * extra).astype(np.dtypes.StringDType())
        raise InputError(f"This dataset has no usable column called “{name}”. Choose another.")

    def y(self, state: State) -> str:
        return state.y or self.about.y or list(self.numbers)[-1]

    def x(self, state: State) -> str:
        others = [name for name in (self.about.x, *self.choices) if name and name != self.y(state)]
        return state.x or next(iter(others), ROW_NUMBER)

    def features(self, state: DesignState) -> tuple[str, ...]:
        if state.features is not None:
            return tuple(dict.fromkeys(state.features))
        others = [name for name in (self.about.features or self.numbers) if name != self.y(state)]
        return tuple(dict.fromkeys([self.x(state), *others]))[: state.usual_features]


def load(state: State) -> Dataset:
    if state.data == "typed":
        return _typed(state.typed)
    if state.data == "generated":
        return _generated(state.generator)
    if state.data != "private":
        return bundled(state.data)
    tables = workspace.current().tables
    if state.file not in tables:
        raise InputError(
            "This view uses a private table, which is never stored in a link or on the server. "
            "Upload or paste the same table again, in the sidebar, to see it."
        )
    tables[state.file] = tables.pop(state.file)  # the one in use is the last to be let go
    return tables[state.file]


def titles() -> dict[str, str]:
    found = {name: _about(path).title for name, path in content.files("datasets", ".csv").items()}
    return dict(sorted(found.items(), key=lambda item: item[1].casefold()))


def bundled(name: str) -> Dataset:
    path = content.files("datasets", ".csv").get(name)
    if path is None:
        raise InputError(f"There is no dataset called “{name}” on this server. Choose another.")
    return _read(path, content.version(path), _about(path))


def keep_private(table: Table, title: str) -> str:
    """Holds a table in this visitor's memory, and returns the fingerprint by which a state names it."""
    digest = hashlib.sha256(repr(list(table.frame.columns)).encode())
    digest.update(pd.util.hash_pandas_object(table.frame).to_numpy().tobytes())
    fingerprint = digest.hexdigest()[:6]
    hold(fingerprint, Dataset(table.frame, About(title), table.notes, table.fractions))
    return fingerprint


def hold(fingerprint: str, dataset: Dataset) -> None:
    # A class that opens one file needs one copy of its cells.
    twins = (other.tables.get(fingerprint) for other in workspace.everyone())
    twin = next((twin for twin in twins if twin and twin.frame.equals(dataset.frame)), None)
    room.admit(0 if twin else dataset.size)
    tables = workspace.current().tables
    tables.pop(fingerprint, None)
    tables[fingerprint] = replace(dataset, frame=twin.frame) if twin else dataset
    # The table before this one stays, in case this one cannot be drawn. Older ones stay while they take little room.
    while len(tables) > 2 and (len(tables) > 8 or sum(kept.frame.size for kept in tables.values()) > 3_000_000):
        del tables[next(iter(tables))]


def _about(path: Path) -> About:
    described = path.with_suffix(".toml")
    return _read_about(described, content.version(described))


@lru_cache(256)
def _read_about(path: Path, version: int) -> About:
    try:
        about = msgspec.toml.decode(path.read_bytes(), type=About) if version else About()
    except (msgspec.DecodeError, UnicodeError) as error:
        about = About(source=f"{path.name} could not be read: {error}")
    return msgspec.structs.replace(about, title=about.title or path.stem)


@lru_cache(32)
def _read(path: Path, _version: int, about: About) -> Dataset:
    table = read_table(path.read_bytes(), path.name)
    return Dataset(table.frame, about, table.notes, table.fractions)


@workspace.remembered
def _typed(columns: tuple[tuple[str, tuple[Fraction, ...]], ...]) -> Dataset:
    lengths = {name: len(values) for name, values in columns}
    if not any(lengths.values()):
        raise InputError("Type at least one number.")
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise InputError(f"The lists must be equally long, but {counts}.")
    frame = pd.DataFrame({name: floats(values) for name, values in columns})
    exact = {(row, name): value for name, values in columns for row, value in enumerate(values)}
    return Dataset(frame, About("Typed numbers", y=columns[0][0]), exact=exact)


@workspace.remembered
def _generated(settings: Generator) -> Dataset:
    frame = pd.DataFrame(simulate(**msgspec.structs.asdict(settings)))
    return Dataset(frame, About("Generated", f"Simulated with seed {settings.seed}.", x="x", y="y"))
