from fractions import Fraction

import pytest

from core.errors import InputError
from core.tables import MAX_LIST, read_list


@pytest.mark.parametrize(
    "text",
    ["72, 90, 61/2", "72,90,61/2", "[72; 90; 30.5]", "72 90 61 / 2", "72\r\n90\n\n30.5\n", "(72,\n90,\n3.05e1,)"],
)
def test_separators_and_brackets(text):
    assert read_list(text) == (72, 90, Fraction(61, 2))


@pytest.mark.parametrize("text", ["100, 200, 300", "100 200 300", "100\n200\n300"])
def test_hundreds_are_not_thousands_marks(text):
    assert read_list(text) == (100, 200, 300)


@pytest.mark.parametrize(
    "text",
    [
        "1,000, 2,000",
        "1,000,2,000",
        "1,5; 2,5",
        "1,5 2,5",
        "1,5\n2,5",
        "1,250",
        "1,250.5",
        "1 200, 2 300",
        "1 000",
        "1 1/2, 3",
    ],
)
def test_what_might_be_one_number_is_never_split(text):
    with pytest.raises(InputError, match="one number or two"):
        read_list(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[ ]", "at least one"), ("1, two", "two"), ("1, , 2", "no number between"), ("1 " * (MAX_LIST + 1), "1,000")],
    ids=range(4),
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_list(text)
