"""The ways to grade a workload. Each takes two jobs, and says who passed how many cases."""

import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workload import Workload

from grader.languages import built_in
from grader.languages.commands import expand
from grader.languages.toolchains import Toolchains

JOBS = 2
GRADER = str(Path(sys.executable).with_name("grader"))
PEERS = {"check50": "check50==3.5.0", "bt": "bapctools==2026.10.0"}
_CHECKS = """
import pathlib
import check50

@check50.check()
def builds():
    "builds"
    check50.run({build!r}).exit(0, timeout=120)
"""
_CHECK = """
@check50.check(builds)
def case_{name}():
    "{name}"
    answer = pathlib.Path({answer!r}).read_text()
    if check50.run({run!r}).stdout(timeout=30) != answer.lstrip("\\n"):
        raise check50.Failure("wrong output")
"""


class Outcome(NamedTuple):
    seconds: float
    passed: dict[str, frozenset[str]] | None  # each student's cases
    cpu: float = 0


Contender = Callable[[Workload, Path], Outcome]  # It gets an empty folder to work in.


def timed(command: list[str] | str, folder: Path, **env: object) -> tuple[float, float, str]:
    """Wall time, the CPU time of all its processes, and what it printed."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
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
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, sum(after[:2]) - sum(before[:2]), done.stdout


def measure(contender: Contender, workload: Workload) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        return contender(workload, Path(folder))


def grader(workload: Workload, folder: Path, *flags: str) -> Outcome:
    command = [GRADER, "grade", str(workload.suite), str(workload.students), "-o", "out"]
    command += [f"-j{JOBS}", *(flags or ["--no-cache"])]
    seconds, cpu, said = timed(command, folder, GRADER_CACHE=folder / "cache")
    return Outcome(seconds, passed_in(folder / "out", said), cpu)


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


def _exports(workload: Workload) -> dict[str, str]:
    return built_in()[workload.language].env


def _for_each_student(workload: Workload, folder: Path, script: str) -> tuple[float, float, str]:
    shutil.copytree(workload.students, folder / "class")
    (folder / "one.sh").write_text(f'cd "class/$1" || exit\n{script}')
    return timed(f"ls class | xargs -P{JOBS} -n1 sh one.sh", folder, **_exports(workload))


def shell_loop(workload: Workload, folder: Path) -> Outcome:
    build, run = commands(workload)
    script = f"""{build} || exit 0
for input in {shlex.quote(str(workload.suite))}/*.in; do
    timeout 5 {run} < "$input" > output 2> /dev/null &&
        diff -q output "${{input%.in}}.ans" > /dev/null && echo "passed $1 ${{input##*/}}"
done; exit 0"""
    seconds, cpu, said = _for_each_student(workload, folder, script)
    return Outcome(seconds, _by_student(workload, r"(?m)^passed (\w+) (\d+)\.in$", said), cpu)


def floor(workload: Workload, folder: Path) -> Outcome:
    build, run = commands(workload)
    inputs = f"{shlex.quote(str(workload.suite))}/*.in"
    script = f'{build}\nfor input in {inputs}; do {run} < "$input" > /dev/null 2>&1; done; exit 0'
    seconds, cpu, _ = _for_each_student(workload, folder, script)
    return Outcome(seconds, None, cpu)


def _by_student(workload: Workload, pattern: str, said: str) -> dict[str, frozenset[str]]:
    found = re.findall(pattern, said)
    return {name: frozenset(case for who, case in found if who == name) for name in workload.names}


def install_peer(folder: Path, command: str) -> Path:
    """Each in an environment of its own. This is the only step that needs the network."""
    home = folder / command
    if not (home / "bin" / command).exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", PEERS[command]], check=True)
    return home / "bin" / command


def check50(tool: Path, workload: Workload, folder: Path) -> Outcome:
    build, run = commands(workload)
    checks = _CHECKS.format(build=build)
    for given in sorted(workload.suite.glob("*.in")):
        command, answer = f"{run} < {shlex.quote(str(given))}", str(given.with_suffix(".ans"))
        checks += _CHECK.format(name=given.stem, run=command, answer=answer)
    (folder / "checks").mkdir()
    (folder / "checks/.cs50.yml").write_text("check50: true\n")
    (folder / "checks/__init__.py").write_text(checks)
    call = shlex.join(map(str, [tool, "--dev", folder / "checks", "-o", "json"]))
    # It has no -j, so its own workers are held to one beside xargs's two.
    script = f'CHECK50_WORKERS=1 {call} --output-file "../../$1.json" > /dev/null 2>&1; exit 0'
    seconds, cpu, _ = _for_each_student(workload, folder, script)
    passed = {}
    for name in workload.names:
        results = json.loads((folder / f"{name}.json").read_bytes())["results"][1:]
        passed[name] = frozenset(each["description"] for each in results if each["passed"])
    return Outcome(seconds, passed, cpu)


def bapctools(tool: Path, workload: Workload, folder: Path) -> Outcome:
    problem = folder / "bridge"
    shutil.copytree(workload.suite, problem / "data/secret", ignore=_all_but_cases)
    shutil.copytree(workload.students, problem / "submissions/accepted")
    settings = {"problem_format_version": "2025-09", "name": "Bridge", "limits": {"time_limit": 5}}
    settings["uuid"] = "00000000-0000-4000-8000-000000000000"
    (problem / "problem.yaml").write_text(json.dumps(settings))
    flags = {"output_validator_args": ["case_sensitive"]}
    (problem / "data/test_group.yaml").write_text(json.dumps(flags))
    build, run = commands(workload)
    code = {"python": "python3"}.get(workload.language, workload.language)
    for old, new in (("./a.out", "{binary}"), (f"./{workload.file_name}", "{mainfile}")):
        build, run = build.replace(old, new), run.replace(old, new)
    if workload.language == "java":
        build, run = build.replace("-d .", "-d {path}"), run.replace("-cp .", "-cp {path}")
        run = run.replace("Bridge", "{mainclass}")
        build = build.replace("{mainfile}", "{files}")
    elif workload.language != "python":
        build = build.replace("{mainfile}", "{files}")
    extension = Path(workload.file_name).suffix
    language = {"name": code, "priority": 9999, "files": f"*{extension}"}
    (folder / "languages.yaml").write_text(
        json.dumps({code: language | {"compile": build, "run": run}})
    )
    (folder / "tmp").mkdir()
    call = [str(tool), "run", f"-j{JOBS}", "-aa", "-B", "-G", "-S", "-v"]
    seconds, cpu, said = timed(call, problem, TMPDIR=folder / "tmp", **_exports(workload))
    said = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", said)
    pattern = r"accepted/(\w+): +secret/(\d+) +AC\b"
    return Outcome(seconds, _by_student(workload, pattern, said), cpu)


def _all_but_cases(_folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not name.endswith((".in", ".ans"))]
