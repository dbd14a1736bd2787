"""This module tests how programs start and end, on both runners."""

import re
import secrets

import pytest
from harness import EXPECTS_OK, OK, eventually, kinds, marked_processes, need, snapshot

QUICK = {"time": "300ms"}


@pytest.fixture
def work(on_each_runner):
    return on_each_runner


def test_input_and_arguments_arrive_as_they_are(work):
    code = "import sys; print(sys.argv[1:], input())"
    expected = "['a b', '$HOME', '', '{main}', 'é'] 010"
    case = work.case(code, args=["a b", "$HOME", "", "{main}", "é"], stdin="010", stdout=expected)
    assert case.verdict == "passed"


def test_a_program_reads_neither_bom_nor_carriage_return(work):
    work.write({"in.txt": b"\xef\xbb\xbfa\r\nb\r\n"}, "hw")
    code = "import sys; print(sys.stdin.buffer.read())"
    assert work.case(code, stdin_file="in.txt", stdout=r"b'a\nb\n'").verdict == "passed"


def test_a_large_input_need_not_be_read(work):
    assert work.case(OK, stdin="x" * 3_000_000, stdout="ok").verdict == "passed"


@pytest.mark.parametrize(
    ("ending", "keys", "verdict"),
    [
        ("exit(3)", {}, "crashed"),
        ("exit(3)", {"exit": 3}, "passed"),
        ("exit(0)", {"exit": 3}, "crashed"),
        ("exit(3)", {"exit": "any"}, "passed"),
        ("os.abort()", {"exit": "any"}, "crashed"),
        ("os.write(2, b'noise')", {}, "passed"),
        ("os.write(2, b'noise')", {"stderr": "noise"}, "passed"),
        ("os.write(2, b'noise')", {"stderr": ""}, "wrong_output"),
    ],
)
def test_exit_status_and_error_output(work, ending, keys, verdict):
    code = f"import os; print('ok', flush=True); {ending}"
    assert work.case(code, stdout="ok", **keys).verdict == verdict


@pytest.mark.slow
def test_a_signal_is_named_and_lost_output_explained(work):
    need("gcc")
    code = '#include <stdio.h>\n#include <stdlib.h>\nint main() { puts("step"); abort(); }'
    case = work.case(code, "main.c", stdout="step\ndone")
    assert (case.verdict, kinds(case)) == ("crashed", ["crash", "lost_output"])
    assert "aborted" in case.findings[0].message


def test_a_traceback_names_the_students_own_file(work):
    assert 'File "main.py", line 1' in work.case("print(1 / 0)", stdout="").evidence.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "limits", "verdict"),
    [
        ("while True: abs(1)", QUICK, "timeout"),
        ("import time; time.sleep(99)", QUICK, "timeout"),
        ("import os, time; os.close(1); os.close(2); time.sleep(99)", QUICK, "timeout"),
        ("while True: print('\\n' * 999)", {}, "output_limit"),
        (
            "import os; os.write(1, b'x' * 600); os.write(2, b'x' * 600)",
            {"output": "1KB"},
            "output_limit",
        ),
        ("held = b'x' * (200 << 20)", {"memory": "64MB"}, "memory_limit"),
    ],
)
def test_limits(work, code, limits, verdict):
    case = work.case(code, stdout="", limits=limits)
    assert (case.verdict, kinds(case)) == (verdict, [verdict])
    assert len(case.evidence.actual) < 5000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "limits", "more", "verdict", "words"),
    [
        ("time.sleep(1)", {"wall": "0.3s"}, {"wall": "9s"}, "timeout", "sat idle"),
        ("time.sleep(2)", {"time": "0.3s"}, {"wall": "9s"}, "timeout", "sat idle"),
        (
            "while time.process_time() < 1: pass",
            {"wall": "0.3s"},
            {"wall": "9s"},
            "timeout",
            "not finished after 0.3 seconds",
        ),
        (
            "for name in 'abc': open(name, 'w').write('x' * 500_000)",
            {"disk": "1MB"},
            {"disk": "2MB"},
            "output_limit",
            "more than 1 MB to files",
        ),
        (
            "for _ in range(8): threading.Thread(target=time.sleep, args=[0.5]).start()",
            {"processes": 8},
            {"processes": 9},
            "crashed",
            "more than 8 processes and threads",
        ),
    ],
)
def test_a_limit_is_set_in_the_suite_and_explained(work, code, limits, more, verdict, words):
    cases = [{"stdout": ""}, {"stdout": "", "limits": more}]
    grade = work.grade(
        {"a.py": f"import threading, time\n{code}"}, {"limits": limits, "cases": cases}
    )
    assert [case.verdict for case in grade.cases] == [verdict, "passed"]
    assert words in grade.cases[0].findings[0].message


