"""This module tests what a student is told about a wrong output."""

import random
from decimal import Decimal

import pytest
from harness import judged, kinds, shown
from hypothesis import assume, given
from hypothesis import strategies as st

from grader.core.model import Tolerance
from grader.core.text import is_invisible
from grader.judge.compare import MODES

NEAR = {"tolerance": Tolerance(Decimal("0.01"))}
# The expected output, the actual one, the kinds in order, and some of what is said.
BY_MODE = {
    "lines": [
        ("0.3", "0.30000000000000004", "number_format", "a different format"),
        ("3.14", "3.141593", "number_format", '"3.141593" where "3.14"'),
        ("1000", "1,000", "number_format", '"1,000"'),
        ("3.5", "3,5", "number_format", '"3,5"'),
        ("3.5", "3", "wrong_value", '"3" where "3.5"'),
        ("2.67", "2.66", "wrong_value", '"2.66"'),
        ("5", "-5", "wrong_value", '"-5"'),
        ("42", "Age? 41", "extra_text wrong_value", 'print "41" where "42"'),
        ("42", "Age? 42", "extra_text", '"Age?"'),
        ("1", "Pick 1-9: 7", "extra_text wrong_value", '"Pick 1-9:"'),
        ("42", "Enter a number:\n41", "extra_text wrong_value", 'On output line 2, you print "41"'),
        ("42", "Enter n: ", "extra_text missing_lines", 'is missing "42"'),
        ("Sum: 7", "Enter n: Sum: 8", "extra_text wrong_value", '"8" where "7"'),
        ("1\n2", "DEBUG i=0\n1\nDEBUG i=1\n2", "extra_text", "debugging"),
        ("Sum: 42", "41", "missing_text wrong_value", 'is missing "Sum:" at its start'),
        ("1 2 3", "1 2", "missing_text", 'stops after "2", but "3"'),
        ("ok", b"\0\0ok", "invisible_bytes", "\\x00\\x00ok"),
        ("ok", b"ok\xff", "invisible_bytes", "ok\\xff"),
        ("ok", b"o\0k", "invisible_bytes", "o\\x00k"),
        ("ok", "\x1b[1mok", "invisible_bytes", "\\x1b[1mok"),
        ("a b", "a\xa0b", "invisible_bytes", "a\\u00a0b"),
        ("a b", "a  b", "spacing", "a ␣b"),
        ("1 2 3", "123", "spacing", '"123" where "1 2 3"'),
        ("1 23", "12 3", "wrong_value", '"12 3"'),
        ("  *\n ***", "*\n ***", "spacing", "Output line 1 starts with no space where 2 spaces"),
        ("   5 a\n  10 b", "   5 a\n   9 b", "wrong_value", "On output line 2"),
        ("Ok", "ok", "letter_case", "capital"),
        ("a\nb", "a\n\nb", "blank_lines", "an extra blank line before output line 3"),
        ("1 2 3", "1\n2\n3", "line_breaks", 'no line break is expected between "1" and "2"'),
        ("n >\n0\n0\n2\nbye", "n > 0\n0\n2", "missing_lines line_breaks", 'is missing "bye"'),
        ("a\nb", "a", "missing_lines", "(it ends here)"),
        ("a\nb\nc", "a\nc", "missing_lines", '"b" (expected output line 2)'),
        ("a", "a\nb", "extra_lines", "From output line 2"),
        ("one 1\ntwo 2", "one 1\ntwo 2\none 1\ntwo 2", "extra_lines", "Output lines 3 to 4 repeat"),
        ("a", "", "no_output", "Your output: (empty)"),
        ("", "a", "extra_lines", "Nothing should be printed"),
        ("\nSum: 7", "sum: 7", "letter_case blank_lines", "Output line 1 differs in capital"),
        ("a\nB 7", "a\nb 7.0", "number_format letter_case", '"7.0" where "7"'),
        ("Sum", "\u0405um", "wrong_value", "CYRILLIC"),
        ("a\tb", "a\\tb", "wrong_value", "yours has a real backslash"),
        ("separated by 4", "seperated by 5", "spelling wrong_value", '"seperated"'),
        ("It is 4.", "It is 4", "spelling", '"." is missing after "4"'),
        ("Sum is -", "Sum is ,", "wrong_value", '"Sum is ,"'),
        ("valid", "invalid", "wrong_value", '"invalid"'),
        ("7 is prime", "7 is not prime", "wrong_value", '"7 is not prime"'),
        ("Enter an integer >", "Please enter a number >", "wrong_value", "Please enter a number"),
        (
            "one two three",
            "three two one",
            "word_order",
            "Output line 1 has the right words in reverse",
        ),
        ("CLUBS 10 6 2", "CLUBS 2 6 10", "word_order", "reverse order"),
        ("1 2 3", "1 3 2", "word_order", "another order"),
        ("a\nb\nc", "c\nb\na", "line_order", 'reverse order: output line 1 should be "a"'),
        ("10 6\nQ 10", "T 6\nQ T", "substitution", "You print T wherever 10 is expected"),
        ("10 6\n10 Q\n10", "T 6\nT Q\n10", "wrong_value", "line 2 differs too"),
        ("2\n7\n2\n7", "-2\n-7\n-2\n-7", "wrong_value", '"-2" where "2"'),
    ],
    "exact": [
        ("a\n" * 30_000, "a\n" * 29_999 + "a", "final_newline", "line 30000, must end"),
        ("a\n", "a\n\n", "blank_lines", "at the end of the output"),
        ("4.\n", "5 ", "spelling final_newline wrong_value", '"5" where "4"'),
    ],
    "words": [("CLUBS 10 6\nHEARTS 10", "HEARTS\tT\n\nCLUBS  T 6", "line_order substitution", "T")],
    "tokens": [
        ("a b c\nd", "a\nb x\nd", "wrong_value", 'On output line 2, you print "x" where "c"'),
        ("a b c", "c\nb\na", "word_order", "reverse order"),
    ],
    "unordered": [
        ("a 1\nb 2\nc 3", "c 3\nA 1\nb 5", "letter_case wrong_value", 'line 3, you print "b 5"'),
        ("a\nb", "b\n\na", "blank_lines", "Output line 2 is blank"),
        ("a\nb", "b", "missing_lines", 'is missing "a"'),
    ],
    "numbers": [
        ("16", "Pick 1-9: 17", "wrong_value", '"17" where "16"'),
        ("1.0 2 3", "so 1 2.0 4", "wrong_value", '"4" where "3"'),
        ("2.67", "avg: 2.7", "number_format", '"2.7" where "2.67"'),
        ("1 2", "1 2\ntook 3 ms", "extra_text", 'On output line 2, you go on to print "3"'),
        ("1 2 3", "1 2", "missing_text", "has 2 numbers"),
        ("5", "\x1b[31m5\x1b[0m", "invisible_bytes", "\\x1b[31m"),
    ],
    "contains": [
        ("Hello, World", "Name? Hello world\nbye", "spelling letter_case", '"," is missing'),
        ("Sum: 5", "x Sum: 6", "wrong_value", "No part of your output"),
    ],
    "regex": [("^ok$", "OK", "letter_case", "would match")],
}
ROWS = [(mode, *row) for mode, rows in BY_MODE.items() for row in rows]


