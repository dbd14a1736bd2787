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
