"""Delimited text: its encoding, its separator and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from charset_normalizer import from_bytes

from core.errors import InputError
from core.tables.cells import is_value
from core.tables.grid import Grid, grid_of
from core.tables.limits import MAX_COLUMNS, MAX_LINES, MAX_ROW_LENGTH, MAX_ROWS
from core.tables.messages import ask, quoted

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]
SEPARATORS = "\t;|, "  # in order of preference; "" stands for a single column
NO_SEPARATOR = "\0"  # never in decoded text
SAMPLE_LINES = 60
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")


def read_text(data: bytes, filename: str, choices: Mapping[str, str]) -> Grid:
    data, notes = _as_utf8(data)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(f"The file has too many lines: the limit is {MAX_ROWS:,} rows.")
    if declared := re.match(rb'"?sep=([\t;|, :])"?[\t;,]*(?=[\r\n])', data):  # Excel's convention
        separator, data = declared[1].decode(), data[declared.end() :]
    else:
        separator = _separator(data, filename, choices)
    try:
        grid = grid_of(_records(data, separator, strict=True))
    except csv.Error:
        grid = grid_of(_records(data, separator, strict=False))
    grid.separator, grid.notes = separator, notes
    return grid


def _as_utf8(data: bytes) -> tuple[bytes, list[str]]:
    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    text = str(match or "")
    if match is None or len(_CONTROL.findall(text[:4000])) > len(text[:4000]) / 100:
        raise InputError("This file is neither text nor an .xlsx workbook. Save the table as CSV (UTF-8) or .xlsx.")
    notes = []
    if not match.encoding.startswith("utf"):
        notes.append(f"Read the text as {match.encoding}. If letters look wrong, save the file as UTF-8.")
    return text.replace("\0", "").replace("\ufeff", "").rstrip("\x1a").encode(errors="replace"), notes


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _records(data: bytes, separator: str, strict: bool) -> Iterator[list[str]]:
    """The rows. Unless `strict`, quotes may be untidy, but must not join lines, which would swallow rows."""
    length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        for line in _lines(data):
            length += len(line)
            if length > MAX_ROW_LENGTH:
                raise InputError(f"A row is too long: the limit is {MAX_COLUMNS} columns, {MAX_ROW_LENGTH:,} letters.")
            yield line

    reader = csv.reader(
        lines(),
        delimiter=separator or NO_SEPARATOR,
        skipinitialspace=True,
        strict=strict,
        # Spreadsheets copy a cell's own quotes to the clipboard unescaped.
        quoting=csv.QUOTE_MINIMAL if strict or separator not in ("\t", "") else csv.QUOTE_NONE,
    )
    count = 0
    try:
        for record in reader:
            if not strict and reader.line_num > count + 1:
                raise csv.Error
            count, length = count + 1, 0
            yield record
    except csv.Error:
        if strict:
            raise
        raise InputError(f"Row {count + 1} has a quotation mark that is never closed, or a huge cell.") from None


def _separator(data: bytes, filename: str, choices: Mapping[str, str]) -> str:
    """The separator that best cuts the first lines into numbers under a header."""
    filled = (line[:20_000].strip("\r\n ") for line in _lines(data) if line.strip("\r\n\t ,;"))
    lines = list(islice((line for line in islice(filled, 1000) if not line.startswith(("# ", "```"))), SAMPLE_LINES))
    present = [mark for mark in SEPARATORS if any(mark in line for line in lines)]
    scores = {mark: score for mark in present if (score := _score(lines, mark))}
    whole = [bool(is_value(line.strip('"'))) for line in lines]
    most = max((score[0] for score in scores.values()), default=0)
    best = max((mark for mark in scores if 2 * scores[mark][0] > most), key=lambda mark: scores[mark][1:], default="")
    if 2 * sum(whole) <= most or not any(whole) or best in ("\t", ";", "|"):
        return best or next((mark for mark in present if mark != " "), "")
    # Each line also reads as one number, as 1,5 and 1 200 do.
    start = whole.index(True)
    numbers = [line for line, is_number in zip(lines, whole, strict=True) if is_number]
    if not best:
        return "," if any(line.startswith('"') and "," in line for line in numbers) else ""
    if start:
        return best if scores[best][1] else ""
    if not all(best in line and re.fullmatch(r"[-+0-9.,eE ]+", line) for line in numbers):
        return ""
    padded = any(re.search(r"[, ]0[0-9]", line) for line in numbers)
    if best == "," and filename.lower().endswith(".csv") and not padded:
        return best
    options = {"one": "One number on each line", "several": "Several columns"}
    why = f"{quoted(lines[0])} on the first line could be one number or several, and no header says which."
    return best if ask(choices, "columns", options, why) == "several" else ""


def _score(lines: list[str], separator: str) -> tuple[int, bool, int] | None:
    """How many lines this separator gives a value, whether it finds a header above, and how much text is values."""
    rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    sizes = [sum(len(cell) for cell in map(str.strip, row[:20]) if is_value(cell)) for row in rows]
    cut = [row for row, size in zip(rows, sizes, strict=True) if size and len(row) > 1]
    if not cut:
        return None
    if separator == " " and 2 * sum(any(re.search("[\t;|,]", c) and not is_value(c) for c in r) for r in cut) > len(
        cut
    ):
        return None
    width = Counter(map(len, cut)).most_common(1)[0][0]
    start = next(i for i, row in enumerate(rows) if sizes[i] and len(row) == width)
    return len(cut), any(len(row) == width for row in rows[:start]), sum(sizes)
