"""This module tests, through the command line, what each platform's gradebook asks of a grade."""

import csv
import io

import pytest

SUITE = {"name": "sum", "cases": [{"stdout": "ok", "points": 4}]}
LATE = {"late": {"due": "2026-03-04 23:59", "timezone": "Europe/Berlin", "per_day": "10%"}}
ANN = {"ann.sh": "echo ok"}
BLACKBOARD = "Last Name,First Name,Username,{}\nSample,Ann,ann,{{}}\n"
BRIGHTSPACE = "Username,{},End-of-Line Indicator\n#ann,{{}},#\n"
CANVAS = "Student,ID,SIS Login ID,Section,sum (7)\nPoints Possible,,,,{}\nAnn Sample,1,ann,A,{{}}\n"
PLAIN = "id,name,{}\nann,Ann Sample,{{}}\n"
MOODLE = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)"
SUBMITTED = "Submitted for grading"


def grade(work, roster, *flags, files=ANN, suite=SUITE):
    """Grade a class, and return the exit status and all that was printed, on one line."""
    work.write({"roster.csv": roster})
    done = work.grade_class(files, suite, "--roster", "roster.csv", *flags)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def grade_worksheet(work, header, rows, *flags, suite=SUITE | LATE, column="Grade"):
    """Grade a right program from each row's student. Return their grades, and what was printed."""
    roster, files = [header], {}
    for number, row in enumerate(rows, 1):
        roster.append(f"Participant {number},Sample {number},{row}")
        files[f"Sample {number}_{number}_assignsubmission_file/a.sh"] = "echo ok"
    status, said = grade(work, "\n".join(roster), *flags, files=files, suite=suite)
    assert status == 0
    return [
        row[column] for row in csv.DictReader(io.StringIO(work.read("out/gradebook.csv")))
    ], said


@pytest.mark.parametrize(
    ("roster", "written"),
    [
        (BLACKBOARD.format("sum [Total Pts: 20 Percentage] |1141577"), 100),
        (BLACKBOARD.format("sum [Total Pts: 20 Score] |1141577"), 20),
        (BLACKBOARD.format("sum [Total Pts: 20] |1141577"), 20),
        (BLACKBOARD.format("sum [Puntos totales: 20 Porcentaje] |1141577"), 100),
        (BLACKBOARD.format("sum [Puntos totales: 20 Puntuación] |1141577"), 20),
        ("Username,sum Scheme Symbol,sum Points Grade <Numeric MaxPoints:8>\n#ann,,{}\n", 8),
        ("id,Course Weighted Grade,score\nann,,{}\n", 4),
        (PLAIN.format("sum (%)"), 100),
        (PLAIN.format("Score %"), 100),
    ],
)
def test_a_column_gets_points_or_a_percentage_as_its_heading_says(work, roster, written):
    assert grade(work, roster.format(""))[0] == 0
    assert work.read("out/gradebook.csv") == roster.format(written)


@pytest.mark.parametrize(
    ("title", "written"), [("Assignment: sum (Percentage)", 100), ("sum (10 %)", 4)]
)
def test_a_percentage_column_is_told_from_a_weight(work, title, written):
    roster = PLAIN.format(title)
    assert grade(work, roster.format(""), "--column", title)[0] == 0
    assert work.read("out/gradebook.csv") == roster.format(written)


@pytest.mark.parametrize(
    ("layout", "title", "cause"),
    [
        (BLACKBOARD, "sum [Total Pts: 20 Letter] |1", '"Letter"'),
        (BLACKBOARD, "sum [Total Pts: 20 Complete/Incomplete] |1", '"Complete/Incomplete"'),
        (BLACKBOARD, "sum [Puntos totales: 100 Escala 1-7] |1", '"Escala 1-7"'),
        (BLACKBOARD, "sum [Total Pts: up to 20 Score] |1", "calculates this column"),
        (BRIGHTSPACE, "sum Grade Symbol", '"Grade Symbol"'),
        (BRIGHTSPACE, "sum Weighted Grade <Numeric MaxPoints:8 Weight:5>", '"Weighted Grade"'),
        (PLAIN, "Assignment: sum (Letter)", '"Letter"'),
    ],
)
def test_a_column_that_cannot_take_a_number_is_refused(work, layout, title, cause):
    flags = ["--column", title] if layout is PLAIN else []
    status, said = grade(work, layout.format(title).format(""), *flags)
    assert status == 2
    assert "roster.csv:1" in said
    assert cause in said
    assert not (work.folder / "out/gradebook.csv").exists()


