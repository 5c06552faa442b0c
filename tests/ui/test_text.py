from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError
from core.numbers import parse_number
from ui import text


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (80.0, "80"),
        (68.00000000000001, "68"),
        (2677.298412, "2677.30"),
        (-8.18694, "-8.19"),
        (0.72893772, "0.7289"),
        (0.999991234, "1.0000"),
        (-1999999999.0, "-1999999999"),
        (1e9 + 0.5, "1000000000.5"),
        (321291336816.0685, "321291336816.07"),
        (1e14, "100000000000000"),
        (3.5e-12, "3.5e-12"),
        (-0.0, "0"),
        (Fraction(111, 14), "111/14"),
        (Fraction(694, 5), "138.8"),
        (Fraction(1, 32), "1/32"),
        (Fraction(123456789, 700), "176366.84"),
        (111 / 14, "7.93"),
        (Fraction(10) ** 400, "∞"),
        (float("nan"), "undefined"),
        (None, "undefined"),
    ],
)
def test_numbers_are_written_as_a_student_would(value, written):
    assert text.short(value) == written


@settings(derandomize=True, database=None)
@given(st.floats(-1e100, 1e100).filter(lambda value: abs(value) > 1e-100))
def test_a_decimal_is_within_half_a_unit_of_its_last_place(value):
    written = Decimal(text.decimal(value))
    assert abs(written - Decimal(value)) <= Decimal(10) ** written.as_tuple().exponent / 2
    assert abs(float(written) / value - 1) <= 0.005


@settings(derandomize=True, database=None)
@given(st.fractions(-(10**12), 10**12, max_denominator=10**9))
def test_typed_text_reads_back_exactly(value):
    assert parse_number(text.typed(value)) == value


@pytest.mark.parametrize("written", ["", "1/0", "1e999", "nan", "1,5", "2^3", "1/2/3", "9" * 500, "٣"])
def test_what_is_not_a_number_is_refused(written):
    with pytest.raises(InputError):
        parse_number(written)


@pytest.mark.parametrize(
    "name", ["![x](//e.test/a)", "www.example.test", "a@b.test", "$x$", ":red[x]", "a_b_", "<b>", "`a`", "1. x"]
)
def test_a_name_that_could_become_markup_is_a_code_span(name):
    label = text.for_label(name)
    assert label.startswith("`")
    assert label.strip("`")[1:-1] == name
