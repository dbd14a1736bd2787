"""This module tests what a suite's `support` files do: drivers, Makefiles and data."""

import zipfile

import pytest
from harness import EXPECTS_OK, need, said

pytestmark = pytest.mark.usefixtures("verdicts_only")

SAY = '#include <stdio.h>\nvoid say(void) { puts("ok"); }\n'
OWN_MAIN = 'int main() { puts("main() { is mine"); }'
C_DRIVER = "void say(void);\nint main(void) { say(); }"
DRIVEN = {
    "C": ({"driver.c": C_DRIVER}, {"say.c": SAY + OWN_MAIN}),
    "C++": ({"driver.cpp": C_DRIVER}, {"say.cpp": SAY + OWN_MAIN}),
    "two versions": ({"driver.c": C_DRIVER}, {"a.c": SAY + OWN_MAIN, "b.c": SAY + "int main() {}"}),
    "an unfinished main": ({"driver.c": C_DRIVER}, {"say.c": SAY, "mine.c": "int main() { x"}),
    "a Makefile of its own": (
        {"driver.c": C_DRIVER},
        {"say.c": SAY, "mine.c": "int main() {}", "Makefile": "a:\n\tcc -o a mine.c say.c"},
    ),
    "a Makefile that builds the driver": (
        {"driver.c": C_DRIVER},
        {
            "say.c": SAY.replace("say", "NAME"),
            "Makefile": "a:\n\tcc -DNAME=say -o a driver.c say.c",
        },
    ),
    "only a header": ({"driver.cpp": '#include "say.h"\nint main() { say(); }'}, {"say.h": SAY}),
    "Go": (
        {"driver.go": "package main\nfunc main() { say() }"},
        {"say.go": 'package main\nimport "fmt"\nfunc say() { fmt.Println("ok") }\nfunc main() {}'},
    ),
}


def grade_with(work, support, files, **keys):
    work.write(support, "hw")
    return work.grade(files, EXPECTS_OK | {"support": list(support)} | keys)


@pytest.mark.slow
@pytest.mark.parametrize(("support", "files"), DRIVEN.values(), ids=DRIVEN)
def test_a_driver_starts_the_program_whatever_else_the_student_has(work, support, files):
    need("gcc", "g++", "go")
    grade = grade_with(work, support, files)
    assert (grade.build_log, grade.score) == ("", 1)


@pytest.mark.slow
def test_an_error_in_a_file_with_its_own_main_is_the_one_reported(work):
    need("gcc")
    grade = grade_with(work, {"driver.c": C_DRIVER}, {"say.c": SAY + "int x = y;\n" + OWN_MAIN})
    assert "at say.c, line 3" in grade.problem


def loader(name):
    return (
        "public class Driver { public static void main(String[] a) throws Exception {"
        f"System.out.println(Class.forName({name}).getConstructor().newInstance()); }} }}"
    )


STACK = 'public class Stack { public String toString() { return "ok"; } }'
STACK_TEST = 'public class StackTest { public String toString() { return "" + new Stack(); } }'


@pytest.mark.slow
@pytest.mark.parametrize("name", ['"StackTest"', '"Stack"', '"StackT" + "est"'])
def test_a_class_that_is_loaded_by_name_is_built(work, name):
    need("javac")
    support = {"Driver.java": loader(name), "StackTest.java": STACK_TEST}
    files = {"Stack.java": STACK, "Other.java": "class Other {"}
    assert grade_with(work, support, files).score == 1
    broken = grade_with(work, support, files | {"Stack.java": STACK.replace('"ok"', "ok")})
    assert broken.cases[0].verdict == "build_failed"
    assert "at Stack.java, line 1: cannot find symbol" in broken.problem


MAKE = {
    "Makefile": "speller: speller.c say.c\n\tcc -DSAY=say -o speller speller.c say.c",
    "speller.c": "void say(void);\nint main(void) { SAY(); }",
}


@pytest.mark.slow
@pytest.mark.parametrize("languages", [[], ["make"], ["c"]])
def test_the_suites_makefile_builds_the_program(work, languages):
    need("make", "gcc")
    grade = grade_with(work, MAKE, {"say.c": SAY}, languages=languages)
    assert (grade.build_log, grade.language, grade.score) == ("", "make", 1)
    own = {"GNUmakefile": "all:\n\tfalse"}
    assert grade_with(work, MAKE, own, languages=languages).score == 1


@pytest.mark.slow
@pytest.mark.parametrize("language", ["c", "make"])
def test_a_makefile_may_be_one_languages_support(work, language):
    need("make", "gcc")
    work.write(MAKE, "hw")
    suite = EXPECTS_OK | {"languages": {language: {"support": list(MAKE)}}}
    assert work.grade({"say.c": SAY}, suite).score == 1