@pytest.mark.parametrize(
    ("mode", "expected", "actual", "expected_kinds", "words"), ROWS, ids=lambda each: str(each)[:20]
)
def test_findings(mode, expected, actual, expected_kinds, words):
    result = judged(expected, actual, mode)
    assert kinds(result) == expected_kinds.split()
    assert words in shown(result)


def test_a_word_from_the_input_is_an_answer_and_no_misspelling():
    assert kinds(judged("Winner: Anna", "Winner: Anne")) == ["spelling"]
    assert kinds(judged("Winner: Anna", "Winner: Anne", stdin=b"Anna Anne")) == ["wrong_value"]


@pytest.mark.parametrize(
    ("expected", "actual", "streams", "words"),
    [
        ("42", "", {"stderr": b"42\n"}, "right text to the error output"),
        ("42", "n: ", {"stderr": b"42\n"}, "right text to the error output"),
        ("a\nERROR x\nb", "a\nb", {"stderr": b"ERROR x\n"}, '"ERROR x" to the error output'),
        ("a", "a\noops", {"due_stderr": b"oops"}, '"oops" to standard output'),
        ("", "oops", {"due_stderr": b"oops"}, "right text to standard output"),
    ],
)
def test_the_wrong_stream(expected, actual, streams, words):
    result = judged(expected, actual, **streams)
    assert kinds(result) == ["wrong_stream"]
    assert words in result.findings[0].message


