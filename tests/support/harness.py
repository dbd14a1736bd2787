"""A folder to write suites and submissions in, and two ways to grade them."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import chdir, closing, contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest import mock

import forked
import psutil
import pytest

from grader.cli import grade
from grader.cli.arguments import parser
from grader.commands.suites import open_suite
from grader.core.class_results import Isolation, Results
from grader.core.errors import FileLocation, UserError
from grader.core.evidence import Evidence
from grader.core.findings import Finding
from grader.core.languages import built_in
from grader.core.model import Case, Comparison
from grader.core.results import CaseResult, Grade, Verdict
from grader.grading.build import Builder
from grader.grading.isolation_probes import try_isolation
from grader.grading.pipeline import grade_submission
from grader.grading.prepare import prepare_suite
from grader.judge.verdict import Assessment, decide
from grader.kinds.stdio.kind import Stdio
from grader.report.failure import describe_failure, plain
from grader.sandbox.protocol import Run
from grader.submissions.single import one_submission

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/support/programs"
GRADER = [sys.executable, "-m", "grader"]
ECHO = "import sys; sys.stdout.write(sys.stdin.read())"
OK = "print('ok')"
EXPECTS_OK = {"cases": [{"name": "one", "stdout": "ok\n"}]}
_isolation_of = cache(try_isolation)


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(f"nothing may be skipped in CI: {reason}")
    pytest.skip(reason)


def need(*tools):
    for tool in tools:
        if not shutil.which(tool):
            unavailable(f"{tool} is not installed")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def prepare(suite, session):
    """Run a loaded suite's generators and reference, so that it is ready to grade with."""
    return prepare_suite(suite, session, reveal_hidden=True)


def kinds(case):
    return [finding.kind for finding in case.findings]


def said(case):
    return " ".join(finding.message for finding in case.findings)


def judged(expected, actual, mode="lines", stderr=b"", due_stderr=None, stdin=b"", **options):
    """The result of a run that printed this, with nothing executed."""
    expected, actual = (
        each.encode() if isinstance(each, str) else each for each in (expected, actual)
    )
    comparison = Comparison(mode, **options)
    case = Case(
        name="one",
        location=FileLocation(Path()),
        kind=Stdio(),
        stdin=stdin,
        stdout=expected,
        stderr=due_stderr,
        compare=comparison,
    )
    return decide(case, Run(actual, stderr, 0, 0.0), Assessment(), built_in()["c"])


def failed_grade(name, outputs):
    """Return a made-up grade that has one failed case for each of these outputs."""
    cases = tuple(
        CaseResult(
            *(f"case {number}", None, False, Verdict.WRONG_OUTPUT, 0, 1),
            findings=(Finding("wrong_value", f"Wrong: {text[:40]}"),),
            evidence=Evidence((), "in", "due", text, ""),
        )
        for number, text in enumerate(outputs)
    )
    return Grade(name, name, name, "c", cases)


def results_of(grades):
    return Results("hw", "hw", Isolation(), tuple(grades))


def results_with(text, time=0.1):
    """Return made-up results that have this text in every field that takes one."""
    evidence = Evidence((text,), text, text, text, text)
    findings = (Finding("crash", text),)
    case = CaseResult(text, None, False, Verdict.CRASHED, 0, 1, findings, time, None, evidence)
    return Results(text, text, Isolation(), (Grade(text, text, text, None, (case,) * 3),))


def shown(result):
    return "\n".join(map(plain, describe_failure(result, "again")))


def eventually(condition, seconds=60):
    """Wait for another process. The bound only keeps a broken test from hanging."""
    give_up = time.monotonic() + seconds
    while not (outcome := condition()) and time.monotonic() < give_up:
        time.sleep(0.02)
    return outcome


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def marked_processes(mark):
    """Those with this word in their command. A confined program's numbers mean nothing here."""
    everyone = psutil.process_iter(["cmdline"])
    return [
        each for each in everyone if mark in (each.info["cmdline"] or ()) and is_alive(each.pid)
    ]


def _possible(setting):
    if "ordinary" in setting and os.geteuid() != 0:
        return setting.replace("ordinary", "")
    if "root" in setting and os.geteuid() != 0:
        unavailable("the tests do not run as root")
    return setting


class Workspace:
    forks = True  # as opposed to starting Python afresh for each command

    def __init__(self, folder, session=None):
        self.folder, self.session = folder, session

    def write(self, files, under=""):
        for name, content in files.items():
            path = self.folder / under / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self.folder / under

    def suite(self, suite):
        """Write hw/suite.yaml from text, bytes or data."""
        content = json.dumps(suite, ensure_ascii=False) if isinstance(suite, dict) else suite
        return self.write({"suite.yaml": content}, "hw") / "suite.yaml"

    def load(self, suite):
        return open_suite(self.suite(suite))

    def grade(self, files, suite=EXPECTS_OK):
        """Grade a folder of these files, or the given path, in this process."""
        path = files if isinstance(files, Path) else self.write(files, "sample")
        return self.grade_prepared(path, prepare(self.load(suite), self.session))

    def grade_prepared(self, path, prepared):
        """Grade the submission at this path with a suite that `prepare` returned."""
        return grade_submission(prepared, one_submission(path), self.session)

    def case(self, code, file="main.py", **keys):
        """The result of one case with these keys."""
        return self.grade({file: code}, {"cases": [keys]}).cases[0]

    def refusal(self, suite):
        """What is said of a suite that does not load."""
        with pytest.raises(UserError) as caught:
            self.load(suite)
        assert caught.value.location.line and caught.value.fix
        return str(caught.value)

    def command(self, *arguments, setting=""):
        """With a `setting` of tests/support/launch.py, the grader starts as on such a machine."""
        setting = _possible(setting)
        launch = [sys.executable, ROOT / "tests/support/launch.py", setting, self.folder]
        return list(map(str, (*(launch if setting else GRADER), *arguments)))

    def cli(self, *arguments, env=None, cwd="", setting=""):
        place = {"cwd": self.folder / cwd, "env": os.environ | (env or {})}
        if self.forks:
            done = forked.run(list(map(str, arguments)), _possible(setting), self.folder, **place)
        else:
            done = subprocess.run(
                self.command(*arguments, setting=setting),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=300,
                **place,
            )
        assert "Traceback (most recent call last)" not in done.stderr
        return done

    def grade_here(self, *arguments):
        """`grader grade hw ARGUMENTS -o out` in this process, which is quicker than `cli`."""
        options = parser().parse_args(["grade", "hw", *map(str, arguments), "-o", "out"])
        with (
            chdir(self.folder),
            redirect_stdout(io.StringIO()) as said,
            mock.patch("grader.commands.options.open_session", self._lend_session),
            mock.patch("grader.commands.isolation.try_isolation", _isolation_of),
        ):
            status = grade.run(options)
        return subprocess.CompletedProcess(arguments, status, said.getvalue())

    @contextmanager
    def _lend_session(self, _jobs, _confine, cache):
        with closing(Builder(self.session.sandbox, cache, self.session.scratch)) as builder:
            yield replace(self.session, cache=cache, builder=builder)

    def results(self):
        return json.loads(self.read("out/results.json"))

    def grade_class(self, files, suite=EXPECTS_OK, *flags, **options):
        self.suite(suite)
        self.write(files, "class")
        return self.cli("grade", "hw", "class", "-o", "out", *flags, **options)

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def submissions(self, folder="out"):
        results = json.loads(self.read(f"{folder}/results.json"))
        return {each["id"]: each for each in results["submissions"]}

    def scores(self):
        return {name: each["score"] for name, each in self.submissions().items()}
