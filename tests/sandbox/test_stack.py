"""This module tests that the stack and the heap are as large as the suite's limits say."""

import shlex
import subprocess

import pytest
from harness import need, said

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("verdicts_only")]

DEEP = {
    "a.cpp": "#include <cstdio>\nint f(int n) { return n ? 1 + f(n - 1) : 0; }\n"
    'int main() { if (f(500000)) puts("ok"); }',
    "A.java": "public class A { static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); }"
    'public static void main(String[] a) { if (f(100000) > 0) System.out.println("ok"); } }',
    "a.js": "const f = n => n ? 1 + f(n - 1) : 0; if (f(100000)) console.log('ok')",
    "a.rb": "def f(n) = n == 0 ? 0 : 1 + f(n - 1)\nputs 'ok' if f(100000)",
}


@pytest.mark.parametrize("file", DEEP)
def test_deep_recursion_needs_the_stack_that_the_limit_gives(on_each_runner, file):
    need("g++", "javac", "node", "ruby")
    cases = [{"stdout": "ok"}, {"stdout": "ok", "limits": {"stack": "1MB"}}]
    grade = on_each_runner.grade({file: DEEP[file]}, {"cases": cases})
    assert [case.verdict for case in grade.cases] == ["passed", "crashed"]


@pytest.mark.parametrize("file", ["A.java", "a.js", "a.rb"])
def test_endless_recursion_is_still_reported_as_that(work, file):
    need("javac", "node", "ruby")
    endless = DEEP[file].replace("n - 1", "n + 1")
    assert "nested too deeply" in said(work.case(endless, file, stdout="ok", limits={"time": "9s"}))


def check_under(work, ulimit):
    command = shlex.join(work.command("check", "hw", "a.cpp"))
    script = f"ulimit {ulimit} && exec {command}"
    return subprocess.run(["sh", "-c", script], cwd=work.folder, capture_output=True, text=True)


def test_the_shells_limit_counts_only_if_it_is_hard_and_then_it_is_named(work):
    need("g++")
    work.suite({"cases": [{"stdout": "ok"}]})
    work.write(DEEP)
    hard = check_under(work, "-s 4096")
    assert hard.returncode == 1
    assert "this shell's hard limit is 4 MB" in " ".join(hard.stderr.split())
    soft = check_under(work, "-S -s 4096")  # The cache has the crash, and must not supply it.
    assert (soft.returncode, soft.stderr) == (0, "")


@pytest.mark.parametrize("size", ["64KB", "2GB"])
def test_a_stack_that_some_runtime_refuses_is_refused(work, size):
    assert "1MB to 1GB" in work.refusal({"limits": {"stack": size}, "cases": [{"stdout": "ok"}]})


@pytest.mark.parametrize(
    ("millions", "verdict"), [(45, "passed"), (65, "passed"), (75, "memory_limit")]
)
def test_one_java_array_may_fill_the_memory_limit(work, millions, verdict):
    need("javac")
    code = (
        f"public class A {{ public static void main(String[] a) {{"
        f"int[] x = new int[{millions}_000_000];"
        'java.util.Arrays.fill(x, 1); System.out.println("ok"); } }'
    )
    assert work.case(code, "A.java", stdout="ok").verdict == verdict
