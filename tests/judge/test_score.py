"""This module tests how points, groups and hints apply to a submission's cases."""

from harness import ECHO, kinds


def case(group, passes, **keys):
    return {"group": group, "stdin": "a", "stdout": "a" if passes else "b", **keys}


def test_points_add_up_without_rounding_errors(work):
    cases = [case("", True, points=0.1), case("", True, points=0.2), case("", False, points=2)]
    grade = work.grade({"main.py": ECHO}, {"cases": cases})
    assert (grade.score, grade.max_score) == (0.3, 2.3)


def test_a_failed_group_skips_all_that_need_it_however_indirectly(work):
    groups = {"last": {"needs": ["next"]}, "next": {"needs": ["first"]}, "first": {}, "free": {}}
    cases = [case("last", True), case("next", True), case("first", False), case("free", True)]
    grade = work.grade({"main.py": ECHO}, {"groups": groups, "cases": cases})
    assert [c.verdict for c in grade.cases] == ["skipped", "skipped", "wrong_output", "passed"]
    assert (grade.score, grade.max_score, grade.runs) == (1, 4, 2 + 6)  # The failure is run again.


def test_a_needed_group_that_passes_lets_the_next_run(work):
    suite = {"groups": {"a": {}, "b": {"needs": "a"}}, "cases": [case("b", True), case("a", True)]}
    assert work.grade({"main.py": ECHO}, suite).score == 2


def test_all_or_nothing(work):
    groups = {"partial": {"all_or_nothing": True}, "whole": {"all_or_nothing": True}}
    cases = [case("partial", True), case("partial", False), case("whole", True, points=3)]
    grade = work.grade({"main.py": ECHO}, {"groups": groups, "cases": cases})
    assert grade.group_scores() == {"partial": (0, 2), "whole": (3, 3)}
    assert (grade.cases[0].verdict, kinds(grade.cases[0])) == ("passed", ["all_or_nothing"])


def test_a_hint_is_given_only_on_failure(work):
    cases = [case("", True, hint="Think."), case("", False, hint="Think.")]
    passed, failed = work.grade({"main.py": ECHO}, {"cases": cases}).cases
    assert (kinds(passed), kinds(failed)) == ([], ["wrong_value", "hint"])
