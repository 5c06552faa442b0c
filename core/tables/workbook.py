"""The sheets of an .xlsx workbook, each measured before it is loaded.

Calamine holds a sheet as a full rectangle, and ends the process if it cannot. So a first pass over the XML finds how
large that rectangle would be.
"""

import io
import zipfile
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from xml.parsers import expat

import numpy as np

from core.errors import InputError
from core.tables.grid import Grid, grid_of
from core.tables.limits import MAX_BYTES, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE, SPARE_ROWS, check_size

Attributes = dict[str, str]
UNREADABLE = "This file is damaged, or is not an .xlsx workbook. Save the table again as .xlsx or CSV."


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine's Rust is not an Exception
        raise InputError(UNREADABLE) from None


class Workbook:
    def __init__(self, data: bytes) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        with _refusing_damage():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            parts = self._archive.infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB, which is the limit. "
                    "Save the sheet as CSV."
                )
            self._parts = {part.filename.lower().replace("\\", "/"): part for part in parts}
            if len(self._parts) < len(parts) or self._archive.testzip():  # the stated sizes must be true
                raise InputError(UNREADABLE)
            self._paths = self._sheet_paths()
            self._string_lengths = self._shared_string_lengths()
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def grid(self, name: str) -> Grid:
        stored = bytearray()

        def records() -> Iterator[list[str]]:
            for row in sheet.iter_rows(preserve_errors=True):
                record = list(map(_as_text, row))
                if "".join(record).strip():
                    stored.extend([type(cell) is float for cell in row])
                yield record

        with _refusing_damage():
            self._check_extent(self._paths[name])
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            grid = grid_of(records() if sheet.start else [])
            grid.stored = np.frombuffer(stored, dtype=bool).reshape(len(grid.rows), -1)
        return grid

    def _scan(
        self, path: str, tag: Callable[[str, Attributes], None], text: Callable[[str], None] | None = None
    ) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = tag, text
        with self._archive.open(self._parts[path.lower()]) as part:
            while chunk := part.read(MEGABYTE):
                parser.Parse(chunk)
        parser.Parse(b"", True)

    def _sheet_paths(self) -> dict[str, str]:
        targets: dict[str, str] = {}
        paths: dict[str, str] = {}

        def tag(name: str, attributes: Attributes) -> None:
            if _local(name) == "Relationship":
                target = attributes["Target"]
                targets[attributes["Id"]] = target.lstrip("/") if target.startswith(("/", "xl/")) else f"xl/{target}"
            elif _local(name) == "sheet":
                link = next(value for key, value in attributes.items() if _local(key) == "id")
                paths.setdefault(attributes["name"], targets.get(link, ""))

        self._scan("xl/_rels/workbook.xml.rels", tag)
        self._scan("xl/workbook.xml", tag)
        return paths

    def _shared_string_lengths(self) -> "array[int]":
        lengths = array("q")

        def tag(name: str, attributes: Attributes) -> None:
            if _local(name) == "si":
                lengths.append(0)
            if max(len(lengths), int(attributes.get("uniqueCount", 0))) > MAX_SHEET_CELLS:  # calamine reserves these
                raise InputError(f"The workbook has more than {MAX_SHEET_CELLS:,} texts. Save the sheet as CSV.")

        def text(piece: str) -> None:
            if lengths:
                lengths[-1] += len(piece)

        if "xl/sharedstrings.xml" in self._parts:
            self._scan("xl/sharedstrings.xml", tag, text)
        return lengths

    def _check_extent(self, path: str) -> None:
        row, column, height, width, values, letters = 0, 0, 0, 0, 0, 0
        reference, shared = "", False

        def tag(name: str, attributes: Attributes) -> None:
            nonlocal row, column, height, width, values, reference, shared
            name = _local(name) if ":" in name else name
            if name == "c":
                reference, shared = attributes.get("r", ""), attributes.get("t") == "s"
                column = _column_number(reference.rstrip("0123456789")) if reference else column + 1
            elif name == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif name in ("v", "is"):  # a cell that is only formatted takes no room
                values += 1
                number = int(reference.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")) if reference else row
                if number < 1:
                    raise InputError(UNREADABLE)
                if number > height or column > width or values > MAX_SHEET_CELLS:
                    height, width = max(height, number), max(width, column)
                    check_size(min(values, height), 1, SPARE_ROWS)
                    if max(values, height * width) > MAX_SHEET_CELLS:
                        raise InputError(
                            f"The sheet reaches row {height:,} and column {width:,}, past the limit of "
                            f"{MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, or save it as CSV."
                        )

        def text(piece: str) -> None:
            nonlocal letters
            if shared and piece.strip():  # one long text may be repeated in every cell
                letters += self._string_lengths[int(piece)]
                if letters > 2 * MAX_BYTES:
                    raise InputError(f"The sheet holds more than {2 * MAX_BYTES // MEGABYTE} MB of text, the limit.")

        self._scan(path, tag, text if self._string_lengths else None)


def _local(name: str) -> str:
    return name.rpartition(":")[2]


@cache
def _column_number(letters: str) -> int:
    if not (len(letters) <= 3 and letters.isascii() and letters.isalpha() and letters.isupper()):
        raise InputError(UNREADABLE)
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _as_text(cell: object) -> str:
    """A cell as text that reads back to the same value, so that sheets and text files share one reader."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(getattr(cell, "value", cell))  # an error's value is its text, such as #DIV/0!
