"""Handing out a class's submissions, and trying elsewhere what a worker could not grade."""

import asyncio
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import FaultCause, GraderFault, Unrunnable, UserError
from grader.core.languages.commands import paths_named_in
from grader.core.model import Submission, Suite
from grader.core.results import Grade, Isolation, Protection
from grader.core.text import cut_short, listings_by_reason
from grader.grading.pipeline import empty_grade, grade_from_error, stage_submission
from grader.grading.prepare import PreparedSuite
from grader.grading.remote.connection import connected
from grader.grading.remote.messages import PackedProgram, WorkerResult, WorkerSetup, packed
from grader.grading.remote.workers import Gone, Workers
from grader.grading.suite_programs import identity_of
from grader.sandbox.scratch import scratch_folder

_TASKS_A_THREAD = 2  # so that none waits for the network
_MOST_TRIES = 2


class ClusterOptions(NamedTuple):
    address: str
    confine: bool
    use_cache: bool
    warn: Callable[[str], None]


def grade_on_cluster(
    options: ClusterOptions,
    prepared: PreparedSuite,
    submissions: Sequence[Submission],
    on_graded: Callable[[int, Grade], None],
    notes: list[str],
) -> Isolation:
    """Return what held on all the workers."""
    setup = _setup(prepared, options)

    async def grade_all() -> Isolation:
        async with connected(options.address) as client:
            workers = Workers(client, setup, options.warn)
            watching = asyncio.create_task(workers.watch())
            dispatch = _Dispatch(prepared, workers)
            try:
                await dispatch.run(submissions, on_graded)
            finally:
                await workers.dismiss()
                watching.cancel()
        notes.extend([*workers.refusals(), *dispatch.notes()])
        missing = (each.missing for each in workers.admitted.values())
        return Isolation(frozenset[Protection]().union(*missing))

    return asyncio.run(grade_all())


def _setup(prepared: PreparedSuite, options: ClusterOptions) -> WorkerSetup:
    suite = prepared.suite
    named = {Path(word) for case in suite.cases for word in case.args if os.path.isabs(word)}
    named.update(*map(paths_named_in, suite.languages))
    setup = WorkerSetup(
        suite, {}, frozenset(filter(os.path.exists, named)), options.confine, options.use_cache
    )
    for own in suite.own_programs:
        try:
            with scratch_folder() as home:
                program = PackedProgram.of(prepared.programs.stage(own, home / "copy"))
            setup.programs[identity_of(own)] = program
        except (Unrunnable, UserError, GraderFault) as error:  # It may never be needed.
            setup.programs[identity_of(own)] = error
    return setup


def _packed_up(suite: Suite, submission: Submission) -> tuple[Grade, bytes]:
    """There is nothing to send if that grade is final."""
    try:
        with scratch_folder() as home:
            grade, program = stage_submission(suite, submission, home / "copy")
            return grade, packed((grade, PackedProgram.of(program))) if program else b""
    except OSError as error:
        return grade_from_error(empty_grade(submission), suite, error), b""


class _Dispatch:
    def __init__(self, prepared: PreparedSuite, workers: Workers) -> None:
        self._prepared, self._workers = prepared, workers
        self._lacking: dict[str | None, dict[str, str]] = {}  # by language and worker, the reason

    def notes(self) -> list[str]:
        pairs = (pair for reasons in self._lacking.values() for pair in sorted(reasons.items()))
        lacking = sorted(listings_by_reason(pairs).items())
        return [f"On the worker {names}: {why}" for why, names in lacking]

    async def run(
        self, submissions: Sequence[Submission], on_graded: Callable[[int, Grade], None]
    ) -> None:
        workers = self._workers
        while not workers.admitted:
            if workers.end:
                raise GraderFault(f"nobody was graded. {workers.end}")
            await self._news()
        running: dict[asyncio.Task[Grade], int] = {}
        due = list(enumerate(submissions))[::-1]
        while due or running:
            while due and len(running) <= _TASKS_A_THREAD * workers.threads:
                place, submission = due.pop()
                running[asyncio.create_task(self._grade(submission))] = place
            done, _ = await asyncio.wait(running, timeout=0.2, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                on_graded(running.pop(task), task.result())

    async def _news(self) -> None:
        self._workers.changed.clear()
        await self._workers.changed.wait()

    async def _grade(self, submission: Submission) -> Grade:
        suite, workers = self._prepared.suite, self._workers
        blank, work = await asyncio.to_thread(_packed_up, suite, submission)
        if not work:
            return blank
        lacking, failed_on, tries = self._lacking.setdefault(blank.language, {}), set[str](), 0
        while not workers.end:
            if not (able := workers.ready - lacking.keys()):
                if workers.ready and not workers.on_trial:
                    reason = f"No worker of the cluster can run it. {min(lacking.values())}"
                    return grade_from_error(blank, suite, GraderFault(reason))
                await self._news()
                continue
            result = await self._try(able - failed_on or able, blank, work)
            if result and result.lacks_language:
                lacking[result.worker] = result.grade.problem
            elif result:
                self._prepared.warnings.update(result.warnings)
                is_sound = result.grade.is_judged and not result.is_doubtful
                if is_sound or (tries := tries + 1) == _MOST_TRIES:
                    return result.grade
                failed_on.add(result.worker)
                await asyncio.sleep(1)  # If that worker is dying, let it be seen.
        return grade_from_error(blank, suite, GraderFault(workers.end, FaultCause.CLUSTER_LOST))

    async def _try(self, among: set[str], blank: Grade, work: bytes) -> WorkerResult | None:
        try:
            result: WorkerResult = await self._workers.grade(among, work)
        except Gone:
            return None
        except Exception as error:  # as when each worker that took it died
            fault = GraderFault(f"The cluster could not grade it: {cut_short(repr(error), 200)}")
            return WorkerResult("", grade_from_error(blank, self._prepared.suite, fault))
        return result
