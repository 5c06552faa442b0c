"""Text files as people save them."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, Ambiguous, read_table

nan = np.nan
STUDY = {"hours": [1, 2.5, 4], "score": [50, 64, 81]}
ROWS = "Al,1,50\nBo,2.5,64\nCy,4,81\n"
HEADER = "name,hours,score\n"
CLEAN = HEADER + ROWS


def read(text, filename="data.csv", **choices):
    return read_table(text.encode(), filename, choices)


def assert_numbers(table, expected):
    pd.testing.assert_frame_equal(
        table.frame.select_dtypes("number"), pd.DataFrame(expected, dtype=float), check_exact=True
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN + "\n\n,,\n",
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", " \n")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ", " ", "   ", " ; ")),
        '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
        CLEAN.replace("Al", '"Al; or\nAlan, ""A"""'),
        CLEAN.replace("Al", '"Al" Smith'),
        CLEAN.replace("Al", "Room 12 a").replace("Bo", "Room 13 a").replace("Cy", "Room 14 a"),
        CLEAN.replace("Cy", "Max"),
        CLEAN.replace("Bo", "Count"),
    ],
)
def test_clean_files_need_no_notes(text):
    table = read(text)
    assert_numbers(table, STUDY)
    assert (table.notes, table.sheets, table.sheet, table.fractions) == ((), (), None, {})
    assert isinstance(table.frame.index, pd.RangeIndex)


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Week 3\n\n" + CLEAN, "Week 3"),
        ("Results, spring term\n" + CLEAN, "spring term"),
        ("Results, 2024\n" + CLEAN, "2024"),
        ("2024\n" + CLEAN, "2024"),
        ("Course,Statistics\nStudents,3\nSaved,2024-05-01\n\n" + CLEAN, "Students"),
        ("# rows: 3\n# a, b, c\n" + CLEAN, "# rows"),
        ("Who,Results,\n" + CLEAN, "Results"),
        ("name,Results,\n,hours,score\n" + ROWS, "Results"),
        (HEADER + ",h,points\n" + ROWS, "units"),
        (HEADER + "  Points Possible,5,100\n" + ROWS, "Points Possible"),
        (CLEAN + "Median,2.5,64\n", "Median"),
        (HEADER + ",-,-\n" + ROWS, "units"),
        (CLEAN.replace("Bo", "\n,,\nBo"), "2 blank rows"),
        (CLEAN.replace("Bo", HEADER + "Bo"), "repeating the header"),
        (CLEAN.replace("Bo", "\n" + HEADER + "Bo"), "repeating the header"),
        (CLEAN + "TOTAL:,7.5,195\n", "TOTAL"),
        (CLEAN + "Total,,200\n", "Total"),
        (CLEAN + "Class total,7.5,195\n", "Class total"),
        (CLEAN + ",7.5,195\n", "totals"),
        (HEADER + "Total,7.5,195\n" + ROWS, "Total"),
        (CLEAN.replace("Cy", "Subtotal,3.5,114\nCy") + "Subtotal,4,81\nTotal,7.5,195\n", "3 rows of totals"),
        (CLEAN + "Average,2.5,65\n", "Average"),
        (CLEAN + "Mean,2.5,65\nSD,1.5,15.5\nMin,1,50\nMax,4,81\n", "4 rows of totals"),
        (CLEAN + "Total,7.5,195\nSource: the registrar\n", "registrar"),
        (CLEAN + "\nPreliminary\n", "Preliminary"),
        (CLEAN + "\nSaved:,2024-05-01\n", "Saved"),
        (CLEAN + "\nSaved,2024-05-01\n", "Saved"),
        ("```csv\n" + CLEAN + "```\n", "```"),
        ("| name | hours | score |\n|---|--:|--:|\n| Al | 1 | 50 |\n| Bo | 2.5 | 64 |\n| Cy | 4 | 81 |\n", "---"),
        (CLEAN.replace(",", ";").replace(".", ","), "comma as the decimal"),
        (CLEAN.replace("2.5", '"2,5"'), "comma as the decimal"),
        ("hours,score\n1,50\n2.5,64\n4,81\nTotal,195\n", "Total"),
        ("hours,score\n1,50\n2.5,64\n4,81\nEnd of report\n", "End of report"),
        ("Students:,3\nhours,score\n1,50\n2.5,64\n4,81\n", "Students"),
    ],
)
def test_what_surrounds_the_table_is_skipped_and_named(text, noted):
    table = read(text)
    assert_numbers(table, STUDY)
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(
    ("cells", "values", "noted"),
    [
        (["$1,200.50", "-$3", "($4.25)", "7"], [1200.5, -3, -4.25, 7], "$"),
        (["1.200,50 €", "52.000 €", "-3 €"], [1200.5, 52000, -3], "€"),
        (["Rs. 1,23,456", "Rs. 5"], [123456, 5], "thousands"),
        (["1\u202f234,5", "12 000", "1'000"], [1234.5, 12000, 1000], "thousands"),
        (["1.234.567", "1.234"], [1234567, 1234], "thousands"),
        (["0,125", "1,234", "1,5E-03"], [0.125, 1.234, 0.0015], "decimal"),
        (["12%", "7.5 %", "3"], [12, 7.5, 3], "%"),
        (["12%", "30%", "0.5"], [12, 30, nan], "“0.5” in row 4"),
        (["12 kg", "13 kg", "500 g"], [12, 13, nan], "“500 g” in row 4"),
        (["5000", "6000", "7k"], [5000, 6000, nan], "7k"),
        (["$5", "$6", "€7"], [5, 6, nan], "€7"),
        (["−1", "１２", "5-", "10²"], [-1, 12, -5, nan], "10²"),
        (["1", "NA", "#DIV/0!", "?", "", "null", "-"], [1, *[nan] * 6], "#DIV/0!"),
        (["sick", "2", "3", "<5", "4"], [nan, 2, 3, nan, 4], "“sick” in row 2, “<5” in row 5"),
        (["1", "inf", "1e101", "1e999", "2"], [1, nan, nan, nan, 2], "1e999"),
        (["1", "2", "1/0", "1.2.3", "5"], [1, 2, nan, nan, 5], "1.2.3"),
    ],
)
def test_spellings_of_numbers(cells, values, noted):
    table = read("who\tv\n" + "".join(f"p{i}\t{cell}\n" for i, cell in enumerate(cells)))
    assert_numbers(table, {"v": values})
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("salary\n900\n940\n", {"salary": [900, 940]}),
        ("net pay\n1,5\n2,25\n", {"net pay": [1.5, 2.25]}),
        ('pay\n"90,000"\n"94,500"\n', {"pay": [90000, 94500]}),
        ("pay\n1 200\n2 300\n", {"pay": [1200, 2300]}),
        ("pay\n$\n12\n13\n", {"pay": [12, 13]}),
        ("mass\n12 kg\n13 kg\n", {"mass": [12, 13]}),
        ("x\n1.234\n2.345\n", {"x": [1.234, 2.345]}),
        ("1,5\n2\n3,25\n", {"column 1": [1.5, 2, 3.25]}),
        ("5,7\n6,1\n", {"column 1": [5, 6], "column 2": [7, 1]}),
        ("1,5;2,5\n3,5;4,5\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.5]}),
        ("1.5,2\n3.25,4.5\n", {"column 1": [1.5, 3.25], "column 2": [2, 4.5]}),
        ("# From: lab\n5,7\n6,1\n", {"column 1": [5, 6], "column 2": [7, 1]}),
        ("1.5 2\n3 4\n", {"column 1": [1.5, 3], "column 2": [2, 4]}),
        ("Al,5\nBo,6\n", {"column 2": [5, 6]}),
        ("x,y\n1.234,5\n", {"x": [1.234], "y": [5]}),
        ("x,y\n100,200\n300,400\n", {"x": [100, 300], "y": [200, 400]}),
        ("# x,y\n1,2\n3,5\n", {"# x": [1, 3], "y": [2, 5]}),
        ("# x y\n1 2\n3 5\n", {"x": [1, 3], "y": [2, 5]}),
        ("x;y\n52.000;1,5\n", {"x": [52000], "y": [1.5]}),
        ("x;y\n52.000;1.5\n", {"x": [52], "y": [1.5]}),
        ("sep=;\nx;y\n1;2\n", {"x": [1], "y": [2]}),
        (",x\n0,5\n1,6\n", {"column 1": [0, 1], "x": [5, 6]}),
        ("x,x,x (2)\n1,2,3\n", {"x": [1], "x (3)": [2], "x (2)": [3]}),
        ("land,2019,2020\nA,1,2\nB,3,4\n", {"2019": [1, 3], "2020": [2, 4]}),
        ("Source,Census\n\nland,code,2019,2020\nA,a,1,2\n", {"2019": [1], "2020": [2]}),
        ("x,y\n1,2\n3\n,4\n", {"x": [1, 3, nan], "y": [2, nan, 4]}),
        ("x,y\nNA,NA\n1,2\nNA,NA\n", {"x": [nan, 1, nan], "y": [nan, 2, nan]}),
        ("who,y\nAl,\nBo,2\nCy,\n", {"y": [nan, 2, nan]}),
        ("firm,y\nShell,5\nTotal,9\nEni,3\n", {"y": [5, 9, 3]}),
        ("film,y\nUp,5\nCars,4\nTotal Recall,7\n", {"y": [5, 4, 7]}),
        ("rating,y\nGood,5\nPoor,1\nAverage,9\n", {"y": [5, 1, 9]}),
        ("who,y\nAl,5\nBo,1\nMax,5\nTotal,11\n", {"y": [5, 1, 5]}),
        ("state,y\nCA,1\nNY,2\nSD,3\n", {"y": [1, 2, 3]}),
        ("class,y\nJunior 2024,1\nJunior 2025,2\n", {"y": [1, 2]}),
        ("id,y\n1A,5\n2B,6\n3C,7\n", {"y": [5, 6, 7]}),
        ("time,y\n8:30,1\n12:15 AM,2\n1:45:00 pm,3\n", {"time (hours)": [8.5, 0.25, 13.75], "y": [1, 2, 3]}),
    ],
)
def test_shapes_of_tables(text, expected):
    assert_numbers(read(text), expected)


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["2024-03-01", "2024-01-31"], [30, 0]),
        (["01/03/2024", "31/01/2024"], [30, 0]),
        (["3/1/24", "1/31/24"], [30, 0]),
        (["01.03.2024", "31.1.2024"], [30, 0]),
        (["1-Mar-24", "31 January 2024", "Feb 2, 2024"], [30, 0, 2]),
        (["2024-01-31 06:00", "2024-02-01T18:00:00", "2024-02-30"], [0.25, 1.75, nan]),
        (["1/31/2024 6:00 PM", "2/1/2024 12:00 AM"], [0.75, 1]),
        (["2024-01-31T12:00Z", "2024-01-31T12:00-06:00"], [0.5, 0.75]),
    ],
)
def test_dates_count_days_from_the_earliest(cells, days):
    table = read("day;y\n" + "".join(f"{cell};1\n" for cell in cells))
    assert_numbers(table, {"day (days since 2024-01-31)": days, "y": [1] * len(days)})


