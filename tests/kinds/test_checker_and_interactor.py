"""This module tests cases that a checker or an interactor judges."""

import json

import pytest
from harness import kinds, need, said, shown

from grader.core.results import Verdict

PRELUDE = """
import os, sys, time
given, answer = (open(path).read() for path in sys.argv[1:3])
def say(name, text): open(sys.argv[3] + name + '.txt', 'w').write(text)
"""
DIVISOR = """
word = sys.stdin.read().strip()
say('judgemessage', 'STAFF ' + answer)
if word.isdigit() and 1 < int(word) < int(given) and int(given) % int(word) == 0: exit(42)
say('teammessage', f'{word} does not divide {given.strip()}.'); exit(43)
"""
DOUBLER = """
for n in range(int(given)):
    print(n)
    if sys.stdin.readline().strip() != str(2 * n): say('teammessage', f'Wrong for {n}.'); exit(43)
print('end')
exit(42)
"""
DOUBLES = "while (n := input()) != 'end': print(2 * int(n))"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("grader.judge.validators.IDLE_SECONDS", 1)


def checked(work, checker, code, **keys):
    work.write({"check.py": PRELUDE + checker}, "hw")
    given = {} if "generate" in keys else {"stdin": "12"}
    return work.case(code, compare={"checker": "check.py"}, **given | keys)


def interacted(work, interactor, code, /, **keys):
    work.write({"talk.py": PRELUDE + interactor}, "hw")
    return work.case(code, **{"stdin": "3", "interactor": "talk.py"} | keys)


def test_a_checker_allows_many_answers(on_each_runner):
    assert checked(on_each_runner, DIVISOR, "print(6)", stdout="2").verdict is Verdict.PASSED
    wrong = checked(on_each_runner, DIVISOR, "print(5)", stdout="2")
    assert kinds(wrong) == ["checker_message", "judge_message"]
    assert "5 does not divide 12." in shown(wrong)
    assert "One correct output" in shown(wrong)


@pytest.mark.slow
def test_a_compiled_checker_with_arguments(work):
    need("gcc")
    code = (
        '#include <string.h>\nint main(int n, char **v) { return strcmp(v[4], "a b") ? 43 : 42; }'
    )
    work.write({"check/main.c": code}, "hw")
    case = work.case("pass", compare={"checker": {"program": "check", "args": ["a b"]}})
    assert case.verdict is Verdict.PASSED


def test_a_checker_judges_files_and_sees_the_given_ones(work):
    checker = "exit(42 if sys.stdin.read() == open('in').read() + answer else 43)"
    keys = {"files": {"in": "a"}, "output_files": {"out": "b"}, "stdout": ""}
    assert checked(work, checker, "open('out', 'w').write('ab')", **keys).verdict is Verdict.PASSED
    assert "your file out" in said(checked(work, checker, "open('out', 'w').write('b')", **keys))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("checker", "words"),
    [
        ("exit(0)", "exit status 0, not 42"),
        ("1 / 0", "exit status 1"),
        ("os.abort()", "crashed"),
        ("time.sleep(60)", "sat idle"),
        ("def (", "cannot be built"),
        *((f"say('score_multiplier', '{text}'); exit(42)", "from 0 to 1") for text in
          ("1.5", "-0.1", "nan", "half", "")),
    ],
)  # fmt: skip
@pytest.mark.parametrize("judged", [checked, interacted])
def test_a_broken_checker_or_interactor_is_an_error(work, judged, checker, words):
    case = judged(work, checker, "print(6)", limits={"wall": "1s"})
    assert case.verdict is Verdict.ERROR
    assert words in said(case)


def test_a_crash_is_the_students_whatever_the_checker_would_do(work):
    assert checked(work, "exit(0)", "exit(1)").verdict is Verdict.CRASHED


@pytest.mark.parametrize("judged", [checked, interacted])
def test_partial_credit(work, judged):
    checker = "say('score_multiplier', '0.25\\n'); say('teammessage', 'Shorter!'); exit(42)"
    case = judged(work, checker, "pass", points=2)
    assert (case.verdict, case.score) == (Verdict.PASSED, 0.5)
    assert "only 0.5 of 2 points" in said(case)
    assert "Shorter!" in said(case)
    assert judged(work, "say('score_multiplier', '1'); exit(43)", "pass").score == 0


def test_a_generated_case_gets_the_lowest_score_of_its_inputs(work):
    work.write({"make.py": "import sys; print(sys.argv[2])"}, "hw")
    checker = "say('score_multiplier', '0.5' if int(given) == 2 else '1'); exit(42)"
    case = checked(work, checker, "pass", generate={"program": "make.py", "count": 3})
    assert case.score == 0.5


