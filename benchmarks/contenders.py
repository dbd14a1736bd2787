"""The ways to grade a workload. Each takes two jobs, and says who passed how many cases."""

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
from grader.grading.build.toolchains import Toolchains

JOBS = 2
GRADER = str(Path(sys.executable).with_name("grader"))


class Outcome(NamedTuple):
    seconds: float
    passed: dict[str, frozenset[str]] | None  # each student's cases


Contender = Callable[[Workload, Path], Outcome]  # It gets an empty folder to work in.


def timed(command: list[str] | str, folder: Path, **env: object) -> tuple[float, str]:
    """Wall time, and what it printed."""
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
    with tempfile.TemporaryDirectory() as folder:
        return contender(workload, Path(folder))


def grader(workload: Workload, folder: Path, use_cache: bool = False) -> Outcome:
    command = [GRADER, "grade", str(workload.suite), str(workload.students), "-o", "out"]
    command += [f"-j{JOBS}", *([] if use_cache else ["--no-cache"])]
    seconds, said = timed(command, folder, GRADER_CACHE=folder / "cache")
    return Outcome(seconds, passed_in(folder / "out", said))


def passed_in(reports: Path, said: str) -> dict[str, frozenset[str]]:
    if not (reports / "results.json").exists():
        sys.exit(f"The grader failed:\n{said}")
    results = json.loads((reports / "results.json").read_bytes())
    if results["isolation"] != "full":
        sys.exit("This machine does not offer full isolation.")
    return {
        each["id"]: frozenset(case["name"] for case in each["cases"] if case["verdict"] == "passed")
        for each in results["submissions"]
    }


def commands(workload: Workload) -> tuple[str, str]:
    """The grader's own commands to build and to run, with the same tools, flags and variables."""
    language = built_in()[workload.language]
    source = [f"./{workload.file_name}"]
    values = {"main": source, "sources": source, "headers": [], "program": ["./a.out"]}
    values |= {"class": ["Bridge"], "flags": list(language.flags), "memory_mb": ["256"]}
    build, run = (
        shlex.join(Toolchains().resolve(language, expand(each, values)))
        for each in (language.build, language.run)
    )
    return build, run


def exports(workload: Workload) -> dict[str, str]:
    return built_in()[workload.language].env


def for_each_student(workload: Workload, folder: Path, script: str) -> tuple[float, str]:
    shutil.copytree(workload.students, folder / "class")
    (folder / "one.sh").write_text(f'cd "class/$1" || exit\n{script}')
    return timed(f"ls class | xargs -P{JOBS} -n1 sh one.sh", folder, **exports(workload))


def shell_loop(workload: Workload, folder: Path) -> Outcome:
    build, run = commands(workload)
    script = f"""{build} || exit 0
for input in {shlex.quote(str(workload.suite))}/*.in; do
    timeout 5 {run} < "$input" > output 2> /dev/null &&
        diff -q output "${{input%.in}}.ans" > /dev/null && echo "passed $1 ${{input##*/}}"
done; exit 0"""
    seconds, said = for_each_student(workload, folder, script)
    return Outcome(seconds, by_student(workload, r"(?m)^passed (\w+) (\d+)\.in$", said))


def floor(workload: Workload, folder: Path) -> Outcome:
    build, run = commands(workload)
    inputs = f"{shlex.quote(str(workload.suite))}/*.in"
    script = f'{build}\nfor input in {inputs}; do {run} < "$input" > /dev/null 2>&1; done; exit 0'
    seconds, _ = for_each_student(workload, folder, script)
    return Outcome(seconds, None)


def by_student(workload: Workload, pattern: str, said: str) -> dict[str, frozenset[str]]:
    found = re.findall(pattern, said)
    return {name: frozenset(case for who, case in found if who == name) for name in workload.names}


def warm_up(folder: Path, suite: Path) -> None:
    """Leave the bytecode that an installation has after its first use."""
    subprocess.run([sys.executable, "-m", "compileall", "-q", ROOT / "grader"], check=True)
    few = write_class(folder / "warm-up", suite, "c", 2, third_fail=True)
    command = [GRADER, "grade", str(suite), str(few.students), "-o", "warm", "--no-cache"]
    timed(command, folder, PYTHONDONTWRITEBYTECODE="")