@pytest.mark.parametrize(
    ("text", "named", "firsts"),
    [
        ("x;y\n1.234;5\n", "“1.234” in row 2", {"point": [1.234], "comma": [1234]}),
        ("x\ty\n1,234\t5\n", "“1,234” in row 2", {"point": [1234], "comma": [1.234]}),
        ("x\n52.000\n61.500\n", "52.000", {"point": [52, 61.5], "comma": [52000, 61500]}),
        ("x\n950\n1.234\n", "1.234", {"point": [950, 1.234], "comma": [950, 1234]}),
        ("d,y\n01/02/2024,1\n01/03/2024,2\n", "01/02/2024", {"day": [0, 29], "month": [0, 1]}),
        ("1,5\n2,5\n", "1,5", {"one": [1.5, 2.5], "several": [1, 2]}),
        ("x,1\n2,3\n4,5\n", "row 1", {"yes": [2, 4], "no": [nan, 2, 4]}),
        ("a,b\n1,2\n\nc,d\n3,4\n", "row 4", {"1-2": [1], "4-5": [3], "all": [1, nan, 3]}),
    ],
)
def test_ambiguity_is_put_to_the_user(text, named, firsts):
    with pytest.raises(Ambiguous, match=named) as caught:
        read(text, "pasted.txt")
    assert caught.value.options.keys() == firsts.keys()
    for value, expected in firsts.items():
        table = read(text, "pasted.txt", **{caught.value.key: value})
        np.testing.assert_array_equal(table.frame.iloc[:, 0], expected)