@pytest.mark.parametrize(
    ("roster", "written", "note"),
    [
        (CANVAS.format(14), 49, "49 of 14."),
        (CANVAS.format(0), 14, "14 of 0."),
        (BLACKBOARD.format("sum [Total Pts: 20 Percentage] |1"), 350, "350 of 100."),
        (BRIGHTSPACE.format("sum Points Grade <MaxPoints:8>"), 28, "28 of 8. Brightspace"),
        (PLAIN.format("score"), 14, "14 of 4."),
        ("SID,Name,sum,sum - Max Points\nann,Ann Sample,{},8.0\n", 28, "28 of 8."),
        (
            "Identifier,Username,Grade,Maximum Grade\nParticipant 1,ann,{},14.00\n",
            14,
            "49 of 14. Moodle would skip it",
        ),
    ],
)
def test_a_score_above_the_columns_maximum_is_reported(work, roster, written, note):
    work.write({"bonus.csv": "id,points\nann,+10"})
    _, said = grade(work, roster.format(""), "--adjustments", "bonus.csv")
    assert work.read("out/gradebook.csv") == roster.format(written)
    (issue,) = work.results()["gradebook"]["above_maximum"]
    assert issue["reason"].startswith(f"The score is {note}")
    assert f"Above the maximum: {issue['name']}" in said
    assert issue["reason"] in said
    assert f"The score is {note}" in work.read("out/index.html")


def test_full_marks_are_not_above_the_maximum(work):
    suite = {"name": "sum", "cases": [{"stdout": "ok", "points": 0.3}]}
    assert "maximum" not in grade(work, CANVAS.format(14).format(""), suite=suite)[1]
    assert work.read("out/gradebook.csv") == CANVAS.format(14).format(14)


def test_moodles_status_decides_the_late_penalty(work):
    expected = {
        "": "100",
        " -  - ": "100",
        " - 2 days 3 hours early - Graded": "100",
        " - Graded - Extension granted until: Monday, 9 March 2026, 5:00 PM": "100",
        " - 2 days 3 hours late - Graded": "70",
        " - 2 days 3 hours late -  - ": "70",
        " \N{EN DASH} 2 days 3 hours late": "70",
        " - 3 mins 31 secs late - Released -  - ": "90",
        " - 1 hour late - Extension granted until: Monday, 9 March 2026, 5:00 PM": "90",
        " - 1 day late": "90",
        " - 1 year 2 days late": "0",
    }
    rows = (f'"{SUBMITTED}{status}",,100.00,-' for status in expected)
    grades, said = grade_worksheet(work, MOODLE, rows)
    assert grades == list(expected.values())
    is_late = [bool(work.submissions()[str(n)].get("late")) for n in range(1, 12)]
    assert is_late == [grade != "100" for grade in grades]
    assert "3 days late: counted from the deadline in Moodle" in work.read("out/students/5.html")
    assert "LATE" not in said
    assert "no time" not in said


def test_the_time_of_submission_refines_moodles_count_and_checks_the_deadline(work):
    work.write({"more.csv": "id,extension_days\n5,2\n6,1"})
    cells = [
        (" - 1 day late", "Friday, 6 March 2026, 12:19 AM"),
        (" - 30 secs late", "Wednesday, 4 March 2026, 11:59 PM"),
        (" - Extension granted until: 9 March 2026", "Sunday, 8 March 2026, 9:00 AM"),
        (" - 2 hours late", "Sunday, 8 March 2026, 9:00 AM"),
        (" - 2 days 3 hours late", "Saturday, 7 March 2026, 3:10 AM"),
        (" - 2 days 3 hours late", "-"),
    ]
    rows = (f'"{SUBMITTED}{status}",,100.00,"{time}"' for status, time in cells)
    grades, said = grade_worksheet(work, MOODLE, rows, "--adjustments", "more.csv")
    assert grades == ["80", "100", "100", "90", "90", "80"]
    assert work.submissions()["1"]["submitted"] == "2026-03-06T00:19:00"
    assert "For Sample 3 and Sample 4, the deadline in Moodle is not the suite's" in said


