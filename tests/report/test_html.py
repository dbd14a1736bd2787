"""This module tests the HTML pages in Chromium."""

import pytest
from harness import ECHO, Workspace, failed_grade, results_of
from pages import LOWEST_CONTRAST
from playwright.sync_api import expect

from grader.core.class_results import Isolation, Results
from grader.core.results import CaseResult, Grade, Verdict
from grader.report.html import class_page

pytestmark = pytest.mark.slow
MARKUP = "<i>x</i></pre><script>document.title = 'ran'</script>"
SUITE = {
    "name": "<i>Title</i>",
    "cases": [
        {"name": "<i>words</i>", "stdin": "a 10 b", "stdout": "a 10 b", "points": 9},
        {"name": "long " * 20, "stdin": "\n" + "x" * 500, "stdout": "\n" + "x" * 500},
        {"name": "closed", "stdin": "SECRET", "stdout": "SECRET", "hidden": True},
    ],
}
CLASS = {
    "sample 10.py": ECHO,
    "sample 9 #é.py": "import sys; print(sys.stdin.read().replace('10', 'T'))",
    "<i>markup.py": f"print({MARKUP!r})",
    "broken.py": "def (",
    "crash.sh": "kill -SEGV $$",
}
PAGES = ["index.html", "students/_i_markup.html", "students/broken.html", "staff/crash.html"]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("pages"))
    assert work.grade_class(CLASS, SUITE).returncode == 0
    return work.folder / "out"


@pytest.fixture
def visit(browser, reports):
    """Yield a function that opens a page, then check that no page fetched or logged anything."""
    problems, pages = [], []

    def open_page(name, **options):
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("request", lambda sent: sent.is_navigation_request() or problems.append(sent))
        page.goto((reports / name).as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


def names(page):
    return page.locator("#grid tbody th:visible").all_inner_texts()


def test_histogram_and_pass_rates(visit):
    page = visit("index.html")
    assert "".join(page.locator(".histogram b").all_text_contents()) == "31000000001"
    assert page.locator(".rates li > :last-child").all_inner_texts() == ["20%", "40%", "40%"]


def test_the_grid_sorts_by_keyboard(visit):
    page = visit("index.html")
    page.get_by_role("button", name="Score").press("Enter")
    assert names(page)[-2:] == ["sample 9 #é", "sample 10"]
    page.keyboard.press("Space")
    assert names(page)[:2] == ["sample 10", "sample 9 #é"]
    expect(page.locator("[aria-sort=descending]")).to_have_text("Score")
    page.locator("#grid").get_by_role("button", name="closed").press("Enter")
    assert names(page)[:3] == ["broken", "crash", "<i>markup"]
    page.locator("#grid").get_by_role("button", name="Student").press("Enter")
    assert names(page)[-2:] == ["sample 9 #é", "sample 10"]


@pytest.mark.parametrize(
    ("query", "found"),
    [("9 #E", ["sample 9 #é"]), ("shell", ["crash"]), ("build failed", ["broken"]), ("zz", [])],
)
def test_the_grid_is_searchable(visit, query, found):
    page = visit("index.html")
    page.get_by_role("searchbox").fill(query)
    assert names(page) == found
    expect(page.get_by_role("status")).to_have_text(f"{len(found)} of 5")


def test_every_failure_in_the_grid_leads_to_its_reasons(visit):
    page = visit("index.html")
    links = page.locator("#grid td.bad a").evaluate_all("links => links.map((a) => a.href)")
    assert len(links) == 10
    for link in links:
        page.goto(link)
        expect(page.locator(".failure:target")).to_be_in_viewport()


def test_the_keyboard_reaches_a_diff_marked_within_the_line(visit):
    page = visit("index.html")
    page.locator("#grid").get_by_role("link", name="<i>markup").focus()
    for key in ("ArrowDown",) * 3 + ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(":target .expected mark")).to_have_text("10")
    expect(page.locator(":target .actual mark")).to_have_text("T")
    left, right = (
        page.locator(f":target .{s} mark").bounding_box() for s in ("expected", "actual")
    )
    assert left["y"] == right["y"]
    assert left["x"] < right["x"]
    page.get_by_role("link", name="The page to hand back").press("Enter")
    page.wait_for_url("**/students/*")
    assert page.locator("a:not([href^='#'])").count() == 0


def test_cases_that_fail_alike_are_shown_once_and_the_rest_on_request(visit):
    page = visit("staff/crash.html")
    expect(page.locator(".failure:visible")).to_have_count(1)
    page.locator(".failure:visible").get_by_role("link", name="closed").click()
    expect(page.locator(".failure:target")).to_contain_text("SECRET")


def test_a_group_opens_to_its_example_and_the_lines_to_paste(visit):
    page = visit("index.html", viewport={"width": 340, "height": 640})
    group = page.locator(".causes > li", has_text="T instead of 10")
    group.locator("summary").first.press("Enter")
    expect(group.locator(".actual mark")).to_have_text("T")
    expect(group.locator(".command")).to_contain_text("- program: '../class/sample 9 #é.py'")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    group.get_by_role("link", name="sample 9 #é").click()
    expect(page.locator(".failure:target")).to_be_in_viewport()


def test_markup_is_shown_as_text(visit):
    page = visit("students/_i_markup.html")
    assert page.title() == "<i>markup · <i>Title</i>"
    expect(page.locator("td.actual:not(.number)").first).to_have_text(MARKUP)
    assert page.locator("script, main i").count() == 0


