import re
from pathlib import Path

import pytest

from core import InputError
from tests.support.scenes import do, sent, shown, visiting
from ui import authoring, datasets, lessons

CATALOGUE, PROBLEMS = lessons.catalogue()
STEPS = [(name, number) for name, lesson in CATALOGUE.items() for number in range(1, len(lesson.steps) + 1)]
GOOD = 'format = 1\nquestion = "Why?"\n[[steps]]\npage = "losses"\ntext = "The mean is {mean}."\n'


def at(name, number):
    visitor = visiting("losses")
    visitor.arrive("losses", {"lesson": name, "step": str(number)})
    return visitor


def words(visitor):
    return " ".join(part["tex"] for part in sent(visitor)["lesson"].values())


def test_every_lesson_can_be_read():
    assert PROBLEMS == []
    assert len(CATALOGUE) == 37


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_every_step_opens_with_its_numbers_filled_in(name, number):
    visitor = at(name, number)
    assert not visitor.message
    assert visitor.state.view in [tab.name.removeprefix("view-") for tab in visitor.scene.tabs if tab.pressed]
    assert lessons.step(name, number).task
    assert not re.search(
        r"not in this view|undefined|\{[a-z_-]{3,}\}", re.sub(r"\$.*?\$", "", words(visitor), flags=re.DOTALL)
    )
    assert sent(visitor)["address"] == f"lesson={name}" + f"&step={number}" * (number > 1)


@pytest.mark.parametrize(
    ("name", "number", "figures"),
    [
        ("best-depends-on-loss", 3, ["mean, 80", "median, 85"]),
        ("mean-follows-outlier", 2, ["at 292, the mean is 120"]),
        ("mean-follows-outlier", 3, ["median is 85"]),
        ("unique-minimizers", 2, ["are [75, 85]"]),
        ("unique-minimizers", 3, ["least at 2."]),
        ("risk-is-spread", 1, ["variance, 138.8"]),
        ("risk-is-spread", 2, ["median, 9.8"]),
        ("midrange", 2, ["medians, [2, 3]", "mean, 5", "tends to 7.5"]),
        ("three-points", 2, ["[(3, 15), (15, 89)]", "(12, 49)"]),
        ("three-points", 3, ["(111/14, -11/14)", "25/14"]),
        ("orthogonality-to-equations", 2, ["(199/273, 445/273)"]),
        ("column-of-ones", 1, ["errors sum to 0."]),
        ("one-hot", 2, ["5 columns have rank 4"]),
        ("local-minima", 2, ["reaches 0.6726"]),
        ("learning-rate", 3, ["oscillating"]),
        ("learning-rate", 4, ["diverged"]),
        *(("correlation-and-line", number, ["0.816"]) for number in range(2, 6)),
    ],
)
def test_lessons_quote_the_known_figures(name, number, figures):
    text = " ".join(words(at(name, number)).split())
    assert [figure for figure in figures if figure not in text] == []


def test_the_words_follow_a_moved_point_and_reset_returns_to_the_step():
    visitor = at("risk-is-spread", 1)
    do(visitor, "point", 292, index=4)
    assert "7498.8" in words(visitor)
    moved = visiting("losses")
    moved.arrive(
        "losses",
        dict(
            pair.split("=") for pair in ["lesson=risk-is-spread", "view=terms", "guess=80", 'edits=[4,"y",292]', "v=1"]
        ),
    )
    assert moved.state == visitor.state
    do(visitor, "reset")
    assert "138.8" in words(visitor)


def test_next_walks_through_the_whole_course():
    visitor, seen = at(*STEPS[0]), []
    while not visitor.message:
        seen.append((visitor.state.lesson, visitor.state.step))
        do(visitor, "next")
    assert seen == STEPS


def test_a_written_lesson_reopens_on_the_same_view():
    state = visiting("regression", data="three-points", guess=["1/3", 2], edits=[[0, "y", None]], loss="absolute").state
    step = authoring.step_from(state, 'Say "this"\nand $w_1$', "Try", ["loss"])
    lesson = lessons.read(lessons.write(lessons.Lesson(1, "Why?", (step,))), "mine.toml")
    assert lesson.steps[0].opened() == state
    assert lesson.steps[0].text == step.text


def test_a_stored_lesson_still_opens():
    lesson = lessons.read((Path(__file__).parent / "stored" / "lesson-v1.toml").read_bytes(), "lesson.toml")
    visitor = visiting("losses")
    answers = []
    for step in lesson.steps:
        visitor.show(step.opened())
        answers.append(shown(visitor)["best"])
    assert answers == ["[75, 85]", "(111/14, -11/14)"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (GOOD.replace("format = 1", "format = 2"), "“format” must be 1"),
        (GOOD.replace('question = "Why?"', ""), "`question`"),
        (GOOD.replace("text =", "txet ="), "`txet`"),
        (GOOD.replace('"losses"', '"loss"'), "step 1: “page”"),
        (GOOD + "state.loss = 'cubic'", "step 1: The setting “loss”"),
        (GOOD + "state.guess = ['1/0']", "“guess”"),
        (GOOD + "controls = ['slope']", "“controls” names “slope”"),
        (GOOD + "link = 'http://host/losses?colour=red&v=1'", "“colour”"),
        (GOOD + "oops", "line 6|end of document"),
        (GOOD + "#" * 600_000, "larger than"),
    ],
    ids=range(10),
)
def test_a_bad_lesson_gets_a_message_that_names_the_field(source, cause):
    with pytest.raises(InputError, match=cause):
        lessons.read(source.encode(), "mine.toml")


def test_an_instructors_folder_adds_datasets_and_lessons(tmp_path, monkeypatch):
    (tmp_path / "heights.csv").write_text("Größe;Alter\n1,5;10\n1,7;14\n")
    (tmp_path / "heights.toml").write_text('title = "Our class"\ny = "Größe"\n')
    (tmp_path / "mine.toml").write_bytes(b"\xef\xbb\xbf" + (GOOD + "state.data = 'heights'").encode())
    monkeypatch.setenv("FITSCOPE_CONTENT", str(tmp_path))
    assert datasets.titles()["heights"] == "Our class"
    assert lessons.catalogue()[1] == []
    assert "The mean is 1.6." in words(at("mine", 1))


@pytest.mark.parametrize("name", datasets.titles())
def test_every_bundled_dataset_has_its_source_and_licence(name):
    dataset = datasets.bundled(name)
    assert dataset.about.source
    assert dataset.about.licence
    assert {dataset.about.x, dataset.about.y, *dataset.about.features} - {""} <= dataset.numbers.keys()


def test_anscombes_first_set_has_the_published_values():
    published = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    assert datasets.bundled("anscombe-1").numbers["y"].tolist() == published


def test_next_is_offered_everywhere_but_at_the_very_end():
    *_, before, last = lessons.catalogue()[0]
    visitor = visiting("losses")
    for name, offered in ((before, True), (last, False)):
        visitor.show(lessons.state_at(name, len(lessons.find(name).steps)))
        assert {button["name"]: button["enabled"] for button in sent(visitor)["buttons"]["steps"]}["next"] == offered
