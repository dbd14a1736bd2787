"""This module tests several programs and a starter in every command and report."""

import json
import shutil
from dataclasses import dataclass
from xml.etree import ElementTree

import pytest
from harness import need, prepare, results_of
from msgspec.structs import replace

from grader.core.errors import Unrunnable
from grader.grading.case_runner import CaseRunner
from grader.grading.pipeline import grade_submission
from grader.kinds.stdio.kind import Stdio
from grader.report.gradescope import gradescope_results
from grader.report.html import submission_page
from grader.report.redact import student_view
from grader.report.results_json import results_json
from grader.report.step_summary import step_summary
from grader.submissions.single import one_submission
from grader.suite.load import load_suite

HELLO, CASH = "print('hi', input())", "print(int(input()) // 25)"
COURSE = {
    "key/hello.py": HELLO,
    "key/cash/coins.py": CASH,
    "bye_solution.sh": "echo bye",
    "start/hello.py": "print('todo')\n",
    "cash_rounds.py": "print(round(int(input()) / 25))",
}
SUITE = """\
reference: key
starter: start
mistakes: [{program: cash_rounds.py, hint: Round down.}]
groups:
  hello: {program: hello.py}
  cash: {program: cash}
  extra: {program: bye, reference: bye_solution.sh, needs: [hello]}
cases:
  - {name: greets, group: hello, stdin: Sam}
  - {name: coins, group: cash, stdin: 41}
  - {name: more coins, group: cash, stdin: 9999, hidden: true}
  - {name: leaves, group: extra}
"""
CLASS = {
    "ada/hello.py": HELLO,
    "ada/cash.py": CASH,
    "ada/bye.sh": "echo bye",
    "bob/hello.py": "print(OOPS",
    "bob/cash.py": COURSE["cash_rounds.py"],
    "bob/bye.py": "print('bye')",
    "cy/Hello.py": HELLO,
    "cy/money.py": CASH,
    "cy/bye.py": "def BROKEN",
}


def test_reports_show_each_program_and_its_own_error(work):
    work.write(COURSE, "hw")
    work.suite(SUITE)
    work.write(CLASS, "class")
    said = work.grade_here("class").stdout
    assert "cash is missing; bye does not build" in said and "money.py might be it" in said
    assert work.scores() == {"ada": 4, "bob": 0, "cy": 1}
    bob = work.submissions()["bob"]
    verdicts = ["build_failed", "wrong_output", "wrong_output", "skipped"]
    assert [case["verdict"] for case in bob["cases"]] == verdicts
    assert "Round down." in str(bob["cases"][1])
    programs = [(each["name"], each["max_score"], "build_log" in each) for each in bob["programs"]]
    assert programs == [("hello.py", 1, True), ("cash", 2, False), ("bye", 1, False)]
    page = work.read("out/students/bob.html")
    assert page.partition('id="code"')[0].count("OOPS") == 1
    assert "The build of hello.py failed" in page
    assert 'href="staff/cy.html#problem-2"' in work.read("out/index.html")
    assert 'id="problem-2"' in work.read("out/staff/cy.html")
    tests = ElementTree.parse(work.folder / "out/junit.xml").iter("testcase")
    with_log = [t.get("classname") for t in tests if "OOPS" in "".join(t.itertext())]
    assert with_log == ["bob.hello_py"]

    summary = work.folder / "summary.html"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    done = work.cli("check", "--all", "hw", "class/cy", env=env)
    for text in (done.stdout, summary.read_text()):
        assert text.count("BROKEN") == 1 and "cash: missing, 0 of 2 points" in text


def test_verify_tries_each_reference_and_a_mistake_only_as_its_own_program(work):
    work.write(COURSE | {"cash_right.py": CASH}, "hw")
    work.suite(SUITE.replace("}]", "}, {program: cash_right.py}]"))
    done = work.cli("verify", "hw", "--mutate")
    assert "it passes 4 cases" in done.stdout and "The suite has 1 flaw." in done.stdout
    assert "cash_right.py passes every case" in done.stdout and "the cases catch" in done.stdout
    shutil.rmtree(work.folder / "hw/key/cash")
    assert "the reference key has no program cash" in work.cli("verify", "hw").stdout


def test_pack_has_the_starter_and_keeps_edits_to_it(work):
    work.write(COURSE, "hw")
    work.suite(SUITE)
    export = ("export", "student", "hw", "-o", "pack")
    assert work.cli(*export).returncode == 0
    assert work.read("pack/hello.py") == COURSE["start/hello.py"]
    work.write({"hello.py": HELLO, "cash.py": COURSE["cash_rounds.py"]}, "pack")
    work.write({"start/hello.py": "print('to do')\n"}, "hw")
    assert "Kept the edits to hello.py" in work.cli(*export).stdout
    said = work.cli("check", "--all", ".", cwd="pack").stdout
    assert "hello.py: 1 of 1 case passed" in said and "Round down." in said
    (work.folder / "pack/hello.py").unlink()
    assert "to do" in work.cli("check", "--all", ".", cwd="pack").stdout

    work.write({"start/hello.py": HELLO + "\r\n"}, "hw")
    done = work.cli(*export)
    assert done.returncode == 2 and "would give away the reference" in done.stderr


