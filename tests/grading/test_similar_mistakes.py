"""This module tests the hints for a known mistake that is made in a slightly different way."""

import pytest
from harness import ROOT

pytestmark = pytest.mark.slow

GRADES = (ROOT / "reference/exam-grades/grades.py").read_text()
WHOLE = "Dividing whole numbers can drop the fraction."
HINT = "Mind the sign."
NUMBERS = [5, -5, 0, -12, 7, -8, -3]
PROGRAM = "n = int(input()); print('size', {}); print('twice', {})"


@pytest.mark.parametrize("is_pack", [False, True])
@pytest.mark.parametrize(
    ("average", "rounded", "is_hinted"),
    [
        ("total // count", "round(total // count)", True),
        ("total / count", "total // count", False),
        ("rounded(total, count)", "rounded(total, count)", False),
    ],
)
def test_rounding_a_whole_quotient(work, is_pack, average, rounded, is_hinted):
    code = GRADES.replace("rounded(total, count))", f"{rounded})").replace("total / count", average)
    work.write({"a.py": code})
    if is_pack:
        assert work.cli("export", "student", "exam-grades", "-o", "pack").returncode == 0
    done = work.cli("check", "pack" if is_pack else "exam-grades", "a.py")
    assert done.returncode == 1
    assert (WHOLE in done.stdout) is is_hinted


@pytest.mark.parametrize("suite", ["hw", "pack"])
@pytest.mark.parametrize(
    ("size", "twice", "is_hinted"),
    [
        ("n", "2 * n + (n < -4)", True),
        ("n if n > -10 else 0", "2 * n", True),
        ("n", "2 * n + (n < 0)", False),
        ("n if n == -5 else max(n, 0)", "2 * n", False),
        ("n if n > -10 else -n", "2 * n", False),
    ],
    ids=["one more wrong line", "mostly the same", "never the same", "seldom", "passes one"],
)
def test_a_hint_needs_most_failures_to_be_alike(work, suite, size, twice, is_hinted):
    mistakes = [{"program": "wrong.py", "hint": HINT}]
    cases = [{"stdin": str(number)} for number in NUMBERS]
    work.suite({"reference": "right.py", "mistakes": mistakes, "cases": cases})
    right, wrong = PROGRAM.format("abs(n)", "2 * n"), PROGRAM.format("n", "2 * n")
    work.write({"hw/right.py": right, "hw/wrong.py": wrong, "a.py": PROGRAM.format(size, twice)})
    if suite == "pack":
        assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    done = work.cli("check", suite, "a.py")
    assert done.returncode == 1
    assert (HINT in done.stdout) is is_hinted
