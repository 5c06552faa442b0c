"""Requests and replies, which may come by either of two ways and in any order."""

import gc
import json

import pytest

from ui import conversation


@pytest.fixture
def visitor():
    visitor = conversation.new_visitor()
    visitor.workspace.enter()
    visitor.arrive("losses", {})
    visitor.page_shown = "losses"
    visitor.line.turn_page()
    conversation.reply(visitor)
    return visitor


def request(visitor, number, name, *value, **more):
    line = visitor.line
    return {"id": number, "epoch": line.epoch, "seen": line.version, "events": [{"name": name, "value": value, **more}]}


def by_lane(request):
    return json.loads(conversation.answer(json.dumps(request)) or "null")


def test_the_lane_answers_its_own_visitor_with_the_new_numbers(visitor):
    other = conversation.new_visitor()
    other.arrive("losses", {})
    reply = by_lane(request(visitor, 1, "h", 70))
    assert reply["ack"] == 1
    assert {readout["name"]: readout["value"] for readout in reply["parts"]["readouts"]}["h"] == "70.0"
    assert other.state.guess == ()


def test_a_request_that_is_repeated_or_overtaken_changes_nothing(visitor):
    first, second = request(visitor, 1, "h", 70, held=True), request(visitor, 2, "h", 75)
    by_lane(second)
    for late in (first, second, request(visitor, 2, "undo")):
        conversation.listen(visitor, late)
    assert visitor.state.guess == (75,)
    assert visitor.drag_start is None


def test_a_gesture_meant_for_the_page_before_is_answered_and_ignored(visitor):
    late = request(visitor, 1, "h", 70)
    visitor.line.turn_page()
    conversation.reply(visitor)
    assert by_lane(late)["ack"] == 1
    assert visitor.state.guess == ()


def test_streamlit_is_asked_once_a_drag_has_put_a_control_out_of_date(visitor):
    visitor.controls_shown = {"edits": ()}
    assert by_lane(request(visitor, 1, "point", 50, index=0, held=True))["ack"] == 1
    assert by_lane(request(visitor, 2, "point", 55, index=0)) is None
    assert [value for _, _, value in visitor.state.edits] == [55]


def test_a_malformed_request_is_still_answered(visitor):
    assert by_lane(request(visitor, 1, "h", "seventy"))["ack"] == 1
    assert visitor.state.guess == ()


@pytest.mark.parametrize("text", ["", "[]", "{", '{"epoch": []}', '{"id": 1, "epoch": "another"}', "[" * 10_000])
def test_what_names_no_visitor_gets_no_scene(visitor, text):
    assert conversation.answer(text) == b""


def test_a_visitor_who_has_gone_cannot_be_reached():
    visitor = conversation.new_visitor()
    visitor.arrive("losses", {})
    visitor.page_shown = "losses"
    last = request(visitor, 1, "undo")
    del visitor
    gc.collect()
    assert by_lane(last) is None
