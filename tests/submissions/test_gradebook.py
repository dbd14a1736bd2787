"""This module tests reading a roster, matching its rows and filling its grade column."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import UserError
from grader.core.submission import Platform, Submission
from grader.submissions.course.gradebook import fill
from grader.submissions.course.matching import match
from grader.submissions.course.roster import read_roster
from grader.submissions.course.table import read_table

CANVAS = "Student,ID,Section,{}\nPoints Possible,,,{}\nAnn Sample,1,A\n"


def roster_of(tmp_path, content, names=("Bridge hands", "hw01"), column=None):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path, names, column)


def submission(identifier, name=None, **more):
    return Submission(identifier, name or identifier, None, "", **more)


def filled(roster, scores, max_score=3):
    matches = match(roster, [submission(each) for each in scores], None)
    by_student = {student: scores[each] for each, student in matches.students.items()}
    return fill(roster, matches, by_student, max_score)


@pytest.mark.parametrize(
    ("text", "encoding", "number"),
    [
        ("id,name,score\nann,Zoë,{}\nbo,=1+1,7\n", "utf-8", "2.5"),
        ("\ufeffID;Name;SCORE\r\nann;Sample, Zoë;{}\r\nbo;B;7,5", "utf-8", "2,5"),
        ("id;name;score\nann;Zoë;{}\nbo;B;7.5\n", "cp1252", "2.5"),
        ("id;name;score\nann;Образец Один;{}\n", "cp1251", "2,5"),
        ("\ufeffid\tname\tscore\r\nann\tZoë\t{}\r\n", "utf-16-be", "2.5"),
        ("id\tname\tscore\rann\tZoë\t{}\r", "utf-16-le", "2.5"),
        ("sep=;\nid;score\nann;{}\n", "utf-8", "2,5"),
        ("Lab marks, spring\n\n,,\n Student ID , Name ,Score\n\nANN ,Zoë,{}\n,,\n", "utf-8", "2.5"),
        ('id,name,score\nann,"A ""B""\nC",{}\nbo,B,"7,5"\n', "utf-8", '"2,5"'),
        ("id,name,score,max_score\nann,A,{},10\n", "utf-8", "8.33"),
        ("id,Bridge hands (out of 6)\nann,{}\n", "utf-8", "5"),
        ("Email address,Assignment: Bridge hands (Real)\nann@example.org,{}\n", "utf-8", "2.5"),
    ],
)
def test_one_cell_is_filled_and_every_other_byte_stays(tmp_path, text, encoding, number):
    roster = roster_of(tmp_path, text.format("").encode(encoding))
    assert filled(roster, {"ann": 2.5}).content == text.format(number).encode(encoding)


def test_a_new_grade_column_has_a_title_that_cannot_be_a_formula(tmp_path):
    roster = roster_of(tmp_path, "id,name,section\nann,A,1\nbo\n", names=("=cmd, x",))
    assert filled(roster, {"bo": 1}).content == b'id,name,section,"\'=cmd, x"\nann,A,1,\nbo,,,1\n'


def test_an_incomplete_grade_an_excused_cell_and_a_formula_are_left_alone(tmp_path):
    text = "id,score\na,5\nb,EX\nc,=SUM(1)\nd,4\n"
    book = filled(roster_of(tmp_path, text), {"a": None, "b": 1, "c": 1})
    assert book.content == text.encode()
    assert book.filled == 0
    assert [each.id for each in (*book.left_alone, *book.missing)] == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("titles", "flag", "chosen"),
    [
        ("Bridge hands 2 (1),BRIDGE-HANDS (2)", None, 1),
        ("Homework 10 (1),Homework 1 (2)", None, 1),
        ("Lab 3: Bridge Hands (1),Lab 4 (2)", None, 0),
        ("HW 1 - Sorting (1),HW 1.2 (2)", None, 0),
        ("Lab 3 (1),Lab 4 (2)", "lab 4", 1),
        ("Lab (1),Lab (2)", "Lab (2)", 1),
        ("Bridge hands (resit) (1),Lab 4 (2)", None, None),
        ("Bridge hands (1),Bridge hands (2)", None, None),
        ("Lab 3 (1),Lab 4 (2)", "Lab 5", None),
    ],
)
def test_the_column_is_found_or_the_candidates_are_listed(tmp_path, titles, flag, chosen):
    text = CANVAS.format(f"{titles},Current Score", "10,20")
    if chosen is not None:
        roster = roster_of(tmp_path, text, column=flag)
        assert (roster.column.position, roster.students[0].maximum) == (
            3 + chosen,
            (10, 20)[chosen],
        )
        return
    with pytest.raises(UserError) as caught:
        roster_of(tmp_path, text, column=flag)
    assert [line.strip() for line in caught.value.fix.split("\n")[1:]] == titles.split(",")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", None, "header of a roster"),
        ("1,Ann\n2,Bo\n", 1, "header of a roster"),
        ("id,name\n", 1, "no students"),
        ("id,name\n1,Ann\n2,Sample, Bo\n", 3, "more cells than the header"),
        ('id,name\n1,"Ann\n2,Bo\n', 2, "not closed"),
        ("id,name,Lab 1,Lab 2\n1,Ann,,\n", 1, "no column for grades"),
        (CANVAS.format("Bridge hands (1)", '"1,000"'), 2, "may be 1000 or 1.000"),
        ("id,score,max score\n1,,10\n2,,n/a\n", 3, "the maximum cannot be"),
        (b"PK\3\4", None, "is damaged"),
        ("\ufeffid".encode("utf-16-le")[:-1], None, "cut short"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused(tmp_path, content, line, cause):
    with pytest.raises(UserError, match=cause) as caught:
        roster_of(tmp_path, content)
    assert caught.value.location.line == line


def test_an_ambiguous_submission_is_matched_to_no_student(tmp_path):
    rows = "1,Ann Sample\n2,Bo Sample\n3,Cy Sample\n4,Di Sample\n4,Di Other\n5,Ed Sample\n6,Fy\n"
    roster = roster_of(tmp_path, f"id,name\n{rows}")
    submissions = [
        submission("x", "Ann Sample"),
        submission("y", "Sample, Ann"),
        submission("2", "Cy Sample"),
        submission("4"),
        submission("005"),
        submission("ed_sample"),
        submission("6.c", aliases=("6",)),
        submission("6.py", aliases=("6",)),
    ]
    matches = match(roster, submissions, Platform.GRADESCOPE)
    assert {each: found.row.line for each, found in matches.students.items()} == {"005": 7}
    assert len(matches.unmatched) == 7
    assert not fill(roster, matches, {}, 1).missing[1:]


def test_a_platforms_unknown_id_is_not_matched_by_name(tmp_path):
    roster = roster_of(tmp_path, CANVAS.format("Bridge hands (1)", "1"))
    dropped = submission("2", "annsample", is_from_platform=True)
    assert match(roster, [dropped], Platform.CANVAS).unmatched


_CELLS = st.text('ab ,;"\n\r\té', max_size=5)


@given(
    st.lists(st.tuples(_CELLS, _CELLS), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_a_table_reads_as_the_csv_module_wrote_it(
    tmp_path_factory, cells, delimiter, quoting, encoding
):
    def saved(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    rows = [["id", "name", "score"], *([str(n), *pair] for n, pair in enumerate(cells))]
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(saved(rows))
    table = read_table(path)
    assert [row.texts for row in table.rows] == [[cell.strip() for cell in row] for row in rows]
    if quoting == csv.QUOTE_ALL:
        rows[-1][1] = "9"
        assert table.with_column(1, {table.rows[-1]: "9"}) == saved(rows)
