"""What the reader says: the questions it asks, and the phrases its notes are made of."""

from collections.abc import Iterable, Mapping
from itertools import islice

import pandas as pd

from core.errors import InputError

SHOWN = 5  # examples in one note


class Ambiguous(InputError):
    """A file with several fair readings. Read it again with `choices[key]` set to one of `options`."""

    def __init__(self, message: str, key: str, options: Mapping[str, str]) -> None:
        super().__init__(message)
        self.key = key
        self.options = dict(options)  # value -> label


def ask(choices: Mapping[str, str], key: str, options: Mapping[str, str], why: str) -> str:
    """The user's answer, if there is one yet."""
    if choices.get(key) not in options:
        raise Ambiguous(why, key, options)
    return choices[key]


def quoted(text: str) -> str:
    line = " ".join(text[:200].split())
    return f"“{line}”" if len(line) <= 50 else f"“{line[:49]}…”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], count: int) -> str:
    """The first few of `count` items."""
    return ", ".join(islice(items, SHOWN)) + (f" and {count - SHOWN:,} more" if count > SHOWN else "")


def located(cells: "pd.Series[str]") -> str:
    """The first few cells with their rows, which are the index."""
    return listed((f"{quoted(text)} in row {row}" for row, text in cells.iloc[:SHOWN].items()), len(cells))
