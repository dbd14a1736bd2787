"""This module tests what each comparison mode accepts."""

from decimal import Decimal
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import GraderFault
from grader.core.model import Comparison, Tolerance
from grader.judge.compare import MODES, compare, patterns

LITERAL_MODES = [name for name, mode in MODES.items() if not mode.takes_pattern]
OUTPUTS = st.text("ab1.-e \t\r\n", max_size=20)


def passes(mode, expected, actual, tolerance=None, **options):
    if isinstance(tolerance, str):
        tolerance = Tolerance(Decimal(tolerance), Decimal(tolerance))
    comparison = Comparison(mode, tolerance=tolerance, **options)
    return compare(expected.encode(), actual.encode(), comparison) is None


@pytest.mark.parametrize(
    ("mode", "expected", "right", "wrong"),
    [
        ("lines", "ok\n", ["ok \n", "ok", "ok\r\n", "ok\n\n\n"], [" ok\n", "\nok\n", "ok\xa0\n"]),
        ("lines", "a\r\n\r\nb", ["a\n\nb\n"], ["a\nb\n", "a\n\nb\nc\n"]),
        ("exact", "ok\n", ["ok\n"], ["ok", "ok \n", "ok\r\n", "ok\n\n"]),
        ("words", "a b\nc\n", ["\n a\tb\n\nc"], ["a\nb c\n", "ab\nc\n", "a b\n"]),
        ("tokens", "a b\nc\n", ["a\nb c"], ["a c b", "a b", "a b c d"]),
        ("unordered", "a\nb\nb\n", ["b\na \nb"], ["a\nb\n", "a\na\nb\n", "a\nb\nb\nb\n"]),
        ("numbers", "16\n", ["Pick 1-9: 16", "16.0", "is 16."], ["16 17", "-16", "116", "16 nan"]),
        ("numbers", "1 -2\n", ["x=1, y=-2"], ["-2 1", "1 2", "-2"]),
        ("numbers", "no grades\n", ["Grades? no grades"], ["anything", "0"]),
        ("contains", "b c\n", ["a b c d", "b c"], ["b  c", "B c"]),
        ("contains", "a\nb\n", ["x a\r\nb y"], ["a b"]),
        ("regex", r"^sum \d+$" + "\n", ["go\r\nsum 12\r\n"], ["sum x", "a sum 1"]),
    ],
)
def test_each_mode(mode, expected, right, wrong):
    assert [actual for actual in right + wrong if passes(mode, expected, actual)] == right


@pytest.mark.parametrize("mode", MODES)
class TestEveryMode:
    def test_when_nothing_is_expected_only_silence_passes(self, mode):
        assert passes(mode, "", "")
        assert not passes(mode, "", "x\n")

    def test_silence_fails_when_something_is_expected(self, mode):
        assert not passes(mode, "7\n", "")

    def test_ignore_case(self, mode):
        assert not passes(mode, "Été\n", "éTÉ\n")
        assert passes(mode, "Été\n", "éTÉ\n", ignore_case=True)

    def test_ignore(self, mode):
        assert not passes(mode, "12\n", "1<x>2\n")
        assert passes(mode, "12\n", "1<x>2\n", ignore=("<.*?>",))


@pytest.mark.parametrize("mode", LITERAL_MODES)
class TestEveryLiteralMode:
    @given(output=st.binary(max_size=40))
    def test_an_output_equals_itself(self, mode, output):
        assert compare(output, output, Comparison(mode)) is None

    def test_ignored_text_is_removed_from_both_sides(self, mode):
        assert passes(mode, "at 10:00 ok 1\n", "at 11:30 ok 1\n", ignore=(r"\d+:\d+",))

    def test_tolerance(self, mode):
        assert not passes(mode, "x 0.3 y\n", "x 0.30000000000000004 y\n")
        assert passes(mode, "x 0.3 y\n", "x 0.30000000000000004 y\n", "1e-9")
        assert passes(mode, "x 0.5 y\n", "x 0.51 y\n", "0.01")
        assert not passes(mode, "x 0.5 y\n", "x 0.511 y\n", "0.01")

    @pytest.mark.parametrize("actual", ["nan", "-nan", "inf", "NaN", "1e99999999999999999999"])
    def test_nan_and_infinity_fail_at_any_tolerance(self, mode, actual):
        assert not passes(mode, "2.5\n", f"{actual}\n", "1e99")


def test_a_tolerance_can_be_only_absolute_or_only_relative():
    absolute, relative = Tolerance(absolute=Decimal("0.01")), Tolerance(relative=Decimal("0.01"))
    assert passes("lines", "71.67", "71.68", absolute)
    assert not passes("lines", "1000", "1001", absolute)
    assert passes("lines", "1000", "1001", relative)
    assert not passes("lines", "0", "0.001", relative)


def test_large_integers_are_compared_exactly():
    assert not passes("numbers", "9007199254740993", "9007199254740992")


def test_different_stray_bytes_differ():
    assert compare(b"\xff", b"\xfe", Comparison())


@given(OUTPUTS, OUTPUTS)
def test_the_modes_agree_with_their_plain_definitions(expected, actual):
    def lines(text):
        return [line.rstrip() for line in text.rstrip().split("\n")]

    definitions = {
        "exact": str,
        "lines": lines,
        "words": lambda text: [line.split() for line in text.split("\n") if line.split()],
        "tokens": str.split,
        "unordered": lambda text: sorted(lines(text)),
    }
    for other in (actual, expected + actual[:1], actual[:1] + expected):
        for mode, essence in definitions.items():
            assert passes(mode, expected, other) == (essence(expected) == essence(other))


ROWS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=4, max_size=4)


@given(ROWS, ROWS)
def test_unordered_finds_a_pairing_within_tolerance_whenever_there_is_one(wanted, found):
    exists = any(
        all(
            abs(a - c) <= 1 and abs(b - d) <= 1
            for (a, b), (c, d) in zip(wanted, order, strict=True)
        )
        for order in permutations(found)
    )
    expected, actual = ("".join(f"{a} {b}\n" for a, b in rows) for rows in (wanted, found))
    assert passes("unordered", expected, actual, Tolerance(absolute=Decimal(1))) == exists


def test_a_pattern_that_hangs_is_not_the_students_fault(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)
    with pytest.raises(GraderFault, match="pattern"):
        passes("regex", r"^(a|aa)+$", "a" * 200 + "b")
