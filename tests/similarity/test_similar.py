"""This module tests `grader similar`."""

import csv
import json
import random
import re
import statistics

import pytest
from harness import ROOT, snapshot
from hypothesis import given
from hypothesis import strategies as st
from pages import LOWEST_CONTRAST
from playwright.sync_api import expect

from grader.core.code import SubmittedFile
from grader.similarity.normalize import stream_of

SAMPLES = ROOT / "reference/temperatures/samples"
CODE = {at.name: (at / "temperatures.py").read_text() for at in sorted(SAMPLES.iterdir())}
COPIED = {"sample-05", "sample-12"}
LECTURE = (ROOT / "reference/bridge-hands/bridge.py").read_text()


def scores(work, files, *flags, **suite):
    work.suite({"cases": [{"stdout": "x"}], **suite})
    work.write(files, "class")
    done = work.cli("similar", "hw", "class", "-o", "out", *flags)
    assert done.returncode == 0, done.stderr
    header, *rows = csv.reader(work.read("out/similar.csv").splitlines())
    assert header == ["id_a", "id_b", "score"]
    values = [float(row[2]) for row in rows]
    assert values == sorted(values, reverse=True) and 0 <= values[-1] <= values[0] <= 1
    return {frozenset(row[:2]): value for row, value in zip(rows, values, strict=True)}


def as_files(code):
    return {f"{name}.py": text for name, text in code.items()}


def assert_only_the_copy_stands_out(found):
    (first, best), (_, second) = list(found.items())[:2]
    assert (first, best > 0.9, best - second > 0.2) == (COPIED, True, True)
    assert statistics.median(found.values()) < 0.35


def test_a_disguised_copy_stands_out(work):
    found = scores(work, as_files(CODE))
    assert len(found) == 18 * 17 / 2
    assert_only_the_copy_stands_out(found)
    assert "no proof" in work.read("out/similar.html")


TEMPLATES = {
    "a.py": "class A:\n def B(self, C):~\n  self.D = len(C.split())\n  return self.B(E)",
    "a.c": "#define A 3\nstruct B { int C; };~\nint D(struct B E) { return E.C * A; }",
    "A.java": "class A { int B;~\n int C(A D, String E) { return D.B + E.length(); } }",
    "a.js": "function A(B, C) {~\n let D = B.map((E) => E + C); return A(D); }",
}


@pytest.mark.parametrize("name", TEMPLATES)
@given(st.permutations(["total", "sum", "x", "Item", "my_list", "max", "tmp2", "id"]))
def test_names_comments_and_layout_change_no_token(name, names):
    comment = "  # note\n" if name == "a.py" else " /* note */\n"
    disguised = re.sub(r"\b[A-E]\b", lambda at: names[ord(at[0]) - 65], TEMPLATES[name])
    texts = TEMPLATES[name].replace("~", ""), disguised.replace("~", comment).replace("(", "( ")
    one, other = (stream_of([SubmittedFile(name, 0, text)]).tokens for text in texts)
    assert len(one) > 20
    assert one == other


def test_a_whole_program_on_one_long_line_is_still_a_copy(work):
    body = "".join(f"static int f{n}(int a) {{\n return a * {n};\n}}\n" for n in range(100))
    code = f"import java.util.*;\nclass Main {{\n{body}}}\n"
    copy = code.replace("\n", " ").replace(" a", " value")
    assert len(copy) > 3000
    assert max(scores(work, {"a/Main.java": code, "b/Main.java": copy}).values()) > 0.9


def test_starter_code_does_not_count_even_in_a_small_class(work):
    work.write({"starter/main.py": LECTURE}, "hw")
    names = ("sample-01", "sample-02", *COPIED)
    files = {f"{name}/main.py": LECTURE + CODE[name] for name in names[:2]}
    assert max(scores(work, files, starter="starter").values()) < 0.5
    files = {f"{name}/main.py": LECTURE + CODE[name] for name in names}
    assert_only_the_copy_stands_out(scores(work, files, starter="starter"))


@pytest.mark.parametrize("holders", [10, 18])
def test_code_that_much_of_the_class_shares_does_not_count(work, holders):
    names = random.Random(1).sample(sorted(CODE), holders)
    code = CODE | {name: LECTURE + CODE[name] for name in names}
    assert_only_the_copy_stands_out(scores(work, as_files(code)))


def test_many_copies_do_not_hide_each_other(work):
    ring = {f"copy{number}": CODE["sample-05"] for number in range(15)}
    found = scores(work, as_files(CODE | ring))
    assert found[frozenset({"copy0", "copy1"})] == 1


def test_an_earlier_class_is_compared_only_with_this_one(work):
    cells = [{"cell_type": "code", "source": part} for part in CODE["sample-12"].split("\n\n")]
    work.write({"ann.py": CODE["sample-05"], "old.py": CODE["sample-05"]}, "2025")
    files = {"ann.py": CODE["sample-02"], "=bob.ipynb": json.dumps({"cells": cells})}
    found = scores(work, files, "--against", "2025")
    assert len(found) == 5
    assert {pair for pair, score in found.items() if score > 0.9} == {
        frozenset({"'=bob", "2025/ann"}),
        frozenset({"'=bob", "old"}),
    }


def test_nothing_is_run_nobody_is_left_out_silently_and_reports_stay(work):
    work.suite({"cases": [{"stdout": "x"}]})
    work.write({"a.py": "print(1)", "b.py": "print(2)", "c/notes.txt": "Sorry"}, "class")
    work.grade_here("class")
    before = snapshot(work.folder / "out")
    done = work.cli("similar", "hw", "class", "-o", "out", env={"PATH": ""})
    assert "Not compared: c." in done.stdout
    after = snapshot(work.folder / "out")
    assert {path.name for path in after.keys() - before.keys()} == {"similar.html", "similar.csv"}
    assert before.items() <= after.items()
    done = work.cli("similar", "hw", "class/c", "-o", "none")
    assert (done.returncode, (work.folder / "none").exists()) == (2, False)


@pytest.mark.slow
def test_a_shared_passage_leads_to_its_partner(work, browser):
    scores(work, as_files(CODE | {"sample-12": "\n" * 200 + CODE["sample-12"]}))
    with browser.new_page() as page:
        page.goto((work.folder / "out/similar.html").as_uri())
        expect(page.locator("#b1-1")).not_to_be_in_viewport()
        page.locator("#a1-1").press("Enter")
        expect(page.locator("#b1-1")).to_be_in_viewport()
        expect(page.locator("#a1-1 + .line")).to_contain_text("def parse")
        expect(page.locator("#b1-1 + .line")).to_contain_text("def get_numbers")
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        page.set_viewport_size({"width": 340, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_line_that_is_left_over_from_common_code_is_no_copy(work):
    endings = [f"print({number})" for number in range(8)] + ["while x[0] < y: y = abs(x) + 1"] * 2
    found = scores(work, {f"s{n}.py": LECTURE + text for n, text in enumerate(endings)})
    assert max(found.values()) < 0.7
    assert "In 10 submissions, most of the code is the same" in work.read("out/similar.html")
