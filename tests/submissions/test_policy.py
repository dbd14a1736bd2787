"""This module tests late penalties and the adjustments that staff make."""

from datetime import datetime

import pytest

from grader.core.class_results import Isolation, Results
from grader.core.errors import UserError
from grader.core.results import CaseResult, Grade, Verdict
from grader.core.submission import Submission
from grader.submissions.course.adjustments import read_adjustments
from grader.submissions.course.course import Course

CASES = [{"stdout": "ok"}]
LATE = {"due": "2026-03-07 12:00", "timezone": "America/Chicago", "per_day": "10%", "at_most": 5}


def outcome(work, table="", late=None, submitted=None, points=16, verdict=Verdict.PASSED):
    """Return the adjusted results of ann and two students called Bo, each with `points` of 20."""
    work.write({"adjust.csv": table})
    rule = work.load({"cases": CASES, "late": late}).late if late else None
    time = submitted and datetime.fromisoformat(submitted)
    people = (("ann", "Ann Sample"), ("7", "Bo"), ("8", "Bo"))
    submissions = [Submission(*each, work.folder, "", submitted=time) for each in people]
    entries = read_adjustments(work.folder / "adjust.csv", notes := [])
    case = CaseResult("one", None, False, verdict, points, 20)
    grades = tuple(Grade(*each, "", None, (case,)) for each in people)
    results = Results("", "", Isolation(), grades, tuple(notes))
    return Course(submissions, None, rule, None, entries).apply(results)


@pytest.mark.parametrize(
    ("submitted", "changes", "score"),
    [
        ("2026-03-07 12:00:59", {}, 16),
        ("2026-03-07 12:01:00", {}, 14),
        ("2026-03-07 18:00:00Z", {}, 16),
        ("2026-03-08 12:00:00", {}, 14),
        ("2026-03-08 17:30:00Z", {}, 12),  # The clocks have gone forward.
        ("2026-03-20 12:00:00", {}, 11),
        ("2026-03-20 12:00:00", {"at_most": "100%"}, 0),
        ("2026-03-09 11:00:00", {"per_day": 0.5}, 15),
        ("2026-03-07 23:59:59", {"due": "2026-03-07"}, 16),
        ("2026-03-07 12:00:01", {"due": "2026-03-07 12:00:00"}, 14),
        ("2026-03-07 06:01:00", {"due": "2026-03-07T12:00Z"}, 14),
    ],
)
def test_each_started_day_of_lateness_is_penalised(work, submitted, changes, score):
    grade = outcome(work, late=LATE | changes, submitted=submitted).grades[0]
    assert (grade.score, grade.case_score, grade.is_late) == (score, 16, score < 16)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"due": "03/04/2026"}, "is not a deadline"),
        ({"due": "2026-02-30"}, "is not a deadline"),
        ({"timezone": "America/Chicgo"}, 'Did you mean "America/Chicago"'),
        ({"timezone": "../etc"}, "unknown time zone"),
        ({"per_day": "-2"}, "is not a penalty"),
        ({"at_most": "200%"}, "is not a penalty"),
    ],
)
def test_a_wrong_late_rule_is_refused(work, changes, message):
    assert message in work.refusal({"cases": CASES, "late": LATE | changes})


@pytest.mark.parametrize(
    ("table", "score"),
    [
        ("id,extension_days\nann,2", 16),
        ("id,extension_days\nann,1", 14),
        ("id,points\nann,-1.5", 10.5),
        ("id,points\nann,-99", 0),
        ("id,points\nann,+9", 21),
        ("id,points,comment\nann,1,style\nann,2,tests", 15),
        ("id,score\nann,8", 8),
        ("id,points,score\nann,,0", 0),
        (
            "\ufeffAppeals\n\nID;Name;Points;Extension Days\n;;;\nANN;Sample, Ann;\u22121,5;1\n",
            12.5,
        ),
        ("id\tscore\r\nAnn Sample\t8,25\r\n".encode("utf-16"), 8.25),
        ('id,score\nann,"8,5"', 8.5),
    ],
)
def test_adjustments_come_after_lateness(work, table, score):
    results = outcome(work, table, LATE, "2026-03-09 09:00")
    assert [grade.score for grade in results.grades] == [score, 12, 12]
    assert not results.notes


