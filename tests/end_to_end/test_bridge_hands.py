"""This module tests the demo's verdicts, and that its suite covers each rule of the statement."""

import json

import pytest
from harness import ROOT, Workspace, need, prepare
from msgspec.structs import replace

from grader.suite.load import find_suite, load_suite

pytestmark = pytest.mark.slow
RIGHT = ["right_c", "right_cpp", "right_java", "right_javascript", "right_python"]
# Each sample's only kind of failure, a case that shows it, and one that it passes.
WRONG = {
    "ten_as_t": ("wrong_output", "one hand", "no tens"),
    "ten_as_t_javascript": ("wrong_output", "one hand", "no tens"),
    "ascending_ranks": ("wrong_output", "one hand", "empty input"),
    "suits_reversed": ("wrong_output", "one hand", "empty input"),
    "table_not_cleared": ("wrong_output", "two hands", "the same hand twice"),
    "first_hand_only": ("wrong_output", "two hands", "one hand"),
    "last_hand_twice": ("wrong_output", "one hand", "empty input"),
    "void_suit_left_out": ("wrong_output", "a void suit", "two hands"),
    "ten_sorted_as_text": ("wrong_output", "one hand", "no tens"),
    "column_13": ("wrong_output", "aces and twos", "empty input"),
    "report_on_empty_input": ("wrong_output", "empty input", "many hands"),
    "duplicates_accepted": ("wrong_output", "a duplicate", "a bad card"),
    "stops_at_bad_line": ("wrong_output", "hands after bad lines", "a bad card"),
    "checks_nothing": ("wrong_output", "a bad card", "many hands"),
    "crashes": ("crashed", "blank lines", "one hand"),
    "loops": ("timeout", "empty input", "one hand"),
}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    need("gcc", "g++", "javac", "node")
    work = Workspace(tmp_path_factory.mktemp("demo"))
    done = work.cli("demo")
    assert done.returncode == 0
    assert "reports/demo/index.html" in done.stdout
    check_the_class_to_mark(work)
    return work.submissions("reports/demo")


def check_the_class_to_mark(work):
    results = json.loads(work.read("reports/demo/review/results.json"))
    shared = [(each["summary"], len(each["submissions"])) for each in results["causes"][:2]]
    assert shared == [("0 instead of -1", 7), ("The program does not compile: expected ':'", 4)]
    assert sum(each["complete"] for each in results["submissions"]) == 5
    assert work.read("reports/demo/review/similar.csv").split()[1].startswith("sample-05,sample-12")


def test_the_demo_gives_every_sample_its_verdicts_and_reasons(demo):
    """This is one test, so that parallel workers do not each grade the class."""
    check_verdicts(demo)
    check_hints(demo)
    check_reasons(demo)


def check_hints(demo):
    mistakes = load_suite(find_suite("bridge-hands")).mistakes
    hints = {each.program.path.stem: {each.hint} for each in mistakes}
    assert len(hints) == 12
    hints["ten_as_t_javascript"] = hints["ten_as_t"]
    for name, submission in demo.items():
        findings = [each for case in submission["cases"] for each in case["findings"]]
        given = {each["message"] for each in findings if each["kind"] == "known_mistake"}
        assert given == hints.get(name, set()), name


def check_reasons(demo):
    def case(sample, name):
        return next(each for each in demo[sample]["cases"] if each["name"] == name)

    def first(sample, name):
        return case(sample, name)["findings"][0]["message"]

    assert "You print T wherever 10 is expected" in first("ten_as_t", "one hand")
    assert "right words in reverse order" in first("ascending_ranks", "one hand")
    assert "column_13.c, line 14" in first("column_13", "aces and twos")
    assert "crashes.c, line 23: it used a null pointer" in first("crashes", "blank lines")
    assert "does_not_compile.c, line 28" in first("does_not_compile", "one hand")
    for sample, hands in (("ten_as_t", 1), ("table_not_cleared", 2)):
        found = [
            each["counterexample"] for each in demo[sample]["cases"] if "counterexample" in each
        ]
        assert {len(each["stdin"].split()) for each in found} == {13 * hands}
        assert "counterexample" in case(sample, "random deals")


