"""`memcheck` fails a program whose output is right, but whose use of memory is not."""

import pytest
from harness import need, said, shown

from grader.core.results import Verdict

pytestmark = pytest.mark.slow
C_START = """\
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
struct node { struct node *next; long a, b; } *kept;
static void *work(void *p) { free(malloc(9)); return p; }
int down(int n) { char a[9]; sprintf(a, "%d", n % 2); return n ? down(n - 1) + *a : 0; }
int main(int argc, char **argv) {
  struct node *p = 0; int a[3] = {0}, n = argc + 1; char *s = 0; size_t size = 0; pthread_t t;
  puts("ok"); fflush(stdout); switch (atoi(argv[1])) {
"""
CPP_START = """\
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>
struct Box { int *item = new int; };
std::vector<std::string> all(3, std::string(99, 'a'));
int main(int argc, char **argv) {
  std::ios::sync_with_stdio(false); std::vector<int> v(2); v.reserve(9);
  std::cout << "ok" << std::endl; switch (atoi(argv[1])) {
"""
# Each line of code is a case of one program, with what is said of it. @ stands for that line.
C = {
    "p = malloc(24); free(p);": "",
    "kept = malloc(24);": "",
    "p = malloc(24); exit(0);": "",
    "p = malloc(24); work(&p); exit(0);": "",
    'fopen("a.txt", "w");': "",
    "pthread_create(&t, 0, work, 0); pthread_join(t, 0);": "",
    "n = 2147483647; n += argc;": "",
    "for (n = 0; n < 200000; n++) free(malloc(n % 99));": "",
    "down(100000);": "",
    "fclose(stderr);": "",
    "p = malloc(24);": "24 bytes allocated at @ are never freed.",
    "s = malloc(1); s = 0; exit(0);": "1 byte allocated at @ is never freed.",
    "for (n = 3; n--; p = kept, kept = 0) (kept = malloc(24))->next = p;": "72 bytes",
    "p = malloc(24); p->next = malloc(24); free(p);": "24 bytes allocated at @",
    "getline(&s, &size, stdin);": "bytes allocated at @ are never freed.",
    "s = malloc(2); s[argc] = 1; free(s);": "At @, the program wrote outside an array",
    "s = malloc(2); n = s[argc]; free(s);": "At @, the program read outside an array",
    "n = a[n];": "At @, the program read outside an array or a block of memory. It used index 3",
    's = malloc(2); strcpy(s, "ab"); free(s);': "At @, the program wrote outside",
    "p = malloc(24); free(p); n = p->a;": "At @, the program used memory after freeing it. "
    "That memory was freed at @.",
}
CPP = {
    "delete new Box{nullptr};": "",
    "{ std::string s(99, 'a'); std::exit(0); }": "",
    "{ Box box; }": "4 bytes allocated at a.cpp, line 5 are never freed.",
    "new std::string(99, 'a');": "132 bytes allocated at @ are never freed.",
    "argc = v[argc];": "At @, the program used an index past the end",
    "{ int &first = v[0]; v.resize(99); argc = first; }": "At @, the program used memory after",
}


@pytest.fixture(autouse=True)
def compilers():
    need("gcc", "g++", "make")


@pytest.mark.parametrize(
    ("name", "start", "lines"), [("a.c", C_START, C), ("a.cpp", CPP_START, CPP)]
)
def test_each_fault_is_named_with_its_line_and_right_code_passes(work, name, start, lines):
    code = start + "".join(f"case {n}: {line} break;\n" for n, line in enumerate(lines)) + "} }\n"
    cases = [{"args": [str(n)], "stdin": "a", "stdout": "ok"} for n in range(len(lines))]
    grade = work.grade({name: code}, {"memcheck": True, "cases": cases})
    wrong = {}
    for number, (line, result) in enumerate(zip(lines, grade.cases, strict=True)):
        expected = lines[line].replace("@", f"{name}, line {start.count(chr(10)) + number + 1}")
        verdict = Verdict.CRASHED if expected else Verdict.PASSED
        if result.verdict is not verdict or expected not in said(result):
            wrong[line] = result.verdict, said(result)
    assert wrong == {}


LEAKS = '#include <stdio.h>\n#include <stdlib.h>\nint main() { puts("ok"); char *p = malloc(24); }'
LEAK = "24 bytes allocated at list.c, line 3 are never freed."
ONE = {"cases": [{"stdout": "ok", "memcheck": True}]}


@pytest.mark.parametrize(
    ("makefile", "keys"),
    [
        ("list: list.o", {}),
        ("list: list.c\n\tgcc -O2 -std=c99 -pedantic -c list.c\n\tgcc -o list list.o", {}),
        ("", {"languages": {"c": {"build": "gcc -O2 -o a.out list.c"}}}),
        (
            "",
            {
                "languages": {
                    "mine": {"extensions": "c", "build": "sh -c 'cc *.c'", "run": "./a.out"}
                }
            },
        ),
    ],
)
def test_it_works_with_makefiles_and_the_suites_own_build(work, makefile, keys):
    files = {"list.c": LEAKS} | ({"Makefile": makefile} if makefile else {})
    assert said(work.grade(files, keys | ONE).cases[0]) == LEAK


