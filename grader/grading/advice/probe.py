"""This module watches a program as it runs a case, and tries many edits of it quickly.

A probe takes shortcuts, so it may be wrong. `search.py` checks an edit in the plain way before a
student hears of it. The drivers' protocol is in `drivers/__init__.py`.
"""

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib.resources import files
from typing import ClassVar, NamedTuple

from msgspec.structs import replace

from grader.core.encoding import decode, encode
from grader.core.errors import GraderFault
from grader.core.model import MEGABYTE, Case
from grader.core.results import Verdict
from grader.grading.advice.context import AdviceContext, Place
from grader.grading.advice.edits import Edit
from grader.grading.advice.sites import Site
from grader.grading.case_runner import CaseRunner
from grader.kinds.run_kind import fingerprint_of, run_kind_of
from grader.sandbox.protocol import Job, Run, Stop

FOLDER, OUT_OF_STEPS = ".grader-probe", 113
_TRACE, _RUNS = f"{FOLDER}/trace", f"{FOLDER}/runs"
_SPARE_OUTPUT = 50_000  # bytes


class Costs(NamedTuple):
    """`Costs` says how many runs a search may make in one language, and what counts as more."""

    budget: int
    start: int  # a new process
    build: int
    unit_test: int
    steps: int  # A run that is cut short counts once more for each so many steps.
    batch: int  # the runs in one process
    seconds: float  # After this much CPU time, a process is taken to be stuck.


@dataclass
class Trace:
    """A `Trace` says which of the author's lines a run has been through."""

    passes: bool = False
    reached: set[Place] = field(default_factory=set)
    steps: int = 0  # roughly; 0 for a short run
    latest: dict[Place, int] = field(default_factory=dict)  # how often each line ran near the end
    values: dict[Place, str] = field(default_factory=dict)  # where an exception was raised


class Trial(NamedTuple):
    """A `Trial` says how one edit did on one case."""

    edit: Edit
    passes: bool
    is_cut_short: bool
    cost: int


