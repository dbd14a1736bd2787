"""This module tests importing file pairs, Kattis packages and GitHub Classroom tests."""

import json
import os
from pathlib import Path

import pytest
from harness import need, zipped
from hypothesis import given
from hypothesis import strategies as st

from grader.commands.importers import import_from
from grader.commands.importers.classroom.commands import NotUnderstood, parse_commands
from grader.commands.options import ProgressReporter, RunOptions
from grader.commands.output_folder import write_new_suite
from grader.core.errors import UserError
from grader.suite.load import load_suite

pytestmark = pytest.mark.usefixtures("verdicts_only")
DATA = {"data/sample/1.in": "1\n", "data/sample/1.ans": "1\n"}
DATA |= {"data/secret/2.in": "2\n", "data/secret/2.ans": "2\n"}
LATEST = "problem_format_version: 2025-09\n"


def imported(work, files, source=""):
    """Import these files, and return the suite and the list of what was left out."""
    draft = import_from(
        work.write(files, "old") / source, RunOptions(), ProgressReporter(pytest.fail)
    )
    write_new_suite(work.folder / "hw", draft.contents())
    return load_suite(work.folder / "hw/suite.yaml"), "\n".join(draft.omissions)


def graded(work, files):
    return work.grade(files, work.read("hw/suite.yaml"))


def verdicts(work, files):
    return [case.verdict.value for case in graded(work, files).cases]


def autograding(*tests):
    return {".github/classroom/autograding.json": json.dumps({"tests": tests}, indent=1)}


def test_pairs_become_a_readable_suite_that_grades_and_overwrites_nothing(work):
    files = {"10.in": "b\n", "10.out": "b\n", "2.in": "\ufeffNO\r\n", "2.ans": "NO\r\n"}
    files |= {"secret/1.in": "1\n" * 99, "secret/1.out": "1\n" * 99, "lone.in": "", "notes.md": ""}
    work.write(files, "old")
    work.write({"echo.sh": "cat"})
    done = work.cli("import", "old", "-o", "hw")
    assert done.returncode == 0
    assert "3 cases (1 hidden)" in done.stdout
    for text in (done.stdout, work.read("hw/suite.yaml")):
        assert "lone.in: an input with no expected output" in text
        assert "notes.md" in text
    assert "  - name: '2'\n    stdin: 'NO'\n    stdout: |\n      NO\n" in work.read("hw/suite.yaml")
    assert work.cli("check", "hw", "echo.sh").returncode == 0
    assert work.cli("import", "old", "-o", "hw").returncode == 2


@pytest.mark.parametrize(
    ("input_name", "output_name"),
    [
        ("t{}.in", "t{}.ans"),
        ("T{}.IN.txt", "T{}.OUT.txt"),
        ("input/{}.txt", "output/{}.txt"),
        ("tests/in/a{}.in", "tests/out/a{}.out"),
        ("input/input0{}.txt", "output/output0{}.txt"),
        ("test{}/input.txt", "test{}/expected_output.txt"),
        ("test_{}_in.txt", "test_{}_out.txt"),
        ("in.{}", "out.{}"),
    ],
)
def test_the_usual_names_pair_up_in_natural_order(work, input_name, output_name):
    numbers = ("1", "2", "10")
    files = {
        form.format(n): f"{form[-9:]}{n}\n" for n in numbers for form in (input_name, output_name)
    }
    suite, omitted = imported(work, files)
    pairs = [(case.stdin.decode(), case.stdout.decode()) for case in suite.cases]
    assert pairs == [(files[input_name.format(n)], files[output_name.format(n)]) for n in numbers]
    assert not omitted
    assert not suite.groups


def test_a_secret_name_hides_a_case_and_naming_styles_do_not_mix(work):
    hidden, visible = ["hiddenTest1", "PrivateTests/a", "secrets/a"], ["not_hidden/a", "unhidden"]
    files = {f"{name}.{end}": name for name in hidden + visible for end in ("in", "out")}
    files |= {"input.1": "a", "output.1": "a", "in_1.txt": "b", "out_1.txt": "b"}
    suite, omitted = imported(work, files | {"unhidden.args": "-v"})
    assert {case.name for case in suite.cases if case.hidden} == set(hidden)
    assert [case.stdin == case.stdout for case in suite.cases] == [True] * 7
    assert "unhidden.args: named like a case" in omitted


@pytest.mark.parametrize(("name", "hidden"), [("hw1_hidden_tests", True), ("secret_santa", False)])
def test_the_folders_name_can_hide_every_case(work, name, hidden):
    suite, _ = imported(work, {f"{name}/1.in": "", f"{name}/1.out": ""}, name)
    assert suite.cases[0].hidden == hidden


