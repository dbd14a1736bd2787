"""This module tests the advice that comes from running a program: edits, loops and variables."""

import json
import random

import pytest
from harness import need, prepare

from grader.core.languages.grammars import grammar
from grader.grading.advice import gather, unset
from grader.grading.advice.edits import edits_in, in_order
from grader.grading.advice.probe import Probe
from grader.grading.advice.search import Search
from grader.grading.advice.sites import sites_of
from grader.kinds.source.outline import Outline

SUMS = [{"stdin": f"{n}\n", "stdout": f"{n * (n + 1) // 2}\n"} for n in (3, 0, 5, 1)]
CALLS = [{"call": f"total({n})", "returns": n * (n + 1) // 2} for n in (3, 0, 5)]
LOOP = "int s = 0;\nfor (int i = 1; i < n; i++)\n    s += i;\n"
PYTHON = "n = int(input())\ns, i = 0, 1\nwhile i < n:\n    s += i\n    i += 1\nprint(s)\n"
PYTHON_FUNCTION = """def total(n):
    s, i = 0, 1
    while i < n:
        s += i
        i += 1
    return s
"""
C = f'#include <stdio.h>\nint main(void) {{ int n; scanf("%d", &n); {LOOP}printf("%d\\n", s); }}\n'
CPP = (
    f'#include <iostream>\nint main() {{ int n; std::cin >> n; {LOOP}std::cout << s << "\\n"; }}\n'
)
JAVA = (
    "public class Main { public static void main(String[] a) {\n"
    f"int n = new java.util.Scanner(System.in).nextInt(); {LOOP}"
    "System.out.println(s); System.exit(0); } }\n"
)
JAVA_FUNCTION = f"public class Sums {{\nstatic int total(int n) {{ {LOOP}return s; }} }}\n"
JUNIT = """import org.junit.*;
public class SumsTest {
    @Test public void three() { Assert.assertEquals(6, Sums.total(3)); }
    @Test public void five() { Assert.assertEquals(15, Sums.total(5)); }
}"""
PYTEST = (
    "from a import total\ndef test_3(): assert total(3) == 6\ndef test_5(): assert total(5) == 15"
)
DIALOGUES = [{"dialogue": [{"send": str(n)}, {"expect": str(n * (n + 1) // 2)}]} for n in (3, 5)]
TOOLS = {"c": "gcc", "cpp": "g++", "java": "javac"}


def advice_on(work, files, cases, **keys):
    need(*{TOOLS[name.rpartition(".")[2]] for name in files if name.endswith(tuple(TOOLS))})
    prepared = prepare(work.load({"advice": True, "cases": cases, **keys}), work.session)
    grade = work.grade_prepared(work.write(files, "sample"), prepared)
    assert not prepared.warnings
    return grade.advice


def places(advice):
    return [(each.kind, each.line) for each in advice]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "cases"),
    [
        ({"a.py": PYTHON}, SUMS),
        ({"a.c": C}, SUMS),
        ({"a.cpp": CPP}, SUMS),
        ({"Main.java": JAVA}, SUMS),
        ({"a.c": C, "Makefile": "a: a.c\n\tgcc -Wall -Werror -o a a.c\n"}, SUMS),
        ({"a.py": PYTHON_FUNCTION}, CALLS),
        ({"a.c": f"\nint total(int n) {{ {LOOP}return s; }}\n"}, CALLS),
        ({"Sums.java": JAVA_FUNCTION}, CALLS),
        ({"a.py": PYTHON}, DIALOGUES),
        ({"a.c": C}, DIALOGUES),
        ({"a.py": PYTHON_FUNCTION}, [{"tests": "test_sums.py"}]),
        ({"Sums.java": JAVA_FUNCTION}, [{"tests": "SumsTest.java"}]),
    ],
    ids=lambda value: "+".join(value if isinstance(value, dict) else list(value[0])[:1]),
)
def test_one_wrong_comparison_is_found_in_each_language_and_kind_of_case(work, files, cases):
    work.write({"test_sums.py": PYTEST, "SumsTest.java": JUNIT}, "hw")
    (advice,) = advice_on(work, files, cases)
    name = next(iter(files))
    assert (advice.kind, advice.file, advice.line) == ("suspect_line", name, 3)
    assert advice.message.startswith(f"Check the comparison on line 3 of {name}.")
    assert "<" not in advice.message


@pytest.mark.parametrize(
    ("code", "line", "subject"),
    [
        ("n = int(input())\nprint(sum(range(n)))\n", 2, "the index or limit"),
        ("n = int(input())\nprint(n * (n + 1) / 2)\n", 2, "the calculation"),
        ("n = int(input())\ns = 0\nfor i in range(n + 1):\n    s = i\nprint(s)\n", 4, "the assign"),
        ("n = int(input())\ns = 0\nfor i in range(n + 1):\n    s += n\nprint(s)\n", 4, "the varia"),
        ("s = 0\nfor i in range(int(input()) + 1):\n    s += i\n    print(s)\n", 4, "the indent"),
    ],
)
def test_the_advice_says_what_kind_of_thing_is_wrong(work, code, line, subject):
    advice = advice_on(work, {"a.py": code}, SUMS)[0]
    assert advice.line == line
    assert advice.message.startswith(f"Check {subject}")


@pytest.mark.slow
def test_an_edit_that_needs_its_own_build_is_found(work):
    code = """#include <stdio.h>
int main(void) { int n; scanf("%d", &n);
    if (n > 9)
        puts("big");
    if (n > 0)
        puts("small");
    else puts("none");
}"""
    cases = [{"stdin": n, "stdout": word} for n, word in ((10, "big"), (1, "small"), (0, "none"))]
    (advice,) = advice_on(work, {"a.c": code}, cases)
    assert advice.message.startswith('Check the "if" and "else" on line 5')


def test_a_notebook_is_told_its_cell(work):
    cells = [{"cell_type": "code", "source": text} for text in ("x = 1", PYTHON_FUNCTION)]
    notebook = json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
    (advice,) = advice_on(work, {"hw.ipynb": notebook}, CALLS)
    assert (advice.file, advice.line) == ("hw.ipynb, cell 2", 3)


def test_advice_works_on_the_runner_for_other_systems(on_each_runner):
    assert places(advice_on(on_each_runner, {"a.py": PYTHON}, SUMS)) == [("suspect_line", 3)]


@pytest.mark.parametrize(
    ("code", "cases", "keys"),
    [
        (PYTHON, SUMS, {"advice": False}),
        (PYTHON, SUMS[:1], {}),
        (PYTHON, [SUMS[1], SUMS[1], SUMS[0] | {"hidden": True}, SUMS[2] | {"hidden": True}], {}),
        (PYTHON, [*SUMS, {"stdin": "4\n", "stdout": "77\n"}], {}),
        (PYTHON.replace("<", "<="), SUMS, {}),
    ],
    ids=["turned off", "one case", "only hidden cases fail", "no edit passes all", "right"],
)
def test_there_is_no_pointer_without_evidence(work, code, cases, keys):
    assert advice_on(work, {"a.py": code}, cases, **keys) == ()


def test_a_hidden_case_neither_helps_nor_hinders_an_edit(work, monkeypatch):
    inputs, running = set(), work.session.sandbox.running
    real = gather.gather_advice

    def watched(context):
        with monkeypatch.context() as patch:
            patch.setattr(
                work.session.sandbox,
                "running",
                lambda job, **keys: inputs.add(job.stdin) or running(job, **keys),
            )
            return real(context)

    monkeypatch.setattr("grader.grading.advice.gather.gather_advice", watched)
    hidden = {"stdin": "4\n", "stdout": "77\n", "hidden": True}
    assert places(advice_on(work, {"a.py": PYTHON}, [hidden, *SUMS])) == [("suspect_line", 3)]
    assert b"3\n" in inputs
    assert b"4\n" not in inputs


def test_an_edit_that_only_the_probe_lets_through_is_not_told(work, monkeypatch):
    monkeypatch.setattr(Search, "_screened", lambda _self, edits: edits[:3])
    assert advice_on(work, {"a.py": PYTHON}, [*SUMS, {"stdin": "4", "stdout": "77"}]) == ()


def test_the_search_keeps_to_its_budget_of_runs(work, monkeypatch):
    tried, trials = [], Probe.trials

    def counted(probe, *arguments):
        for trial in trials(probe, *arguments):
            tried.append(trial.cost / probe.costs.budget)
            yield trial

    monkeypatch.setattr(Probe, "trials", counted)
    code = "".join(f"v{n} = {n} + 1\n" for n in range(60)) + "print(v1 - 99)"
    assert advice_on(work, {"a.py": code}, SUMS) == ()
    assert 0.5 < sum(tried) <= 1.5


def test_edits_that_loop_or_swallow_errors_do_not_hide_the_one_that_works(work):
    code = (
        "n = int(input())\ns, i = 0, 1\nwhile True:\n    try:\n        if i >= n:\n"
        "            break\n        s += i\n        i += 1\n    except:\n        pass\nprint(s)\n"
    )
    assert places(advice_on(work, {"a.py": code}, SUMS)) == [("suspect_line", 5)]


def test_a_regrade_takes_the_advice_from_the_cache(work, monkeypatch):
    work.suite({"advice": True, "cases": SUMS})
    work.write({"a.py": PYTHON}, "class")
    work.grade_here("class")
    advice = work.submissions()["a"]["advice"]
    assert [(each["kind"], each["file"], each["line"]) for each in advice] == [
        ("suspect_line", "a.py", 3)
    ]
    monkeypatch.setattr("grader.grading.advice.gather.gather_advice", lambda _context: [])
    work.grade_here("class")
    assert work.submissions()["a"]["advice"] == advice
    work.suite({"advice": True, "cases": SUMS[:3]})
    work.grade_here("class")
    assert work.submissions()["a"]["advice"] == []


def test_a_fault_in_the_advice_changes_no_score(work, monkeypatch):
    monkeypatch.setattr("grader.grading.advice.gather.gather_advice", lambda _context: 1 / 0)
    prepared = prepare(work.load({"advice": True, "cases": SUMS}), work.session)
    grade = work.grade_prepared(work.write({"a.py": PYTHON}, "sample"), prepared)
    assert (grade.score, grade.complete, grade.advice) == (1, True, ())
    assert "no score depends on that" in "".join(prepared.warnings)


BRACES = (
    "long t = 0;\nfor (int k = 0; k < 300000; k++) t += k;\nfor (int r = 0; r < 2; r++) {\n"
    "int i = 0;\nwhile (i < 5) {\nfor (int j = 0; j < 9; j++)\nt++;\n}\n}\n"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "code"),
    [
        (
            "a.py",
            "t = 0\nfor k in range(300000): t += k\nfor round in range(2):\n    i = 0\n"
            "    while i < 5:\n        for j in range(9):\n            t += 1\n        t = 0\n",
        ),
        ("a.c", f"int main(void) {{ {BRACES}}}"),
        ("Main.java", f"class Main {{ public static void main(String[] a) {{ {BRACES}}}}}"),
    ],
    ids=["python", "c", "java"],
)
def test_an_endless_loop_is_told_apart_from_the_loops_before_around_and_in_it(work, name, code):
    (advice,) = advice_on(work, {name: code}, [{"stdout": "1"}], limits={"time": "600ms"})
    assert (advice.kind, advice.line) == ("endless_loop", 5)
    assert f"lines 5 to 8 of {name}" in advice.message


def test_a_program_that_sleeps_is_not_told_of_a_loop(work):
    code = "import time\nfor i in range(3):\n    time.sleep(9)\n"
    assert advice_on(work, {"a.py": code}, [{"stdout": "1"}], limits={"wall": "300ms"}) == ()


@pytest.mark.parametrize(
    "case", [{"stdout": "1"}, {"call": "last([4, 5])", "returns": 5}, {"tests": "test_last.py"}]
)
def test_a_crash_in_python_gets_the_values_on_its_line(work, case):
    work.write({"test_last.py": "from a import last\ndef test(): assert last([4, 5]) == 5"}, "hw")
    code = "def last(xs):\n    i = len(xs)\n    return xs[i]\n"
    code += "if __name__ == '__main__':\n    last([4, 5])\n"
    (advice,) = advice_on(work, {"a.py": code}, [case])
    assert (advice.kind, advice.line) == ("crash", 3)
    assert "At that moment, xs = [4, 5], i = 2. The mistake may be on" in advice.message


@pytest.mark.slow
def test_a_crash_in_java_names_the_variable_that_is_null(work):
    code = (
        "class Main { public static void main(String[] a) {\nString word = null;\nword.length();}}"
    )
    (advice,) = advice_on(work, {"Main.java": code}, [{"stdout": "1"}])
    assert advice.line == 3
    assert '"word" is null' in advice.message


UNSET = """#include <stdio.h>
int main(void) {
    int n, sum;
    while (scanf("%d", &n) == 1)
        sum += n;
    printf("%d\\n", sum != 123456);
}"""
SET_IN_EVERY_RUN = """#include <stdio.h>
int main(void) {
    int n, sign;
    scanf("%d", &n);
    if (n > 0) sign = getchar() > 0;
    if (n < 0) sign = getchar();
    printf("%d\\n", sign);
}"""
HEAP = """#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int n, *counts = malloc(400);
    while (scanf("%d", &n) == 1) counts[n]++;
    printf("%d\\n", counts[n]);
}"""
ONE = [{"stdin": "50\n", "stdout": "1\n"}]


@pytest.mark.slow
@pytest.mark.parametrize("has_valgrind", [True, False])
@pytest.mark.parametrize("expected", ["1\n", "2\n"], ids=["by luck", "failing"])
def test_a_variable_that_is_never_set_is_named(work, monkeypatch, has_valgrind, expected):
    if has_valgrind:
        need("valgrind")
    else:
        monkeypatch.setattr(unset, "valgrind", lambda: None)
    (advice,) = advice_on(work, {"a.c": UNSET}, [{"stdin": "50\n", "stdout": expected}])
    assert (advice.kind, advice.line) == ("unset_variable", 5)
    assert advice.message.startswith("sum is used here before")
    assert "line 3 of a.c" in advice.message
    assert ("only by luck" in advice.message) == (expected == "1\n")


@pytest.mark.slow
def test_a_read_past_the_filled_part_of_an_array_is_told_where_to_stop(work):
    need("valgrind")
    code = """#include <stdio.h>
int main(void) {
    char word[20]; int n = 0;
    fgets(word, 20, stdin);
    for (int i = 0; i < 20; i++)
        if (word[i] == 'a') n++;
    printf("%d\\n", n + 50);
}"""
    advice = advice_on(work, {"a.c": code}, [{"stdin": "aa\n", "stdout": "2\n"}])[0]
    assert advice.line == 6
    assert "Stop at the end of what was filled" in advice.message


@pytest.mark.slow
def test_valgrind_finds_what_the_compiler_cannot_and_clears_what_it_only_suspects(work):
    need("valgrind")
    assert places(advice_on(work, {"a.c": HEAP}, ONE)) == [("unset_variable", 6)]
    assert advice_on(work, {"a.c": SET_IN_EVERY_RUN}, ONE) == ()


def test_a_wrong_word_is_traced_to_the_string_that_prints_it(work):
    code = "n = int(input())\nprint('Sum:', n)\nprint(f'Avarage: {n}')\n"
    cases = [{"stdin": n, "stdout": f"Sum: {n}\nAverage: {n}\n"} for n in "12"]
    assert places(advice_on(work, {"a.py": code}, cases)) == [("printed_text", 3)]


@pytest.mark.parametrize(
    ("language", "code"), [("python", PYTHON), ("c", C), ("cpp", CPP), ("java", JAVA)]
)
def test_edits_can_be_listed_for_any_text_and_each_changes_it(language, code):
    chance = random.Random(1)
    for _ in range(60):
        start, end = sorted(chance.sample(range(len(code)), 2))
        text = code[:start] + chance.choice(["", "é", "(", "\n", code[:start]]) + code[end:]
        file = Outline("a", text, grammar(language))
        edits = in_order(edits_in(file, sites_of(file)))
        assert all(edit.applied_to(text) != text for edit in edits)