def test_gradescope_zip_has_the_starter_and_grades_each_program(work):
    work.write(COURSE, "hw")
    work.suite(SUITE)
    assert work.cli("export", "gradescope", "hw", "-o", "out").returncode == 0
    shutil.unpack_archive(work.folder / "out/autograder.zip", work.folder / "source")
    prepared = prepare(load_suite(work.folder / "source/suite.yaml"), work.session)
    grade = work.grade_prepared(work.write({"cash.py": CASH}, "upload"), prepared)
    assert [case.verdict for case in grade.cases] == [
        "wrong_output",
        "passed",
        "passed",
        "build_failed",
    ]
    output = json.loads(gradescope_results(grade, 1))["output"]
    assert "the program bye is missing" in output and "cash: 1 of 1 case passed" in output


def test_hidden_cases_of_every_program_can_run_last(work, monkeypatch):
    cases = [
        {"name": name + str(hidden), "program": name, "hidden": hidden, "stdout": ""}
        for name in "ab"
        for hidden in (True, False)
    ]
    order, evaluate = [], CaseRunner.evaluate
    monkeypatch.setattr(CaseRunner, "evaluate", lambda r, c: order.append(c) or evaluate(r, c))
    submission = one_submission(work.write({"a.sh": "true", "b.sh": "echo 1"}, "sample"))
    prepared = prepare(work.load({"cases": cases}), work.session)
    assert grade_submission(prepared, submission, work.session, hidden_last=True).score == 2
    assert [case.hidden for case in order] == sorted(case.hidden for case in order)


@dataclass(frozen=True)
class Unbuildable(Stdio):
    """This kind's own build fails, with a reason and a log that quote the case's hint."""

    def evaluate(self, case, target):
        raise Unrunnable(f"reason-{case.hint}", f"log-{case.hint}-{case.name}")


def test_refusal_is_shown_once_and_never_from_a_hidden_case(work):
    entries = [("h1", "shared"), ("v1", "shared"), ("v2", "shared"), ("h2", "secret"), ("ok", "")]
    cases = [{"name": n, "hint": h, "hidden": n[0] == "h", "stdout": ""} for n, h in entries]
    suite = work.load({"cases": cases})
    refusing = (replace(c, kind=Unbuildable()) if c.hint else c for c in suite.cases)
    prepared = prepare(replace(suite, cases=tuple(refusing)), work.session)
    grade = work.grade_prepared(work.write({"a.sh": "true"}, "sample"), prepared)
    assert grade.score == 1
    assert "log-secret-h2" in submission_page(results_of([grade]), grade, "student.html")
    results = results_of([view := student_view(grade)])
    texts = [submission_page(results, view), step_summary(results, 1 << 20).decode()]
    texts.append(json.loads(gradescope_results(grade, 1))["output"])
    assert [(text.count("reason-shared"), text.count("log-shared-v1")) for text in texts] == [
        (1, 1)
    ] * 3
    for text in (*texts, gradescope_results(grade, 1), b"".join(results_json(results)).decode()):
        assert "-secret" not in text and "log-shared-h1" not in text


@pytest.mark.slow
def test_calls_and_unit_tests_each_get_their_own_program(work):
    need("gcc")
    work.write({"test_c.py": "from c import f\ndef test_f(): assert f() == 3"}, "hw")
    cases = [{"program": name, "call": "f()", "returns": n} for n, name in enumerate("abd", 1)]
    files = {"a.c": "int f(void) { return 1; }", "b.c": "int f(void) { return 2; }"}
    files |= {"c.py": "def f(): return 3", "d.c": "int f(void) { return }"}
    grade = work.grade(files, {"cases": [*cases, {"program": "c", "tests": "test_c.py"}]})
    assert [case.verdict for case in grade.cases] == ["passed", "passed", "build_failed", "passed"]


@pytest.mark.slow
def test_a_renamed_and_unfinished_file_takes_the_place_of_the_starters(work):
    need("gcc", "make")
    functions = [f"int {name}(void) {{ return VALUE; }}\n" for name in "fgh"]
    starter = {"lib.c": "".join(functions).replace("VALUE", "0"), "Makefile": "lib.o: lib.c\n"}
    work.write(starter, "hw/starter")
    cases = [{"call": f"{name}()", "returns": 1} for name in "fgh"]
    own = {"mine.c": "".join(functions[:2]).replace("VALUE", "1")}
    grade = work.grade(own, {"starter": "starter", "cases": cases})
    assert grade.score == 2 and not any("was not used" in note for note in grade.notes)