def test_an_ans_file_is_preferred_and_links_and_pipes_are_left_out(work):
    work.write({"elsewhere.txt": "PRIVATE"})
    folder = work.write({"1.in": b"\0\r\n", "1.ans": "right", "1.out": "stale", "2.out": ""}, "old")
    (folder / "2.in").symlink_to("../elsewhere.txt")
    (folder / "again").symlink_to(".")
    os.mkfifo(folder / "3.in")
    suite, omitted = imported(work, {})
    assert [(case.stdin, case.stdout) for case in suite.cases] == [(b"\0\r\n", b"right")]
    assert all(name in omitted for name in ("1.out", "2.in", "2.out", "3.in", "again"))


@pytest.mark.slow
def test_a_kattis_package_gives_its_submissions_the_verdicts_of_their_folders(work):
    need("g++")
    optimised = (
        '#include <cstdio>\nint main() {\n#ifdef __OPTIMIZE__\nputs("yes  0.3334");\n#endif\n}'
    )
    submissions = {
        "accepted/fast.cc": optimised,
        "wrong_answer/rough.sh": "echo YES 0.3",
        "run_time_error/stops.sh": "exit 1",
    }
    files = {name: "YES\n0.3333\n" if name.endswith("ans") else "" for name in DATA}
    files |= {f"submissions/{name}": code for name, code in submissions.items()}
    files |= {"submissions/accepted/a.hs": "main", "submissions/accepted/broken.sh": "echo no"}
    files |= {"problem.yaml": "name: Thirds\nvalidator_flags: float_tolerance 1e-3\n"}
    files |= {"problem_statement/problem.tex": "Task", "problem_statement/solution.tex": "Key"}
    work.write({"thirds.zip": zipped({f"thirds/{name}": text for name, text in files.items()})})
    done = work.cli("import", "thirds.zip", "-o", "hw")
    suite = load_suite(work.folder / "hw/suite.yaml")
    assert (suite.name, suite.reference.path.name, suite.limits.time) == ("Thirds", "fast.cc", 1)
    assert [(c.name, c.hidden) for c in suite.cases] == [("sample/1", False), ("secret/2", True)]
    assert [each.program.path.name for each in suite.mistakes] == ["rough.sh", "stops.sh"]
    assert os.listdir(work.folder / "hw/statement") == ["problem.tex"]
    omitted = done.stdout.partition("Not carried over")[2]
    assert all(name in omitted for name in ("a.hs", "broken.sh", "solution.tex"))
    found = [verdicts(work, work.folder / "hw/submissions" / name)[0] for name in submissions]
    assert found == ["passed", "wrong_output", "crashed"]


@pytest.mark.parametrize(
    ("flags", "printed", "passes"),
    [
        ("", "a\n 100", True),
        ("", "A 100.0", False),
        ("case_sensitive", "a 100", False),
        ("space_change_sensitive", "a 100\n", True),
        ("space_change_sensitive", "A 100", False),
        ("float_absolute_tolerance 0.1", "A 101", False),
        ("float_relative_tolerance 0.1", "A 1.01e2", True),
    ],
)
def test_the_default_validators_flags(work, flags, printed, passes):
    files = DATA | {"problem.yaml": "", "data/secret/2.ans": "A 100\n"}
    imported(work, files | {"data/secret/testdata.yaml": f"output_validator_flags: {flags}"})
    assert (verdicts(work, {"a.sh": f"printf '{printed}'"})[1] == "passed") == passes


@pytest.mark.parametrize(
    ("config", "place", "validator", "right"),
    [
        ("validation: custom\nvalidator_flags: 7", "output_validators/v/v.sh", "n=$4", "echo 7"),
        (f"{LATEST}constants: {{k: 8}}", "output_validator/v.sh", "n={{k}}", "echo 8"),
        ("validation: custom interactive", "output_validators/v.sh", "n=9; echo $n", "head -n1"),
        (f"{LATEST}type: [interactive]", "output_validator/v/v.sh", "n=9; echo $n", "head -n1"),
    ],
)
def test_custom_and_interactive_validators(work, config, place, validator, right):
    code = f'{validator}; read said; [ "$said" = $n ] && exit 42; exit 43'
    imported(work, DATA | {"problem.yaml": config, place: code})
    assert verdicts(work, {"a.sh": right}) == ["passed"] * 2
    assert verdicts(work, {"a.sh": "echo 1"}) == ["wrong_output"] * 2


