"""This module holds the tools and scripts that benchmarks compare. See benchmarks/README.md.

Each contender grades a workload with two jobs, and reports which cases each student passed.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workload import ROOT, Workload, write_class

from grader.core.languages import built_in
from grader.core.languages.commands import expand
from grader.core.model import Limits
from grader.grading.build.toolchains import Toolchains
from grader.kinds.jobs import apply_limits

JOBS = 2
GRADER = str(Path(sys.executable).with_name("grader"))


class Outcome(NamedTuple):
    """An `Outcome` holds a contender's wall time and its verdicts."""

    seconds: float
    passed: dict[str, frozenset[str]] | None  # the cases that each student passed


Contender = Callable[[Workload, Path], Outcome]  # The path is an empty folder to work in.


def timed(command: list[str] | str, folder: Path, **env: object) -> tuple[float, str]:
    """Run a command, and return its wall time and its output."""
    start = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=folder,
        shell=isinstance(command, str),
        env=os.environ | {name: str(value) for name, value in env.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    return time.perf_counter() - start, done.stdout


def measure(contender: Contender, workload: Workload) -> Outcome:
    """Run a contender in a new, empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        return contender(workload, Path(folder))


def grader(workload: Workload, folder: Path, use_cache: bool = False) -> Outcome:
    """Grade the workload with `grader grade`."""
    command = [GRADER, "grade", str(workload.suite), str(workload.students), "-o", "out"]
    command += [f"-j{JOBS}", *([] if use_cache else ["--no-cache"])]
    seconds, output = timed(command, folder, GRADER_CACHE=folder / "cache")
    return Outcome(seconds, passed_in(folder / "out", output))


def passed_in(reports: Path, output: str) -> dict[str, frozenset[str]]:
    """Return the cases that each student passed. Exit unless the isolation was full."""
    if not (reports / "results.json").exists():
        sys.exit(f"The grader failed:\n{output}")
    results = json.loads((reports / "results.json").read_bytes())
    if results["isolation"] != "full":
        sys.exit("This machine does not offer full isolation.")
    return {
        student["id"]: frozenset(
            case["name"] for case in student["cases"] if case["verdict"] == "passed"
        )
        for student in results["submissions"]
    }


def commands(workload: Workload) -> tuple[str, str]:
    """Return the grader's own build and run commands, for the other contenders to use."""
    language = built_in()[workload.language]
    source = [f"./{workload.file_name}"]
    values = {"main": source, "sources": source, "headers": [], "program": ["./a.out"]}
    values |= {"class": ["Bridge"], "classpath": ["."], "flags": list(language.flags)}
    values |= apply_limits(Limits(), language.runtime_memory_mb)[0]
    build, run = (
        shlex.join(Toolchains().resolve(language, expand(command, values)))
        for command in (language.build, language.run)
    )
    return build, run


def exports(workload: Workload) -> dict[str, str]:
    """Return the environment variables that the grader sets for the workload's language."""
    return built_in()[workload.language].env


def for_each_student(workload: Workload, folder: Path, script: str) -> tuple[float, str]:
    """Run a shell script in a copy of each student's folder. Return the time and the output."""
    shutil.copytree(workload.students, folder / "class")
    (folder / "one.sh").write_text(f'cd "class/$1" || exit\n{script}')
    return timed(f"ls class | xargs -P{JOBS} -n1 sh one.sh", folder, **exports(workload))


def shell_loop(workload: Workload, folder: Path) -> Outcome:
    """Grade the workload with a plain shell loop of `timeout` and `diff`."""
    build, run = commands(workload)
    script = f"""{build} || exit 0
for input in {shlex.quote(str(workload.suite))}/*.in; do
    timeout 5 {run} < "$input" > output 2> /dev/null &&
        diff -q output "${{input%.in}}.ans" > /dev/null && echo "passed $1 ${{input##*/}}"
done; exit 0"""
    seconds, output = for_each_student(workload, folder, script)
    return Outcome(seconds, by_student(workload, r"(?m)^passed (\w+) (\d+)\.in$", output))


def floor(workload: Workload, folder: Path) -> Outcome:
    """Only build and run each program, with no limits or comparison, as a lower bound."""
    build, run = commands(workload)
    inputs = f"{shlex.quote(str(workload.suite))}/*.in"
    script = f'{build}\nfor input in {inputs}; do {run} < "$input" > /dev/null 2>&1; done; exit 0'
    seconds, _ = for_each_student(workload, folder, script)
    return Outcome(seconds, None)


def by_student(workload: Workload, pattern: str, output: str) -> dict[str, frozenset[str]]:
    """Return each student's passed cases, from a pattern that captures a student and a case."""
    found = re.findall(pattern, output)
    return {name: frozenset(case for who, case in found if who == name) for name in workload.names}


def warm_up(folder: Path, suite: Path) -> None:
    """Compile the bytecode that an installation has after its first use."""
    subprocess.run(
        [sys.executable, "-m", "compileall", "-qx", "starter", ROOT / "grader"], check=True
    )
    few = write_class(folder / "warm-up", suite, "c", 2, third_fail=True)
    command = [GRADER, "grade", str(suite), str(few.students), "-o", "warm", "--no-cache"]
    timed(command, folder, PYTHONDONTWRITEBYTECODE="")