def test_numbers_within_the_tolerance_are_not_blamed():
    assert [each.message for each in judged("1.0 2.0\n3.0", "1.001 2.5\n3", **NEAR).findings] == [
        'On output line 1, you print "2.5" where "2.0" is expected.'
    ]
    assert kinds(judged("1.0\n2.0\n3.0\n4.0", "1.001\n3.001\n4.001", **NEAR)) == ["missing_lines"]


NUMBERS = [str(number) for number in range(30_000)]
LONG = "".join(f"{number}\n" for number in NUMBERS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expected", "actual", "kind", "words"),
    [
        (LONG, LONG.replace("\n26543\n", "\n"), "missing_lines", "expected output line 26544"),
        (LONG, LONG.replace("\n", ".\n"), "spelling", "later output lines"),
        (LONG, "\n".join(NUMBERS[::-1]), "line_order", "reverse"),
        (LONG, LONG + LONG, "extra_lines", "From output line 30001"),
        (LONG, "\n".join(NUMBERS[:9000]), "missing_lines", "all that follows"),
        (LONG, " ".join(NUMBERS), "line_breaks", "On output line 1"),
        ("42\n", "debug x\n" * 90_000 + "42\n", "extra_text", "On output line 1"),
        ("42\n", "42\n" * 90_000, "extra_lines", "From output line 2"),
        ("1\n", "\n" * 900_000 + "1\n", "blank_lines", "Output line 1"),
        (" ".join(NUMBERS), " ".join(NUMBERS).replace(" 26543 ", " x "), "wrong_value", '"26543"'),
        ("10\n" * 9000, "T\n" * 9000, "substitution", "wherever"),
    ],
    ids=lambda each: each[:20],
)
def test_a_long_output_gets_the_same_reasons_in_few_words(expected, actual, kind, words):
    (finding,) = judged(expected, actual).findings
    assert finding.kind == kind
    assert words in finding.message
    assert len(finding.message) < 200


WORDS = ["Total", "average", "hearts", "result", "7", "12", "305", "4.25"]
TABLES = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), min_size=1, max_size=5)


def written(table):
    return "".join(" ".join(line) + "\n" for line in table)


def with_gap(text, rng, old, new):
    indexes = [index for index, each in enumerate(text[:-1]) if each == old]
    assume(indexes)
    index = rng.choice(indexes)
    return text[:index] + new + text[index + 1 :]


MISTAKES = {
    "final_newline": lambda text, _: text[:-1],
    "line_endings": lambda text, _: text.replace("\n", "\r\n"),
    "trailing_space": lambda text, rng: with_gap(text, rng, "\n", " \n"),
    "blank_lines": lambda text, rng: with_gap(text, rng, "\n", "\n\n"),
    "spacing": lambda text, rng: with_gap(text, rng, " ", "  "),
    "line_breaks": lambda text, rng: with_gap(text, rng, " ", "\n"),
    "invisible_bytes": lambda text, rng: with_gap(text, rng, " ", " \0"),
    "letter_case": lambda text, _: text.upper(),
    "number_format": lambda text, _: text.replace("4.25", "4.250"),
    "spelling": lambda text, _: text.replace("average", "avrage"),
}


