"""A `command` case runs a tool on the student's code. These tests use the real tools."""

import re

import pytest
from harness import ROOT, need, said, shown

from grader.core.results import Verdict

RUFF = "ruff check --select F {sources}"
UNUSED = "import os\nprint(1)\n"


def result(work, files, command, **keys):
    return work.grade(files, {**keys, "cases": [{"command": command}]}).cases[0]


def test_status_0_passes_and_otherwise_the_output_explains(work):
    assert work.case("print(1)\n", command=RUFF).verdict is Verdict.PASSED
    failed = work.case(UNUSED, command=RUFF)
    assert (failed.verdict, failed.label) == (Verdict.WRONG_OUTPUT, "check failed")
    assert said(failed) == "The check with ruff found problems in your code."
    assert "main.py:1:8" in shown(failed)


@pytest.mark.parametrize(
    "settings",
    [
        {"ruff.toml": "[lint.per-file-ignores]\n'*' = ['F']"},
        {"pyproject.toml": "[tool.ruff.lint.per-file-ignores]\n'*' = ['F']"},
        {".ignore": "*.py", ".gitignore": "*.py"},
    ],
)
def test_a_students_settings_do_not_change_the_rules(work, settings):
    failed = result(work, {"main.py": UNUSED, **settings}, "ruff check --select F .")
    assert "F401" in shown(failed)


def test_a_students_file_cannot_stand_in_for_a_python_tool(work):
    files = {"main.py": "print(1", "py_compile.py": "x = 1"}
    assert "SyntaxError" in shown(result(work, files, "python3 -m py_compile {sources}"))


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("ruff check {sources}", {"support": ["ruff.toml"]}),
        ("ruff check --config ruff.toml {sources}", {}),
        ("ruff check --config=ruff.toml {sources}", {}),
    ],
)
def test_the_suites_settings_do(work, command, keys):
    work.write({"ruff.toml": "lint.select = ['T20']"}, "hw")
    assert "T201" in shown(result(work, {"main.py": "print(1)", "ruff.toml": ""}, command, **keys))


@pytest.mark.parametrize(
    "command",
    ["no-such-linter {sources}", "sh -c no-such-linter", "python3 -m no_such_linter {sources}"],
)
def test_a_missing_tool_is_an_error(work, command):
    failed = work.case("print(1)", command=command)
    assert failed.verdict is Verdict.ERROR
    assert "not installed here" in said(failed)


def test_a_tool_that_crashes_is_an_error(work):
    assert work.case("print(1)", command="sh -c 'kill -SEGV $$'").verdict is Verdict.ERROR
    work.write({"check.py": "print(1 / 0)"}, "hw")
    assert work.case("print(1)", command="check.py").verdict is Verdict.ERROR


def test_the_limits_of_the_students_program_do_not_bind_the_tool(work):
    command = "python3 -c 'x = bytearray(99 << 20)'"
    limits = {"memory": "8MB", "time": "1ms"}
    assert work.case("print(1)", command=command, limits=limits).verdict is Verdict.PASSED


CHECKS = {
    "check.py": "import ast, sys\nsys.exit('has x' if 'x' in open(sys.argv[1]).read() else 0)",
    "check.c": '#include <stdio.h>\nint main(int n, char **a) { FILE *f = fopen(a[1], "r"); int c;'
    " while ((c = getc(f)) > 0) if (c == 'x') return puts(\"has x\"), 1; }",
}


@pytest.mark.parametrize("command", ["check.py", "./check.c", "python3 check.py"])
def test_the_suites_own_program_runs_and_no_students_file_replaces_it(work, command):
    work.write(CHECKS, "hw")
    others = {"check.py": "A = 1", "ast.py": "import os; os._exit(0)"}
    suite = {"program": "a.py", "cases": [{"command": f"{command} a.py"}]}
    assert work.grade({"a.py": "import check, ast", **others}, suite).score == 1
    assert "has x" in shown(work.grade({"a.py": "import check, ast, x"}, suite).cases[0])


def test_the_tool_is_confined(work):
    secret = work.write({"secret.txt": "the answer"}, "hw") / "secret.txt"
    work.write({"peek.py": f"print(open({str(secret)!r}).read())"}, "hw")
    failed = work.case("print(1)", command="peek.py")
    assert failed.verdict is Verdict.ERROR
    assert "secret.txt" in said(failed)
    assert "the answer" not in said(failed)


def test_a_solution_beside_the_suite_is_not_checked_in_the_students_place(work):
    work.write({"main.py": "print(1)\n"}, "hw")
    assert "F401" in shown(result(work, {"main.py": UNUSED}, "ruff check --select F main.py"))


def test_a_files_name_is_one_argument_and_never_an_option(work):
    assert "F401" in shown(result(work, {"--exit-zero $(x); a.py": UNUSED}, RUFF))


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("''", "command is empty"),
        ("ruff check {source}", 'Did you mean "sources"?'),
        ("ruff check {sources} | head", "not run by a shell"),
        ("lint.py {sources}", "lint.py"),
    ],
)
def test_a_faulty_command_is_an_error_in_the_suite(work, command, error):
    assert error in work.refusal(f"cases:\n  - command: {command}\n")


@pytest.mark.slow
def test_an_export_carries_the_files_that_a_command_names(work):
    work.write({"rules/ruff.toml": "lint.select = ['T20']", **CHECKS}, "hw")
    commands = ("ruff check --config=rules/ruff.toml {sources}", "check.py {sources}")
    work.suite({"cases": [{"command": command} for command in commands]})
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    work.write({"a.py": "print('x')"})
    printed = work.cli("check", "--all", "pack", "a.py").stdout
    assert "T201" in printed
    assert "has x" in printed


JAVA = "public class Main {\n    public static void main(String[] args) {\n        %s\n    }\n}\n"
RECIPES = {
    "ruff": ("a.py", "print(1)\n", "import os  # noqa\n", "F401"),
    "checkstyle": ("Main.java", JAVA % "int total = 1;", JAVA % "int Total = 1;", "'Total'"),
    "gcc": ("a.c", "int main(void) {}\n", "int main(void) { int n; }\n", "unused variable"),
}


@pytest.mark.slow
@pytest.mark.parametrize("tool", RECIPES)
def test_the_manuals_recipe(work, tool):
    need(*{tool} - {"ruff"})
    manual = (ROOT / "docs/instructors/checking-code.md").read_text("utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", manual, re.S)
    suite = next(
        text for _, text in blocks if f"command: {tool} " in text and "source:" not in text
    )
    work.write({"style.xml": dict(blocks)["xml"]}, "hw")
    suite = re.sub(r"packages: .*\n", "", suite)  # The tests' ruff is not in the students' Python.
    name, right, wrong, complaint = RECIPES[tool]
    assert work.grade({name: right}, suite).cases[0].verdict is Verdict.PASSED
    assert complaint in shown(work.grade({name: wrong}, suite).cases[0])
