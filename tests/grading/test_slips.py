"""This module tests the known slips. In each program, a comment marks the lines to be named."""

import re

import pytest
from harness import judged, need, prepare

from grader.core.languages import built_in
from grader.core.languages.slips import slips_of
from grader.grading.advice.context import AdviceContext
from grader.grading.advice.slips import find_slips
from grader.grading.advice.warnings import build_with_warnings
from grader.grading.pipeline import stage_submission
from grader.kinds.base import CaseOutcome
from grader.submissions.single import one_submission

PYTHON = """
import sys
def first(xs):
    for x in xs:
        if x > 0:
            return True
        else:
            return False  # ! first round
def total(xs):
    for x in xs:
        t =+ x  # ! "+="
        t =- x  # ! "-="
        t == x  # ! thrown away
        return t  # ! first round
def search(xs):
    for x in xs:
        if x < 0:
            continue
        return x
    for x in xs:
        if x > 0:
            return True
    return False
def tidy(xs, name):
    ys = xs.sort()  # ! sort() changes the list in place
    for x in xs:
        if x < 0:
            xs.remove(x)  # ! skip items
    for y in ys:
        if y < 0:
            ys.remove(y)
            break
    name.strip()  # ! name = name.strip()
    xs.sort(key=str.lower)
    return sorted(xs), name or "nobody", -1, xs[0] ^ 2  # ! "**"
read = sys.stdin.readline
line = input  # ! input()
answer = input()
if answer == "y" or "yes":  # ! "yes" is always true
    pass
if answer.lower == "y":  # ! .lower()
    pass
if answer == 1:  # ! never equals a number
    pass
n = input()
n = int(n)
n = -1
if n == 1 or answer == "yes" or answer.lower() in ("y", "yes"):
    pass
"""
JAVA = """
import java.util.Scanner;
public class Main {
    String name;
    void set(String name, char c, int n) {
        name = name;  // ! this.name = name
        if (name == this.name) n++;  // ! equals
        if (name == null || c == 'y' || name.equals("y")) n++;
        name.trim();  // ! name = name.trim(
    }
    static int read() {
        return new Scanner(System.in).nextInt();  // ! one Scanner
    }
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);  // ! one Scanner
        int n = read() + read();
        System.out.println("Name?");
        n = in.nextInt();
        System.out.println("Name?");
        String a = in.nextLine();  // ! empty text
        n = in.nextInt();
        in.nextLine();
        String b = in.nextLine();
        if (a.toLowerCase() == "y") n++;  // ! equals
        if (n > 0);  // ! always runs
        boolean done = false;
        if (done = true) n++;  // ! write "=="
        n = n++;  // ! does not change
        for (int i = 0; i < n; i++);  // ! only once
        { n =+ 1; }  // ! "+="
        while (n > 0);  // ! not repeated
        { n = 5 / 9 * n; }  // ! 5.0 / 9
        switch (n) {
            case 0:
            case 1: n++;  // ! no "break"
            case 2: n--; break;
            default: n = -1;
        }
    }
}
"""
C = """
#include <stdio.h>
#include <string.h>
int sign(int n) {
    if (n > 0) return 1;
}  // ! without a "return"
int length(int xs[]) { return sizeof xs / sizeof xs[0]; }  // ! size of a pointer
int *local(void) { int n = 1; return &n; }  // ! stops existing
int down(int n) { return n * down(n - 1); }  // ! never ends
int main(int argc, char **argv) {
    int n = 0, unused, c; long big = argc; double x = 1; char word[20]; unsigned u = argc;
    scanf("%d", n);  // ! "&" is missing
    scanf("&d", n);  // ! starts with "%"
    if ((n = 19) || (c = getchar()) == 9) n++;  // ! A single "="
    scanf("%f", &x);  // ! type float *, but it is given one of type double *
    scanf("%19s", &word);
    printf("%d", x);  // ! type int, but it is given one of type double
    printf("%d", big);  // ! %ld
    printf("%d", strlen(word));
    printf("%d %d", n);  // ! more % places
    printf("n", n);  // ! not used
    if (argc = 5) n++;  // ! write "=="
    while (c = getchar()) n++;
    if (n > 3);  // ! always runs
    if (0 <= n <= 100) n++;  // ! 0 <= n && n <= 100
    if (c == 'y' || 'Y') n++;  // ! 'Y' is always true
    if (word == "yes") n++;  // ! strcmp
    if (word[0] == "y") n++;  // ! One character
    if (c == '/n') n++;  // ! only one character
    if (n == n) n++;  // ! with itself
    if (u >= 0) n++;  // ! never below zero
    n + 1;  // ! throws it away
    for (n; n < strlen(word); n++) c++;
    if (n > 9)  // ! only one statement
        n++;
        c++;
    switch (n) {
        case 0:
        case 1: c++;  // ! no "break"
        case 2: c--; break;
    }
    int xs[4];
    for (int i = 0; i <= 4; i++) xs[i] = getchar();  // ! outside the array
    return xs[n] + c / 0;  // ! divides by zero
}
"""
CPP = """
#include <iostream>
#include <string>
using namespace std;
int main() {
    int a = 0, b = 0;
    string name;
    cin >> a, b;  // ! cin >> a >> b
    cin >> a;
    cout << "Name? ";
    getline(cin, name);  // ! cin.ignore()
    cin >> b;
    cin.ignore();
    getline(cin, name);
    if (a = b) cout << name;  // ! write "=="
    if (name == "yes") cout << (a ^ 2);  // ! power
}
"""