def test_a_blank_first_line_of_input_is_kept(visit):
    assert visit("staff/crash.html").locator("#case-2 pre").first.text_content().startswith("\nxx")


def test_no_verdict_is_shown_by_colour_alone(visit):
    cells = visit("index.html").locator("#grid td[title]")
    pairs = set(map(tuple, cells.evaluate_all("all => all.map((c) => [c.title, c.innerText])")))
    assert len(pairs) == len({sign for _, sign in pairs}) == 4


@pytest.mark.parametrize("name", PAGES)
class TestEveryPage:
    def test_text_is_legible_in_light_and_dark(self, visit, name):
        pages = [visit(name, color_scheme=scheme) for scheme in ("light", "dark")]
        assert len({p.evaluate("getComputedStyle(document.body).color") for p in pages}) == 2
        assert min(page.evaluate(LOWEST_CONTRAST) for page in pages) >= 4.5

    def test_it_fits_a_phone(self, visit, name):
        page = visit(name, viewport={"width": 340, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 340

    def test_it_prints_on_white(self, visit, name):
        page = visit(name, color_scheme="dark")
        page.emulate_media(media="print")
        expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5


@pytest.fixture(scope="module")
def large_class(tmp_path_factory):
    def grade(number):
        verdicts = [
            Verdict.TIMEOUT if number % 100 == 7 else Verdict.PASSED,
            *[Verdict.PASSED] * 49,
        ]
        cases = [
            CaseResult(f"c{n}", None, False, v, v == "passed", 1) for n, v in enumerate(verdicts)
        ]
        name = f"sample {number}" + "</tr></noscript></script>" * (number == 150)
        return Grade(name, name, name, "c", tuple(cases))

    results = Results("hw", "hw", Isolation(), tuple(map(grade, range(250))))
    page = tmp_path_factory.mktemp("large") / "index.html"
    page.write_text(class_page(results, [f"{number}.html" for number in range(250)]), "utf-8")
    return page.as_uri()


@pytest.mark.parametrize(
    ("query", "found"),
    [("Ron", ["Ron O'Neil"]), ("soren", ["Søren Æbelø"]), ("aebelo so", ["Søren Æbelø"]),
     ("oneil", ["Ron O'Neil"]), ("wr", ["Aaron Wren"]), ("ren", []), ("明", ["王小明"])],
)  # fmt: skip
def test_a_search_matches_the_starts_of_names(browser, tmp_path, query, found):
    grades = (failed_grade(n, ["x"]) for n in ("Aaron Wren", "Ron O'Neil", "Søren Æbelø", "王小明"))
    (tmp_path / "index.html").write_text(class_page(results_of(grades), "abcd"), "utf-8")
    with browser.new_page() as page:
        page.goto((tmp_path / "index.html").as_uri())
        page.keyboard.type(f"/{query}")
        assert names(page) == found


def test_a_filter_keeps_the_order_and_both_survive_a_visit(visit):
    page = visit("index.html")
    page.locator("#grid").get_by_role("button", name="Score").dblclick()
    order = names(page)
    page.locator(".rates").get_by_role("button", name="<i>words</i>").click()
    assert names(page) == order[1:]
    for come_back in (page.go_back, page.get_by_role("link", name="The whole class").click):
        page.locator("#grid").get_by_role("link", name="broken").click()
        page.wait_for_url("**/staff/*")
        come_back()
        expect(page.get_by_role("status")).to_have_text("4 of 5")
        assert names(page) == order[1:]
    page.locator(".causes > li", has_text="T instead of 10").get_by_role("button").click()
    assert names(page) == ["sample 9 #é"]
    page.keyboard.press("Escape")
    assert names(page) == order


def test_print_keeps_the_staff_warning_every_group_and_all_evidence(visit):
    page = visit("staff/crash.html")
    page.emulate_media(media="print")
    expect(page.get_by_text("This page is for staff")).to_be_visible()
    expect(page.locator(".failure:visible")).to_have_count(3)
    page = visit("index.html")
    page.emulate_media(media="print")
    expect(page.get_by_text("for staff only: this page")).to_be_visible()
    assert page.locator(".causes > li").count() > 3
    for group in page.locator(".causes > li").all():
        assert "An example" in group.inner_text()


def test_a_large_grid_comes_in_pages_and_is_searched_and_sorted_whole(browser, large_class):
    with browser.new_page() as page:
        page.goto(large_class)
        assert names(page) == [f"sample {number}" for number in range(100)]
        page.get_by_role("button", name="Next").click()
        assert names(page)[50] == "sample 150</tr></noscript></script>"
        page.get_by_role("button", name="Next").click()
        assert names(page)[-1] == "sample 249"
        expect(page.get_by_role("button", name="Next")).to_be_disabled()
        page.get_by_role("button", name="Score").click()
        assert names(page)[:4] == ["sample 7", "sample 107", "sample 207", "sample 0"]
        page.get_by_role("searchbox").fill("timeout 20")
        assert names(page) == ["sample 207"]
        assert page.locator("#grid td a").get_attribute("href") == "staff/207.html#case-1"


def test_without_scripts_a_large_grid_is_whole(browser, large_class):
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(large_class)
        assert page.locator(".grid tbody th").count() == 250
        expect(page.locator("#pager")).to_be_hidden()
