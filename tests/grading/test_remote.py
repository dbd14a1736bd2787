"""This module tests `grade --cluster`, on real Dask workers that cannot see the test's files."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import libraries
import psutil
import pytest
from harness import ROOT, Workspace, eventually, marked_processes, need

pytestmark = pytest.mark.slow

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard"]
SUM = "print(sum(map(int, open(0).read().split())))"
FILES = {
    "reference.py": SUM,
    "numbers.sh": "! grep -q '[^0-9 ]'",
    "first.py": "print(int(input()))",
    "course.h": "#define START 0\n",
}
SUITE = {
    "reference": "reference.py",
    "validator": "numbers.sh",
    "support": ["course.h"],
    "mistakes": [{"program": "first.py", "hint": "Read on."}],
    "cases": [{"stdin": "1\n2\n3\n"}, {"stdin": "5\n"}, {"stdin": "4\n4\n", "hidden": True}],
}
IN_C = """#include <stdio.h>
#include "course.h"
int main(void) { int n, sum = START; while (scanf("%d", &n) == 1) sum += n; printf("%d\\n", sum); }
"""
IN_SHELL = "echo $(( $(tr '\\n' +) 0 ))"
CLASS = {
    "right.py": SUM,
    "in c/src/main.c": IN_C,
    "first.sh": "head -n 1",
    "broken.c": "int main( {",
    "nothing/notes.txt": "to do",
    "spy.sh": "cat /etc/shadow; echo 5",
}


class Cluster:
    def __init__(self, stack, hidden):
        self._stack, self._hidden = stack, hidden
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{port}"
        dask = Path(sys.executable).with_name("dask")
        self.scheduler = self._start([dask, "scheduler", "--port", str(port), *LOOPBACK])

    def _start(self, command, **env):
        env["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "3s"  # how long it tries a dead peer
        process = psutil.Popen(command, env=os.environ | env, cwd="/", **QUIET)
        self._stack.callback(end, process)
        return process

    def add_worker(self, flaw="none", **env):
        need("unshare")
        apart = ["/usr/bin/unshare", "--mount" if os.geteuid() == 0 else "-rm", sys.executable]
        script = [ROOT / "tests/support/dask_worker.py", self._hidden, flaw, self.address]
        return self._start([*apart, *script, "--nthreads=1", "--no-nanny", *LOOPBACK], **env)

    def expect_workers(self, number):
        from distributed import Client

        with Client(self.address, timeout=60) as client:
            assert eventually(lambda: len(client.nthreads()) == number)


def end(process):
    with suppress(psutil.Error):
        process.kill()
    process.wait()


def worker_running(mark, workers):
    """Return a worker that is running a marked program. The scheduler chooses which one does."""
    marked = set(marked_processes(mark))
    return next((each for each in workers if marked & set(each.children(recursive=True))), None)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("course")
        yield Cluster(stack, folder), folder


@pytest.fixture
def cluster(shared):
    """Yield the cluster with no workers, and end those that the test adds."""
    with ExitStack() as shared[0]._stack:
        yield shared[0]


@pytest.fixture
def work(shared, request):
    work = Workspace(shared[1] / request.node.name.replace("[", "-").strip("]"))
    work.write(FILES, "hw")
    return work


def test_results_equal_a_local_runs_also_when_a_worker_is_killed_half_way(cluster, work):
    need("gcc")
    workers = [cluster.add_worker() for _ in range(2)]
    mark = f"0.3{os.getpid()}"
    files = CLASS | {f"slow{n}.sh": f"sleep {mark}; {IN_SHELL} # {n}" for n in range(4)}
    flags = ("--no-cache", "--cluster", cluster.address)
    assert work.grade_class(files, SUITE, "--no-cache").returncode == 0
    local = work.results()
    assert local["isolation"] == "full"
    assert work.scores()["in c"] == 3
    assert "Read on." in work.read("out/students/first.html")
    assert "counterexample" in work.submissions()["first"]["cases"][0]
    cluster.expect_workers(2)

    assert work.grade_class(files, SUITE, *flags).returncode == 0
    assert work.results() == local | {"changes": []}

    command = work.command("grade", "hw", "class", "-o", "out", *flags)
    with subprocess.Popen(command, cwd=work.folder, stdout=subprocess.DEVNULL) as grading:
        victim = eventually(lambda: worker_running(mark, workers))
        assert victim
        # As a batch system does it: the programs may go before the worker.
        for process in (*reversed(victim.children(recursive=True)), victim):
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL)
    assert grading.returncode == 0
    assert work.results() == local | {"changes": []}


def test_several_programs_and_unit_tests_get_the_results_of_a_local_run(cluster, work):
    cluster.add_worker()
    work.write({"key/sum.py": SUM, "key/hi.sh": "echo hi", "start/hi.sh": "echo todo"}, "hw")
    work.write({"test_sum.py": "def test_short(): assert len(open('sum.py').read()) > 9"}, "hw")
    cases = [{"program": "sum", "stdin": "1\n2\n"}, {"program": "hi"}]
    cases.append({"program": "sum", "tests": "test_sum.py"})
    mistakes = [{"program": "sum_first.py", "hint": "Read on."}]
    suite = {"reference": "key", "starter": "start", "mistakes": mistakes, "cases": cases}
    work.write({"sum_first.py": FILES["first.py"]}, "hw")
    files = {"a/sum.py": FILES["first.py"], "a/hi.py": "print('hi')", "b/hi.py": "print("}
    files["sum.py"] = SUM
    assert work.grade_class(files, suite).returncode == 0
    local = work.submissions()
    assert work.scores() == {"a": 2, "b": 0, "sum": 2} and "Read on." in str(local["a"])
    cluster.expect_workers(1)
    assert work.grade_class(files, suite, "--cluster", cluster.address).returncode == 0
    assert work.submissions() == local


def test_unfit_workers_are_named_and_grade_nobody(cluster, work):
    for flaw in ("other-version", "no-grader", "no-isolation"):
        cluster.add_worker(flaw)
    cluster.expect_workers(3)
    files = {"right.py": SUM, "in c.c": IN_C}
    done = work.grade_class(files, SUITE, "--cluster", cluster.address)
    assert done.returncode == 3
    assert not (work.folder / "out").exists()
    for reason in ("It has grader 0.0.1", "It does not have grader", "It cannot confine programs"):
        assert reason in done.stderr.partition("nobody was graded")[2]

    cluster.add_worker(PATH=str(work.folder))
    cluster.expect_workers(4)
    done = work.grade_class(files, SUITE, "--cluster", cluster.address)
    right, in_c = work.submissions()["right"], work.submissions()["in c"]
    assert done.returncode == 3
    assert right["score"] == 3
    assert not in_c["complete"]
    assert (
        "No worker of the cluster can run it. C needs gcc"
        in in_c["cases"][0]["findings"][0]["message"]
    )
    assert sum("tcp://127.0.0.1" in note for note in work.results()["notes"]) == 4

    cluster.add_worker()
    cluster.expect_workers(5)
    assert work.grade_class(files, SUITE, "--cluster", cluster.address).returncode == 0
    assert work.scores() == {"right": 3, "in c": 3}


def test_a_path_missing_on_a_worker_is_an_error_and_not_a_zero(cluster, work):
    cluster.add_worker()
    library = work.write({"library/helper.py": "ANSWER = 5"}) / "library"
    uses_it = f"import sys; sys.path.append({str(library)!r}); import helper; print(helper.ANSWER)"
    suite = {"languages": {"python": {"reads": [str(library)]}}, "cases": [{"stdout": "5"}]}
    cluster.expect_workers(1)
    done = work.grade_class({"a.py": uses_it}, suite, "--cluster", cluster.address)
    assert done.returncode == 3
    assert f"The suite needs {library}" in done.stdout
    work.write({"reference.py": uses_it}, "hw")
    suite |= {"reference": "reference.py", "cases": [{"name": "one", "stdin": ""}]}
    done = work.grade_class({}, suite, "--cluster", cluster.address)
    assert done.returncode == 3
    assert 'the reference fails the case "one"' in done.stderr


def test_a_grading_that_is_cut_short_ends_its_programs_and_leaves_the_earlier_reports(work):
    suite, mark = {"limits": {"wall": 100}, "cases": [{"stdout": "5"}]}, f"90.{os.getpid()}"
    assert work.grade_class({"a.sh": "echo 5"}, suite).returncode == 0
    before = work.read("out/results.json")
    work.write({"a.sh": f"sleep {mark}; echo 5"}, "class")

    def cut_short(interrupt):
        command = work.command("grade", "hw", "class", "-o", "out", "--cluster", cluster.address)
        options = {"cwd": work.folder, "stderr": subprocess.PIPE, "text": True}
        cluster.expect_workers(1)
        with subprocess.Popen(
            command, env=os.environ | {"GRADER_CLUSTER_PATIENCE": "0"}, **options
        ) as run:
            assert eventually(lambda: marked_processes(mark))
            interrupt(run)
            stderr = run.stderr.read()
        assert work.read("out/results.json") == before
        assert "ERROR" not in stderr
        return run.returncode, stderr.rpartition("go on. ")[2]

    with ExitStack() as stack:
        cluster = Cluster(stack, work.folder)
        worker = cluster.add_worker()
        assert cut_short(lambda run: run.send_signal(signal.SIGINT))[0] == 130
        assert eventually(lambda: not marked_processes(mark))
        assert cut_short(lambda _run: end(worker)) == (3, "It has had no worker for 0 seconds.\n")
        assert eventually(lambda: not marked_processes(mark))
        cluster.add_worker()
        assert cut_short(lambda _run: end(cluster.scheduler)) == (
            3,
            "Its scheduler no longer answers.\n",
        )


@pytest.mark.parametrize("scheme", ["tcp", "pigeon"])
def test_an_unreachable_scheduler_is_a_usage_error(work, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        done = work.grade_class(CLASS, SUITE, "--cluster", address)
    assert done.returncode == 2
    assert f'"{address}" cannot be reached' in done.stderr


def test_without_dask_the_extra_is_named(work, monkeypatch):
    from grader.core.errors import UserError
    from grader.grading.remote.connection import require_scheduler

    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UserError, match=r"\[cluster\]"):
        require_scheduler("tcp://127.0.0.1:1")


def test_a_worker_gets_the_jars_and_gives_no_zero_for_a_missing_package(cluster, work):
    cluster.add_worker()
    work.write({"lib/a.jar": libraries.jar()}, "hw")
    suite = {
        "languages": {"python": {}, "java": {"classpath": "lib/*.jar"}},
        "packages": {"pip": ["course-tools"]},
        "cases": [{"stdout": "42"}],
    }
    files = {"java/Main.java": libraries.USES_JAR, "python.py": libraries.USES_WHEEL}
    cluster.expect_workers(1)
    done = work.grade_class(files, suite, "--cluster", cluster.address)
    assert work.scores()["java"] == 1
    assert work.submissions()["python"]["cases"][0]["verdict"] == "error"
    assert "The suite needs course-tools" in done.stdout