@pytest.mark.slow
def test_the_suites_makefile_takes_a_renamed_file_with_a_main_and_names_a_missing_one(work):
    need("make", "gcc")
    assert grade_with(work, MAKE, {"Say (1).c": SAY + OWN_MAIN}).score == 1
    missing = grade_with(work, MAKE, work.write({"mine.c": SAY}, "other"))
    assert "No rule to make target 'say.c'" in missing.problem


def test_the_suites_makefile_leaves_other_languages_alone(work):
    assert grade_with(work, MAKE, {"a.py": "print('ok')"}).score == 1


SECRETS = {
    "data/h.in": "SECRET question",
    "data/h.out": "SECRET",
    "data/h.out~": "SECRET",
    "data/copy.txt": "SECRET that is also in the suite file",
    "data/big.txt": "SECRET input",
    "data/solution.py": "print('SECRET')",
}
PUBLIC = {"data/v.in": "2", "data/zero.txt": "0"}
CASES = [
    {"name": "seen", "stdin_file": "data/v.in", "stdout": "ok"},
    {"hidden": True, "stdin_file": "data/h.in", "stdout_file": "data/h.out"},
    {"hidden": True, "stdout": SECRETS["data/copy.txt"]},
    {"hidden": True, "stdout": "0"},
    {"name": "named", "hidden": True, "args": ["data/big.txt"], "stdout": "SECRET input"},
]
WITH_DATA = {
    "support": ["data"],
    "cases": CASES,
    "mistakes": [{"program": "data/solution.py", "hint": "h"}],
}
SNOOP = """import glob, sys
for name in sys.argv[1:] or sorted(glob.glob('data/*')):
    print(open(name).read())"""


def test_a_hidden_cases_data_is_given_only_to_the_case_that_names_it(work):
    work.write(SECRETS | PUBLIC, "hw")
    seen, *_, named = work.grade({"a.py": SNOOP}, WITH_DATA).cases
    assert seen.evidence.actual.split() == ["2", "0"]
    assert (named.verdict, said(named)) == ("passed", "")


def test_staff_are_told_which_files_are_withheld(work):
    work.write(SECRETS | PUBLIC, "hw")
    work.grade_class({"a.py": SNOOP}, WITH_DATA)
    assert "big.txt, copy.txt, h.in, h.out" in " ".join(work.results()["notes"])
    assert "kept from programs" in work.cli("verify", "hw").stdout


def test_a_file_that_the_reference_opens_stays_even_if_it_is_a_hidden_answer(work):
    code = "print(open('data/words.txt').read())"
    work.write({"data/words.txt": "ok", "solve.py": code}, "hw")
    cases = [{"hidden": True, "stdout_file": "data/words.txt"}]
    suite = {"support": ["data"], "reference": "solve.py", "cases": cases}
    assert work.grade({"a.py": code}, suite).score == 1


def test_a_file_that_a_hidden_input_merely_mentions_stays(work):
    work.write({"data/words.txt": "ok"}, "hw")
    cases = [{"stdout": "ok"}, {"hidden": True, "stdin": "save words.txt", "stdout": "ok"}]
    code = "print(open('data/words.txt').read())"
    assert work.grade({"a.py": code}, {"support": ["data"], "cases": cases}).score == 2


def test_staff_are_told_of_a_program_that_misses_a_withheld_file(work):
    work.write(SECRETS | PUBLIC, "hw")
    (reason,) = work.grade({"a.py": "open('data/big.txt')"}, WITH_DATA).check_by_hand
    assert "data/big.txt, a support file that the grader withheld" in reason


def test_a_single_hidden_case_reveals_no_other(work):
    work.write(SECRETS | PUBLIC, "hw")
    work.suite(WITH_DATA)
    work.write({"a.py": SNOOP})
    done = work.cli("check", "hw", "a.py", "--case", "seen")
    assert done.returncode == 1
    assert "SECRET" not in done.stdout


@pytest.mark.slow
def test_the_gradescope_export_keeps_hidden_data_out_of_support(work):
    work.write(SECRETS | PUBLIC, "hw")
    work.suite({"support": ["data"], "cases": CASES})
    assert work.cli("export", "gradescope", "hw", "-o", "out").returncode == 0
    with zipfile.ZipFile(next(work.folder.glob("out/*.zip"))) as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist() if "support/data/" in name}
    assert names == {"v.in", "zero.txt", "solution.py"}
