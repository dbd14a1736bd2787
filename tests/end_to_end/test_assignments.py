"""This module tests the suites of the bundled assignments on right and wrong programs."""

import pytest
from harness import ROOT, need, prepare, said
from msgspec.structs import replace

from grader.core import bundled
from grader.suite.load import find_suite, load_suite

pytestmark = pytest.mark.slow
RIGHT = sorted(
    path for path in ROOT.glob("reference/*/samples/right_*") if "bridge" not in str(path)
)


@pytest.mark.parametrize("name", bundled.suites())
def test_every_bundled_suite_passes_verify(work, name):
    need("gcc", "g++", "javac")
    done = work.cli("verify", name)
    assert done.returncode == 0, done.stdout
    marks = [line[0] for line in done.stdout.splitlines()[2:-2]]
    assert set(marks) == {"✓"}, done.stdout  # Advice has another mark.
    assert "✓ Mistakes" in done.stdout, done.stdout
    suite = load_suite(find_suite(name))
    assert all(each.hint for each in suite.mistakes)
    assert (suite.path.parent / "README.md").is_file()


@pytest.mark.parametrize("sample", RIGHT, ids=lambda path: f"{path.parts[-3]}/{path.name}")
def test_every_right_sample_gets_full_marks(work, sample):
    need("gcc", "g++", "node")
    suite = load_suite(find_suite(sample.parts[-3]))
    grade = work.grade_prepared(sample, prepare(suite, work.session))
    assert grade.score == grade.max_score


def grade_edited(work, name, code, case_name, *edits):
    """Apply the edits to the code, and return its result for one case of a bundled suite."""
    for old, new in edits:
        assert old in code
        code = code.replace(old, new)
    suite = load_suite(find_suite(name))
    cases = tuple(
        replace(case, input_validator=None) for case in suite.cases if case.name == case_name
    )
    prepared = prepare(replace(suite, cases=cases, mistakes=()), work.session)
    path = work.write({"main.py": code}, "sample")
    return work.grade_prepared(path, prepared).cases[0]


@pytest.mark.parametrize(
    ("name", "case", "old", "new"),
    [
        ("blackjack", "asked at 21 too", "total(hand) <= LIMIT and", "total(hand) < LIMIT and"),
        ("blackjack", "a push", '"Hit? (y/n) "', '"Hit? (y/n)\\n"'),
        ("blackjack", "a push", '"Hit? (y/n) "', '"Hit? (y/n)"'),
        ("blackjack", "anything else asks again", 'answer in ("y", "yes")', 'answer[:1] == "y"'),
        ("blackjack", "answers in any case", '("n", "no")', '("n",)'),
        ("blackjack", "a shuffled deck", " or shuffled_deck()", ""),
        ("blackjack", "the dealer draws on 15", "STANDS = 16", "STANDS = 15"),
        ("blackjack", "the dealer draws several", "while total(hand) < D", "if total(hand) < D"),
        ("blackjack", "a push at 21", "dealer > LIMIT", "dealer >= LIMIT"),
        ("blackjack", "asked at 21 too", "low + 10 <= LIMIT", "low + 10 < LIMIT"),
        ("blackjack", "two aces", "return low + 10", "return low + 10 * hand.count('A')"),
        ("exam-grades", "a whole average still has decimals", "count:.2f", "count"),
        ("exam-grades", "three grades", ".2f", ".1f"),
        ("exam-grades", "101 and -2 are ignored", "<= 100", "<= 101"),
        ("exam-grades", "a 0 alone is a grade", "if grades:", "if sum(grades):"),
        ("exam-grades", "less than a half goes down", "2 * total + count", "2 * total + count + 2"),
        ("rotate", "all the way round", "int(k))", "min(int(k), len(words) - 1))"),
        ("rotate", "the second file is there already", "sys.argv[1]", '"in.txt"'),
    ],
)
def test_a_program_that_breaks_one_rule_is_caught(work, name, case, old, new):
    reference = load_suite(find_suite(name)).reference.path.read_text()
    assert grade_edited(work, name, reference, case, (old, new)).verdict.is_failure


@pytest.mark.parametrize(
    ("route", "words"),
    [
        ("EW" * 15 + "S\\n E", ""),
        ("SEWE", ""),
        ("EW" * 16 + "SE", "34 moves, and 32 is the most"),
        ("SEW", "ends at row 3, column 1"),
        ("ES", "Move 2 walks into a wall"),
        ("NSSE", "Move 1 walks into a wall"),
        ("se", "only the moves"),
    ],
)
def test_the_maze_checker_enforces_each_rule(work, route, words):
    case = grade_edited(work, "maze", f"print('{route}')", "a dead end")
    assert case.score == (not words)
    assert words in said(case)


@pytest.mark.parametrize(("idle_turns", "score"), [(15, 1), (16, 0)])
def test_the_blind_maze_allows_16_n_squared_steps(work, idle_turns, score):
    steps = f"['left'] * 4 * {idle_turns} + ['left', 'go', 'left', 'go']"
    code = f"for step in {steps}: input(); print(step)\ninput()"
    assert grade_edited(work, "maze-blind", code, "a dead end").score == score
