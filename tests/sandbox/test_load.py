"""This module tests that verdicts do not depend on how busy the machine is."""

import itertools
import json
import os
import subprocess

import pytest
from harness import Workspace
from msgspec.structs import replace

from grader.core.errors import GraderFault
from grader.core.model import Limits
from grader.grading.session import open_session
from grader.sandbox.bounds import bounds_for
from grader.sandbox.protocol import Job

USES_40_PERCENT = "import time\nwhile time.process_time() < 0.4: pass\nprint('ok')"
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("confinable")]


@pytest.mark.parametrize("setting", ["root", "ordinary", "portable"])
def test_sixteen_programs_on_two_cores_all_pass(work, setting):
    work.suite({"limits": {"time": "1s"}, "cases": [{"stdout": "ok"}] * 16})
    work.write({"a.py": USES_40_PERCENT})
    two_cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    command = work.command("check", "hw", "a.py", "-j16", setting=setting)
    assert subprocess.run(["taskset", "-c", two_cores, *command], cwd=work.folder).returncode == 0


def test_a_wall_clock_timeout_under_load_is_run_again_alone(work):
    core = min(os.sched_getaffinity(0))
    work.suite({"limits": {"wall": "1s"}, "cases": [{"stdout": "ok"}] * 16})
    work.write({"a.py": USES_40_PERCENT})
    command = [
        "taskset",
        "-c",
        str(core),
        *work.command("check", "hw", "a.py", "-j16", "-o", "out"),
    ]
    assert subprocess.run(command, cwd=work.folder).returncode == 0
    assert json.loads(work.read("out/results.json"))["work"]["runs"] > 16


@pytest.mark.parametrize("setting", ["ordinary", "ordinary no-mounts"])
def test_a_program_with_many_processes_gets_the_lowest_priority(work, setting):
    script = "for n in $(seq $1); do sleep 9 & done; sleep 1; nice"
    cases = [{"args": ["80"], "stdout": "19"}, {"args": ["8"], "stdout": str(os.nice(0))}]
    work.grade_class({"a.sh": script}, {"cases": cases}, setting=setting)
    assert work.scores() == {"a": 2}


def test_a_program_that_waits_for_a_core_and_then_sleeps_is_not_run_again(work):
    core = min(os.sched_getaffinity(0))
    work.suite({"cases": [{"stdout": "ok"}] * 8})
    work.write({"a.py": "import time\nwhile time.process_time() < 0.2: pass\ntime.sleep(999)"})
    command = work.command("check", "hw", "a.py", "-j8", "-o", "out")
    subprocess.run(["taskset", "-c", str(core), *command], cwd=work.folder)
    assert {case["verdict"] for case in work.submissions()["a"]["cases"]} == {"timeout"}
    assert json.loads(work.read("out/results.json"))["work"]["runs"] == 8


def test_a_program_starved_of_cpu_is_a_fault_and_not_a_timeout(work):
    sandbox, bounds = work.session.sandbox, replace(bounds_for(Limits()), backstop=0.05)
    access = sandbox.access(frozenset(), frozenset())
    job = Job(("sh", "-c", "while :; do :; done"), work.folder, {}, access, bounds)
    with pytest.raises(GraderFault, match="less busy"):
        sandbox.run(job)


def test_idle_cases_run_at_the_same_time(tmp_path):
    code = "import sys, time; print(time.time(), file=sys.stderr, flush=True); time.sleep(999)"
    with open_session(1) as session:
        suite = {"limits": {"wall": "2s"}, "cases": [{"stdout": ""}] * 12}
        grade = Workspace(tmp_path, session).grade({"a.py": code}, suite)
    assert {case.verdict for case in grade.cases} == {"timeout"}
    starts = sorted(float(case.evidence.stderr) for case in grade.cases)
    # One after another, no two could start within a limit of each other.
    assert any(later - earlier < 2 for earlier, later in itertools.pairwise(starts))