class Probe(ABC):
    """A `Probe` knows the edits that it can try without a build. A subclass serves a language."""

    costs: ClassVar[Costs]
    sees_values: ClassVar[bool] = False  # Its traces have the values of variables.

    def __init__(self, context: AdviceContext, sites: list[Site], edits: list[Edit]) -> None:
        self.context, self.sites = context, sites
        self.numbers = {edit: number for number, edit in enumerate(edits, 1)}
        self.runner = context.runner
        self.sandbox = context.runner.session.sandbox

    def can_try(self, edit: Edit) -> bool:
        """Return True if the probe can try the edit without a build."""
        return edit in self.numbers

    def cost_of(self, case: Case) -> int:
        """Return the least that a trial on this case counts as."""
        kind = run_kind_of(case)
        return 1 + self.costs.start * kind.is_interactive if kind else self.costs.unit_test

    def watch(self, case: Case) -> Trace:
        """Run the unchanged program on a case, within the case's own limits."""
        texts = []

        @contextmanager
        def execute(job: Job) -> Iterator[Run]:
            job = self.prepared(job, case, [], steps=0)
            job = replace(job, collect=(_TRACE, *job.collect), files={_TRACE: b""} | job.files)
            with self.sandbox.running(job) as run:
                texts.append(decode(run.files.get(_TRACE, b"")))
                yield run

        trace = Trace(passes=self.passes(case, execute))
        self._read_trace("".join(texts[:1]), trace)
        return trace

    def trials(self, case: Case, edits: list[Edit], steps: int) -> Iterator[Trial]:
        """Yield how each edit does on a case, if it may take so many steps."""
        kind, costs, known = run_kind_of(case), self.costs, dict[int, bool]()
        if kind and kind.is_interactive:
            yield from (self._trial_alone(case, edit, steps) for edit in edits)
            return
        job = self.job_of(case)
        while job and edits:
            runs = self.run_all(job, case, edits[: costs.batch], steps)
            for number, (edit, run) in enumerate(zip(edits, runs, strict=False)):
                cost = self.cost_of(case) + (0 if number else costs.start)
                if run.stop or run.status == OUT_OF_STEPS:
                    cost += costs.budget // 8 if run.stop else steps // costs.steps
                    yield Trial(edit, passes=False, is_cut_short=True, cost=cost)
                    continue
                if (key := fingerprint_of(run)) not in known:
                    known[key] = self.passes(case, _giving(run))
                yield Trial(edit, passes=known[key], is_cut_short=False, cost=cost)
            edits = edits[len(runs) :]

    def _trial_alone(self, case: Case, edit: Edit, steps: int) -> Trial:
        jobs = []

        def execute(job: Job) -> AbstractContextManager[Run]:
            jobs.append(job)
            return self.sandbox.running(self.bounded(self.prepared(job, case, [edit], steps)))

        passes = self.passes(case, execute)
        # The other side of an interaction is another process to start.
        peers = sum(bool(job.peer) for job in jobs) * self.costs.budget // 50
        return Trial(edit, passes, False, self.cost_of(case) + peers)

    def run_all(self, job: Job, case: Case, edits: list[Edit], steps: int) -> list[Run]:
        """Run the job with the first edit and as many of the next as can be, in one process."""
        most = 2 * len(case.stdout or b"") + _SPARE_OUTPUT
        restored = [name for name, _ in case.files if not name.endswith("/")]
        lines = ([self.numbers[each] for each in edits], [most], restored, job.collect)
        request = "".join("\t".join(map(str, line)) + "\n" for line in lines)
        batch = self.bounded(self.repeating(self.prepared(job, case, edits, steps), case))
        whole = self.sandbox.run(
            replace(
                batch,
                files=batch.files | {f"{FOLDER}/request": encode(request)},
                collect=(_RUNS,),
                bounds=replace(batch.bounds, output=64 * MEGABYTE),
            )
        )
        runs = list(_read_runs(whole, job.collect))[: len(edits)]
        # The next edit has ended the process, or is stuck.
        return runs if len(runs) == len(edits) else [*runs, replace(whole, stop=Stop.CPU)]

    def bounded(self, job: Job) -> Job:
        """Return the job with the time that a process may take before it is taken to be stuck."""
        seconds = self.costs.seconds
        bounds = replace(job.bounds, cpu=seconds, wall=2 * seconds + 1, waiting=seconds + 1)
        return replace(job, bounds=replace(bounds, backstop=4 * bounds.wall))

    def passes(self, case: Case, execute: Callable[[Job], AbstractContextManager[Run]]) -> bool:
        """Return True if the case passes when its job is run in this way."""
        runner = self.runner_of(case).executing(execute)
        return runner.evaluate(replace(case, memcheck=False)).result.verdict is Verdict.PASSED

    def job_of(self, case: Case) -> Job | None:
        """Return the job that the case's kind asks for, or None if it cannot be built."""
        jobs = []

        def execute(job: Job) -> AbstractContextManager[Run]:
            jobs.append(job)
            raise GraderFault("Only the job is wanted.")

        self.passes(case, execute)
        return next(iter(jobs), None)

    def runner_of(self, case: Case) -> CaseRunner:
        """Return the runner for a case. A unit test must not bring the others of its file along."""
        suite = self.runner.suite
        return replace(
            self.runner, suite=suite if run_kind_of(case) else replace(suite, cases=(case,))
        )

    def prepared(self, job: Job, case: Case, edits: list[Edit], steps: int) -> Job:
        """Return the job set up for the driver, which uses the first of the edits."""
        number = self.numbers[edits[0]] if edits else 0
        return replace(job, env=job.env | {"GRADER_EDIT": str(number), "GRADER_STEPS": str(steps)})

    def repeating(self, job: Job, case: Case) -> Job:
        """Return a prepared job with the command that runs all the edits of its request."""
        return job

    @abstractmethod
    def places_at(self, file: str, line: int) -> list[Place]:
        """Return the lines that the driver means, first to last."""

    def _read_trace(self, text: str, trace: Trace) -> None:
        """Read a trace. The student's code can reach that file, so trust nothing in it."""
        for event, *fields in (line.split("\t", 3) for line in text.split("\n")[:-1]):
            if event == "window" and fields and fields[0].isdecimal():
                trace.steps, trace.latest = int(fields[0][:12]), {}
            elif len(fields) > 1 and fields[1].isdecimal():
                places, rest = self.places_at(fields[0], int(fields[1][:12])), "".join(fields[2:])
                trace.reached.update(places)
                for place in places[:1]:
                    if event == "values":
                        trace.values[place] = rest
                    elif rest.isdecimal():
                        trace.latest[place] = max(int(rest[:12]), trace.latest.get(place, 0))


def driver(name: str) -> bytes:
    """Return the text of one of the drivers' files."""
    return (files("grader.grading.advice.drivers") / name).read_bytes()


def before_script(job: Job, case: Case, *words: str) -> Job:
    """Return the job with words put before the script or class that its command starts."""
    index = len(job.command) - len(case.args) - 1
    return replace(job, command=(*job.command[:index], *words, *job.command[index:]))


def _giving(run: Run) -> Callable[[Job], AbstractContextManager[Run]]:
    return lambda _job: nullcontext(run)


def _read_runs(whole: Run, collected: tuple[str, ...]) -> Iterator[Run]:
    stream = io.BytesIO(whole.files.get(_RUNS, b""))
    while re.fullmatch(
        rb"-?\d{1,9}(?: -?\d{1,9}){%d}\n" % (2 + len(collected)), header := stream.readline()
    ):
        status, *sizes = map(int, header.split())
        stdout, stderr, *contents = (stream.read(max(size, 0)) for size in sizes)
        found = zip(collected, contents, sizes[2:], strict=True)
        kept = {name: text for name, text, size in found if size >= 0}
        yield Run(stdout, stderr, status, cpu=0, folder=whole.folder, files=kept)
