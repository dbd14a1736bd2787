"""This module tests that `grader verify` finds each flaw of a suite."""

import pytest
from harness import need

FILES = {
    "abs.pl": "print abs <STDIN>",
    "echo.pl": "print <STDIN>",
    "broken.pl": "my $x = ;",
    "random.pl": "print int rand 1e9",
    "slow.pl": "do { 1 for 1..1e5 } while (times)[0] < 0.3; print 5",
    "large.py": "held = b'x' * (40 << 20); print(5)",
    "test_slow.py": "import large, time\ndef test_it():\n    end = time.process_time() + 0.3\n"
    "    while time.process_time() < end: pass",
    "gen.pl": "print $ARGV[0] % 200 - 100, $/",
    "valid.pl": "<STDIN> =~ /^-?\\d+$/ or die qq(No number.\\n)",
}
GOOD = """reference: abs.pl
validator: valid.pl
mistakes:
  - {program: echo.pl, hint: Mind the sign.}
cases:
  - {stdin: -5, stdout: 5}
  - {stdin: seven, validator: ""}
  - generate: {program: gen.pl, count: 3}
"""
ONE_CASE = "cases:\n- stdin: -5\n"


def verify(work, text, *flags):
    work.write(FILES, "hw")
    work.suite(text)
    return work.cli("verify", "hw", *flags)


def test_a_good_suite_passes_every_check(work):
    done = verify(work, GOOD, "--mutate")
    assert (done.returncode, done.stdout.count("✓")) == (0, 6)
    assert "found nothing to change" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD.replace("stdout: 5", "stdout: 6"), 'yaml:6: the reference fails the case "case 1"'),
        (GOOD.replace("abs.pl", "broken.pl"), "yaml:1: the reference broken.pl cannot be run"),
        (
            f"reference: random.pl\n{ONE_CASE}",
            "yaml:3: the reference does not give the same result",
        ),
        (f"reference: slow.pl\nlimits: {{time: 0.5s}}\n{ONE_CASE}", "that its time limit allows"),
        (f"reference: large.py\nlimits: {{memory: 70MB}}\n{ONE_CASE}", "its memory limit allows"),
        (
            "reference: large.py\nlimits: {time: 0.5s}\ncases: [tests: test_slow.py]",
            'on "test_it", the reference needs',
        ),
        (GOOD.replace(', validator: ""', ""), 'refuses the input of "case 2".\n      No number.'),
        (GOOD.replace("gen.pl", "random.pl"), "yaml:8: the generator random.pl gives different"),
        (GOOD.replace("gen.pl", "valid.pl"), "yaml:8: the generator valid.pl fails"),
        (GOOD.replace("echo.pl", "abs.pl"), "yaml:4: the mistake abs.pl passes every case"),
        (GOOD.replace("echo.pl", "broken.pl"), "yaml:4: the mistake broken.pl cannot be run"),
    ],
    ids=lambda each: "" if "cases" in each else each[:40],
)
def test_each_flaw_is_found_with_its_line(work, text, words):
    done = verify(work, text)
    assert (done.returncode, done.stdout.count("Fix: ")) == (1, 1)
    assert words in done.stdout
    assert "has 1 flaw" in done.stdout


def test_verify_says_what_it_skips_without_a_reference(work):
    done = verify(work, "cases: [stdout: 1]", "--mutate")
    assert done.returncode == 0
    assert "no reference" in done.stdout


def test_a_missing_toolchain_is_no_flaw_of_the_suite(work):
    work.write({"a.lost": "x"}, "hw")
    languages = "languages: {lost: {extensions: .lost, run: 'no-such-tool {main}'}}"
    assert verify(work, f"{languages}\nreference: a.lost\n{ONE_CASE}").returncode == 3


@pytest.mark.slow
def test_a_surviving_mutant_comes_with_a_case_that_kills_it(work):
    need("gcc")
    work.write(
        {
            "a.c": 'int main() { int n; scanf("%d", &n);\nputs(n < 3 ? "a" : "b"); }',
            "near.pl": "print $ARGV[0] % 7 + ($ARGV[1] > 1 ? 0 : 10), $/",
        },
        "hw",
    )
    text = "reference: a.c\ncases:\n  - stdin: 0\n  - generate: {program: near.pl, count: 1}\n"
    done = verify(work, text, "--mutate")
    assert done.returncode == 0
    assert "catch 1 of 4" in done.stdout
    assert '+ puts(n <= 3 ? "a" : "b"); }' in done.stdout
    pasted = done.stdout.partition("paste this under cases:\n")[2].partition("\n\n")[0]
    assert "catch 4 of 4" in verify(work, text + pasted + "\n", "--mutate").stdout


def said(done):
    return " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("keys", "limit"),
    [
        ("stdout_file: long.txt", "limits.output to 21MB"),
        ("stdout: '', output_files: {out.txt: {file: long.txt}}", "limits.output to 21MB"),
        ("generate: {inputs: [{stdout: 1}, {stdout_file: long.txt}]}", "limits.output to 21MB"),
        ("stdout: abcdef, stderr: abcdef, limits: {output: 10B}", "limits.output to 1MB"),
        (
            "output_files: {out.txt: {file: long.txt}}, limits: {output: 30MB, disk: 9MB}",
            "limits.disk to 21MB",
        ),
    ],
    ids=["stdout", "file", "listed input", "both streams", "disk"],
)
def test_an_expected_output_over_its_limit_is_a_flaw(work, keys, limit):
    work.write({"long.txt": "1\n" * (5 << 20)}, "hw")
    done = verify(work, f"cases:\n- {{{keys}}}")
    assert done.returncode == 1
    assert 'suite.yaml:2: the case "case 1" expects' in done.stdout
    assert f"Fix: Raise {limit} or more." in done.stdout


