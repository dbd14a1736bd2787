"""This module marks a class by keyboard, in Chromium."""

import json
import signal

import pytest
from harness import eventually
from marked import CLASS, designs, serving, suite_with
from pages import LOWEST_CONTRAST
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)> Name it."


@pytest.fixture
def graded(work, verdicts_only):
    work.suite(suite_with())
    work.write(CLASS, "class")
    assert work.grade_here("class").returncode == 0
    return work


@pytest.fixture
def tab(browser):
    """Yield a function that opens a tab of one browser, then check that no script failed."""
    errors = []
    with browser.new_context() as context:

        def open_tab(url, name="ann"):
            page = context.new_page()
            page.on("pageerror", errors.append)
            page.goto(url)
            expect(page.locator("#find")).to_have_text(name)
            return page

        yield open_tab
    assert errors == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(work, student):
    path = work.folder / "out/marks.json"
    return json.loads(path.read_bytes())["students"].get(student, {}) if path.exists() else {}


def test_a_class_is_marked_by_keyboard_alone(graded, tab):
    with serving(graded) as server:
        page = tab(server.url)
        press(page, "1", "2", "2", "j", "c")
        page.keyboard.type(MARKUP)
        press(page, "Enter")
        expect(page.locator("#file-1-line-2 + .own .text")).to_have_text(MARKUP)
        expect(page.locator("#progress")).to_have_text("1 of 3 marked")
        press(page, "n")
        expect(page.locator("#find")).to_have_text("bob")
        expect(page.locator("#file-1-line-2 + .beside")).to_contain_text("IndexError")
        press(page, "c", "n", "a", "m", "ArrowDown", "Enter", "p", "9", "Enter")
        expect(page.locator(".problem")).to_contain_text("not saved")
        press(page, "Backspace", "2", ",", "5", "Enter", "n", "f", "g")
        expect(page.locator("#general textarea")).to_be_focused()
        page.keyboard.type("Fine for 1 try")
        press(page, "Escape", "n")
        expect(page.get_by_role("alert")).to_contain_text("Everyone is marked")
        page.get_by_label("Points for Unclear names").fill("-1.5")
        press(page, "Enter", "/", "a", "n", "Enter")
        expect(page.locator("#total")).to_have_text("Score 5.5 of 7")
    assert designs(graded) == {"ann": 3.5, "bob": 2.5, "cy": 5}
    comments = [each["comments"] for each in graded.submissions().values()]
    assert comments == [
        [{"text": MARKUP, "file": "ann.py", "line": 2}],
        [{"text": MARKUP, "file": "bob.py", "line": 1}],
        [{"text": "Fine for 1 try"}],
    ]
    page.goto((graded.folder / "out/students/ann.html").as_uri())
    expect(page.locator("#file-1-line-2 + .beside")).to_contain_text(MARKUP)


def test_two_tabs_and_a_closed_one_lose_nothing(graded, tab):
    with serving(graded) as server:
        one, other = tab(server.url), tab(server.url)
        press(one, "1")
        press(other, "2", "g")
        other.keyboard.type("Start")
        press(other, "Enter")
        expect(one.locator(".score-box")).to_have_value("2")
        expect(one.locator(".own .text")).to_have_text("Start")
        for page in (one, other):
            press(page, "g")
        one.keyboard.type(" here")
        other.keyboard.type(" there")
        other.close()
        press(one, "Enter", "ArrowRight")
        expect(one.locator("#find")).to_have_text("bob")
        press(one, "p", "4")
        one.goto("about:blank")
        assert eventually(lambda: saved(graded, "bob"))
    assert designs(graded) == {"ann": 2, "bob": 4, "cy": None}
    texts = {each["text"] for each in graded.submissions()["ann"]["comments"]}
    assert texts == {"Start here", "Start there"}


def test_what_is_marked_after_the_server_is_killed_is_saved_by_the_next(graded, tab):
    with serving(graded) as server:
        page = tab(server.url)
        server.stop(signal.SIGKILL)
    press(page, "2", "c")
    page.keyboard.type("Kept")
    expect(page.get_by_role("alert")).to_contain_text("not saved yet")
    page.close()
    with serving(graded) as server:
        expect(tab(server.url + "#1").locator(".own .text")).to_have_text("Kept")
    assert designs(graded)["ann"] == 3


def test_names_are_hidden_and_the_page_is_legible(graded, tab):
    with serving(graded) as server:
        page = tab(server.url)
        press(page, "h")
        expect(page.locator("#find")).to_have_text("Student 1")
        press(page, "c", "x", "Enter", "/")
        assert "ann" not in (page.locator("body").inner_text() + page.title()).lower()
        press(page, "Escape", "1")
        assert eventually(lambda: saved(graded, "ann").get("marks"))
        expect(page.locator("#file-1-line-1 + .own")).to_be_visible()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        page.set_viewport_size({"width": 340, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_slip_can_be_undone(graded, tab):
    with serving(graded) as server:
        page = tab(server.url)
        press(page, "1", "p", "3", "Enter", "c", "a", "Enter")
        expect(page.locator("#total")).to_have_text("Score 5 of 7")
        press(page, "f", "c", "Control+a", "x", "Escape")
        page.get_by_label("Points for Unclear names").fill("1")
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_contain_text("now adds points")
        press(page, "z", "z", "z")
        expect(page.locator("#total")).to_have_text("Score 5 of 7")
        expect(page.locator("#saved")).to_contain_text("Saved")
    assert graded.submissions()["ann"]["comments"] == [{"text": "a", "file": "ann.py", "line": 1}]
    assert "Unclear names (-1)" in graded.read("out/students/ann.html")
