import base64
import json
import zlib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, read_table
from tests.support.scenes import do, numbers, sent, typed, visiting
from ui import address, datasets, links, saved, share
from ui.state import PAGES, change, fields, with_data
from ui.visitor import Visitor

STORED = Path(__file__).parent / "stored"


def opening(link):
    visitor = Visitor()
    visitor.workspace.enter()
    parts = urlsplit(link)
    visitor.arrive(parts.path.strip("/"), links.parameters(parts.query))
    return visitor


def uploading(visitor, data=b"name,hours,grade\nA,1,5231\nB,2,6177\nC,4,7893\nD,5,7017\n"):
    fingerprint = datasets.keep_private(read_table(data, "grades.csv"), "grades.csv")
    visitor.attempt(lambda state: with_data(state, data="private", file=fingerprint))
    return visitor


@pytest.mark.parametrize("case", json.loads((STORED / "links-v1.json").read_text()), ids=lambda case: case["link"][:50])
def test_stored_links_still_give_their_numbers(case):
    visitor = opening(case["link"])
    assert not visitor.message
    for name, value in case["numbers"].items():
        assert numbers(visitor)[name] == pytest.approx(value, rel=1e-9)


def test_the_defaults_that_links_rely_on_have_not_changed():
    stored = json.loads((STORED / "defaults-v1.json").read_text())
    for page, defaults in stored.items():
        for name, written in defaults.items():
            assert links.parameters(links.query(PAGES[page](), always=name))[name] == written


def test_a_stored_saved_view_still_opens():
    visitor = visiting("losses")
    visitor.attempt(lambda _: saved.read((STORED / "view-v1.fitscope").read_bytes(), "view.fitscope"))
    assert visitor.page == "regression"
    assert numbers(visitor)["best"] == pytest.approx([111 / 14, -11 / 14])


def test_a_link_keeps_fractions_names_and_long_lists_exactly():
    name = 'a&b="c", [d] 100%'
    state = change(
        PAGES["regression"](),
        **typed(**{name: ["1/3", 0.1, *range(300)], "x": range(302)}),
        y=name,
        guess=["-111/14", 1e-30],
    )
    query = address.address(state)
    assert query.startswith("z=")
    assert opening(f"/regression?{query}").state == state


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("guess=1,2,&loss=absolute&v=1", "“guess” could not be read"),
        ("loss=absolute&colour=red&v=1", "no setting called “colour”"),
        ("loss=absolute&decimals=99&v=1", "“decimals” cannot take that value"),
        ("loss=absolute&guess=7", "may have been cut short"),
    ],
)
def test_a_damaged_link_opens_what_it_can_and_names_the_rest(query, cause):
    visitor = opening(f"/losses?{query}")
    assert cause in visitor.message
    assert visitor.state.loss == "absolute"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("loss=absolute&v=2", "format “2”"),
        ("z=AAAA&v=1", "damaged"),
        ("z=" + base64.urlsafe_b64encode(zlib.compress(b"x=" + b"1" * 10**7)).decode() + "&v=1", "unpacks to more"),
        ("z=" + base64.urlsafe_b64encode(zlib.compress(bytes(range(40, 120)))[:30]).decode(), "cut short"),
        ("x=" + "1" * 500_000, "longer than"),
        ("lesson=nothing", "no lesson called"),
        ("lesson=midrange&step=9", "no step 9"),
    ],
    ids=range(7),
)
def test_an_unreadable_link_says_why(query, cause):
    assert cause in opening(f"/losses?{query}").message


FRAGMENTS = [
    "1",
    "-2.5",
    "1e400",
    '"1/0"',
    '"x"',
    "[",
    "]",
    ",",
    "null",
    "true",
    "{",
    "}",
    '"n":',
    "typed",
    "private",
    "[1,2]",
    "NaN",
    '"\\ud800"',
]


@settings(derandomize=True, database=None, max_examples=400, deadline=None)
@given(st.sampled_from(list(PAGES)), st.data())
def test_any_query_gives_a_view_or_a_message(page, data):
    names = st.sampled_from([*fields(PAGES[page]), "z", "v"]) | st.text(max_size=5)
    values = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join) | st.text(max_size=12)
    visitor = Visitor()
    visitor.arrive(page, data.draw(st.dictionaries(names, values, max_size=4)))
    parts = sent(visitor)
    assert parts["readouts"] or parts["frame"]["message"]


def test_private_rows_edits_and_pins_stay_out_of_the_address():
    visitor = uploading(visiting("regression", guess=[0, 0]))
    do(visitor, "point", 3, 4321, index=1)
    do(visitor, "pin")
    settings, _ = links.settings_in(links.parameters(sent(visitor)["address"]))
    assert settings.keys() == {"data", "file", "guess"}


def test_a_link_without_its_file_asks_for_it_and_shows_nothing_else():
    query = sent(uploading(visiting("regression", loss="absolute")))["address"]
    other = opening(f"/regression?{query}")
    assert "Upload or paste the same table" in other.message
    assert not other.scene.figures
    assert not other.scene.readouts


@pytest.mark.parametrize("page", ["losses", "regression", "projection", "multiple-regression", "descent"])
def test_rows_enter_a_link_on_request_and_give_the_same_numbers(page):
    visitor = uploading(visiting(page))
    expected = numbers(visitor)
    query = address.address(share.with_rows(visitor.state, visitor.scene.report()))
    assert numbers(opening(f"/{page}?{query}")) == expected


def test_a_saved_view_brings_its_table_and_edits():
    visitor = uploading(visiting("multiple-regression"))
    visitor.attempt(lambda state: change(state, features=["hours", "name"], edits=[[0, "grade", "1/3"]]))
    expected, file = numbers(visitor), saved.write(visitor.state)
    other = visiting("losses")
    other.attempt(lambda _: saved.read(file, "view.fitscope"))
    assert numbers(other) == expected


@settings(derandomize=True, database=None)
@given(st.integers(0, 250), st.binary(min_size=1, max_size=3))
def test_a_damaged_saved_view_gives_a_view_or_a_message(place, junk):
    whole = zlib.decompress((STORED / "view-v1.fitscope").read_bytes())
    visitor = visiting("losses")
    visitor.attempt(
        lambda _: saved.read(zlib.compress(whole[:place] + junk + whole[place + len(junk) :]), "v.fitscope")
    )
    assert sent(visitor)["readouts"]


def test_a_saved_view_from_a_later_format_is_refused():
    with pytest.raises(InputError, match="format 2"):
        saved.read(zlib.compress(b"\x84\xa6format\x02\xa4page\xa6losses\xa4view\xa0\xa6tables\x80"), "v.fitscope")


def test_a_guess_that_is_somebodys_own_value_stays_out_of_the_address():
    visitor = uploading(visiting("losses", loss="absolute"), b"grade\n61.37\n88.23\n99.11\n")
    do(visitor, "h", 70)
    assert "guess=70" in sent(visitor)["address"]
    do(visitor, "best")
    assert "88.23" not in sent(visitor)["address"]


def test_a_fit_with_a_weight_for_each_private_row_stays_out_of_the_address():
    visitor = uploading(visiting("projection"))
    visitor.attempt(lambda state: change(state, features=["name"]))
    do(visitor, "best")
    assert visitor.state.guess[0] == 5231
    assert "guess" not in sent(visitor)["address"]