def test_a_build_that_the_check_cannot_reach_is_an_error(work):
    files = {"list.c": LEAKS, "Makefile": "list: list.c\n\t/usr/bin/gcc -o list list.c"}
    (result,) = work.grade(files, ONE).cases
    assert result.verdict is Verdict.ERROR
    assert "must call the compiler as gcc" in said(result)
    (result,) = work.grade({"Makefile": "list: list.c\n\tgcc -static -o list list.c"}, ONE).cases
    assert result.verdict is Verdict.ERROR
    assert "a compiler that has AddressSanitizer" in said(result)


def test_the_cost_of_the_check_is_not_held_against_the_program(work):
    code = """#include <stdio.h>
    #include <stdlib.h>
    void *all[400000];
    int main() {
        for (int i = 0; i < 400000; i++) all[i] = malloc(8);
        for (int i = 0; i < 400000; i++) free(all[i]);
        puts("ok");
    }"""
    limits = {"memory": "24MB", "time": "200ms", "output": "10B", "processes": 1}
    result = work.case(code, "a.c", stdout="ok", memcheck=True, limits=limits)
    assert result.verdict is Verdict.PASSED
    assert (result.memory or 0) < 24 << 20


def test_the_nearest_setting_applies_and_other_languages_are_judged_on_their_output(work):
    suite = {
        "memcheck": True,
        "groups": {"lax": {"memcheck": False}},
        "cases": [
            {"stdout": "ok"},
            {"stdout": "ok", "group": "lax"},
            {"stdout": "no"},
            {"source": {"forbid": "loops"}},
        ],
    }
    labels = [case.label for case in work.grade({"list.c": LEAKS}, suite).cases]
    assert labels == ["memory leak", "passed", "wrong output", "passed"]
    assert work.grade(work.write({"a.py": "print('ok')"}) / "a.py", suite).score == 3


def test_calls_and_dialogues_are_checked_too(work):
    code = """#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    char *copy(char *s) { return strdup(s); }
    void drop(char *s) {}
    int main() { char *s = malloc(9); puts("Name?"); scanf("%8s", s); puts(s); }"""
    cases = [
        {"call": 'copy("a")', "returns": "a"},
        {"setup": 'char *s = copy("a"); drop(s); s = NULL;', "call": "s == NULL", "returns": 1},
        {"dialogue": [{"expect": "Name?"}, {"send": "Al"}, {"expect": "Al"}]},
    ]
    kept, lost, dialogue = work.grade({"a.c": code}, {"memcheck": True, "cases": cases}).cases
    assert kept.verdict is Verdict.PASSED
    assert said(lost) == "2 bytes allocated at a.c, line 4 are never freed."
    assert "drop(s)" in shown(lost)
    assert said(dialogue) == "9 bytes allocated at a.c, line 6 are never freed."


@pytest.mark.parametrize("setting", ["container no-landlock", "portable"])
def test_it_works_where_programs_may_not_trace_each_other(work, setting):
    work.suite(ONE)
    work.write({"list.c": LEAKS})
    assert LEAK in work.cli("check", "hw", "list.c", setting=setting).stdout


def test_a_class_is_checked_and_a_regrade_runs_nothing(work):
    suite = {"memcheck": True, "cases": [{"stdout": "ok"}, {"stdin": "a", "stdout": "ok"}]}
    files = {f"{name}/list.c": LEAKS + f"// {name}" for name in "ab"}
    files["c/list.c"] = LEAKS.replace("24);", "24); free(p);")
    for _ in range(2):
        work.grade_class(files, suite, "-j", "2")
        assert work.scores() == {"a": 0, "b": 0, "c": 2}
    assert work.results()["work"] == {"builds": 0, "runs": 0}


def test_verify_holds_the_reference_to_all_three_and_an_export_keeps_them(work):
    work.write({"list.c": LEAKS}, "hw")
    cases = [
        {"name": "memory", "memcheck": True},
        {"name": "rule", "source": {"require": "recursion"}},
        {"name": "tool", "command": "gcc -Wall -Werror -c {sources}"},
    ]
    work.suite({"reference": "list.c", "languages": ["c"], "cases": cases})
    done = work.cli("verify", "hw")
    assert done.returncode == 1
    for flaw in ('"memory": memory leak', '"rule": rule broken', '"tool": check failed'):
        assert f"the reference fails the case {flaw}" in done.stdout
    assert work.cli("export", "student", "hw", "-o", "pack").returncode == 0
    assert LEAK in work.cli("check", "pack", "hw/list.c").stdout