def slips_in(work, name, code, fails, **keys):
    prepared = prepare(work.load({"cases": [{"stdout": "1"}], **keys}), work.session)
    submission = one_submission(work.write({name: code}, "sample"))
    _, programs = stage_submission(prepared.suite, submission, work.folder / "copy")
    runner, cases = prepared.programs.runner_for(programs[""]), list(prepared.suite.cases)
    failures = [CaseOutcome(cases[0], judged("1", "2"))] if fails else []
    context = AdviceContext(runner, cases, failures, has_all_cases=True)
    found = {}
    for advice in find_slips(context, build_with_warnings(context)[1]):
        found.setdefault(advice.line, advice.message)
    return found


@pytest.mark.parametrize(
    ("name", "code"), [("a.py", PYTHON), ("Main.java", JAVA), ("a.c", C), ("a.cpp", CPP)]
)
def test_each_slip_is_named_and_no_other_line(work, name, code):
    need(*{"a.c": ["gcc"], "a.cpp": ["g++"]}.get(name, []))
    lines = enumerate(code.split("\n"), 1)
    marked = {n: found[1] for n, line in lines if (found := re.search(r"[#/] ! (.*)", line))}
    found = slips_in(work, name, code, fails=True)
    assert {n: found.get(n, "missing") for n in found.keys() ^ marked.keys()} == {}
    assert {n: words for n, words in marked.items() if words not in found[n]} == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "compiler", "code"), [("c", "clang", C), ("cpp", "clang++", CPP)], ids=["C", "C++"]
)
def test_clang_names_the_slips_that_gcc_does(work, language, compiler, code):
    need("gcc", "g++", compiler)
    name, build = f"a.{language}", [compiler, *built_in()[language].build[1:]]
    expected = slips_in(work, name, code, fails=True)
    (work.folder / "copy").rename(work.folder / "first")
    found = slips_in(work, name, code, fails=True, languages={language: {"build": build}})
    if language == "c":  # clang names the later line of two slips, and does not follow the loop.
        expected[36] = expected.pop(34)
        assert 'no "break" after' in expected.pop(39) and 'no "break" before' in found.pop(40)
        assert "outside the array" in expected.pop(43)
    assert found == expected


def test_what_may_be_meant_is_told_only_to_a_program_that_fails(work):
    found = slips_in(work, "a.py", "print(int(input()) ^ 2)\nn =+ 1\n", fails=False)
    assert list(found) == [2]


@pytest.mark.parametrize("grammar", ["c", "cpp", "java", "python"])
def test_every_slip_has_one_way_to_be_found(grammar):
    assert all(bool(slip.rule) != bool(slip.warning) for slip in slips_of(grammar).values())


def java(body):
    start = "import java.util.*;\npublic class Main {\npublic static void main(String[] a) {\n"
    return f"{start}{body}\n}}}}"


READS_TWO = {"stdin": "1\n2\n", "stdout": "3\n"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "code", "case", "line", "right", "misleading"),
    [
        (
            "Main.java",
            java(
                "int x = new Scanner(System.in).nextInt();\n"
                "int y = new Scanner(System.in).nextInt();\nSystem.out.println(x + y);"
            ),
            READS_TWO,
            5,
            "Make one Scanner",
            "kept reading",
        ),
        (
            "Main.java",
            java("System.out.println(System.console().readLine());"),
            READS_TWO,
            4,
            "There is no console here",
            "null value",
        ),
        (
            "a.py",
            "def order(xs):\n    return xs.sort()\n",
            {"call": "order([2, 1])", "returns": [1, 2]},
            2,
            "sort() changes the list in place, and returns None",
            "without reaching a return",
        ),
        (
            "a.c",
            '#include <stdio.h>\nint main(void) {\nint n = 0;\nscanf("%d", n);\nprintf("%d", n); }',
            READS_TWO,
            4,
            'The "&" is missing',
            "null pointer",
        ),
        (
            "a.py",
            "import sys\ndef main():\n    print(3)\n",
            READS_TWO,
            2,
            "it is never called",
            "printed nothing",
        ),
    ],
    ids=["two Scanners", "console", "sort", "scanf", "main"],
)
def test_a_slip_replaces_the_finding_that_would_mislead(
    work, name, code, case, line, right, misleading
):
    need(*{"a.c": ["gcc"], "Main.java": ["javac"]}.get(name, []))
    grade = work.grade({name: code}, {"advice": True, "cases": [case]})
    assert (grade.advice[0].file, grade.advice[0].line) == (name, line)
    said = " ".join(finding.message for finding in grade.cases[0].findings)
    assert right in grade.advice[0].message
    assert f"{name}, line {line}: {grade.advice[0].message}" in said
    assert misleading not in said
