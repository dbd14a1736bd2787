"""Handing out a class's submissions, and trying elsewhere what a worker could not grade."""

import asyncio
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import GraderFault, Unrunnable, UserError
from grader.core.languages.commands import paths_named_in
from grader.core.model import Submission, Suite
from grader.core.results import Grade, Isolation, Protection
from grader.core.text import cut_short, listings_by_reason
from grader.grading.pipeline import blank_grade, take_in, ungraded
from grader.grading.prepare import Assignment
from grader.grading.remote.connection import connected
from grader.grading.remote.messages import Delivery, Order, Parcel, packed
from grader.grading.remote.workers import Gone, Workers
from grader.grading.suite_programs import identity_of
from grader.sandbox.scratch import scratch_folder

_TASKS_A_THREAD = 2  # so that none waits for the network
_MOST_TRIES = 2


class Plan(NamedTuple):
    address: str
    confine: bool
    use_cache: bool
    warn: Callable[[str], None]


def grade_on_cluster(
    plan: Plan,
    assignment: Assignment,
    submissions: Sequence[Submission],
    on_graded: Callable[[int, Grade], None],
    notes: list[str],
) -> Isolation:
    """Return what held on all the workers."""
    order = _order(assignment, plan)

    async def grade_all() -> Isolation:
        async with connected(plan.address) as client:
            workers = Workers(client, order, plan.warn)
            watching = asyncio.create_task(workers.watch())
            dispatch = _Dispatch(assignment, workers)
            try:
                await dispatch.run(submissions, on_graded)
            finally:
                await workers.dismiss()
                watching.cancel()
        notes.extend([*workers.refusals(), *dispatch.notes()])
        missing = (each.missing for each in workers.admitted.values())
        return Isolation(frozenset[Protection]().union(*missing))

    return asyncio.run(grade_all())


def _order(assignment: Assignment, plan: Plan) -> Order:
    suite = assignment.suite
    named = {Path(word) for case in suite.cases for word in case.args if os.path.isabs(word)}
    named.update(*map(paths_named_in, suite.languages))
    order = Order(suite, {}, frozenset(filter(os.path.exists, named)), plan.confine, plan.use_cache)
    for own in suite.own_programs:
        try:
            with scratch_folder() as home:
                parcel = Parcel.of(assignment.programs.lay_out(own, home / "copy"))
            order.programs[identity_of(own)] = parcel
        except (Unrunnable, UserError, GraderFault) as error:  # It may never be needed.
            order.programs[identity_of(own)] = error
    return order


def _packed_up(suite: Suite, submission: Submission) -> tuple[Grade, bytes]:
    """There is nothing to send if that grade is final."""
    try:
        with scratch_folder() as home:
            grade, program = take_in(suite, submission, home / "copy")
            return grade, packed((grade, Parcel.of(program))) if program else b""
    except OSError as error:
        return ungraded(blank_grade(submission), suite, error), b""


class _Dispatch:
    def __init__(self, assignment: Assignment, workers: Workers) -> None:
        self._assignment, self._workers = assignment, workers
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
        suite, workers = self._assignment.suite, self._workers
        blank, work = await asyncio.to_thread(_packed_up, suite, submission)
        if not work:
            return blank
        lacking, failed_on, tries = self._lacking.setdefault(blank.language, {}), set[str](), 0
        while not workers.end:
            if not (able := workers.ready - lacking.keys()):
                if workers.ready and not workers.on_trial:
                    reason = f"No worker of the cluster can run it. {min(lacking.values())}"
                    return ungraded(blank, suite, GraderFault(reason))
                await self._news()
                continue
            delivery = await self._try(able - failed_on or able, blank, work)
            if delivery and delivery.lacks_language:
                lacking[delivery.worker] = delivery.grade.problem
            elif delivery:
                self._assignment.troubles.update(delivery.troubles)
                is_sound = delivery.grade.is_judged and not delivery.is_doubtful
                if is_sound or (tries := tries + 1) == _MOST_TRIES:
                    return delivery.grade
                failed_on.add(delivery.worker)
                await asyncio.sleep(1)  # If that worker is dying, let it be seen.
        return ungraded(blank, suite, GraderFault(workers.end))

    async def _try(self, among: set[str], blank: Grade, work: bytes) -> Delivery | None:
        try:
            delivery: Delivery = await self._workers.grade(among, work)
        except Gone:
            return None
        except Exception as error:  # as when each worker that took it died
            fault = GraderFault(f"The cluster could not grade it: {cut_short(repr(error), 200)}")
            return Delivery("", ungraded(blank, self._assignment.suite, fault))
        return delivery