@pytest.mark.parametrize(
    ("version", "file", "small", "large"),
    [
        (
            "",
            "testdata",
            "{accept_score: 30, grader_flags: min}",
            "{accept_score: 70, grader_flags: avg}",
        ),
        (LATEST, "testdata", "scoring: {score: 30}", "scoring: {score: 70, aggregation: sum}"),
        (LATEST, "test_group", "max_score: 30", "{max_score: 70, score_aggregation: sum}"),
    ],
)
def test_subtasks_keep_their_scores(work, version, file, small, large):
    names = ("sample/1", "secret/a/2", "secret/a/3", "secret/b/4", "secret/b/5", "secret/b/6")
    files = {f"data/{name}.{end}": name[-1] for name in names for end in ("in", "ans")}
    files |= {f"data/secret/a/{file}.yaml": small, f"data/secret/b/{file}.yaml": large}
    files |= {} if version else {"data/testdata.yaml": "grader_flags: ignore_sample"}
    imported(work, files | {"problem.yaml": f"{version}type: scoring"})
    grade = graded(work, {"a.sh": "tr 36 00"})
    assert (grade.score, grade.max_score) == (46.67, 100)


def test_the_keys_of_the_latest_kattis_format_are_imported(work):
    files = DATA | {
        "problem.yaml": f"{LATEST}type: scoring\nlanguages: [bash, kotlin]\n"
        "limits: {time_limit: 2.5, memory: 64}",
        "data/secret/test_group.yaml": "require_pass: sample",
        "data/secret/2.yaml": "{args: [extra.txt], hint: Read it}",
        "data/secret/2.files/extra.txt": "2",
        "include/default/lib.txt": "",
    }
    suite, omitted = imported(work, files)
    case, (language,) = suite.cases[1], suite.languages
    assert (case.args, case.hint, case.files) == (("extra.txt",), "Read it", (("extra.txt", b"2"),))
    assert (case.limits.time, case.limits.memory, case.points) == (2.5, 64 << 20, 100)
    assert case.limits.stack == case.limits.memory
    assert (language.name, language.support[0].name) == ("shell", "lib.txt")
    assert suite.groups[1].needs == ("sample",)
    assert "kotlin" in omitted
    assert "not used here" not in omitted


@pytest.mark.parametrize("version", ["", LATEST])
def test_every_kattis_key_is_used_or_listed(work, version):
    limits = "validation_time: 90, validation_memory: 2048, code: 1, memory: 64, output: 3"
    files = DATA | {"problem.yaml": f"{version}name: Sum\nlicense: cc0\nlimits: {{{limits}}}"}
    work.write(files | {"data/secret/testdata.yaml": "reject_score: 1"}, "old")
    printed = " ".join(work.cli("import", "old", "-o", "hw").stdout.split())
    for text in (printed, " ".join(work.read("hw/suite.yaml").replace("#", "").split())):
        omitted = text.partition("Not carried over")[2]
        assert "limits.validation_time and limits.validation_memory: here a checker" in omitted
        assert "license and limits.code: stated in problem.yaml, and not used here" in omitted
        assert "reject_score: stated in data/secret/testdata.yaml" in omitted
        assert "limits.memory" not in omitted
    assert load_suite(work.folder / "hw/suite.yaml").limits.output == 3 << 20


@pytest.mark.parametrize("more", [{}, {"problem.yaml": ""}], ids=["pairs", "kattis"])
def test_a_long_answer_gets_an_output_limit_that_holds_it(work, more):
    imported(work, {"data/secret/1.in": "", "data/secret/1.ans": "x" * (9 << 20)} | more)
    assert verdicts(work, {"a.pl": "print 'x' x (9 << 20)"}) == ["passed"]


@pytest.mark.parametrize(
    ("files", "place", "cause"),
    [
        ({"a.txt": ""}, "old", "no input here has an expected output"),
        ({"a/problem.yaml": ""}, "old", "packages in subfolders: a"),
        ({"problem.yaml": ""}, "old", "no test case"),
        (DATA | {"problem.yaml": "\ntype: multi-pass"}, "problem.yaml:2", "runs the program once"),
        (DATA | {"problem.yaml": "limits:\n  memory: lots"}, "problem.yaml:2", "needs a number"),
        (DATA | {"problem.yaml": "validator_flags: exact"}, "problem.yaml:1", "unknown flag"),
        (DATA | {"problem.yaml": "validation: custom"}, "old", "has none"),
        ({"autograding.json": '{"tests": [\n{},]}'}, "autograding.json:2", "not valid JSON"),
        (autograding({"points": 1}, {"points": "ten"}), "autograding.json:7", "faulty points"),
        (
            autograding({"run": "pytest"}),
            "autograding.json",
            "its tests were not found",
        ),
    ],
)
def test_a_failed_import_gives_the_cause_and_location(work, files, place, cause):
    with pytest.raises(UserError, match=cause) as caught:
        imported(work, files)
    assert str(caught.value.location).endswith(place)


