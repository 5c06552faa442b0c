"""A typed list of numbers, read exactly."""

import re
from fractions import Fraction

from core.errors import InputError
from core.numbers import parse_number
from core.tables.limits import MAX_LIST
from core.tables.messages import quoted

TOO_MANY = f"A typed list may hold at most {MAX_LIST:,} numbers. Upload a longer one as a file."
BRACKETS = ("[]", "()", "{}")
# What separating at every comma and space would misread.
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+(?:\.[0-9]+)?|\.[0-9]{3},[0-9]+)")
PADDED = re.compile(r"[0-9]+(?:,0[0-9]+|[ \u00a0\u202f]0[0-9]{2}|[\u00a0\u202f][0-9]{3})(?![0-9])")
MIXED_NUMBER = re.compile(r"[0-9]+ +[0-9]+/[0-9]+")
SPACED_THOUSANDS = re.compile(r"(?<![0-9./])[0-9]{1,3} [0-9]{3}(?![0-9])")


def read_list(text: str) -> tuple[Fraction, ...]:
    """The numbers in a list such as `72, 90, 61/2`, separated by commas, semicolons, spaces or new lines."""
    if len(text) > 100 * MAX_LIST:
        raise InputError(TOO_MANY)
    text = text.strip()
    if text[:1] + text[-1:] in BRACKETS:
        text = text[1:-1]
    text = "/".join(part.strip(" ") for part in text.split("/")).strip().rstrip(",;")
    items = re.findall(r"[^\s,;]+", text)
    if not items:
        raise InputError("Type at least one number, such as 72, 90, 61/2.")
    if len(items) > MAX_LIST:
        raise InputError(TOO_MANY)
    numbers = tuple(parse_number(item) for item in items)
    _refuse_doubt(" ".join(filter(None, text.split(" "))))
    return numbers


def _refuse_doubt(text: str) -> None:
    """A comma or a space separates numbers only if it cannot as well be part of one."""
    if re.search(r"(?:^|[,;])\s*[,;]", text.replace("\n", "").replace("\r", "").replace("\t", "")):
        raise InputError("Two separators have no number between them. Remove one, or fill the gap.")
    tight = re.search(r"[0-9.]+,[0-9]+", text)
    if tight and (re.search(r"[\s;]", text) or PADDED.search(text) or THOUSANDS.fullmatch(text)):
        raise InputError(
            f"{quoted(tight[0])} could be one number or two. Write decimals with a point and no thousands marks, "
            "and put a space after each comma between numbers."
        )
    spaced = PADDED.search(text)
    if re.search(r"[,;\n]", text):
        spaced = spaced or MIXED_NUMBER.search(text) or SPACED_THOUSANDS.search(text)
    if spaced:
        raise InputError(
            f"{quoted(spaced[0])} could be one number or two. Write one number without spaces, as in 1200 or 3/2, "
            "and put a comma between two."
        )
