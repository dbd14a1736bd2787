"""This module tests rosters and adjustments that are saved as workbooks.

LibreOffice saved each sample in the folder `workbooks` in three formats.
"""

import io
import sys
import zipfile
from pathlib import Path

import pytest
from harness import zipped

from grader.core.errors import UserError
from grader.submissions.course.roster import read_roster

SAMPLES = Path(__file__).parent / "workbooks"
SUITE = {"name": "Lab 1", "cases": [{"stdout": "ok", "points": 4}]}
CLASS = {"20260001234.sh": "echo ok", "7.sh": "echo no"}
each_format = pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])


def grade(work, flag, sample):
    return work.grade_class(CLASS, SUITE, flag, sample)


def edited(sample, part, old, new):
    """Return a sample .xlsx file in which one piece of XML is replaced."""
    with zipfile.ZipFile(io.BytesIO((SAMPLES / sample).read_bytes())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


@each_format
def test_a_roster_and_adjustments_are_read_from_workbooks(work, extension):
    roster, adjustments = (SAMPLES / f"{name}.{extension}" for name in ("roster", "adjustments"))
    done = work.grade_class(CLASS, SUITE, "--roster", roster, "--adjustments", adjustments)
    assert done.returncode == 0
    assert work.read("out/gradebook.csv").splitlines() == [
        '\ufeff"Sample class, spring",,,,,',
        ",,,,,",
        ",Student ID,Name,Enrolled,Lab 1 (out of 20),Other",
        ",20260001234,'=Ann Sample,2026-01-05,15,-1.5",
        ",,,,,",
        ",007,Zoë Sample,2026-01-06 09:30:00,5,0.3",
        ",8,Cy Sample,2026-01-07,,",
        ",Total,,,,-1.2",
    ]
    assert work.submissions()["20260001234"]["comment"] == "- Late\nand untidy"
    assert "Did not submit: Cy Sample (8).\n" in done.stdout
    assert 'Passed over the sheet "Read me"' in done.stdout


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        ("percentage.xlsx", 'points cannot be "10%"'),
        ("percentage.ods", 'points cannot be "10%"'),
        ("percentage.xls", "cannot be told from 50%"),
        ("error.xlsx", 'points cannot be "#DIV/0!"'),
        ("error.ods", 'points cannot be "#DIV/0!"'),
    ],
)
def test_a_cell_that_is_not_a_plain_number_is_refused_with_its_row(work, sample, cause):
    done = grade(work, "--adjustments", SAMPLES / sample)
    assert done.returncode == 2
    assert f"{sample}:3" in done.stderr
    assert cause in " ".join(done.stderr.split())


def test_a_row_of_an_xls_file_that_may_hold_an_error_is_reported(work):
    assert "error.xls:3 has no number" in grade(work, "--adjustments", SAMPLES / "error.xls").stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<v>-1</v>", "", 'points cannot be "=1-2"'),
        ('r="C4"', 'r="XFD1048576"', "a sheet spans more than"),
    ],
)
def test_a_formula_with_no_result_and_a_huge_sheet_are_refused(work, old, new, cause):
    work.write({"a.xlsx": edited("adjustments.xlsx", "xl/worksheets/sheet1.xml", old, new)})
    done = grade(work, "--adjustments", "a.xlsx")
    assert done.returncode == 2
    assert cause in " ".join(done.stderr.split())


def test_two_sheets_that_may_each_be_the_roster_are_refused(work):
    book = edited("roster.xlsx", "xl/sharedStrings.xml", ">Sample class<", ">Name<")
    work.write({"roster.xlsx": book})
    assert '"Read me" or "Class"' in grade(work, "--roster", "roster.xlsx").stderr


@each_format
@pytest.mark.parametrize("kept", [8, 600, 3000])
def test_a_damaged_workbook_is_refused(work, extension, kept):
    work.write({"roster.bin": (SAMPLES / f"roster.{extension}").read_bytes()[:kept]})
    done = grade(work, "--roster", "roster.bin")
    assert done.returncode == 2
    assert "this file is damaged" in done.stderr
    assert "panicked" not in done.stderr


def test_the_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(UserError, match="python-calamine, which is not installed"):
        read_roster(SAMPLES / "roster.xlsx", ["Lab 1"], None)