@pytest.mark.parametrize(
    ("name", "cell", "encoding"),
    [
        *(("Größe", "12 €", encoding) for encoding in ("utf-8", "utf-16", "utf-32", "cp1252")),
        ("p", "£12", "cp1252"),
        ("año", "12", "cp1252"),
        ("Баллы за тест по статистике", "12", "cp1251"),
        ("テストの点数", "12", "cp932"),
        ("✅", "12", "utf-8"),
    ],
)
def test_encodings(name, cell, encoding):
    assert_numbers(read_table(f"x;{name}\n1;{cell}\n".encode(encoding), "a.csv"), {"x": [1], name: [12]})


def test_names_stay_as_typed():
    names = ["**a**", "<img src=x>", "=SUM(A1)", '"b" c', "$\\beta$", "NA"]
    assert list(read("\t".join(names) + "\n" + "\t".join("135792"), "pasted.txt").frame) == names


def test_fractions_are_kept_exactly():
    table = read("x,y\n1,\n2,61/2\n3,-1/3\n")
    assert table.fractions == {(1, "y"): Fraction(61, 2), (2, "y"): Fraction(-1, 3)}
    assert_numbers(table, {"x": [1, 2, 3], "y": [nan, 30.5, -1 / 3]})
    assert read("x,y\n" + "1,1/3\n" * 31).fractions == {}


