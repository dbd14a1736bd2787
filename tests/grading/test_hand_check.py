"""This module tests the list of students whose lost points may be the grader's doing."""

import pytest
from harness import EXPECTS_OK, OK, need, zipped

WRONG = "print('wrong')"
LISTED = {
    "unclear": ({"a.py": OK, "b.py": WRONG}, "It is not clear which file is the program"),
    "nothing": ({"essay.pdf": "%PDF"}, "There is nothing to run"),
    "damaged": ({"hw.zip": zipped({"a.py": OK})[:30]}, "is damaged"),
    "rar": ({"hw.rar": b"Rar!\x1a\x07\x00"}, "cannot read"),
    "guessed": ({"main.py": WRONG, "solve.py": OK}, "Started from main.py, not from solve.py."),
    "packed": ({"a.py": WRONG, "final.zip": zipped({"a.py": OK})}, "Did not unpack final.zip"),
    "file": (
        {"a.py": "open('wo' + 'rd.txt')", "data/word.txt": ""},
        "did not find word.txt, though the submission has data/word.txt",
    ),
    "module": ({"main.py": "import calc", "src/calc.py": ""}, "did not find calc, though"),
    "relative": ({"main.py": "from .calc import x", "calc.py": ""}, "has a relative import"),
    "silent": (
        {"a.py": "import os\nprint(os.path.exists('C:/hw/word.txt'))", "word.txt": ""},
        "a.py names C:/hw/word.txt, but that file lies at word.txt.",
    ),
}
NOT_LISTED = {
    "right": {"main.py": OK, "solve.py": WRONG},
    "wrong": {"a.py": WRONG},
    "tested": {"a.py": WRONG, "test_a.py": WRONG, "run.sh": "python3 a.py"},
    "typo": {"a.py": "print("},
    "no_module": {"a.py": "import absent"},
    "no_file": {"a.py": "open('absent.txt')"},
}


def test_staff_get_each_student_with_the_reason_and_students_do_not(work):
    students = {name: files for name, (files, _) in LISTED.items()} | NOT_LISTED
    done = work.grade_class(
        {f"{name}/{path}": text for name, files in students.items() for path, text in files.items()}
    )
    printed = " ".join(done.stdout.partition("Check these by hand")[2].split())
    card = work.read("out/index.html").partition("<main>")[2].partition("</section>")[0]
    assert "Check these by hand" in card
    for name, (_, reason) in LISTED.items():
        assert reason in " ".join(work.submissions()[name]["check_by_hand"])
        assert f"{name}: " in printed and reason in printed
        assert f">{name}</a>" in card and reason in card
    for name in NOT_LISTED:
        assert "check_by_hand" not in work.submissions()[name]
        assert f">{name}</a>" not in card
    assert not any(
        "by hand" in page.read_text() for page in work.folder.glob("out/students/*.html")
    )


def test_a_student_whose_score_staff_have_set_is_no_longer_listed(work):
    work.write({"a.csv": "id,score\nsample,1\n"})
    done = work.grade_class({"sample/essay.pdf": "%PDF"}, EXPECTS_OK, "--adjustments", "a.csv")
    assert work.scores() == {"sample": 1}
    assert "by hand" not in done.stdout + work.read("out/index.html")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.c": '#include "x/b.h"\nint main() {}', "y/b.h": "", "z/b.h": ""}, "has y/b.h"),
        ({"a.c": "int mian() {}"}, "No file has a main"),
        ({"a.c": "int main() {}", "Makefile": "all:\n\tcc -o a a.c && cc -o b a.c"}, "a and b"),
        ({"A.java": "class A { static void Main(String[] a) {} }"}, "No file has a main"),
        ({"main.js": "require('b')", "b.js": ""}, "has b.js"),
        ({"main.rb": "require 'b'", "b.rb": ""}, "has b.rb"),
        (
            {
                "A.java": "class A { public static void main(String[] a) throws Exception {"
                'new java.io.FileReader("b" + ".txt"); } }',
                "data/b.txt": "",
            },
            "has data/b.txt",
        ),
    ],
)
def test_other_languages_are_understood_too(work, verdicts_only, files, reason):
    need("gcc", "node", "ruby", "javac")
    assert reason in " ".join(work.grade(files).check_by_hand)
