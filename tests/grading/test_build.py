"""This module tests builds with a suite's own languages, flags and drivers."""

import os
import sys

import pytest
from harness import EXPECTS_OK, OK, need

C_OK = '#include <stdio.h>\nint main() { puts("ok"); }'


def failures(grade):
    return [grade.problem + grade.build_log, *(c for c in grade.cases if c.verdict != "passed")]


def test_a_suite_defines_a_language(work):
    need("awk")
    languages = {"awk": {"extensions": [".awk"], "run": "awk -f {main}"}}
    grade = work.grade({"a.awk": 'BEGIN { print "ok" }'}, EXPECTS_OK | {"languages": languages})
    assert (grade.language, grade.score) == ("awk", 1)


@pytest.mark.slow
def test_a_run_command_may_name_what_the_build_makes(work):
    need("gcc")
    commands = {"build": "sh -c 'mkdir out && gcc -o out/a a.c'", "run": "out/a"}
    assert work.grade({"a.c": C_OK}, EXPECTS_OK | {"languages": {"c": commands}}).score == 1


@pytest.mark.slow
def test_a_suite_sets_flags_and_a_driver(work):
    need("gcc")
    work.write({"driver.c": "void say(void); int main() { say(); }"}, "hw")
    languages = {"c": {"flags": ['-DWORD="ok"'], "support": ["driver.c"]}}
    files = {"say.c": "#include <stdio.h>\nvoid say(void) { puts(WORD); }", "driver.c": "mine"}
    assert failures(work.grade(files, EXPECTS_OK | {"languages": languages})) == [""]


def test_a_language_that_is_not_allowed_is_not_run(work):
    grade = work.grade({"a.py": OK}, EXPECTS_OK | {"languages": ["c"]})
    assert grade.cases[0].verdict == "build_failed"
    assert "a.py" in grade.problem
    assert ".c" in grade.problem


@pytest.mark.slow
@pytest.mark.parametrize("compiler", [None, "#!/bin/sh\necho 'cc1: not found' >&2; exit 1"])
def test_a_missing_or_broken_toolchain_is_an_error_and_not_a_zero(work, compiler):
    tools = work.folder / "bin"
    tools.mkdir()
    os.symlink(sys.executable, tools / "python3")
    if compiler:
        (work.write({"gcc": compiler}, "bin") / "gcc").chmod(0o700)
    done = work.grade_class({"a.c": C_OK, "b.py": OK}, env={"PATH": str(tools)})
    assert done.returncode == 3
    assert "No score for a:" in done.stdout
    assert work.submissions()["a"]["cases"][0]["verdict"] == "error"
    assert work.read("out/grades.csv").split() == ["id,name,score,max_score", "a,a,,1", "b,b,1,1"]


@pytest.mark.slow
def test_a_misspelt_flag_is_an_error_but_a_strict_one_is_not(work):
    need("gcc")
    for flags, verdict in (("-Wal", "error"), ("-Wall -Werror", "build_failed")):
        suite = EXPECTS_OK | {"languages": {"c": {"flags": flags}}}
        assert work.grade({"a.c": "int main() { int unused; }"}, suite).cases[0].verdict == verdict


def test_a_driver_left_unused_by_another_language_is_noted(work):
    work.write({"driver.c": "int main() {}"}, "hw")
    grade = work.grade({"f.py": OK}, EXPECTS_OK | {"support": ["driver.c"]})
    assert grade.notes == ("Started from f.py, not from the suite's driver.c.",)


@pytest.mark.slow
def test_a_misspelt_main_is_pointed_out(work):
    need("gcc")
    assert "No file has a main" in work.grade({"a.c": "int mian() {}"}).problem
