"""This module tests loading a suite file, and the errors for a wrong one."""

import codecs
import contextlib
from decimal import Decimal

import pytest
import yaml
from harness import Workspace
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import UserError
from grader.core.model import Comparison, Limits, Tolerance

CASE = "cases:\n  - name: one\n    stdout: ok\n"


@pytest.fixture(scope="module")
def reused(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("suites"))


@pytest.mark.parametrize(
    "text", ["NO", "010", "1.10", "12:30", "2024-13-45", "0x1F", "~", "null", "on", "=", "1_000"]
)
def test_text_is_taken_as_typed(work, text):
    case = work.load(
        f"cases:\n- name: {text}\n  stdin: {text}\n  stdout: {text}\n  args: [{text[:2]}]\n"
    ).cases[0]
    assert (case.name, case.args) == (text, (text[:2],))
    assert (case.stdin, case.stdout) == (f"{text}\n".encode(), text.encode())


@pytest.mark.parametrize(
    ("typed", "read"),
    [('""', b""), ("a", b"a\n"), ('"a\\n"', b"a\n"), ("|\n    a", b"a\n"), ("|-\n    a", b"a")],
)
def test_the_final_newline_of_inline_input(work, typed, read):
    assert work.load(f"cases:\n- stdout: x\n  stdin: {typed}").cases[0].stdin == read


SAVED = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_read_the_same_however_they_were_saved(work, save):
    text = "name: Été\ncases:\n- stdin_file: in.txt\n  stdout: |\n    é 😀\n    b\n"
    work.write({"in.txt": "é\nb\n"}, "hw")
    clean = work.load(text)
    work.write({"in.txt": save("é\nb\n")}, "hw")
    assert work.load(save(text)) == clean


def test_binary_files_are_left_as_they_are(work):
    data = b"\xef\xbb\xbfa\r\n\xff"
    work.write({"data": data}, "hw")
    case = work.load("cases: [{stdin_file: data, stdout_file: data, binary: true}]").cases[0]
    assert case.stdin == case.stdout == data


def test_the_nearest_setting_wins(work):
    first, second, third = work.load(
        """
        compare: {mode: words, ignore_case: true}
        limits: {time: 500ms, output: 64KB}
        groups:
          g: {compare: {tolerance: 0.5}, limits: {time: 3s}}
        cases:
          - {stdout: a}
          - {stdout: a, group: g}
          - {stdout: a, group: g, compare: exact, limits: {memory: 1GB}}
        """
    ).cases
    half = Tolerance(Decimal("0.5"), Decimal("0.5"))
    assert (first.compare, first.limits) == (Comparison("words", True), Limits(0.5, output=65536))
    assert (second.compare, second.limits.time) == (Comparison("words", True, half), 3)
    assert (third.compare, third.limits) == (Comparison("exact"), Limits(3, 1 << 30, 65536))


def test_aliases_and_merges(work):
    cases = work.load("cases:\n- &a {name: a, stdout: x, points: 2}\n- {<<: *a, name: b}").cases
    assert [(case.name, case.points) for case in cases] == [("a", 2), ("b", 2)]


