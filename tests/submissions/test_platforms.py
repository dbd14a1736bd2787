"""This module tests each platform's download, from the zip to the filled gradebook."""

import csv
import io
import tarfile
import zipfile

import pytest
from harness import zipped
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import UserError
from grader.submissions.class_folder import read_class
from grader.submissions.known_names import KnownNames

RIGHT, HALF, WRONG = "read n; echo $((n * 2))", "echo 4", "echo no"
SUITE = {"name": "Lab 1", "cases": [{"stdin": "2", "stdout": "4"}, {"stdin": "3", "stdout": "6"}]}
LATE = {"due": "2026-03-04 12:00", "timezone": "America/Chicago", "per_day": "25%"}


def graded(work, files, roster=None, suite=SUITE):
    work.suite(suite)
    work.write({"download.zip": zipped(files), "roster.csv": roster or ""})
    done = work.grade_here("download.zip", *(["--roster", "roster.csv"] if roster else []))
    assert done.returncode == 0
    return done.stdout


def gradebook(work):
    return (work.folder / "out/gradebook.csv").read_bytes()


def read_entries(work, names, **known_names):
    folder = work.write(names if isinstance(names, dict) else dict.fromkeys(names, "x"), "class")
    return read_class(folder, work.folder / "scratch", (), [], KnownNames(**known_names))


def files_by_id(found):
    return {each.id: [part.name for part in each.parts] for each in found.submissions}


def test_canvas(work):
    roster = (
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Lab 10 (77),Lab 1 (78),Current Score\r\n"
        "    Points Possible,,,,,5.00,10.00,(read only)\r\n"
        '"Sample, Ann",4812,007,asample,A,1.50,{},80\r\n'
        '"Sample, Ann",4907,008,asample2,A,,{},\r\n'
        '"Sample, Bo",5001,009,bsample,A,,EX,\r\n'
        '"Sample, Cy",5002,010,csample,A,,3.00,\r\n'
        '"Sample, Di",5003,011,dsample,A,,{},\r\n'
        '"样本, 二",5004,012,esample,A,,{},\r\n'
        '"Student, Test",9,,,A,,,\r\n'
    )
    files = {
        "sampleann_4812_90211_main-1.sh": ". ./helper.sh",
        "sampleann_4812_90212_helper-2.sh": RIGHT,
        "sampleann_LATE_4907_90213_main.sh": HALF,
        "samplebo_5001_90214_main.sh": RIGHT,
        "sampledi_5003_text.html": "<p>echo 4</p>",
        "样本二_5004_90216_lab-1.zip": zipped({"lab/inner.zip": zipped({"a.sh": RIGHT})}),
        "dropped_6000_90217_essay.pdf": "%PDF",
        "__MACOSX/._samplebo_5001_90214_main.sh": "junk",
    }
    output = graded(work, files, roster.format("", "1", "", ""))
    assert gradebook(work) == roster.format(10, 5, 0, 10).encode()
    results = work.submissions()
    assert "Renamed helper-2.sh to helper.sh." in results["4812"]["notes"]
    assert results["4907"]["late"]
    assert "LATE" in results["4907"]["notes"][0]
    assert "essay.pdf" in results["6000"]["cases"][0]["findings"][0]["message"]
    assert "Replaces grades in the roster: Sample, Ann (4907) 1 to 5." in output
    assert "Did not submit: Sample, Cy (5002).\n" in output
    assert "Not in the gradebook: dropped (6000)." in output
    assert 'Sample, Bo (5001). The cell says "EX".' in output
    assert "grader check --case" in work.read("out/students/4907.html")
    assert "Sample, Cy" not in work.read("out/students/4907.html")
    assert not (work.folder / "out/feedback.zip").exists()


WORKSHEET = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    '"Participant 731","Ann Sample",a@example.org,Submitted,{},100.00,Yes,-,-,"Two\nlines"\n'
    '"Participant 732","Ann Sample",b@example.org,Submitted,{},100.00,Yes,-,-,\n'
    '"Participant 733","Cy Sample",c@example.org,Submitted,12.00,100.00,No,-,-,\n'
)


