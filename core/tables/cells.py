"""What a cell's text looks like. The patterns keep to the syntax that Arrow can run, which is fast."""

from enum import IntEnum
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Cells: TypeAlias = "pd.Series[str]"  # indexed by row number in the file
Mask: TypeAlias = NDArray[np.bool_]

EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
PLAIN = rf"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){EXPONENT}"
FRACTION = r"[+-]?[0-9]+ ?/ ?[0-9]+"
DIGITS = rf"[.,]?[0-9]+(?:[.,][0-9]+|[ '][0-9]{{3}})*\.?{EXPONENT}"
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿₫₱]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|kr\.?|zł|Kč)"
UNIT = r"[%‰°℃℉µμΩA-Za-z][A-Za-z/²³]{0,7}"
BEFORE = rf"'?\(?[+-]? ?(?:{CURRENCY} ?)?\(?[+-]?"
AFTER = rf"-?\)?(?: ?(?:{CURRENCY}|{UNIT}))?-?\)?"
NUMBER = BEFORE + DIGITS + AFTER

CLOCK = r"(?:[0-9]{1,4}:[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]+)?)?(?: ?[AaPp]\.?[Mm]\.?)?|[0-9]{1,2} ?[AaPp][Mm])"
ZONE = r"(?: ?(?:Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?))"
MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)\.?"
)
YEAR = r"[12][0-9]{3}"
YEAR_FIRST = rf"{YEAR}(?:[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}|-(?:0[1-9]|1[0-2]))"
YEAR_LAST = (
    rf"(?:[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/](?:{YEAR}|[0-9]{{2}})"
    rf"|[0-9]{{1,2}}\.[0-9]{{1,2}}\.{YEAR}|[0-9]{{2}}\.[0-9]{{2}}\.[0-9]{{2}})"
)
NAMED = rf"(?:[0-9]{{1,2}}\.?[- ]{MONTH},?[- ](?:{YEAR}|[0-9]{{2}})|{MONTH}(?: [0-9]{{1,2}},?)?[- ]{YEAR})"
DATE = rf"(?:{YEAR_FIRST}|{YEAR_LAST}|{NAMED})(?:(?:T|,? ){CLOCK}{ZONE}?)?"

VALUE = f"(?:{NUMBER}|{FRACTION}|{DATE}|{CLOCK})"
MISSING = (
    r"(?i:n/?a|n\.[ad]\.?|k\.a\.|-?nan|nat|<na>|null|none|nil|missing|unknown|absent|\\n|[-–—.?*]+|\$ ?-"
    r"|[+-]?(?:inf|infinity|∞)|#(?:n/a|nv|[a-z/0]+[!?]|#+))"
)

_LOOKALIKES = {"[−–‐‑]": "-", "[\u00a0\u2009\u202f]": " ", "’": "'"}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class Kind(IntEnum):
    EMPTY = 0
    MISSING = 1
    TEXT = 2
    VALUE = 3  # a number, a date or a time, in any spelling


def matching(cells: Cells, pattern: str) -> Mask:
    return cells.str.fullmatch(f"(?:{pattern})").to_numpy(dtype=bool, copy=True)


def without(cells: Cells, pattern: str) -> Cells:
    return cells.str.replace(pattern, "", regex=True)


def simplified(cells: Cells) -> Cells:
    """Typographic signs as their ASCII twins. Not NFKC, which would turn 10² into 102."""
    if cells.str.isascii().all():
        return cells
    for pattern, twin in _LOOKALIKES.items():
        cells = cells.str.replace(pattern, twin, regex=True)
    return cells.str.translate(_FULL_WIDTH) if cells.str.contains("[！-～]").any() else cells


def kinds_of(cells: Cells) -> NDArray[np.int8]:
    cells = simplified(cells)
    kinds = np.where(matching(cells, VALUE), Kind.VALUE, Kind.TEXT).astype(np.int8)
    kinds[matching(cells, MISSING)] = Kind.MISSING
    kinds[(cells == "").to_numpy()] = Kind.EMPTY
    return kinds
