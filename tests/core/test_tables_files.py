"""Workbooks, and files of any content."""

import datetime as dt
import io
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from core.errors import InputError
from core.tables import MAX_UNPACKED_BYTES, Ambiguous, read_list, read_table

pytestmark = pytest.mark.filterwarnings("error")  # a warning could carry private cells into a log

SHEET = "xl/worksheets/sheet1.xml"
STRINGS = "xl/sharedStrings.xml"
POINTS = [["x", "y"], [1.234, 5], [2.345, 7]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def rewritten(data, changes):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w", 8, True, 1) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content)
    return buffer.getvalue()


def sheet_of(cells):
    return f"<worksheet><sheetData><row><c><v>1</v></c></row>{cells}</sheetData></worksheet>"


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen():
    data = workbook(Empty=[], Cover=[["Lab"], ["Version", 2]], Data=POINTS, More=[["z"], [8], [9]])
    table = read_table(data, "a.xlsx")
    assert (table.sheet, table.sheets) == ("Data", ("Empty", "Cover", "Data", "More"))
    assert table.frame.to_dict("list") == {"x": [1.234, 2.345], "y": [5, 7]}
    assert read_table(data, "a.xlsx", {"sheet": "More"}).frame.to_dict("list") == {"z": [8, 9]}
    for name, cause in {"Empty": "empty", "Gone": "no sheet named"}.items():
        with pytest.raises(InputError, match=cause):
            read_table(data, "a.xlsx", {"sheet": name})


def test_stored_numbers_keep_their_point_beside_typed_commas():
    table = read_table(workbook(S=[["x"], [1.234], ["2,5"], ["1.234"], [0.1 + 0.7]]), "a.xlsx")
    assert table.frame["x"].tolist() == [1.234, 2.5, 1234, 0.1 + 0.7]
    with pytest.raises(Ambiguous):
        read_table(workbook(S=[["x"], [2.5], ["1,234"]]), "a.xlsx")


def test_dates_times_and_errors_in_an_offset_table():
    rows = [
        [],
        [],
        [None, "d", "t", "span", "y"],
        [None, dt.date(2024, 1, 1), dt.time(8, 30), dt.timedelta(hours=30), "#DIV/0!"],
        [None, dt.datetime(2024, 1, 3, 12), dt.time(9), dt.timedelta(minutes=15), 4],
    ]
    table = read_table(workbook(S=rows), "a.xlsx")
    assert list(table.frame) == ["d (days since 2024-01-01)", "t (hours)", "span (hours)", "y"]
    np.testing.assert_array_equal(table.frame, [[0, 8.5, 30, np.nan], [2.5, 9, 0.25, 4]])
    assert "“#DIV/0!” in row 4" in table.notes[-1]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (lambda: {SHEET: sheet_of('<row><c r="XFD1048576"><v>1</v></c></row>')}, "stray cells"),
        (lambda: {SHEET: sheet_of(f"<row r='400000'>{'<c/>' * 400}<c><v>1</v></c></row>")}, "stray cells"),
        (lambda: {"padding": bytes(MAX_UNPACKED_BYTES)}, "unpacks"),
        (lambda: {STRINGS: '<sst uniqueCount="99999999999"/>'}, "texts"),
        (
            lambda: {
                STRINGS: f"<sst><si><t>{'a' * 30_000}</t></si></sst>",
                SHEET: sheet_of('<row><c t="s"><v>0</v></c></row>' * 5000),
            },
            "MB of text",
        ),
        (lambda: {SHEET: "<worksheet><sheetData>"}, "damaged"),
    ],
)
def test_small_workbooks_that_would_fill_memory_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        read_table(rewritten(workbook(S=POINTS), changes()), "a.xlsx")


def test_a_far_cell_that_is_only_formatted_is_harmless():
    cells = '<row><c><v>2</v></c></row><row r="1048576"><c r="XFD1048576" s="0"/></row>'
    table = read_table(rewritten(workbook(S=POINTS), {SHEET: sheet_of(cells)}), "a.xlsx")
    assert table.frame.to_dict("list") == {"column 1": [1, 2]}


PIECES = [
    *"\n\n\n\r\t,,,;; |\"'-.%$€(/:#0123456789x\0",
    *["Total", "Mean", "n/a", "1e999", "1.234", "1,234", "61/2", "2024-01-31", "01/02/24", "8:30", " kg", "\n\n"],
]
SAMPLES = [
    'Title\n\nwho,day,pay\nAl,2024-01-31 08:30,"$1,200.50"\nBo,2024-02-01,n/a\nCy,2024-03-01,7\nTotal,,1207.5\n',
    "x;y;t\r\n1,5;1.250,5;8:30\r\n2;61/2;9:15 pm\r\n3;12%;10:00\r\n",
    "1\t2\n3\t4\n5\t6\n",
]


def mutated(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 0, 1, 5])] = rng.choice(PIECES).encode()
    return bytes(data)


def arbitrary_files(rng, count):
    book = workbook(S=[["who", "x", "d"], ["Al", 1.5, dt.date(2024, 1, 1)], ["Bo", "2,5", dt.time(8)]])
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in (SHEET, "xl/workbook.xml", "xl/styles.xml")}
    for _ in range(count):
        yield rng.randbytes(rng.randrange(100))
        yield "".join(rng.choices(PIECES, k=rng.randrange(40))).encode()
        yield mutated(rng, rng.choice(SAMPLES).encode())
        yield mutated(rng, book)
        name = rng.choice(list(parts))
        yield rewritten(book, {name: mutated(rng, parts[name])})


def read_or_refuse(data, rng):
    choices = {}
    while True:
        try:
            return read_table(data, "a.csv", choices)
        except Ambiguous as question:
            key, options = question.key, question.options
        except InputError:
            return None
        assert key not in choices
        choices[key] = rng.choice(list(options))


def assert_sound(table):
    numbers = table.frame.select_dtypes("float64")
    assert numbers.size
    assert not (numbers.abs() > 1e100).any(axis=None)
    assert table.frame.columns.is_unique
    assert all(table.frame.columns)
    assert all(table.frame.at[cell] == pytest.approx(float(value)) for cell, value in table.fractions.items())


def test_any_bytes_give_a_table_or_an_input_error():
    rng = random.Random(0)
    tables = [table for data in arbitrary_files(rng, 100) if (table := read_or_refuse(data, rng))]
    assert len(tables) > 50
    for table in tables:
        assert_sound(table)


def test_any_text_gives_a_list_or_an_input_error():
    rng = random.Random(0)
    lists = []
    for _ in range(2000):
        try:
            lists.append(read_list("".join(rng.choices(PIECES, k=rng.randrange(8)))))
        except InputError:
            continue
    assert lists
    assert all(lists)