@pytest.mark.parametrize(
    ("table", "line", "cause"),
    [
        ("id,score\nann,8\n\nAnn,9", 4, "line 2 give two scores"),
        ("id,points,score\nann,1,8", 2, "both points and a score"),
        ("id,points,score\nann,1,\nann,,8", 3, "both points and a score"),
        ("id,points\nann,1\nann,1", 3, "once or twice"),
        ("id,points\nann,10%", 2, "cannot be"),
        ("id,points\nann,nan", 2, "cannot be"),
        ("id,points\nann,1,5", 2, "more cells"),
        ("id,points,comment\nann,1,5", 2, "may be one number"),
        ("id;points\nann;1.250", 2, "may be 1250 or 1.250"),
        ("id,score\nann,-1", 2, "negative"),
        ("id,extension_days\nann,-1", 2, "cannot be"),
        ("id,points\n,1", 2, "no id"),
        ("id,points\nBo,1", 2, "may be 7 or 8"),
        ("id,pionts\nann,1", 1, "Did you mean"),
        ("id,name\nann,Ann", 1, "no column that adjusts"),
        ("ann,1", 1, 'a column "id"'),
    ],
)
def test_an_ambiguous_adjustment_is_refused_with_its_row(work, table, line, cause):
    with pytest.raises(UserError, match=cause) as caught:
        outcome(work, table)
    assert caught.value.location.line == line


def test_a_row_that_does_nothing_or_too_much_is_pointed_out(work):
    notes = " ".join(outcome(work, "id,score,why\nanne,8,\nann,80,").notes)
    assert 'adjust.csv:2 is not applied: no student matches "anne"' in notes
    assert "adjust.csv:3 sets a score above" in notes
    assert 'the column "why"' in notes


def test_only_a_score_from_staff_completes_an_incomplete_grade(work):
    results = outcome(work, "id,score,points\nann,8,\n7,,1", points=0, verdict=Verdict.ERROR)
    assert [grade.complete for grade in results.grades] == [True, False, False]
    assert results.grades[0].score == 8


def test_adjustments_reach_every_report_and_survive_a_regrade_without_the_flag(work):
    work.suite({"cases": [{"stdout": "ok", "points": 10}]})
    table = "id,points,score,comment\nann,-1,,<b>Indent</b>\ns2,,8,Appeal\ncy,,5,On paper\n"
    roster = "id,student id,score\nann,s1,{}\nbo,s2,{}\ncy,s3,{}\n"
    work.write({"class/ann.sh": "echo ok", "class/bo.sh": "echo no", "class/adjust.csv": table})
    work.write({"roster.csv": roster.format("", "", "")})
    for flags in (["--adjustments", "class/adjust.csv"], []):
        work.grade_here("class", "--roster", "roster.csv", *flags)
        assert work.scores() == {"ann": 9, "bo": 8}
        assert work.read("out/gradebook.csv") == roster.format(9, 8, 5)
        assert "bo,bo,8,10" in work.read("out/grades.csv")
    page = work.read("out/students/ann.html")
    assert "How the score was calculated" in page
    assert "&lt;b&gt;Indent" in page
    assert "Appeal" not in page
    assert work.submissions()["bo"]["case_score"] == 0

    (work.folder / "class/adjust.csv").unlink()
    with pytest.raises(UserError, match="which no longer exists"):
        work.grade_here("class")
    work.write({"none.csv": ""})
    output = work.grade_here("class", "--adjustments", "none.csv").stdout
    assert "bo: 8 to 0, because of an adjustment" in output
