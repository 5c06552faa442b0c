"""How much may be read. The caps keep a reading within the memory of a small server."""

from core.errors import InputError

MEGABYTE = 2**20
MAX_BYTES = 25 * MEGABYTE
MAX_ROWS = 500_000
MAX_COLUMNS = 500
MAX_CELLS = MAX_BYTES // 2  # a digit and a separator each; only a mostly empty grid has more
MAX_LINES = 2**21  # blank ones included: a spreadsheet may write a million of those
MAX_ROW_LENGTH = 1_000_000  # characters
MAX_UNPACKED_BYTES = 150 * MEGABYTE
MAX_SHEET_CELLS = 4_000_000  # in the rectangle around a sheet's values, all of which calamine holds in memory
MAX_LIST = 1_000
SPARE_ROWS = 1_000  # for titles, headers and totals, until the table itself is found


def check_size(rows: int, columns: int, spare_rows: int = 0) -> None:
    if rows > MAX_ROWS + spare_rows:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"The table has more than {MAX_CELLS:,} cells, counting empty ones, which is the limit.")
