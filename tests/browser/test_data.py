"""Getting one's own data in, and keeping them to oneself."""

import io
import re

import numpy as np
import openpyxl
from playwright.sync_api import expect

from tests.browser.samples import X2, X, Y, fit, mse, table, typed
from tests.support.stage import link

FLAT_REGRESSION = link("regression", view="residuals")
GRADES = {"hours": X, "sleep": X2, "grade": Y + 1000.125}


def test_an_upload_is_fitted_survives_a_bad_file_and_follows_across_pages(app, server):
    hours, sleep, grade = GRADES.values()
    app.open(FLAT_REGRESSION)
    app.upload("grades.csv", table(GRADES) + "3,4,\n")
    app.shows("best", fit(grade, hours))
    expect(app.find(".stage-notes")).to_contain_text(re.compile(r"1 .*missing"))
    app.choose("x", "sleep")
    app.shows("best", fit(grade, sleep))
    app.shows("best-risk", mse(fit(grade, sleep), grade, sleep))

    app.upload("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    expect(app.message).to_be_visible()
    app.shows("best", fit(grade, sleep))
    expect(app.menu("Data")).to_have_value("Yours: grades.csv")

    app.keys(app.handle("point-0"), "Delete")
    app.go("losses").shows("best", grade[1:].mean())
    app.go("multiple-regression").shows("best", fit(grade[1:], sleep[1:], hours[1:]))
    assert ".125" not in app.page.url + server.log


def test_an_ambiguous_file_and_a_workbook_ask_what_to_read(app):
    app.open(typed("losses", {"y": Y}))
    app.upload("prices.csv", "item;price\na;1,250\nb;2,500\nc;3,750\n")
    expect(app.message).to_contain_text("Choose in the sidebar")
    app.shows("best", Y.mean())
    app.choose(re.compile("How to read"), re.compile("The comma is decimal"))
    app.shows("best", 2.5)

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, values in (("Autumn", X), ("Spring", X2)):
        sheet = book.create_sheet(title)
        for value in ("mark", *values):
            sheet.append([value])
    book.save(saved)
    app.upload("terms.xlsx", saved.getvalue())
    app.shows("best", X.mean())
    app.choose(re.compile("Sheet of"), "Spring")
    app.shows("best", X2.mean())


def test_pasted_cells_stay_out_of_the_address_and_typed_lists_go_in(app):
    app.open("losses")
    app.choose("Data", "Paste from a spreadsheet…")
    app.field("Paste cells here").fill(table(GRADES, "\t"))
    app.field("Paste cells here").press("ControlOrMeta+Enter")
    app.shows("best", GRADES["grade"].mean())
    assert re.fullmatch(r"data=private&file=\w+&v=1", app.page.url.split("?")[1])

    app.choose("Data", "Type a list…")
    app.write("Values of y", "72, 90, 61/2")
    app.shows("best", (72 + 90 + 30.5) / 3)
    app.open(app.page.url).shows("best", (72 + 90 + 30.5) / 3)


def test_the_menu_names_the_latest_upload(app):
    app.open("losses")
    for name, y in (("first.csv", Y), ("second.csv", X)):
        app.upload(name, table({"y": y}))
        app.shows("best", y.mean())
        expect(app.menu("Data")).to_have_value(f"Yours: {name}")
    app.choose("Loss", "Absolute")
    app.until(lambda: "loss=absolute" in app.page.url)
    expect(app.settle().message).to_be_hidden()


def test_five_edits_in_a_row_are_all_kept(app):
    y = Y.copy()
    app.open(typed("losses", {"y": y}))
    app.unfold("Edit the table")
    grid, cell = app.sidebar.get_by_test_id("data-grid-canvas"), app.find(".gdg-clip-region textarea")
    expect(grid).to_be_visible()
    app.settle().sidebar.locator(".dvn-scroller").click(position={"x": 80, "y": 48})
    for row, (text, value) in enumerate([("31", 31), ("5/2", 2.5), ("-4", -4), ("60", 60), ("0.25", 0.25)]):
        expect(app.sidebar.locator(f"#glide-cell-1-{row}")).to_be_focused()
        app.page.keyboard.press("Enter")
        cell.fill(text)
        cell.press("Enter")
        y[row] = value
        app.shows("best", y.mean())
    assert [app.held(f"point-{row}")[0] for row in range(len(y))] == list(y)


def test_a_reload_asks_for_the_private_file_and_then_restores_the_view(app):
    app.open(FLAT_REGRESSION)
    app.upload("grades.csv", table(GRADES))
    app.shows("best", fit(GRADES["grade"], X))
    app.choose("x", "sleep")
    app.shows("best", fit(GRADES["grade"], X2))
    numbers = app.drag(app.handle("tilt"), 0, -30).readouts()

    app.page.reload()
    expect(app.message).to_contain_text("Upload or paste the same table")
    assert app.settle().readouts() == {}
    app.upload("renamed.csv", table(GRADES))
    app.until(app.readouts, numbers)


def test_two_visitors_never_see_each_others_data(visit):
    first, second = visit().open("losses"), visit(locale="en-GB").open("losses")
    first.upload("first-secret.csv", table({"alpha": Y}))
    first.shows("best", Y.mean())

    second.open(first.page.url)
    expect(second.message).to_contain_text("private table")
    assert second.readouts() == {}
    second.upload("second-secret.csv", table({"omega": X}))
    second.shows("best", X.mean())

    first.press("best").shows("h", Y.mean())
    for app, own, others in ((first, "first-secret", "second-secret|omega"), (second, "second-secret", "first-secret")):
        app.menu("Data").click()
        expect(app.page.get_by_role("option", name=own)).to_be_visible()
        assert not re.search(others, app.page.content())


def test_names_full_of_markup_appear_as_typed_and_fetch_nothing(app):
    # Each address is the app's own, so a request for it would be seen here and go nowhere else.
    x, x2, y = "![a](/beacon) **b** `c` :red[d]", r"""=1+$\frac{a$ "q" 'r' &amp;""", "<img src=/beacon><b>y</b>_{"
    file = "![f](beacon) <i>$x$ *'g'*.csv"
    app.open(FLAT_REGRESSION)
    app.upload(file, table({x: X, x2: X2, y: Y}))
    app.shows("best", fit(Y, X))
    expect(app.figure("scatter").locator(".xtitle")).to_have_text(x)
    expect(app.figure("scatter").locator(".ytitle")).to_have_text(y)
    app.unfold("About these data")
    expect(app.sidebar.get_by_text(file)).to_be_visible()

    for page in ("losses", "regression", "descent", "projection", "multiple-regression"):
        app.go(page)
        expect(app.menu("Data")).to_have_value(f"Yours: {file}")
        expect(app.menu("Column" if page == "losses" else "y")).to_have_value(y)
        for tab in app.find(".stage-tabs button").all():
            app.press(tab.get_attribute("data-action"))
            assert app.find('[src*="beacon"], [href*="beacon"]:not(nav *), .stage :is(img, a)').count() == 0
    app.press("view-fit").shows("best", fit(Y, X, X2))
    for name in (x, x2):
        expect(app.find(".stage-panel").get_by_text(name, exact=True)).to_be_visible()
        expect(app.sidebar.get_by_text(name, exact=True)).to_be_visible()

    exported = app.download(app.share().get_by_role("button", name="CSV")).decode("utf-8-sig")
    assert "\"'=1+" in exported
    assert not [url for url in app.requests if "beacon" in url.split("?")[0]]
    assert np.loadtxt(io.StringIO(exported), delimiter=",", skiprows=1)[:, 3].tolist() == Y.tolist()


def test_the_editor_says_why_no_row_can_be_added_beside_a_text_column(app):
    app.open(link("multiple-regression", data="penguins", features='"flipper_length_mm","species"', view="design"))
    app.unfold("Edit the table")
    expect(app.sidebar.get_by_test_id("data-grid-canvas")).to_be_visible()
    expect(app.sidebar).to_contain_text("rows can be added only while no text column is in use")
    expect(app.sidebar.get_by_role("button", name="Add row")).to_have_count(0)