@pytest.mark.parametrize("kind", MISTAKES)
@given(table=TABLES, seed=st.integers(0, 99))
def test_one_mistake_anywhere_gets_its_own_finding_and_no_other(kind, table, seed):
    expected = written([*table, ["average", "4.25"]])
    actual = MISTAKES[kind](expected, random.Random(seed))
    assert kinds(judged(expected, actual, "exact")) == [kind]


def respaced(text, rng):
    gaps = {" ": [" ", "\t", "   "], "\n": ["\n", " \r\n", "\n\n "]}
    return "".join(rng.choice(gaps.get(each, [each])) for each in text)


def shuffled(text, rng):
    lines = text.splitlines(keepends=True)
    return "".join(rng.sample(lines, len(lines)))


SPACES = {"spacing", "trailing_space", "blank_lines", "line_endings", "final_newline"}
FORGIVEN = {
    "lines": ({}, lambda text, _: text.replace("\n", " \r\n") + "\n", SPACES),
    "words": ({}, respaced, SPACES),
    "tokens": ({}, lambda text, _: text.replace(" ", "\n"), {*SPACES, "line_breaks"}),
    "unordered": ({}, shuffled, {"line_order"}),
    "exact": ({"ignore_case": True}, lambda text, _: text.upper(), {"letter_case"}),
    "numbers": ({}, lambda text, _: "Enter: " + text.upper(), {"letter_case", "spelling", *SPACES}),
    "contains": ({}, lambda text, _: f"Enter it\n{text}bye", {"extra_text", "extra_lines"}),
}


@pytest.mark.parametrize("mode", FORGIVEN)
@given(table=TABLES, word=st.sampled_from(WORDS), seed=st.integers(0, 99))
def test_what_the_comparison_forgives_is_never_blamed(mode, table, word, seed):
    options, change, never = FORGIVEN[mode]
    rng, table = random.Random(seed), [*table, ["7"]]
    wrong = [list(line) for line in table]
    line = rng.choice(wrong)
    line[rng.randrange(len(line))] = word
    result = judged(written(table), change(written(wrong), rng), mode, **options)
    assert not never.intersection(kinds(result))


@pytest.mark.parametrize("mode", ["lines", "words", "exact"])
@pytest.mark.parametrize(
    ("expected", "actual"), [("1 2 3", "[1, 2, 3]"), ("Sum: 5", "('Sum:', 5)")]
)
def test_printing_a_whole_list_is_one_finding(mode, expected, actual):
    [finding] = judged(expected, actual, mode).findings
    assert "a whole list or tuple" in finding.message
    assert actual in finding.message


@pytest.mark.parametrize(
    ("expected", "actual", "kind", "visible"),
    [
        (b"ok\n", b"ok \n", "trailing_space", "ok␣⏎"),
        (b"7\n", b"7", "final_newline", "7⏎"),
        (b"ok\n", b"ok\r\n", "line_endings", "ok\\r⏎"),
        (b"ok\r\n", b"ok\n", "line_endings", "ok\\r⏎"),
    ],
)
def test_invisible_differences_pass_by_default_and_are_shown_under_exact(
    expected, actual, kind, visible
):
    assert judged(expected, actual).verdict == "passed"
    result = judged(expected, actual, "exact")
    assert [finding.kind for finding in result.findings] == [kind]
    assert visible in shown(result)


PIECES = st.sampled_from(
    [b"a", b"B", b"1", b".0", b" ", b"\t", b"\r", b"\n", b"\0", b"\xff", b"? "]
)
OUTPUTS = st.lists(PIECES, max_size=12).map(b"".join)


@pytest.mark.parametrize("mode", [name for name in MODES if name != "regex"])
@given(expected=OUTPUTS, actual=OUTPUTS, index=st.integers(0, 12))
def test_every_failure_is_explained_in_printable_text(mode, expected, actual, index):
    for output in (actual, expected[:index] + actual[:1] + expected[index:]):
        result = judged(expected, output, mode)
        assert bool(result.findings) == (result.verdict != "passed")
        assert not any(map(is_invisible, shown(result).replace("\n", "")))
        if result.evidence and MODES[mode].lines:
            assert any(row.differs for row in result.evidence.diff.rows)
