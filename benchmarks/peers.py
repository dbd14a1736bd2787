"""This module runs check50 and BAPCtools as contenders. See benchmarks/README.md.

Both run offline, with the grader's own build and run commands.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from contenders import (
    JOBS,
    Contender,
    Outcome,
    by_student,
    commands,
    exports,
    for_each_student,
    timed,
)
from workload import Workload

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


def installed(folder: Path) -> dict[str, Contender]:
    """Install both tools under `folder` if needed, and return them as contenders."""
    return {
        "check50": partial(check50, _install(folder, "check50")),
        "BAPCtools": partial(bapctools, _install(folder, "bt")),
    }


def _install(folder: Path, command: str) -> Path:
    """Install a tool in a virtual environment of its own. Only this step needs the network."""
    home = folder / command
    if not (home / "bin" / command).exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", PEERS[command]], check=True)
    return home / "bin" / command


def check50(tool: Path, workload: Workload, folder: Path) -> Outcome:
    """Grade the workload with check50, with one check for each case."""
    build, run = commands(workload)
    checks = _CHECKS.format(build=build)
    for given in sorted(workload.suite.glob("*.in")):
        command, answer = f"{run} < {shlex.quote(str(given))}", str(given.with_suffix(".ans"))
        checks += _CHECK.format(name=given.stem, run=command, answer=answer)
    (folder / "checks").mkdir()
    (folder / "checks/.cs50.yml").write_text("check50: true\n")
    (folder / "checks/__init__.py").write_text(checks)
    call = shlex.join(map(str, [tool, "--dev", folder / "checks", "-o", "json"]))
    # check50 has no -j. xargs runs two copies of it, so each is held to one worker.
    script = f'CHECK50_WORKERS=1 {call} --output-file "../../$1.json" > /dev/null 2>&1; exit 0'
    seconds, _ = for_each_student(workload, folder, script)
    passed = {}
    for name in workload.names:
        results = json.loads((folder / f"{name}.json").read_bytes())["results"][1:]
        passed[name] = frozenset(check["description"] for check in results if check["passed"])
    return Outcome(seconds, passed)


def bapctools(tool: Path, workload: Workload, folder: Path) -> Outcome:
    """Grade the workload with BAPCtools, as a problem package."""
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
    env = exports(workload) | {"TMPDIR": folder / "tmp"}
    # BAPCtools first compiles its output validator. A course pays for that once, so it is not
    # timed.
    shutil.copytree(workload.students / workload.names[0], problem / "submissions/accepted/first")
    timed([*call, "submissions/accepted/first", "data/secret/01"], problem, **env)
    shutil.rmtree(problem / "submissions/accepted/first")
    seconds, output = timed(call, problem, **env)
    output = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", output)
    pattern = r"accepted/(\w+): +AC \S+ @ secret/(\d+)"
    return Outcome(seconds, by_student(workload, pattern, output))


def _all_but_cases(_folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not name.endswith((".in", ".ans"))]
