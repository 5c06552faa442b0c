"""Delimited text: its encoding, its separator and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

import pandas as pd
from charset_normalizer import from_bytes

from core.errors import InputError
from core.tables.cells import VALUE, simplified
from core.tables.grid import Grid, grid_of
from core.tables.limits import MAX_COLUMNS, MAX_LINES, MAX_ROW_LENGTH, MAX_ROWS
from core.tables.messages import ask, quoted
from core.tables.numerals import WITH_COMMA, WITH_POINT

# How much each encoding is favoured. A table has too few words to go by their look alone, which takes £ for Ј.
ENCODINGS = {
    "utf_8": 99,
    "utf_16": 99,
    "utf_32": 99,
    "cp1252": 0.4,
    "gb18030": 0.01,
    "cp1251": 0,
    "cp932": 0,
    "cp949": 0,
}
SEPARATORS = "\t;|, "  # in order of preference; "" stands for a single column
NO_SEPARATOR = "\0"  # never in decoded text
SAMPLE_LINES = 50
COMMENT = ("# ", "##", "```")
is_value = re.compile(VALUE).fullmatch
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")


def read_text(data: bytes, filename: str, choices: Mapping[str, str]) -> Grid:
    data, notes = _as_utf8(data)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise InputError(f"The file has too many lines: the limit is {MAX_ROWS:,} rows.")
    if declared := re.match(rb'"?sep=([\t;|, :])"?[\t;,]*(?=[\r\n])', data):  # Excel's convention
        separator, data = declared[1].decode(), data[declared.end() :]
    else:
        separator = _separator(data, filename, choices)
    if separator == " ":  # NumPy writes the header as a comment, and the mark would count as a name
        data = re.sub(rb"(?m)^# (?=[A-Za-z_]\S*(?: +[A-Za-z_]\S*)+ *\r?\n *[-+.0-9])", b"", data, count=1)
    try:
        grid = grid_of(_records(data, separator, strict=True))
    except csv.Error:
        grid = grid_of(_records(data, separator, strict=False))
    grid.separator, grid.notes = separator, notes
    return grid


def _as_utf8(data: bytes) -> tuple[bytes, list[str]]:
    matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=99, preemptive_behaviour=False)
    match = min(matches, key=lambda m: m.chaos - max(ENCODINGS[name] for name in m.could_be_from_charset), default=None)
    text = str(match or "")
    if match is None or len(_CONTROL.findall(text[:4000])) > len(text[:4000]) / 100:
        raise InputError("This file is neither text nor an .xlsx workbook. Save the table as CSV (UTF-8) or .xlsx.")
    notes = []
    if not any(name.startswith("utf") for name in match.could_be_from_charset):
        notes.append("The file is not in UTF-8, so its encoding was guessed. If letters look wrong, save it as UTF-8.")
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
    sample = list(islice(filled, 1000))
    while len(sample) > 1 and all(line.startswith(COMMENT) for line in sample[:2]):
        del sample[0]  # of many comments, only the last can be a header
    lines = simplified(pd.Series(sample[:SAMPLE_LINES], dtype="str")).tolist()
    present = [mark for mark in SEPARATORS if any(mark in line for line in lines)]
    scores = {mark: score for mark in present if (score := _score(lines, mark))}
    most = max((score[0] for score in scores.values()), default=0)
    best = max((mark for mark in scores if 2 * scores[mark][0] > most), key=lambda mark: scores[mark][1:], default="")
    whole = [line for line in lines if is_value(line.strip('"'))]
    if best in ("\t", ";", "|") or 2 * len(whole) <= most:
        return best or next((mark for mark in present if mark != " "), "")
    is_csv = filename.lower().endswith(".csv")
    if best:
        return best if _holds_several(lines, whole, best, is_csv, choices) else ""
    # One column, but its spelling may still show that commas would separate, and so that a point is decimal.
    in_quotes = any(line.startswith('"') and "," in line for line in whole)
    decimals = is_csv and all(re.fullmatch(r"-?[0-9]+\.[0-9]+", line) for line in whole)
    return "," if in_quotes or (decimals and not all(line.endswith("0") for line in whole)) else ""


def _holds_several(
    lines: list[str], whole: list[str], separator: str, is_csv: bool, choices: Mapping[str, str]
) -> bool:
    """Whether to cut lines such as 1,5 and 1 200, which also look like one value."""
    above = [line for line in lines[: lines.index(whole[0])] if not line.startswith(COMMENT)]
    if above and separator not in above[-1]:
        return False
    bare = [line for line in whole if re.fullmatch(r"[-+0-9.,eE ]+", line)]
    if (above and separator == ",") or not all(re.fullmatch(f"{WITH_POINT}|{WITH_COMMA}", line) for line in bare):
        return True
    if len(bare) < len(whole) or not all(separator in line for line in bare):
        return False
    if separator == "," and is_csv and not any(re.search(",0[0-9]", line) for line in bare):
        return True
    options = {"one": "One number on each line", "several": "Several columns"}
    why = f"A line such as {quoted(whole[0])} could be one number or several, and no header settles it."
    return ask(choices, "columns", options, why) == "several"


def _score(lines: list[str], separator: str) -> tuple[int, bool, int] | None:
    """How many lines this separator gives a value, whether it finds a header above, and how much text is values."""
    rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    sizes = [sum(len(cell) for cell in map(str.strip, row[:20]) if is_value(cell)) for row in rows]
    cut = [row for row, size in zip(rows, sizes, strict=True) if size and len(row) > 1]
    if not cut:
        return None
    if separator == " ":  # spaces are the last resort: they also lie within the cells of other tables
        uncut = sum(any(re.search("[\t;|,]", cell) and not is_value(cell) for cell in row) for row in cut)
        if 2 * uncut > len(cut):
            return None
    width = Counter(map(len, cut)).most_common(1)[0][0]
    fitting = [size for row, size in zip(rows, sizes, strict=True) if len(row) == width]
    return len(cut), not fitting[0], sum(sizes)