@pytest.mark.slow
def test_messages_go_only_to_their_readers(work, junit_schema):
    share = "say('score_multiplier', '0.5')\n"
    work.write({"check.py": PRELUDE + share + DIVISOR}, "hw")
    cases = [{"stdin": "12"}, {"stdin": "10"}, {"stdin": "977", "hidden": True}]
    work.grade_class(
        {"sample.py": "print(5)"}, {"compare": {"checker": "check.py"}, "cases": cases}
    )
    done = work.cli("check", "--all", "hw", "class/sample.py", "-o", "own")
    own = (work.read(f"own/{name}") for name in ("index.html", "results.json", "junit.xml"))
    for text in (done.stdout, work.read("out/students/sample.html"), *own):
        assert "5 does not divide 12" in text
        assert "only 0.5 of 1 point" in text
        assert "STAFF" not in text
        assert "divide 977" not in text
    for name in ("staff/sample.html", "results.json", "junit.xml"):
        assert "STAFF" in work.read(f"out/{name}")
        assert "divide 977" in work.read(f"out/{name}")
    assert junit_schema.is_valid(work.read("out/junit.xml"))
    assert work.scores() == {"sample": 0.5}


@pytest.mark.slow
def test_a_broken_checker_leaves_grades_incomplete_and_fails_verify(work):
    work.write({"check.py": "raise ValueError('STAFF')", "solution.py": "print(1)"}, "hw")
    suite = {"reference": "solution.py", "compare": {"checker": "check.py"}, "cases": [{}]}
    done = work.grade_class({"sample.py": "print(1)"}, suite)
    assert done.returncode == 3
    assert "STAFF" in done.stdout
    assert not work.submissions()["sample"]["complete"]
    assert "STAFF" not in work.read("out/students/sample.html")
    for checker, words in (("raise ValueError('STAFF')", "STAFF"), ("exit(43)", "fails the case")):
        work.write({"check.py": checker}, "hw")
        done = work.cli("verify", "hw")
        assert done.returncode == 1
        assert words in done.stdout


def test_naming_a_mode_overrides_an_inherited_checker(work):
    work.write({"check.py": ""}, "hw")
    cases = [{"compare": "words"}, {"compare": {"checker": ""}}, {"compare": {"ignore": ["a"]}}]
    cases = [case | {"stdout": "a"} for case in cases]
    suite = work.load({"compare": {"checker": "check.py"}, "cases": cases})
    assert [bool(case.checker) for case in suite.cases] == [False, False, True]


@pytest.mark.parametrize(
    "keys", [{"interactor": "gone.py"}, {"groups": {"unused": {"interactor": "gone.py"}}}]
)
def test_a_missing_interactor_is_refused_even_if_no_case_inherits_it(work, keys):
    assert "gone.py" in work.refusal(keys | {"cases": [{"stdout": "a", "interactor": ""}]})


@pytest.mark.slow
def test_an_older_pack_that_records_a_crash_after_a_rejection_still_gives_its_hint(work):
    code = "print(9, flush=True); raise ValueError"
    work.write({"talk.py": "import sys; sys.stdin.read(); exit(43)", "wrong.py": code}, "hw")
    mistakes = [{"program": "wrong.py", "hint": "Not nine."}]
    work.suite({"interactor": "talk.py", "mistakes": mistakes, "cases": [{"exit": "any"}]})
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    record = json.loads(work.read("pack/checks/pack.json"))
    record["mistakes"][0]["failures"]["case 1"]["ending"] = "ValueError"
    work.write({"pack/checks/pack.json": json.dumps(record), "mine.py": code})
    assert "Not nine." in work.cli("check", "pack", "mine.py").stdout