@pytest.mark.parametrize("decimal", ".,")
def test_floats_survive_a_round_trip(decimal):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(500, 2)) * 10.0 ** rng.integers(-30, 30, (500, 2)), columns=["x", "y"])
    assert_numbers(read(frame.to_csv(sep=";", decimal=decimal, index=False)), frame)


def resaved(rng):
    """A random table in a random local style, with its numbers and its decimal mark."""
    shape = rng.integers(2, 7), rng.integers(1, 4)
    places = rng.integers(0, 4, shape[1])
    values = rng.normal(1, 1, shape) * 10.0 ** rng.integers(0, 7, shape[1])
    separator, decimal = rng.choice([",.", ";,", ";.", "\t.", "\t,"])
    group = rng.choice(["", " ", "," if decimal == "." else "."])
    marks, dress = {ord("."): decimal, ord(","): group}, rng.choice(["{}", "{}", "{} €"])
    written = {f"v{j}": [f"{value:,.{places[j]}f}" for value in values[:, j]] for j in range(shape[1])}
    frame = pd.DataFrame({name: [dress.format(c.translate(marks)) for c in cells] for name, cells in written.items()})
    if rng.random() < 0.5:
        frame.insert(0, "who", [f"Doe, J{i}" for i in range(shape[0])])
    text = rng.choice(["", "Results\n\n"]) + frame.to_csv(sep=separator, index=False)
    numbers = {name: [float(cell.replace(",", "")) for cell in cells] for name, cells in written.items()}
    return text, numbers, "point" if decimal == "." else "comma"


def test_resaved_tables_read_back_exactly():
    rng = np.random.default_rng(0)
    for _ in range(150):
        text, numbers, mark = resaved(rng)
        assert_numbers(read(text, "data.txt", decimal=mark), numbers)


def test_the_largest_table_is_read_whole():
    table = read("Title\nx,y\n" + "1,\n" * (MAX_ROWS - 1) + "2,3\n")
    assert table.frame.sum().to_dict() == {"x": MAX_ROWS + 1, "y": 3}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b" \n", "empty"),
        (lambda: b",,\n,,\n", "No column"),
        (lambda: b"x,y\n", "header but no rows"),
        (lambda: b"a,b\nc,d\n", "No column"),
        (lambda: b"mass\n1 kg\n2 g\n3 lb\n", "one unit"),
        (lambda: bytes(range(256)) * 4, "neither text"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "xls"),
        (lambda: b"x,y\n1,2\n3,1,200\n", "row 3"),
        (lambda: b"x y z\n1 2 3\n4 6\n", "row 3"),
        (lambda: b'a,y\n"b,1\nc,2\n"d",3\n', "Row 2 has a quotation mark"),
        (lambda: b"1" * (MAX_BYTES + 1), "25 MB"),
        (lambda: b"1" * 200_000, "huge cell"),
        (lambda: b"x\n" + b"1\n" * (MAX_ROWS + 1), "500,000 rows"),
        (lambda: b"1," * MAX_COLUMNS + b"1\n", "500 columns"),
        (lambda: b"1," * 1_000_000, "too long"),
        (lambda: b"1;" * 499 + b"1\n" + b"1;2\n" * 100_000, "cells"),
    ],
)
def test_refusals_name_their_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        read_table(make(), "data.csv")