def check_verdicts(demo):
    verdicts = {
        name: {case["name"]: case["verdict"] for case in submission["cases"]}
        for name, submission in demo.items()
    }
    assert set(verdicts) == {*RIGHT, *WRONG, "does_not_compile"}
    for name in RIGHT:
        assert set(verdicts[name].values()) == {"passed"}, name
    for name, (verdict, failed, passed) in WRONG.items():
        assert (verdicts[name][failed], verdicts[name][passed]) == (verdict, "passed"), name
        assert set(verdicts[name].values()) <= {verdict, "passed", "skipped"}, name
    assert set(verdicts["does_not_compile"].values()) == {"build_failed"}
    assert "skipped" not in verdicts["checks_nothing"].values()


BROKEN_RULES = {
    "tabs separate": ("line.split()", "list(filter(None, line.rstrip('\\n').split(' ')))"),
    "several spaces separate": ("line.split()", "line.strip() and re.split(r'\\s', line.strip())"),
    "blank lines are passed over": ("    if not cards:\n        continue\n", ""),
    "a blank line is not the end": ("continue", "break"),
    "a line of spaces is blank": ("if not cards:", "if line == '\\n':"),
    "the last newline is optional": ("line.split()", "line[:-1].split()"),
    "aces are high": ("AKQJT98765432", "KQJT98765432A"),
    "queens beat jacks": ("AKQJ", "AKJQ"),
    "nines beat eights": ("98", "89"),
    "1 is no rank": ("5432", "54321"),
    "10 is no rank": ("line.split()", "line.replace('10', 'T').split()"),
    "suits are capitals": ("card[1] not", "card[1].upper() not"),
    "ranks are capitals": ("card[0] not", "card[0].upper() not"),
    "suits are checked": (" or card[1] not in SUITS", ""),
    "a card is not longer": ("len(card) != 2", "len(card) < 2"),
    "a card is not shorter": ("len(card) != 2", "len(card) > 2"),
    "the leftmost bad card": ("for card in cards:", "for card in cards[::-1]:"),
    "the leftmost repeat": ("cards[:place]", "cards[place + 1 :]"),
    "repeats need not be neighbours": ("cards[:place]", "cards[:place][-1:]"),
    "too few cards": ("!= 13", "> 13"),
    "too many cards": ("!= 13", "< 13"),
    "words past the 13th are checked": ("for card in cards:", "for card in cards[:13]:"),
    "repeats past the 13th count": ("enumerate(cards)", "enumerate(cards[:13])"),
    "bad card before duplicate": (
        "for card in cards:",
        "for card in cards if len(set(cards)) == len(cards) else []:",
    ),
    "bad card before count": ("for card in cards:", "for card in cards * (len(cards) == 13):"),
    "duplicate before count": ("enumerate(cards)", "enumerate(cards * (len(cards) == 13))"),
    "errors go to the output": (
        '"ERROR:", problem(cards)',
        '"ERROR:", problem(cards), file=sys.stderr',
    ),
    "the status is 0": (
        "    else:\n",
        "        atexit.register(lambda: (sys.stdout.flush(), os._exit(1)))\n    else:\n",
    ),
}


@pytest.fixture(scope="module")
def suite(session):
    """Return the prepared suite without its generators, input validator and known mistakes."""
    whole = load_suite(find_suite("bridge-hands"))
    cases = tuple(replace(case, input_validator=None) for case in whole.cases if not case.generate)
    return prepare(replace(whole, cases=cases, mistakes=()), session)


@pytest.mark.parametrize(("old", "new"), BROKEN_RULES.values(), ids=BROKEN_RULES)
@pytest.mark.usefixtures("verdicts_only")
def test_a_visible_case_catches_a_program_that_breaks_one_rule(work, suite, old, new):
    right = (ROOT / "reference/bridge-hands/samples/right_python.py").read_text()
    assert right.count(old) == 1
    folder = work.write({"a.py": "import atexit, os, re\n" + right.replace(old, new)}, "sample")
    grade = work.grade_prepared(folder, suite)
    assert grade.passed >= 2
    assert any(case.evidence and not case.hidden for case in grade.cases)