@pytest.mark.slow
def test_classrooms_tests_keep_their_comparisons_points_and_inputs(work):
    need("gcc")
    build = {"setup": "sudo apt-get install cowsay\ngcc -std=c99 -DN=5 main.c -o a", "run": "./a"}
    tests = [
        build | {"name": "has", "input": "x hello y", "output": "hello", "points": 2},
        build | {"name": "is", "input": "\n a\r\nb ", "output": "a\nb\n", "comparison": "exact"},
        build | {"name": "is", "input": "a \nb", "output": "a\nb", "comparison": "exact"},
        build | {"name": "like", "input": "12\n", "output": r"^\d+$", "comparison": "regex"},
        build | {"name": "whole", "input": "a\n12", "output": r"^\d+$", "comparison": "regex"},
        build | {"name": "file", "run": "./a < in.txt", "output": "filed", "timeout": 2},
        {"name": "compiled earlier", "run": "./a", "points": "1.5"},
        {"name": "unit", "run": "python3 -m pytest", "points": 10},
    ]
    work.write(autograding(*tests) | {"in.txt": "filed"}, "old")
    output = work.cli("import", "old", "-o", "hw").stdout
    assert '"unit", worth 10 points' in output
    assert "apt-get install cowsay" in output
    echo = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) > N;) putchar(c); }"
    grade = graded(work, {"any.c": echo})
    assert [case.name for case in grade.cases if case.verdict != "passed"] == ["is (2)", "whole"]
    assert (grade.score, grade.max_score) == (3.5, 3.5)


def test_classroom_tests_of_several_scripts_each_run_their_own(work):
    tests = [{"run": f"python3 {name}.py", "output": name} for name in ("one", "two")]
    imported(work, autograding(*tests))
    assert verdicts(work, {"one.py": "print('one')", "two.py": "print(2)"}) == [
        "passed",
        "wrong_output",
    ]


@pytest.mark.parametrize(
    ("setup", "run", "program", "args"),
    [
        ("", "python3 -u src/a.py 'x y' 2", "src/a.py", ["x y", "2"]),
        ("javac *.java", "java -cp . Main 1", "Main", ["1"]),
        ("", "cd lab && g++ *.cpp -o test && ./test", "lab/*.cpp", []),
        ("make", "echo 5 | ./prog '*'", "prog", ["*"]),
        ("", "php a.php", "a.php", []),
        *[("", run, None, None) for run in ("make test", "./gradlew check", "npm test", "")],
        *[("", run, None, None) for run in ("./a | sort", "./a $HOME", "./a > f", "./a 'b")],
        *[("", run, None, None) for run in ("python3 test_a.py", "java MainTest", "cat a.txt")],
        *[("", run, None, None) for run in ("./a; ./a 2", "cpplint a.cpp", "pycodestyle a.py")],
    ],
)
def test_which_program_a_command_starts(setup, run, program, args):
    if program is None:
        with pytest.raises(NotUnderstood):
            parse_commands(setup, run, {})
    else:
        call = parse_commands(setup, run, {})
        assert (call.program, call.args) == (program, args)


WORDS = ["echo", "cat", "|", "<", "&&", "java", "-cp", "go", "run", "./a", "a.py", "cd", "'", "''"]


@given(st.lists(st.sampled_from([*WORDS, "python3", "gcc", "\n", "\\", "/"]), max_size=6))
def test_any_command_is_understood_or_refused(words):
    try:
        assert Path(parse_commands(" ".join(words[::-1]), " ".join(words), {}).program).parts
    except NotUnderstood as reason:
        assert str(reason).startswith(("it", "a quote"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "run", "file", "code"),
    [
        ("gcc Q{}.c", "./a.out", "Q{}.c", 'int main() { puts("{}"); }'),
        (
            "javac *.java",
            "java Q{}",
            "Q{}.java",
            "class Q{} { public static void main(String[] a) { System.out.print({}); } }",
        ),
    ],
    ids=["c", "java"],
)
def test_each_of_several_compiled_programs_is_built_by_name(work, setup, run, file, code):
    need(setup.split()[0])
    tests = [{"setup": setup.format(n), "run": run.format(n), "output": n} for n in "122"]
    imported(work, autograding(*tests))
    repository = {file.format(n): code.replace("{}", n) for n in "12"}
    assert verdicts(work, repository) == ["passed"] * 3


def test_the_name_of_an_archives_only_folder_can_hide_every_case(work):
    files = {"tests.zip": zipped({"secret/1.in": "", "secret/1.out": ""})}
    assert imported(work, files, "tests.zip")[0].cases[0].hidden