@pytest.mark.slow
def test_an_interactor_talks_for_many_turns(on_each_runner):
    assert interacted(on_each_runner, DOUBLER, DOUBLES, stdin="500").verdict is Verdict.PASSED
    wrong = interacted(on_each_runner, DOUBLER, "while True: print(int(input()) ** 2)")
    assert said(wrong) == "Wrong for 1."
    assert "«1»" in shown(wrong)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("interactor", "code", "verdict"),
    [
        (DOUBLER, "input(); 1 / 0", "crashed"),
        (DOUBLER, "print(9, flush=True); 1 / 0", "wrong_output"),
        (DOUBLER, "print(9, flush=True)\nwhile True: pass", "wrong_output"),
        (DOUBLER, "pass", "wrong_output"),
        (DOUBLER, "while True: pass", "timeout"),
        (DOUBLER, "import time; time.sleep(60)", "timeout"),
        (DOUBLER, f"{DOUBLES}\n1 / 0", "crashed"),
        (DOUBLER, f"{DOUBLES}\nwhile True: pass", "timeout"),
        ("input(); exit(42)", "1 / 0", "crashed"),
        ("1 / 0", DOUBLES, "error"),
        ("time.sleep(60)", DOUBLES, "error"),
        (
            "while sys.stdin.readline(): pass\nexit(43)",
            "while True: print('x' * 999)",
            "output_limit",
        ),
    ],
)
def test_the_first_to_fail_decides(on_each_runner, interactor, code, verdict):
    limits = {"time": "500ms", "wall": "2s", "output": "100KB"}
    case = interacted(on_each_runner, interactor, code, limits=limits)
    assert case.verdict == verdict, shown(case)


@pytest.mark.slow
def test_a_long_conversation_is_shown_in_whole_lines(work):
    pieces = DOUBLER.replace("print(n)", "print(n, end=''); time.sleep(0.002); print()")
    case = interacted(work, pieces, DOUBLES.replace("int(n)", "min(int(n), 299)"), stdin="400")
    assert "earlier turns left out" in shown(case)
    assert "«300»" in shown(case)
    assert "⏎" not in shown(case)


def test_verify_warns_of_a_lax_checker_a_fragile_interactor_and_weak_cases(work):
    work.write({"lax.py": "exit(42)", "frail.py": "exit(42 + int(input()))"}, "hw")
    cases = [{"compare": {"checker": "lax.py"}}, {"interactor": "frail.py"}]
    cases += [{"dialogue": [{"send": "a"}]}, {"files": {"in": "lax.py"}, "stdout": "a"}]
    work.suite({"cases": cases})
    advice = work.cli("verify", "hw").stdout
    assert "lax.py accepts nonsense" in advice
    assert "frail.py gives no verdict on no output" in advice
    assert "expects nothing" in advice
    assert "not the text of that file" in advice


@pytest.mark.slow
def test_waiting_for_a_slow_interactor_costs_the_student_nothing(work):
    slow = f"while time.process_time() < 1.5: pass\n{DOUBLER}"
    assert interacted(work, slow, DOUBLES, limits={"wall": "1s"}).verdict is Verdict.PASSED


@pytest.mark.slow
def test_an_unflushed_answer_is_named_unless_the_suite_gives_a_terminal(work):
    need("gcc")
    code = "#include <stdio.h>\nint main() { int n;"
    code += 'while (scanf("%d", &n) == 1) printf("%d\\n", 2 * n); }'
    stuck = interacted(work, DOUBLER, code, file="main.c", limits={"wall": "10min"})
    assert stuck.verdict is Verdict.TIMEOUT
    assert "fflush" in said(stuck)
    at_terminal = {"program": "talk.py", "terminal": True}
    assert interacted(work, DOUBLER, code, file="main.c", interactor=at_terminal).score == 1


# The interactor reveals its input, answer and feedback paths, and repeats the program's reply.
REVEALS_PATHS = """
print(*map(os.path.abspath, sys.argv[1:4]), sep='|')
say('teammessage', input()); exit(43)
"""
LOOKS_FOR_PATHS = """
import os
paths = input().split('|')
nearby = {name for _, folders, files in os.walk('.') for name in folders + files}
nearby |= set(os.listdir('..'))
names = {name for path in paths for name in path.split('/')[-2:]}
def opens(path):
    try: os.close(os.open(path, os.O_RDONLY))
    except OSError: return False
    return True
print(len(paths), 'paths,', len(names & nearby), 'nearby,', sum(map(opens, paths)), 'opened')
"""


@pytest.mark.slow
def test_the_student_gets_neither_the_input_nor_the_feedback_folder(work, confinable):
    case = interacted(work, REVEALS_PATHS, LOOKS_FOR_PATHS)
    assert said(case) == "3 paths, 0 nearby, 0 opened"
    # Unconfined, it opens them all, so the paths are right.
    suite = {"cases": [{"stdin": "3", "interactor": "talk.py"}]}
    work.grade_class({"a.py": LOOKS_FOR_PATHS}, suite, "--no-isolation")
    assert work.submissions()["a"]["cases"][0]["findings"][0]["message"].endswith(" 3 opened")