@pytest.mark.slow
def test_the_build_has_a_limit_of_its_own(work):
    files = {"a.pl": "BEGIN { sleep 1 if $^C } print 'ok'"}
    limits = {"time": "0.5s", "processes": 1, "disk": "1KB"}
    assert work.grade(files, EXPECTS_OK | {"limits": limits}).score == 1
    grade = work.grade(files, EXPECTS_OK | {"limits": {"build": "300ms"}})
    assert grade.cases[0].verdict == "build_failed"
    assert grade.problem == "The build took more than 0.3 seconds, so it was stopped."


def test_a_clipped_flood_counts_omitted_characters_correctly(work):
    case = work.case("print('x' * 9_000_000)", stdout="", limits={"output": "2MB"})
    head, number, tail = re.fullmatch(r"(x+)\n\[… (\S+) .*\n(x+)", case.evidence.actual).groups()
    assert len(head) + int(number.replace(",", "")) + len(tail) == (2 << 20) + 1


def test_output_of_exactly_the_limit_passes(work):
    case = work.case("print('x' * 1023)", stdout="x" * 1023, limits={"output": "1KB"})
    assert case.verdict == "passed"


MENUS = {
    "menu.c": '#include <stdio.h>\nint main() { char c = 0; while (c != 113) scanf(" %c", &c); }',
    "menu.cpp": "#include <iostream>\nint main() { "
    'for (char c = 0; c != 113; std::cin >> c) std::cout << "Menu\\n"; }',
    "menu.py": "while input() != 'q': pass",
}


@pytest.mark.slow
@pytest.mark.parametrize("file", MENUS)
def test_reading_past_the_end_of_input_is_pointed_out(work, file):
    need("gcc", "g++")
    case = work.case(MENUS[file], file, stdin="x", stdout="", limits=QUICK)
    assert case.verdict.is_failure
    assert "end_of_input" in kinds(case)


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"stdout": "3"}, "gives it arguments instead"),
        ({"stdin": "1", "stdout": "3"}, "after the input ended"),
        ({"dialogue": [{"send": "1"}, {"expect": "1"}]}, "after the input ended"),
    ],
    ids=["no input", "stdin", "dialogue"],
)
def test_a_read_in_a_case_that_has_only_arguments_is_pointed_out(work, keys, advice):
    case = work.case("print(input()); input()", args=["3"], **keys)
    assert any(advice in finding.message for finding in case.findings)


@pytest.mark.slow
def test_a_loop_that_sleeps_first_is_not_said_to_wait_for_input(work):
    case = work.case("import time; time.sleep(0.5)\nwhile True: abs(1)", stdout="", limits=QUICK)
    assert kinds(case) == ["timeout"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("sleep $1 & wait", "timeout"),
        ("sleep $1 & sleep 0.1; echo wrong", "wrong_output"),
        ("setsid sleep $1 & sleep 0.5; echo wrong", "wrong_output"),
    ],
)
@pytest.mark.usefixtures("verdicts_only")
def test_no_child_survives(work, script, verdict):
    mark = f"99.{secrets.randbelow(10**9)}"
    case = work.case(script, "main.sh", args=[mark], stdout="ok", limits=QUICK)
    assert case.verdict == verdict
    assert eventually(lambda: not marked_processes(mark), seconds=5)


def test_a_child_that_holds_the_pipe_is_not_waited_for(work):
    assert work.case("sleep 999 & echo ok", "main.sh", stdout="ok").verdict == "passed"


def test_each_case_has_a_fresh_folder_and_the_originals_are_untouched(work):
    code = "import os; print(sorted(os.listdir())); open('left', 'w'); os.remove('main.py')"
    suite = {"cases": [{"stdout": "['main.py']"}] * 4}
    work.suite(suite)
    work.write({"main.py": code}, "sample")
    before = snapshot(work.folder)
    assert work.grade(work.folder / "sample", suite).passed == 4
    assert snapshot(work.folder) == before
