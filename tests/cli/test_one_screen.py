"""This module tests what `grader check` prints by default, and the same card on the page."""

import json

import pytest
from harness import need
from hypothesis import given
from hypothesis import strategies as st

from grader.report.cropping import cropped
from grader.report.failure import Quoted, plain, text_width
from grader.report.invisible_chars import Piece

SUM = "s = 0\nfor word in input().split():\n    s -= int(word)\nprint('sum', s)\n"
SUITE = {
    "advice": True,
    "cases": [
        {"name": f"case {n}", "stdin": "1 " * n, "stdout": f"sum {n}\n"} for n in range(30, 0, -1)
    ],
}
LONG = "\n".join(f"{'word ' * 60}{n}" for n in range(50))


def screen(work, files, suite, *flags):
    work.suite(suite)
    work.write(files, "sample")
    return work.cli("check", "hw", "sample", *flags).stdout.splitlines()


def assert_fits(lines):
    assert len(lines) < 24
    assert max(map(text_width, lines)) <= 80


def test_the_screen_has_the_line_the_smallest_input_and_the_score(work):
    lines = screen(work, {"a.py": SUM}, SUITE)
    assert lines[2:] == [
        'Fix this first: "case 1", and 29 more cases like it.',
        "  Check the assignment on line 3 of a.py. One small change there makes every",
        "  visible case pass.",
        "      3 | s -= int(word)",
        '  On output line 1, you print "sum -1" where "sum 1" is expected.',
        "  Input:",
        "        | 1␣",
        "  Expected output:",
        "      1 | sum 1",
        "        |     ^",
        "  Your output:",
        "      1 | sum -1",
        "        |     ^^",
        "  ␣ is a space.",
        "",
        "Add --all to see every case.",
        "0 of 30 cases passed. Score: 0 of 30.",
    ]
    everything = "\n".join(work.cli("check", "hw", "sample", "--all").stdout.splitlines())
    assert all(f"case {n}\n" in everything for n in range(1, 31))
    assert "Check the assignment on line 3" in everything


@pytest.mark.parametrize(
    ("code", "case", "shown"),
    [
        ("print(open(0).read().replace('d 37', 'd 73'))", {"stdin": LONG, "stdout": LONG}, "d 73"),
        ("print('字 ' * 98 + '字')", {"stdout": "字 " * 98 + "x", "hint": "Think. " * 99}, "字 x"),
        ("def f(): f()\nf()", {"stdin": LONG, "stdout": LONG, "args": [LONG]}, "def f(): f()"),
        (f"x = {'1 + ' * 50}= 2", {"stdout": "1"}, "+ = 2"),
        (
            "for n in range(40): print(n)\ninput('last? ')",
            {"dialogue": [{"expect": "39"}, {"expect": "Name"}]},
            "last?",
        ),
    ],
    ids=["long lines", "wide letters", "crash", "syntax error", "dialogue"],
)
def test_any_failure_fits_one_screen_with_its_point_in_view(work, code, case, shown):
    lines = screen(work, {"a.py": code}, {"cases": [case | {"name": "long " * 30}]})
    assert_fits(lines)
    assert any(shown in line for line in lines if " | " in line)
    assert lines[-1].endswith("Score: 0 of 1.")


def test_a_program_that_passes_is_still_shown_its_advice(work):
    code = "n = 0\nn =+ 1\nprint(n)"
    work.suite({"advice": True, "cases": [{"stdout": "1"}]})
    work.write({"a.py": code})
    done = work.cli("check", "hw", "a.py", "-o", "out")
    assert done.returncode == 0
    assert 'Advice: a.py, line 2: "=+" only stores' in done.stdout
    assert "2 | n =+ 1" in done.stdout
    assert "only stores a value" in work.read("out/index.html")


def test_a_pack_and_gradescope_keep_the_advice_turned_off(work):
    work.suite(SUITE | {"advice": False})
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    work.write({"a.py": SUM})
    work.cli("check", "pack", "a.py", "-o", "out")
    assert json.loads(work.read("out/results.json"))["submissions"][0]["advice"] == []


@given(st.lists(st.text("ab字^ ", max_size=200), min_size=1, max_size=20), st.integers(1, 9))
def test_cropped_text_keeps_to_its_size(texts, most):
    rows = list(cropped([Quoted([Piece(text)]) for text in texts], most, 78))
    assert 1 <= len(rows) <= most + 3
    assert all(text_width(plain(row)) <= 78 for row in rows)


@pytest.fixture
def phone(browser, work):
    page = browser.new_page(viewport={"width": 360, "height": 740})

    def open_page(files, suite):
        screen(work, files, suite, "-o", "out")
        page.goto((work.folder / "out/index.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page

    yield open_page
    page.close()


@pytest.mark.slow
def test_on_a_phone_the_page_opens_with_the_card_and_stacks_its_diff(phone):
    page = phone({"a.py": SUM}, SUITE)
    card = page.locator("main > section").first
    assert card.locator("h2").inner_text() == "Fix this first: case 1"
    assert card.locator(".line.noted code").inner_text().strip() == "s -= int(word)"
    expected, actual = (card.locator(f"td.{side}").last.bounding_box() for side in SIDES)
    assert expected["x"] == actual["x"]
    assert expected["y"] < actual["y"] < 740
    assert "Check the assignment" in page.locator("#code .beside").first.inner_text()


SIDES = "expected", "actual"
LEFT_OF = """(pre, text) => {
  const walker = document.createTreeWalker(pre, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const at = walker.currentNode.data.indexOf(text), range = new Range();
    if (at < 0) continue;
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + 1);
    return range.getBoundingClientRect().left;
  }
}"""


@pytest.mark.slow
def test_on_a_phone_a_compilers_caret_stays_under_its_word(phone):
    need("javac")
    code = (
        f"class Main {{ public static void main(String[] a) {{\n\t\tint n = {'1 + ' * 20}$z; }} }}"
    )
    log = phone({"Main.java": code}, {"cases": [{"stdout": "1"}]}).locator("#problem pre")
    assert log.evaluate(LEFT_OF, "^") == pytest.approx(log.evaluate(LEFT_OF, "$z;"), abs=1)