@pytest.mark.parametrize(
    "layout",
    [
        "{name}_{id}_assignsubmission_file/src/my_main.sh",
        "{name}_{id}_assignsubmission_file_/my_main.sh",
        "{name}_{id}_assignsubmission_file_my_main.sh",
        "Participant_{id}_assignsubmission_file/my_main.sh",
        "Team A-{name}_{id}_assignsubmission_file_/my_main.sh",
    ],
)
def test_moodle(work, layout):
    people = (("Ann Sample", 731, RIGHT), ("Ann Sample", 732, HALF), ("Cy Sample", 733, RIGHT))
    files = {layout.format(name=name, id=id): code for name, id, code in people}
    graded(work, files, WORKSHEET.format("", ""))
    assert gradebook(work) == WORKSHEET.format(100, 50).encode()
    with zipfile.ZipFile(work.folder / "out/feedback.zip") as feedback:
        for name, number in zip(sorted(feedback.namelist()), (731, 732, 733), strict=True):
            assert name.partition("_")[2] == f"{number}_assignsubmission_file_/feedback.html"
            assert feedback.read(name).decode() == work.read(f"out/students/{number}.html")


def test_a_moodle_groups_number_is_never_taken_for_a_participants(work):
    roster = (
        "ID;Vollständiger Name;E-Mail;Status;Gruppe;Bewertung;Bestwertung;Änderbar;Zuletzt\n"
        "Teilnehmer/in1;Ann Sample;a@example.org;Abgegeben;Team B;{};5,00;Ja;-\n"
        "Teilnehmer/in2;Bo Sample;b@example.org;Abgegeben;Team A;{};5,00;Ja;-\n"
        "Teilnehmer/in3;Cy Sample;c@example.org;Abgegeben;Team A;{};5,00;Ja;-\n"
        "Teilnehmer/in4;Di Sample;d@example.org;Abgegeben;Standardgruppe;{};5,00;Ja;-\n"
        "Teilnehmer/in5;Ed Sample;e@example.org;Keine;Team D;;5,00;Ja;-\n"
    )
    files = {
        "Team A_1_assignsubmission_file/a.sh": RIGHT,
        "Team B_2_assignsubmission_file/a.sh": HALF,
        "Standardgruppe_assignsubmission_file/a.sh": WRONG,
        "Team C_5_assignsubmission_file/a.sh": RIGHT,
    }
    output = graded(work, files, roster.format(*[""] * 4).encode("cp1252"))
    assert gradebook(work) == roster.format("2,5", 5, 5, 0).encode("cp1252")
    assert "Not in the gradebook: Team C" in output
    assert "Did not submit: Ed Sample" in output
    with zipfile.ZipFile(work.folder / "out/feedback.zip") as feedback:
        assert "Ann Sample_1_assignsubmission_file_/feedback.html" in feedback.namelist()
        assert len(feedback.namelist()) == 4


def test_a_moodle_number_under_another_name_fills_no_row(work):
    files = {"Team Z_731_assignsubmission_file/a.sh": WRONG}
    files |= {"Ann Sample_732_assignsubmission_file/a.sh": RIGHT}
    roster = WORKSHEET.replace("b@example.org,Submitted", "b@example.org,Submitted - 2 hours late")
    assert "but not its name" in graded(work, files, roster.format("50", ""))
    assert gradebook(work) == roster.format("50", 100).encode()
    assert work.submissions()["732"]["late"]


def test_a_file_uploaded_beside_an_archive_is_added_to_its_files(work):
    main = "from util import twice\nprint(twice(int(input())))"
    files = {"ann_4812_1_lab.zip": zipped({"lab/main.py": main, "lab/util.py": "old"})}
    graded(work, files | {"ann_4812_2_util.py": "def twice(n):\n    return 2 * n"})
    assert work.scores() == {"4812": 2}


def test_moodle_with_no_worksheet(work):
    files = {
        "=Ann Sample_731_assignsubmission_file/a.sh": RIGHT,
        "=Ann Sample_731_assignsubmission_onlinetext/onlinetext.html": "Sorry",
        "Bo Sample_732_assignsubmission_onlinetext/onlinetext.html": "echo 4",
        "Cy Sample_733_assignsubmission_file/": "",
    }
    assert "do not upload feedback.zip yet" in graded(work, files)
    assert list(csv.reader(io.StringIO(work.read("out/grades.csv"))))[1:] == [
        ["731", "'=Ann Sample", "2", "2"],
        ["732", "Bo Sample", "0", "2"],
        ["733", "Cy Sample", "0", "2"],
    ]