def test_nobody_is_graded_on_an_output_over_its_limit_until_the_limit_is_raised(work):
    work.write({"long.txt": "x" * (10 << 20)}, "hw")
    suite, ann = "cases: [stdout_file: long.txt]", {"ann/a.pl": "print 'x' x (10 << 20)"}
    graded = work.grade_class(ann, suite)
    for done in (graded, work.cli("export", "gradescope", "hw", "-o", "out")):
        assert done.returncode == 2
        assert "expects 10 MB of output, and limits.output is 8 MB" in done.stderr
    assert not (work.folder / "out/results.json").exists()
    tight = verify(work, f"limits: {{output: 10MB}}\n{suite}")
    assert tight.returncode == 0
    assert "Little room is left" in tight.stdout
    work.grade_class(ann, f"limits: {{output: 10MB}}\n{suite}")
    assert work.scores() == {"ann": 1}


def test_a_checker_may_accept_less_than_a_long_answer(work):
    work.write({"long.txt": "x" * 3000, "check.sh": "grep -qx ok && exit 42; exit 43"}, "hw")
    text = "limits: {output: 1KB}\ncompare: {checker: check.sh}\ncases: [stdout_file: long.txt]"
    done = verify(work, text)
    assert done.returncode == 0
    assert "limits.output is 1 KB" in said(done)
    assert work.grade({"a.sh": "echo ok"}, text).score == 1


def test_a_reference_that_is_stopped_names_the_limit(work):
    work.write({"long.pl": "print 'x' x (10 << 20)"}, "hw")
    assert "Fix: Raise limits.output" in verify(work, f"reference: long.pl\n{ONE_CASE}").stdout
    assert "Fix: Raise limits.output" in work.cli("check", "hw", "hw/abs.pl").stderr


FUNCTIONS = """
import bisect
def insert_sorted(xs, x): bisect.insort(xs, x)
def find(xs, x): return xs.index(x) if x in xs else None
def show(xs):
    for x in xs: print(x)
"""
IN_PLACE, FOUND = "insert_sorted([1, 5], 3)", {"call": "find([1], 1)"}


@pytest.mark.parametrize(
    ("cases", "status", "is_mentioned"),
    [
        ([{"call": IN_PLACE}], 1, True),
        ([{"call": IN_PLACE}, FOUND], 1, True),
        ([{"stdin": "1"}], 1, True),
        ([{"call": IN_PLACE, "returns": "None"}], 0, True),
        ([{"call": "find([1], 2)"}, FOUND], 0, True),
        ([{"call": "find([1], 2)", "returns": "None"}, FOUND], 0, False),
        ([{"call": "show([])"}, {"call": "show([1])"}], 0, False),
        ([{"stdin": "1"}, {"call": "show([1])"}], 0, False),
        ([{"call": "(xs := [1, 5], insert_sorted(xs, 3))[0]"}], 0, False),
    ],
)
def test_a_case_that_an_empty_body_passes_is_reported(work, cases, status, is_mentioned):
    work.write({"lists.py": FUNCTIONS}, "hw")
    done = verify(work, {"reference": "lists.py", "languages": ["python"], "cases": cases})
    assert done.returncode == status
    assert ('case "case 1" checks nothing' in said(done)) == is_mentioned


def test_the_suggested_call_tells_an_empty_body_from_a_right_one(work):
    work.write({"lists.py": FUNCTIONS}, "hw")
    suite = {"reference": "lists.py", "cases": [{"call": "(xs := [1], insert_sorted(xs, 3))[0]"}]}
    assert work.grade({"a.py": FUNCTIONS}, suite).score == 1
    assert work.grade({"a.py": "def insert_sorted(xs, x): pass"}, suite).score == 0


def test_a_language_that_cannot_be_called_is_mentioned(work):
    cases = "cases: [{call: f(), returns: 1}, {stdout: 1}]"
    done = verify(work, f"languages: [python, perl, shell]\n{cases}")
    assert done.returncode == 0
    assert "allows Perl and Shell, in which even a right program fails 1 case" in said(done)
    assert "list only Python" in said(done)
    assert "allows" not in verify(work, f"languages: [python]\n{cases}").stdout


def test_an_input_with_no_final_newline_is_mentioned(work):
    work.write(
        {"open.txt": "2 3", "ended.txt": "2 3\n", "data.bin": "2\0", "g.pl": "print 1"}, "hw"
    )
    cases = [{"name": name, "stdin_file": name} for name in ("open.txt", "ended.txt", "data.bin")]
    cases += [{"name": "typed", "stdin": "2 3"}, {"name": "No newline", "stdin_file": "open.txt"}]
    cases += [{"name": "made", "generate": {"program": "g.pl", "count": 1}}]
    done = verify(work, {"reference": "echo.pl", "cases": cases})
    assert done.returncode == 0
    assert 'The input of "open.txt" and "made" has no final newline' in said(done)
