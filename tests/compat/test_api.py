"""The Python API keeps its names, and results that the release pickled still load."""

import dataclasses
import pickle

from recorded import STORED

import grader

COURSE = STORED / "course"


def stored(name):
    """Load one of the stored pickles."""
    return pickle.loads((STORED / f"pickles/{name}.pickle").read_bytes())


def facts(grade):
    """Return all of a grade that is not wording."""
    cases = [
        (case.name, case.group, case.hidden, case.verdict, case.score, case.max_score)
        for case in grade.cases
    ]
    kinds = [[finding.kind for finding in case.findings] for case in grade.cases]
    totals = grade.score, grade.max_score, grade.complete, grade.passed
    return grade.id, grade.name, grade.language, totals, cases, kinds


def test_the_api_keeps_its_names():
    names = {"CaseResult", "Finding", "Grade", "Results", "Suite", "check", "grade", "load_suite"}
    assert set(grader.__all__) >= names


def test_a_pickle_loads_as_the_public_types_with_every_field():
    results = stored("results")
    grade = results.submissions[1]
    case = grade.cases[1]
    assert type(results) is grader.Results
    assert type(grade) is grader.Grade
    assert type(case) is grader.CaseResult
    assert type(case.findings[0]) is grader.Finding
    for each in (results, grade, case, case.findings[0]):
        # This raises if a field that was added since has no default.
        assert dataclasses.asdict(each).keys() >= vars(each).keys()


def test_grade_returns_what_was_pickled():
    ours = grader.grade(COURSE / "hw", COURSE / "class", adjustments=COURSE / "adjustments.csv")
    theirs = stored("results")
    assert ours.suite == theirs.suite
    assert list(map(facts, ours.submissions)) == list(map(facts, theirs.submissions))


def test_check_returns_what_was_pickled():
    ours = grader.check(COURSE / "hw", COURSE / "class/sample_b.sh")
    assert facts(ours) == facts(stored("grade"))