def test_blackboard(work):
    def attempt(user, time, files):
        stem = f"Lab_1_{user}_attempt_2026-03-{time}"
        receipt = f"Name: Ann Sample ({user})\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n"
        for name in files:
            receipt += f"\tOriginal filename: {name}\r\n"
            receipt += f"\tFilename: {stem}_{name.replace('+', '2b')}\r\n\r\n"
        uploads = {f"{stem}_{name.replace('+', '2b')}": code for name, code in files.items()}
        return {f"{stem}.txt": receipt, **uploads}

    roster = (
        '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\t'
        '"Total [Total Pts: up to 30 Score] |11"\t"Lab 1 [Total Pts: 20 Score] |123456"\n'
        '"Sample"\t"Ann"\t"a_sample"\t"1"\t""\t"{}"\n'
        '"Sample"\t"Ann"\t"sample"\t"2"\t""\t"{}"\n'
        '"Sample"\t"Cy"\t"cy"\t"3"\t""\t"{}"\n'
    )
    files = attempt("a_sample", "03-09-00-00", {"main.sh": WRONG, "old.sh": WRONG})
    files |= attempt("a_sample", "04-12-00-59", {"main.sh": ". ./a+b.sh", "a+b.sh": RIGHT})
    files |= attempt("sample", "05-12-01-00", {"main.sh": RIGHT})
    files |= attempt("cy", "01-12-00-00", {})
    saved = roster.format("Needs Grading", "", "").encode("utf-16-le")
    graded(work, files, saved, SUITE | {"late": LATE})
    assert gradebook(work) == roster.format(20, 10, 0).encode("utf-16-le")
    assert "latest of 2 attempts" in work.submissions()["a_sample"]["notes"][0]
    assert "Passed over old.sh" in work.submissions()["a_sample"]["notes"][1]
    assert "2 days late: handed in 2026-03-05 12:01" in work.read("out/students/sample.html")


def test_brightspace(work):
    roster = (
        "OrgDefinedId,Username,Last Name,First Name,"
        "Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n"
        "#50419,#zoe,Sämple,Zoë,{},#\n"
        "#002,#ann1,Sample,Ann,,#\n"
        "#003,#ann2,Sample,Ann,,#\n"
        "#004,#bo,Sample,Bo,{},#\n"
    )
    files = {
        "index.html": "<html>",
        "50417-88213 - Zoe Sample - Mar 4, 2026 1110 AM/main.sh": WRONG,
        "50417-88213 - Zoe Sample - Mar 4, 2026 110 PM/main.sh": RIGHT,
        "50418-88213 - Ann Sample - Mar 1, 2026 1200 AM - my - lab.sh": RIGHT,
        "50419-88213 - Bo Sample - Mar 4, 2026 1200 PM - main.sh": HALF,
    }
    output = graded(work, files, roster.format("", ""), SUITE | {"late": LATE})
    assert gradebook(work) == roster.format(7.5, 5).encode()
    assert work.submissions()["50417"]["submitted"] == "2026-03-04T13:10:00"
    assert "Ann Sample (50418). It may belong to 002 (line 3 of the roster) or 003" in output
    assert "Did not submit" not in output
    work.write({"settled.csv": "id,roster_id\n50418,3"})
    output = work.grade_here(
        "download.zip", "--roster", "roster.csv", "--adjustments", "settled.csv"
    )
    assert b"#ann2,Sample,Ann,10,#" in gradebook(work)
    assert "Ann Sample (002)." in output.stdout