def test_with_no_late_policy_a_late_student_is_only_flagged(work):
    rows = [f"{SUBMITTED} - 2 days 3 hours late - Graded,,100.00,-"]
    grades, said = grade_worksheet(work, MOODLE, rows, suite=SUITE)
    assert (grades, work.submissions()["1"]["late"]) == (["100"], True)
    assert 'marks Sample 1 as LATE, but the suite has no "late"' in said


@pytest.mark.parametrize(
    ("title", "submitted", "late", "extension", "draft"),
    [
        ("Status", "Abgegeben", "2 Tage 3 Stunden zu spät", "Bis 9. März 2026", "Entwurf (nicht)"),
        ("状态", "已提交", "2 天 3 小时之后", "延期至 2026年3月9日", "草稿\uff08未提交\uff09"),
    ],
)
def test_a_translated_worksheet_flags_who_is_late(work, title, submitted, late, extension, draft):
    statuses = (f"{submitted} -  - ", f"{submitted} - {late} -  - ", f"{submitted} - {extension}")
    rows = (f"Lab - 2,{status},,100.00,Ja,-" for status in (*statuses, draft))
    grades, said = grade_worksheet(work, f"ID,N,G,{title},B,M,Ä,Z", rows, column="B")
    assert grades == ["100"] * 4
    assert [key for key, each in work.submissions().items() if each.get("late")] == ["2"]
    assert "marks Sample 2 as LATE" in said
    assert "only from a worksheet in English" in said
    assert f'Graded Sample 4, although the roster says "{draft}"' in said


def test_work_that_moodle_does_not_count_as_submitted_is_graded_and_reported(work):
    statuses = (
        "Draft (not submitted) -  - ",
        "Draft (not submitted) - 5 hours late",
        "No submission - Assignment is overdue by: 6 days 2 hours",
        "Reopened",
        SUBMITTED,
    )
    grades, said = grade_worksheet(work, MOODLE, (f"{status},,100.00,-" for status in statuses))
    assert grades == ["100", "90", "100", "100", "100"]
    assert 'Graded Sample 1 and Sample 2, although the roster says "Draft (not submitted)"' in said
    assert 'Graded Sample 3, although the roster says "No submission"' in said
    assert "no time of submission is known for Sample 3 and Sample 4." in said
    assert "Draft (not submitted)" in work.submissions()["1"]["notes"][0]
    assert not work.submissions()["5"]["notes"]


def test_an_attempt_in_progress_on_blackboard_is_graded_and_reported(work):
    roster = BLACKBOARD.format("sum [Total Pts: 20 Score] |1")
    _, said = grade(work, roster.format("In Progress"))
    assert 'Graded Ann Sample, although the roster says "In Progress"' in said
    assert work.read("out/gradebook.csv") == roster.format(20)


@pytest.mark.parametrize("row", ["Total,,9,", ",Class average,4.5,", "TOTAL:,2,,"])
def test_a_row_of_totals_is_not_a_student(work, row):
    roster = f"id,name,score,max score\nann,Ann Sample,{{}},8\nbo,Total,,8\n{row}\n"
    _, said = grade(work, roster.format(""))
    assert work.read("out/gradebook.csv") == roster.format(8)
    assert "Did not submit: Total (bo)." in said
    assert "Passed over roster.csv:4" in said


@pytest.mark.parametrize(
    ("roster", "written"),
    [
        ("id,first name,last name,score\nm1,Max,Sample,2\nann,Ann,Sample,{}\n", 4),
        ("id,score\nmax,\nann,{}\n", 4),
        ("id,name,score\n,Max,8\nm1,Max,2\nann,Ann,{}\n", 8),
    ],
)
def test_a_student_called_max_is_not_the_row_of_maxima(work, roster, written):
    grade(work, roster.format(""))
    assert work.read("out/gradebook.csv") == roster.format(written)
    assert len(work.results()["gradebook"]["missing"]) == 1
