"""This module tests the limits that apply to a whole tree of processes."""

import time
from xml.etree import ElementTree

import psutil
import pytest
from harness import PROGRAMS, kinds, need

SETTINGS = ["root", "ordinary", "root container", "ordinary no-mounts"]
EXCESSES = {
    "cpu_in_children": ("timeout", "timeout"),
    "cpu_in_ignored_children": ("timeout", "timeout"),
    "memory_in_children": ("memory_limit", "memory_limit"),
    "one_large_file": ("output_limit", "disk_limit"),
    "several_files": ("output_limit", "disk_limit"),
    "deleted_files": ("output_limit", "disk_limit"),
    "files_in_a_locked_folder": ("output_limit", "disk_limit"),
    "processes": ("crashed", "process_limit"),
    "processes_left_behind": ("crashed", "process_limit"),
    "threads": ("crashed", "process_limit"),
}
SMALL = {"cpu": {"time": "0.5s"}, "memory": {"memory": "64MB"}}
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("confinable")]


@pytest.mark.parametrize("setting", SETTINGS)
def test_exceeding_each_limit_is_stopped_and_passes_under_a_higher_one(work, setting):
    cases = [{"name": f"{excess} freely", "args": excess, "stdout": ""} for excess in EXCESSES]
    for excess in EXCESSES:
        limits = SMALL.get(excess.split("_")[0], {"disk": "10MB", "processes": 16})
        cases.append({"name": excess, "args": excess, "stdout": "", "limits": limits})
    program = (PROGRAMS / "greedy.py").read_text()
    work.grade_class({"a.py": program}, {"cases": cases}, "-j4", setting=setting)
    results = {case["name"]: case for case in work.submissions()["a"]["cases"]}
    for excess, (verdict, kind) in EXCESSES.items():
        assert results[f"{excess} freely"]["verdict"] == "passed", excess
        assert (results[excess]["verdict"], results[excess]["findings"][0]["kind"]) == (
            verdict,
            kind,
        ), excess


STARTS_THREADS = """#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
void *nap(void *_) { sleep(9); }
int main() {
    pthread_t thread;
    int tasks = 1;
    while (tasks < 600 && !pthread_create(&thread, 0, nap, 0)) fprintf(stderr, "%d\\n", ++tasks);
    sleep(1);
}"""


@pytest.mark.parametrize("setting", ["root", "ordinary"])
def test_with_namespaces_the_kernel_itself_holds_the_usual_limit_on_tasks(work, setting):
    need("gcc")
    work.grade_class({"a.c": STARTS_THREADS}, setting=setting)
    (case,) = work.submissions()["a"]["cases"]
    assert "more than 256 processes and threads" in case["findings"][0]["message"]
    assert int(case["evidence"]["stderr"].split()[-1]) in (256, 257)


@pytest.mark.parametrize(
    "script",
    ["head -c 200M /dev/zero | tee a > b", "seq 21000 | xargs touch"],
    ids=["size", "files"],
)
def test_the_usual_limit_on_files(work, script):
    case = work.case(script, "a.sh", stdout="", limits={"time": "20s"})
    assert "more than 256 MB to files, or more than 20,000 files" in case.findings[0].message


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("head -c 200M /dev/zero | tee a > b", "wrote more than 256 MB"),
        ("for n in `seq 9`; do truncate -s 200M $$n; done", "wrote more than 256 MB"),
        ("for n in `seq 300`; do sleep 9 & done; wait", "more than 256 processes"),
        ("yes", "printed more than 8 MB"),
    ],
)
def test_a_build_is_held_to_limits_too(work, recipe, words):
    need("make")
    grade = work.grade({"Makefile": f"a:\n\t{recipe}\n"})
    assert grade.cases[0].verdict == "build_failed"
    assert words in grade.problem


HOARDERS = {
    "a.c": "int main() { for (int n = 0; n < 600; n++) "
    "__builtin_memset(malloc(1 << 20), 1, 1 << 20); }",
    "A.java": "class A { public static void main(String[] a) { var all = new long[600][]; "
    "for (int n = 0; n < 600; n++) all[n] = new long[1 << 17]; } }",
    "a.js": "const all = []; for (let n = 0; n < 600; n++) all.push(Buffer.alloc(1 << 20, 1));",
    "a.go": "package main\nvar all [600][]byte\nfunc main() { for n := range all { "
    "all[n] = make([]byte, 1<<20); for i := 0; i < 1<<20; i += 999 { all[n][i] = 1 } } }",
}