@pytest.mark.parametrize(
    "layout",
    [
        "{id}-88 - {name} - {file}",
        "{id}-88 - {name}/{file}",
        "{id}-88 - u{id} - {name} - {file}",
        "{id}-88 - {name} - u{id} - {file}",
        "{id}-88 - {name} - 2026-03-04 1310 - {file}",
        "{id}-88 - {name} - 2026年3月4日 1310 - {file}",
        "{id}-88 - {name} - 4 มี.ค. 2569 1310/{file}",
        "{id}-88 - {name} - 4 mars 2026 13h10/{file}",
    ],
)
def test_brightspace_joins_a_students_files_with_any_date_or_none(work, layout):
    uploads = (
        (504, "Jo Li", "main.sh", ". './lib - 2026 v1 2.sh'"),
        (504, "Jo Li", "lib - 2026 v1 2.sh", RIGHT),
        (505, "Bo Li-Sample", "main.sh", HALF),
    )
    files = {layout.format(id=id, name=name, file=file): code for id, name, file, code in uploads}
    roster = "name,score\nJo Li,{}\nBo Li-Sample,{}\n"
    graded(work, files, roster.format("", ""))
    assert work.scores() == {"504": 2, "505": 1}
    assert gradebook(work) == roster.format(2, 1).encode()


@pytest.mark.parametrize("other", ["504-89 - Jo Li", "504-88 - Jo Li - Mar 4, 2026 110 PM"])
def test_brightspace_attempts_with_no_date_are_not_mixed(work, other):
    (found,) = read_entries(work, ["504-88 - Jo Li/a.py", f"{other}/a.py"]).submissions
    assert "attempt" in found.fault


GRADESCOPE = {
    "assignment_5_export/submission_metadata.yml": """---
submission_11:
  :submitters:
  - {":name": Ann Sample, ":sid": '007', ":email": a@example.org}
  - :name: Bo Sample
    :sid:
    :email: B@example.org
  :created_at: 2026-03-04 17:59:00.123456000 Z
  :score: 0.0
submission_12:
  :submitters:
  - {":name": Cy Sample, ":sid": '9', ":email": c@example.org}
  :created_at: 2026-03-04 10:30:00.000000000 -08:00
submission_13:
  :submitters:
""",
    "assignment_5_export/submission_11/a.sh": RIGHT,
    "assignment_5_export/submission_12/a.sh": RIGHT,
    "assignment_5_export/submission_13/a.sh": HALF,
}


def test_gradescope(work):
    roster = "Name,SID,Email{}\nAnn Sample,7,{}\nBo,8,b@example.org{}\nCy Sample,9,{}"
    graded(work, GRADESCOPE, roster.format(*[""] * 4), SUITE | {"late": LATE})
    assert gradebook(work) == roster.format(",Lab 1", ",2", ",2", ",1.5").encode()
    assert work.scores() == {"007": 2, "B@example.org": 2, "9": 1.5, "submission_13": 1}
    with pytest.raises(UserError, match="add a line such as timezone"):
        graded(work, GRADESCOPE, suite=SUITE | {"late": {"due": "2026-03-04"}})


def test_a_folder_of_git_clones(work):
    for login, code in (("ann-s", RIGHT), ("bo", HALF)):
        clone = {".git/HEAD": "ref", ".git/hooks/x.sh": WRONG, "README.md": "", "a.sh": code}
        work.write(clone, f"lab-1-submissions/lab-1-{login}")
    roster = (
        '"identifier","github_username","name","score"\n"s1","Ann-S","","{}"\n"s2","bo","","{}"'
    )
    work.write({"roster.csv": roster.format("", "")})
    work.suite(SUITE | {"late": LATE})
    output = work.grade_here("lab-1-submissions", "--roster", "roster.csv").stdout
    assert gradebook(work) == roster.format(2, 1).encode()
    assert "no time of submission is known for anyone" in output


@pytest.mark.parametrize(
    ("names", "known_names", "expected"),
    [
        (
            ["team_3_4812_90211_a.py", "bo_4907_90212_a.py"],
            {},
            {"4812": ["a.py"], "4907": ["a.py"]},
        ),
        (["team_3_4812_90211_a.py"], {"ids": {"4812"}}, {"4812": ["a.py"]}),
        (["ann_4812_90211_1_a.py"], {}, {"4812": ["1_a.py"]}),
        (["504-88 - Jo Li - a.py", "504-88 - Jo Li - b.py"], {}, {"504": ["a.py", "b.py"]}),
        (["LATE_anon_Ab3xZ_90211_a.py"], {}, {"Ab3xZ": ["a.py"]}),
        (
            ["ann_4812_1_part-1.py", "ann_4812_2_part-2.py"],
            {},
            {"4812": ["part-1.py", "part-2.py"]},
        ),
        (["ann_4812_1_util-3.h"], {"file_names": frozenset({"util.h"})}, {"4812": ["util.h"]}),
        (["ann_4812_1_Makefile-1", "ann_4812_2_lab-1.c"], {}, {"4812": ["Makefile", "lab-1.c"]}),
        (["ann_4812_1_a-0f8fad5b-d9cb-469f-a165-70867728950e.tar.gz"], {}, {"4812": ["a.tar.gz"]}),
        (["Lab_2_ann_x_attempt_2026-03-04-12-00-00_a.py"], {"ids": {"ann_x"}}, {"ann_x": ["a.py"]}),
    ],
)
def test_an_ambiguous_file_name_gives_the_right_id_and_files(work, names, known_names, expected):
    assert files_by_id(read_entries(work, names, **known_names)) == expected


