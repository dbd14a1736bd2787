"""This module tests which files the pages show, and how messages are tied to their lines."""

import html
import json
import re

import pytest
from harness import EXPECTS_OK, OK, need, results_of, zipped
from hypothesis import given
from hypothesis import strategies as st

from grader.core.text import escape
from grader.report.highlight import highlighted
from grader.report.html import submission_page
from grader.report.redact import for_student_page

MAIN = "public static void main(String[] a)"


def page_of(grade):
    return submission_page(results_of([grade]), for_student_page(grade))


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def beside(page):
    """Return each line of code that has a message below it, with that message."""
    found = re.findall(r"<code>(.*)</code></div>\n<p class=\"beside\">(.*)", page)
    return {text_of(code).strip(): text_of(message) for code, message in found}


def linked_lines(page):
    targets = set(re.findall(r'href="#(file-[\w-]+)"', page))
    lines = (re.search(f'id="{each}">.*?<code>(.*)</code>', page)[1] for each in targets)
    return {text_of(line).strip() for line in lines}


@given(
    st.sampled_from(["a.py", "a.c", "A.java", "a.js", "Makefile", "a.txt", "a.ipynb, cell 1"]),
    st.text(st.sampled_from([*"a1 \t\n\"'<&#/*\\\x1b\u202eé", "\udcff"]), max_size=30),
)
def test_colouring_keeps_every_line_as_it_is(name, text):
    lines = text.removesuffix("\n").split("\n")
    assert list(map(text_of, highlighted(name, text))) == [escape(at, keep="\t") for at in lines]


@pytest.mark.parametrize(
    ("tool", "files", "line"),
    [
        ("python3", {"hw/main.py": "import lib.b", "hw/lib/b.py": "\r\n1 / 0\r\n"}, "1 / 0"),
        ("python3", {"a&b 'c'.py": "\ndef (".encode("utf-16")}, "def ("),
        ("gcc", {"main.c": "int main(void) {\n  return oops;\n}"}, "return oops;"),
        ("node", {"main.js": "\nnull.x;"}, "null.x;"),
        (
            "javac",
            {"p/A.java": f"package p;\nclass A {{ {MAIN} {{\nint n = 1 / a.length;\n}}}}"},
            "int n = 1 / a.length;",
        ),
    ],
)  # fmt: skip
def test_a_message_links_to_its_line_and_stands_beside_it(work, tool, files, line):
    need(tool)
    page = page_of(work.grade(work.write({"sample.zip": zipped(files)}) / "sample.zip"))
    assert list(beside(page)) == [line]
    assert line in linked_lines(page)


def test_a_notebook_is_shown_as_cells(work):
    cells = [{"cell_type": "code", "source": text} for text in ("a = 0", "b = 1\nb / a")]
    cells.insert(1, {"cell_type": "markdown", "source": "My answer"})
    page = page_of(work.grade({"hw.ipynb": json.dumps({"cells": cells})}))
    assert "hw.ipynb, cell 2, line 2" in beside(page)["b / a"]
    assert "My answer" in page
    assert "The grader made this file" not in page


def test_programs_with_files_of_one_name_link_to_their_own(work):
    cases = [{"program": name, "stdout": "ok\n"} for name in "ab"]
    files = {"a/main.py": "1 / 0", "b/main.py": "[][0]"}
    messages = beside(page_of(work.grade(files, {"cases": cases})))
    assert ["IndexError" in messages[line] for line in ("1 / 0", "[][0]")] == [False, True]


def test_a_renamed_file_is_still_linked(work):
    work.write({"starter/shapes.py": "def area(): pass"}, "hw")
    suite = {"starter": "starter", "cases": [{"call": "area()", "returns": 1}]}
    page = page_of(work.grade({"shapes (1).py": "def area():\n    return 1 / 0"}, suite))
    assert list(beside(page)) == ["return 1 / 0"]


def test_the_suites_files_never_appear_even_if_they_are_handed_in(work):
    staff = {"helper.py": "WORD = 'SECRET 1'", "test_a.py": "def test_a(): assert 'SECRET 2'"}
    work.write({**staff, "in.txt": "SECRET 3"}, "hw")
    cases = [{"tests": "test_a.py", "hidden": True}, {"stdin_file": "in.txt", "hidden": True}]
    cases[1]["stdout"] = "ok\n"
    work.suite({"support": ["helper.py"], "cases": cases})
    changed = {"helper.py": staff["helper.py"] + "  # changed"}
    work.write({"main.py": OK, **staff, **changed}, "class/ann")
    work.write({"main.py": OK}, "hw")
    work.grade_here("class")
    work.cli("check", "hw", "hw", "-o", "checked")
    for page in ("out/students/ann.html", "checked/index.html"):
        assert "print" in work.read(page)
        assert "SECRET" not in work.read(page)


def test_a_single_file_is_shown_although_no_other_program_may_read_it(work):
    work.suite(EXPECTS_OK)
    work.write({"ann.py": "print('ok')  # Mine"}, "class")
    work.grade_here("class")
    work.cli("check", "hw", "class/ann.py", "-o", "checked")
    for page in ("out/students/ann.html", "checked/index.html"):
        assert "# Mine" in work.read(page)


def test_a_hidden_cases_crash_is_beside_its_line_for_staff_only(work):
    suite = {"cases": [{"stdin": "SECRET", "stdout": "1", "hidden": True}]}
    grade = work.grade({"main.py": "int(input())"}, suite)
    assert "SECRET" in beside(submission_page(results_of([grade]), grade, "link"))["int(input())"]
    assert beside(page_of(grade)) == {}


def test_large_binary_and_private_files_are_only_listed(work):
    files = {"main.py": OK, "a.bin": b"AAA\0", "big.txt": "BBB" * 50_000, ".env": "CCC"}
    files |= {"long.txt": "DDD\n" * 4000, **{f"data/{n}.txt": "x" for n in range(300)}}
    grade = work.grade(files, EXPECTS_OK)
    page = page_of(grade)
    assert grade.files[0].name == "main.py"
    assert page.count('<details class="file"') == 60
    assert all(name in page for name in ("a.bin", "big.txt", ".env", "too many files"))
    assert not re.search("AAA|BBB|CCC|DDD", page)


def test_files_are_shown_when_no_program_is_found(work):
    grade = work.grade({"one.py": "print('first')", "two.py": "print('second')"})
    assert grade.cases[0].verdict == "build_failed"
    assert [file.name for file in grade.files] == ["one.py", "two.py"]