@pytest.mark.parametrize("file", HOARDERS)
def test_memory_is_limited_in_each_runtime(work, file):
    need("gcc", "javac", "node", "go")
    cases = [{"stdout": "", "limits": {"memory": each, "time": "20s"}} for each in ("64MB", "2GB")]
    grade = work.grade({file: HOARDERS[file]}, {"cases": cases})
    assert [case.verdict for case in grade.cases] == ["memory_limit", "passed"]


def test_memory_that_processes_share_is_counted_once(work):
    need("gcc")
    code = """#include <stdlib.h>
        #include <string.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int main() {
            memset(malloc(40 << 20), 1, 40 << 20);
            for (int n = 0; n < 60; n++) if (!fork()) _exit(usleep(n % 7 * 9000));
            while (wait(0) > 0);
            if (!vfork()) _exit(usleep(200000));
        }"""
    suite = {"limits": {"memory": "64MB", "time": "9s"}, "cases": [{"stdout": ""}] * 6}
    assert work.grade({"a.c": code}, suite).passed == 6


def test_a_program_that_exits_on_a_refused_fork_is_told_the_limit(work):
    need("gcc")
    code = "int main() { for (int n = 0; n < 300; n++) { int p = fork(); if (p < 1) return -p; } }"
    grade = work.grade({"a.c": code}, {"limits": {"processes": 20}, "cases": [{"stdout": ""}] * 20})
    assert {tuple(kinds(case)) for case in grade.cases} == {("process_limit",)}


def test_a_childs_output_is_kept_when_its_parent_ends_first(work):
    need("gcc")
    code = 'int main() { if (!fork()) puts("ok"); }'
    assert work.grade({"a.c": code}, {"cases": [{"stdout": "ok"}] * 40}).passed == 40


def test_a_child_that_is_cut_short_is_pointed_out(work):
    case = work.case("(sleep 9; echo ok) &", "a.sh", stdout="ok")
    assert kinds(case) == ["no_output", "left_running"]


def test_a_crash_on_a_refused_write_names_the_disk_limit(work):
    code = "import os\ntry: os.pwrite(os.open('a', os.O_CREAT | os.O_RDWR), b'x', 1 << 30)\n"
    case = work.case(f"{code}finally: os.remove('a')", stdout="")
    assert (case.verdict, kinds(case)) == ("crashed", ["crash", "disk_limit"])


def test_time_and_memory_are_the_programs_own(work):
    need("gcc")
    code = """#include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        int main(int n, char **words) {
            size_t size = atoi(words[1]);
            if (size == 7) return !write(1, memset(malloc(7 << 20), 10, 7 << 20), 7 << 20);
            memset(malloc(size << 20), 1, size << 20);
            usleep(300000);
        }"""
    sizes = ["100", "7", "7", "0", "0"]
    cases = [{"args": size, "stdout": "", "stdin": "x" * 3_000_000} for size in sizes]
    large, _, _, *tiny = work.grade({"a.c": code}, {"cases": cases}).cases
    assert 100 << 20 <= large.memory < 104 << 20
    assert all(0 < case.memory < 3 << 20 and case.time < 0.1 for case in tiny)


@pytest.mark.parametrize(
    ("script", "limit"),
    [("yes", "8MB"), ("yes", "250MB"), ("yes 'a b' | head -c 8000000", "8MB")],
    ids=["flood", "flood under a high limit", "just under the limit"],
)
def test_the_graders_processes_stay_small_under_floods(work, script, limit):
    cases = [{"stdout": "a"}] * (2 if limit == "250MB" else 24)
    work.suite({"limits": {"output": limit, "time": "20s"}, "compare": "words", "cases": cases})
    work.write({"a.sh": script})
    peak = 0
    with psutil.Popen(work.command("check", "hw", "a.sh", "-j16"), cwd=work.folder) as grader:
        while grader.poll() is None:
            peak = max(peak, *map(peak_memory, [grader, *grader.children(recursive=True)]))
            time.sleep(0.1)
    assert grader.returncode == 1
    assert 10 << 20 < peak < 150 << 20


def peak_memory(process):
    try:
        with open(f"/proc/{process.pid}/status") as status:
            return sum(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))
    except OSError:
        return 0


@pytest.mark.parametrize("setting", ["ordinary", "ordinary no-mounts"])
def test_spinning_processes_that_each_detach_are_stopped_before_they_end(work, setting):
    need("gcc")
    code = """#include <unistd.h>
        int main() {
            for (int n = 0; n < 10; n++) if (!fork()) setsid();
            for (alarm(30);;);
        }"""
    work.grade_class({"a.c": code}, setting=setting)
    (case,) = work.submissions()["a"]["cases"]
    assert case["findings"][0]["kind"] in ("timeout", "process_limit")
    # Left to its alarm, it would use 30 seconds of every core.
    assert float(ElementTree.parse(work.folder / "out/junit.xml").getroot().get("time")) < 20