PYRAMID = "cases:\n  - stdout: |{}\n        #\n       ###\n      #####\n"
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{f'*a{level}, ' * 10}]\n" for level in range(9)
)
WRONG = {
    "unknown key": (CASE + "    stdn: 1\n", 4, '"stdn"', 'Did you mean "stdin"'),
    "another grader's key": (CASE + "    input: 1\n", 4, '"input"', 'Did you mean "stdin"'),
    "repeated key": (CASE + "    stdout: no\n", 4, "also on line 3", "Remove one"),
    "repeated name": (CASE + "  - {name: one, stdout: a}\n", 4, "also on line 2", "of its own"),
    "tab": ("cases:\n\t- stdout: a\n", 2, "tab", "with spaces"),
    "missing input": (CASE + "    stdin_file: no.txt\n", 4, "does not exist", "relative"),
    "missing reference": (CASE + "reference: no.py\n", 4, "does not exist", "relative"),
    "empty": ("", 1, "no cases", "cases:"),
    "no cases": ("name: x\ncases: []\n", 2, "no cases", "cases:"),
    "a list": ("- stdout: a\n", 1, "no cases", "cases:"),
    "nothing expected": (CASE + "  - stdin: 1\n", 4, "expects nothing", "reference"),
    "dropped rows": (PYRAMID.format(""), 4, "drop it as a comment", '"|2"'),
    "stars": (PYRAMID.format("").replace("#", "*"), 4, "indented less", '"|2"'),
    "dropped text": ("cases:\n- stdout: item #1\n", 2, "comment", "quotes"),
    "joined lines": ("cases:\n- stdout:\n    a\n    b\n", 2, "join", "stdout: |"),
    "colon": ("cases:\n- stdout: Enter: 5\n", 2, "not valid YAML", "quotes"),
    "comma": ("cases:\n- {stdin: 1,000, stdout: 1,000}\n", 2, "comma", "quotes"),
    "no space": ("cases:\n- stdout:a\n", 2, '"stdout:a"', "space after"),
    "no-break space": ("name:\xa0x\n" + CASE, 1, "looks like a space", "ordinary"),
    "no value": ("reference: suite.yaml\ncases:\n- stdout:\n", 3, "no value", 'stdout: ""'),
    "list as text": ("cases:\n- stdout: [1, 2]\n", 2, "a list", "quotes"),
    "open quote": ('cases:\n- stdout: "a\n- stdout: b\n', 2, "not valid YAML", "closing quote"),
    "mode": (CASE + "compare: word\n", 4, '"word"', 'Did you mean "words"'),
    "pattern": ("compare: regex\ncases:\n- stdout: a(\n", 3, "regular expression", "backslash"),
    "points": (CASE + "    points: -1\n", 4, '"-1"', "from 0 up"),
    "no processes": (CASE + "limits: {processes: 0}\n", 4, "itself is a process", "1 or more"),
    "build in a case": (CASE + "    limits: {build: 9s}\n", 4, "built once", "top of the suite"),
    "limit": (CASE + "limits: {memory: 256}\n", 4, "not a limit", "256MB"),
    "exit": (CASE + "    exit: 256\n", 4, "exit status", "255"),
    "args": (CASE + "    args: a b\n", 4, "list", "[a, b]"),
    "group": (CASE + "    group: cor\ngroups: {core: {}}\n", 4, '"cor"', 'mean "core"'),
    "circle": (CASE + "groups:\n  a: {needs: [a]}\n", 5, "a needs a", "Remove"),
    "language": (CASE + "languages: [pyton]\n", 4, '"pyton"', 'mean "python"'),
    "format": ("format: 2\nnew_key: 1\n" + CASE, 1, "format 1", "newer"),
    "not UTF-8": (CASE.encode() + b"name: caf\xe9\n", 4, "not UTF-8", "Save it again"),
    "too many cases": ("cases:\n" + "- {}\n" * 10_001, 10_002, "10,000", "Split"),
    "too many nodes": (ALIAS_BOMB, 7, "million nodes", "aliases"),
    "too large": (CASE + "#" * (16 << 20), None, "16 MB", "stdin_file"),
    "too deep": ("cases: " + "[" * 600, 1, "nested", "brackets"),
    "own alias": ("cases: &a [*a]\n", 1, "anchor", "quotes"),
}


@pytest.mark.parametrize(("text", "line", "cause", "fix"), WRONG.values(), ids=WRONG)
def test_a_wrong_suite_is_refused_with_line_cause_and_fix(work, text, line, cause, fix):
    with pytest.raises(UserError) as raised:
        work.load(text)
    error = raised.value
    assert (error.location.path.name, error.location.line) == ("suite.yaml", line)
    assert cause in error.cause
    assert fix in error.fix


def test_the_suggested_fix_for_an_indented_first_line_works(work):
    assert work.load(PYRAMID.format("2")).cases[0].stdout == b"  #\n ###\n#####\n"


def test_real_comments_after_a_block_are_allowed(work):
    text = "cases:\n  - stdout: |\n      a\n    # why\n    points: 2\n  # next\n  - stdout: b\n"
    assert [case.stdout for case in work.load(text).cases] == [b"a\n", b"b"]


@given(
    text=st.just(" *\n**\n") | st.text(" *#a:-'\"\\\té\n", max_size=15),
    style=st.sampled_from([None, "|", '"', "'"]),
)
def test_text_that_was_written_to_a_suite_is_read_back(reused, text, style):
    written = yaml.safe_dump({"cases": [{"stdout": text}]}, default_style=style, allow_unicode=True)
    assert reused.load(written).cases[0].stdout == text.encode()


FRAGMENTS = [
    *("cases:", "groups:", "stdout:", "compare:", "limits:", "languages:", "needs:", "<<:"),
    *("\n", "\n  ", "\n- ", " ", "\t", "[", "]", "{", "}", ",", "|", "#", "&a ", "*a", "a", "'"),
    *('"', "\\", "!", "---", "?", "é", "\0", "1"),
]


@given(st.sampled_from(["", CASE]), st.lists(st.sampled_from(FRAGMENTS), max_size=12))
def test_any_text_either_loads_or_raises_a_user_error(reused, start, fragments):
    with contextlib.suppress(UserError):
        assert reused.load(start + "".join(fragments)).cases