@pytest.mark.parametrize(
    "names",
    [
        ["ann_2026_1_hw.py", "bo_2026_1_hw.py", "cy_2026_1_hw.py"],
        ["lab_3_17_ann.py", "lab_3_18_bo.py", "lab_3_19_cy.py"],
        ["2026-01 - Ann - hw.py", "2026-02 - Bo - hw.py"],
        ["10-03 - Lab - ann.py", "10-03 - Lab - bo.py", "10-03 - Lab - cy.py"],
        ["10-03 - Lab - ann.py", "10-03 - Lab - bo.py", "11-01 - Lab - cy.py"],
        ["1-1 - Ann.py", "2-1 - Bo.py"],
        ["ann.py", "bo.py", "cy_12_34_x.py"],
    ],
)
def test_a_plain_class_is_not_taken_for_a_download(work, names):
    found = read_entries(work, names)
    assert not found.platform
    assert [f"{each.id}.py" for each in found.submissions] == names


def test_an_entry_that_was_added_by_hand_is_a_student_too(work):
    found = read_entries(work, ["ann_4812_1_a.py", "bo_4907_2_a.py", "emailed.py"])
    assert [each.id for each in found.submissions] == ["4812", "4907", "emailed"]


_PIECES = ["ann", "_", "4812", "_LATE", "-", " - ", "_attempt_2026-03-04-12-00-00", ".txt", "é"]
_PIECES += ["_assignsubmission_file", "Mar 4, 2026 110 PM", "_9_", "1-2 - ", "text.html", ".."]


@given(st.sets(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=7).map("".join), max_size=4))
def test_every_entry_is_graded_or_noted_under_a_unique_id(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("class")
    for name in (names := {*names, "a.py"} - {".."}):
        (folder / name).write_text("x")
    found = read_class(folder, folder / "none", (), [], KnownNames()).submissions
    assert len({each.id for each in found}) == len(found)
    assert all(each.id and "/" not in part.name for each in found for part in each.parts)
    used = {path.name for each in found for path in each.sources}
    receipts = {name for name in names if name.endswith("00.txt")}
    assert names - receipts <= used or any(each.notes for each in found)


@pytest.mark.slow
def test_an_oversized_or_damaged_submission_is_refused_and_the_rest_are_graded(work):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        entry = tarfile.TarInfo("a.sh")
        entry.size = len(RIGHT)
        archive.addfile(entry, io.BytesIO(RIGHT.encode()))
    deep = zipped({"a.sh": RIGHT})
    for _ in range(3):
        deep = zipped({"inner.zip": deep})
    folder = "Sample_{}_assignsubmission_file/{}".format
    files = {folder(1, "a.sh"): RIGHT, folder(1, "big"): bytes(101 << 20)}
    files |= {folder(2, f"{n}.txt"): "" for n in range(5001)}
    files |= {folder(3, "a.zip"): deep, folder(4, "a.zip"): b"PK\3\4 cut"}
    files |= {folder(5, "a.tar.gz"): tar.getvalue(), folder(5, "../../../escaped.sh"): RIGHT}
    graded(work, files)
    results = work.submissions()
    reasons = ("more than 100 MB", "more than 5,000 files", "three levels", "damaged")
    for number, reason in enumerate(reasons, 1):
        assert reason in results[str(number)]["cases"][0]["findings"][0]["message"]
    assert results["5"]["score"] == 2
    assert "leads outside" in " ".join(results["5"]["notes"])
