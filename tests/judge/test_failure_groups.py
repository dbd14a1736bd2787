"""This module tests how failures are grouped, across a class and within one submission."""

import html
import json
import re
from decimal import Decimal

import pytest
from harness import Workspace, judged, zipped
from hypothesis import given
from hypothesis import strategies as st

from grader.core.model import Comparison, Tolerance
from grader.judge.explain.signature import signatures_match

NUMBERS = [5, -5, 0, -12, 7, 8]
SUITE = {
    "compare": "numbers",
    "cases": [
        {"name": f"case {number}", "stdin": str(number), "stdout": str(abs(number))}
        for number in NUMBERS
    ],
}
KEEPS_SIGN = "print scalar <STDIN>"
CLASS = {
    "a.pl": KEEPS_SIGN,
    "b.sh": 'read n; echo "Your number: $n.0"',
    "c d.py": "print('so', input())",
    "e.pl": "$n = <STDIN>; print $n < 0 ? 0 : $n",
    "f.py": "print(max(0, int(input())))",
    "right.pl": "print abs <STDIN>",
    "name.py": "print(oops)",
    "index.py": "print([][0])",
    "unbuilt.py": "def (",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("clusters"))
    return work, work.grade_class(CLASS, SUITE)


@pytest.mark.slow
def test_groups_follow_the_comparison_and_a_pasted_hint_reaches_its_group(graded):
    work, done = graded
    results = json.loads(work.read("out/results.json"))
    groups = [each["submissions"] for each in results["clusters"]]
    assert groups == [["a", "b", "c d"], ["e", "f"], ["index"], ["name"]]
    assert results["clusters"][0]["cases"] == ["case -5", "case -12"]
    assert results["clusters"][2]["summary"] == "a crash (IndexError)"
    assert results["suspect_cases"] == []
    assert "a, b and c d" in done.stdout
    entries = re.findall(
        r'<pre class="command screen-only">(.*?)</pre>', work.read("out/index.html"), re.S
    )
    assert entries[0].split()[:3] == ["-", "program:", "../class/a.pl"]
    pasted = "".join(f"{html.unescape(entry)} {number}\n" for number, entry in enumerate(entries))
    text = f"compare: numbers\ncases: {json.dumps(SUITE['cases'])}\nmistakes:\n{pasted}"
    before = work.scores()
    assert work.grade_class({}, text).returncode == 0
    assert work.scores() == before
    for name, submission in work.submissions().items():
        findings = [each for case in submission["cases"] for each in case["findings"]]
        given = {int(each["message"][-1]) for each in findings if each["kind"] == "known_mistake"}
        assert given == {number for number, group in enumerate(groups) if name in group}
    assert work.read("out/index.html").count("has a hint") == 4


@pytest.mark.slow
def test_an_example_in_an_archive_is_to_be_copied_out(work):
    work.suite(SUITE)
    work.write({"class.zip": zipped({"a.pl": KEEPS_SIGN, "b.pl": KEEPS_SIGN})})
    shown = work.cli("grade", "hw", "class.zip", "-o", "out").stdout
    assert "copy a.pl from the archive" in shown
    assert "- program: a.pl" in shown


def test_a_case_on_which_most_agree_against_the_suite_is_flagged(work):
    cases = [{"name": "typo", "stdin": "-5", "stdout": "6"}, {"stdin": "3", "stdout": "3"}]
    files = {f"{name}.pl": "print abs <STDIN>" for name in "abc"} | {"d.pl": KEEPS_SIGN}
    done = work.grade_class(files, {"cases": cases})
    suspects = json.loads(work.read("out/results.json"))["suspect_cases"]
    assert suspects == [{"name": "typo", "submissions": ["a", "b", "c"]}]
    for report in (done.stdout, work.read("out/index.html")):
        assert "3 of the 4 programs that ran agree" in report
    assert "agree" not in work.read("out/students/a.html")


def test_many_cases_that_fail_the_same_way_are_explained_once(work):
    cases = [{"stdin": str(n), "stdout": f"Total {n}", "hint": f"Hint {n // 8}."} for n in range(9)]
    work.suite({"cases": [*cases, {"name": "other", "stdin": "1", "stdout": "Totl 2"}]})
    work.write({"a.pl": "print 'Totl ', <STDIN>"})
    shown = work.cli("check", "--all", "hw", "a.pl", "-o", "out").stdout
    advice, _, shown = shown.partition("✗")
    assert "and 8 more cases like it" in advice
    assert shown.count("spells a word") == 1
    assert shown.count("To repeat") == 2
    assert "8 more cases fail in the same way" in shown
    assert "Hint 1." in shown
    assert work.read("out/junit.xml").count('message="Wrong output: Output line 1 spells') == 9


OPTIONS = {
    "lines": {"ignore_case": True},
    "words": {"tolerance": Tolerance(Decimal("0.05"))},
    "tokens": {"ignore": ("x",)},
    "unordered": {},
    "exact": {},
}
OUTPUTS = st.lists(st.sampled_from(["a", "A", "x", "1 ", "2 ", "2.01 ", " ", "\n"]), max_size=5)


@pytest.mark.slow
@pytest.mark.parametrize("mode", OPTIONS)
@given(one=OUTPUTS.map("".join), other=OUTPUTS.map("".join))
def test_signatures_match_exactly_when_one_output_would_pass_for_the_other(mode, one, other):
    for second in (other, one.upper(), one + " \n", one.replace("2 ", "2.01 ")):
        signatures = [
            judged("due 9", text, mode, **OPTIONS[mode]).signature for text in (one, second)
        ]
        would_pass = judged(one, second, mode, **OPTIONS[mode]).verdict == "passed"
        assert signatures_match(*signatures, Comparison(mode, **OPTIONS[mode])) == would_pass
