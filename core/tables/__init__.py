"""Tables as people save them, and lists as people type them."""

from core.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_LIST, MAX_ROWS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from core.tables.lists import read_list
from core.tables.messages import Ambiguous
from core.tables.reader import Table, read_table

__all__ = [
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_LIST",
    "MAX_ROWS",
    "MAX_SHEET_CELLS",
    "MAX_UNPACKED_BYTES",
    "Ambiguous",
    "Table",
    "read_list",
    "read_table",
]
