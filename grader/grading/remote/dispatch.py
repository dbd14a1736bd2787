"""This module hands submissions to workers, and retries on another worker if one fails."""

import asyncio
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.class_results import Isolation, Protection
from grader.core.errors import FaultCause, GraderFault, Unrunnable, UserError
from grader.core.languages.commands import paths_named_in
from grader.core.model import Suite
from grader.core.results import Grade
from grader.core.submission import Submission
from grader.core.text import cut_short, listings_by_reason
from grader.grading.libraries import Libraries
from grader.grading.pipeline import empty_grade, grade_from_error, stage_submission
from grader.grading.prepare import PreparedSuite
from grader.grading.remote.connection import connect
from grader.grading.remote.messages import PackedProgram, WorkerResult, WorkerSetup, pack
from grader.grading.remote.workers import Workers, WorkersGone
from grader.grading.suite_programs import identity_of
from grader.sandbox.scratch import scratch_folder

_TASKS_PER_THREAD = 2  # Queue a second task, so that no thread waits for the network.
_MAX_TRIES = 2


class ClusterOptions(NamedTuple):
    """`ClusterOptions` says where the scheduler is, and how its workers must run programs."""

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
    """Grade the submissions on the cluster, and return the isolation that all workers had.

    `on_graded` gets each submission's index and grade. Notes about workers are added to `notes`.
    """
    setup = _make_setup(prepared, options)

    async def grade_all() -> Isolation:
        async with connect(options.address) as client:
            workers = Workers(client, setup, options.warn)
            watching = asyncio.create_task(workers.watch())
            dispatcher = _Dispatcher(prepared, workers)
            try:
                await dispatcher.run(submissions, on_graded)
            finally:
                await workers.release()
                watching.cancel()
        notes.extend([*workers.refusals(), *dispatcher.notes()])
        missing = (isolation.missing for isolation in workers.admitted.values())
        return Isolation(frozenset[Protection]().union(*missing))

    return asyncio.run(grade_all())


def _make_setup(prepared: PreparedSuite, options: ClusterOptions) -> WorkerSetup:
    suite = prepared.suite
    named_paths = {Path(word) for case in suite.cases for word in case.args if os.path.isabs(word)}
    named_paths.update(*map(paths_named_in, suite.languages))
    setup = WorkerSetup(
        suite=suite,
        programs={},
        external_paths=frozenset(filter(os.path.exists, named_paths)),
        libraries=Libraries.of(suite),
        confine=options.confine,
        use_cache=options.use_cache,
    )
    for suite_program in suite.own_programs:
        try:
            with scratch_folder() as scratch:
                program = PackedProgram.of(prepared.programs.stage(suite_program, scratch / "copy"))
            setup.programs[identity_of(suite_program)] = program
        except (Unrunnable, UserError, GraderFault) as error:
            # The worker raises this error only if it needs the program.
            setup.programs[identity_of(suite_program)] = error
    return setup


def _pack_submission(suite: Suite, submission: Submission) -> tuple[Grade, bytes]:
    """Return the grade so far and the task to send. The task is empty if the grade is final."""
    try:
        with scratch_folder() as scratch:
            grade, programs = stage_submission(suite, submission, scratch / "copy")
            packed = {name: PackedProgram.of(program) for name, program in programs.items()}
            return grade, pack((grade, packed)) if packed else b""
    except OSError as error:
        return grade_from_error(empty_grade(submission), suite, error), b""


class _Dispatcher:
    """A dispatcher keeps the workers busy until every submission has a grade."""

    def __init__(self, prepared: PreparedSuite, workers: Workers) -> None:
        self._prepared, self._workers = prepared, workers
        # For each set of languages, this maps the workers that cannot run them to the reason.
        self._unsupported: dict[frozenset[str], dict[str, str]] = {}

    def notes(self) -> list[str]:
        pairs = (pair for reasons in self._unsupported.values() for pair in sorted(reasons.items()))
        unsupported = sorted(listings_by_reason(pairs).items())
        return [f"On the worker {names}: {reason}" for reason, names in unsupported]

    async def run(
        self, submissions: Sequence[Submission], on_graded: Callable[[int, Grade], None]
    ) -> None:
        workers = self._workers
        while not workers.admitted:
            if workers.failure:
                raise GraderFault(f"nobody was graded. {workers.failure}")
            await self._wait_for_change()
        running: dict[asyncio.Task[Grade], int] = {}
        pending = list(enumerate(submissions))[::-1]
        while pending or running:
            while pending and len(running) <= _TASKS_PER_THREAD * workers.threads:
                index, submission = pending.pop()
                running[asyncio.create_task(self._grade(submission))] = index
            done, _ = await asyncio.wait(running, timeout=0.2, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                on_graded(running.pop(task), task.result())

    async def _wait_for_change(self) -> None:
        self._workers.changed.clear()
        await self._workers.changed.wait()

    async def _grade(self, submission: Submission) -> Grade:
        suite, workers = self._prepared.suite, self._workers
        ungraded, payload = await asyncio.to_thread(_pack_submission, suite, submission)
        if not payload:
            return ungraded
        unsupported = self._unsupported.setdefault(frozenset(ungraded.languages.values()), {})
        failed_on: set[str] = set()
        tries = 0
        while not workers.failure:
            if not (capable := workers.ready - unsupported.keys()):
                if workers.ready and not workers.has_pending:
                    reason = f"No worker of the cluster can run it. {min(unsupported.values())}"
                    return grade_from_error(ungraded, suite, GraderFault(reason))
                await self._wait_for_change()
                continue
            result = await self._try_grading(capable - failed_on or capable, ungraded, payload)
            if result and result.lacks_language:
                unsupported[result.worker] = result.grade.problem
            elif result:
                self._prepared.warnings.update(result.warnings)
                is_reliable = result.grade.is_judged and not result.is_doubtful
                tries += 1
                if is_reliable or tries == _MAX_TRIES:
                    return result.grade
                failed_on.add(result.worker)
                # If that worker is dying, give the scheduler time to see it.
                await asyncio.sleep(1)
        return grade_from_error(
            ungraded, suite, GraderFault(workers.failure, FaultCause.CLUSTER_LOST)
        )

    async def _try_grading(
        self, addresses: set[str], ungraded: Grade, payload: bytes
    ) -> WorkerResult | None:
        try:
            result: WorkerResult = await self._workers.grade(addresses, payload)
        except WorkersGone:
            return None
        except Exception as error:  # For example, every worker that took the task died.
            fault = GraderFault(f"The cluster could not grade it: {cut_short(repr(error), 200)}")
            return WorkerResult(
                worker="", grade=grade_from_error(ungraded, self._prepared.suite, fault)
            )
        return result
