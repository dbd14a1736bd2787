"""This module runs many tests in one process, and starts a new one whenever a test ends it."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.errors import GraderFault, Unrunnable
from grader.core.model import MEGABYTE, Case
from grader.core.text import cut_short
from grader.kinds.base import RunKey, Target
from grader.kinds.jobs import program_job
from grader.kinds.unit_tests import junit, python
from grader.kinds.unit_tests.harness import LOADING_SECONDS
from grader.kinds.unit_tests.model import REPORT, Event, Request, file_of, is_within, read_events
from grader.sandbox.bounds import bounds_for
from grader.sandbox.environment import strip_folder
from grader.sandbox.protocol import Run, Stop

_FRAMEWORK_MEMORY, _FRAMEWORK_THREADS, _REPORT_BYTES = 48 * MEGABYTE, 4, 64 * MEGABYTE
# The driver times each test. The sandbox, which also sees what the driver cannot, allows one
# process the time of this many.
_MOST_TIME_LIMITS = 5


class Attempt(NamedTuple):
    """An attempt holds what one process reported, and how it ended."""

    events: list[Event]
    run: Run  # without its files
    sources: tuple[Path, ...]  # the student's own


class Ending(NamedTuple):
    """An ending says how one test came out."""

    event: Event | None  # None: the process ended with no word about it
    attempt: Attempt
    was_started: bool = True  # False: its file or its class could not be set up
    runs: int = 0


class Progress(NamedTuple):
    """`Progress` holds the endings so far, and how many tests' time the next process may use."""

    endings: dict[str, Ending | Unrunnable]
    time_limits: int = _MOST_TIME_LIMITS


def attempt(target: Target, case: Case, request: Request, time_limits: int = 1) -> Attempt:
    """Start the framework once. Raise `GraderFault` if it is missing or cannot start."""
    prepare = junit.prepare if target.language.name == "java" else python.prepare
    build, files = prepare(target, request)
    limits = replace(
        request.limits,
        memory=request.limits.memory + _FRAMEWORK_MEMORY,
        processes=request.limits.processes + _FRAMEWORK_THREADS,
        output=_REPORT_BYTES,
    )
    job, one = program_job(build, replace(case, limits=limits)), bounds_for(limits)
    cpu, wall = ((time_limits + 1) * each + LOADING_SECONDS for each in (one.cpu, one.wall))
    bounds = replace(job.bounds, cpu=cpu, wall=wall, backstop=one.backstop * wall / one.wall)
    job = replace(job, bounds=bounds, files=files, collect=(REPORT,))
    with target.run(job, RunKey((build.identity,), case.repeat), _has_started) as run:
        events = list(read_events(strip_folder(run.files.get(REPORT, b""), run.folder)))
        if not _has_started(run):
            said = decode(run.stderr or run.stdout).strip().rpartition("\n")[2]
            reasons = [event.failure.message for event in events if event.failure]
            failed = f"The test framework did not start: {cut_short(said or str(run.stop), 300)}"
            raise GraderFault(next(iter(reasons), failed))
        run = replace(run, stdout=b"", stderr=run.stderr[-4000:], files={})
    return Attempt(events, run, build.sources)


def _has_started(run: Run) -> bool:
    return run.files.get(REPORT, b"").startswith(b'{"start"')


def run_tests(target: Target, case: Case, request: Request) -> dict[str, Ending | Unrunnable]:
    """Return how each of the request's tests ends, or why it cannot be built."""
    progress = Progress({})
    while any(id not in progress.endings for id in request.ids):
        progress = run_more(target, case, request, progress)
    return progress.endings


def run_more(target: Target, case: Case, request: Request, progress: Progress) -> Progress:
    """Run the tests that have no ending yet in one process. At least one of them gets one."""
    endings, time_limits = dict(progress.endings), progress.time_limits
    ids = tuple(id for id in request.ids if id not in endings)
    try:
        done = attempt(target, case, request._replace(ids=ids), min(time_limits, len(ids)))
    except Unrunnable as error:
        if len(request.test_files) == 1:
            return Progress(dict.fromkeys(request.ids, error))
        for name in request.test_files:  # Some files may not need the class that is broken.
            ids = tuple(id for id in request.ids if file_of(id) == name)
            endings |= run_tests(target, case, request._replace(test_files=(name,), ids=ids))
        return Progress(endings)
    endings |= (found := _endings_in(done, ids))
    first = next(iter(found))
    endings[first] = found[first]._replace(runs=done.run.attempts)
    return Progress(endings, 1 if done.run.stop is Stop.CPU else time_limits)


def _endings_in(done: Attempt, ids: tuple[str, ...]) -> dict[str, Ending]:
    """Return the tests that an attempt has settled. There is at least one."""
    ended: dict[str, Event] = {}
    running: list[str] = []
    for event in done.events:
        if event.start is not None:
            running.append(event.start)
        elif event.end is not None:
            del running[-1:]
            if not (event.end in ended and ended[event.end].failure):  # It may run several times.
                ended[event.end] = event
    endings = {id: Ending(ended[id], done) for id in ids if id in ended and id not in running}
    for outer, event in ended.items():
        for id in ids if event.failure else ():
            if id not in endings and is_within(id, outer):
                endings[id] = Ending(event, done, was_started=False)
    # The sandbox's limits are for the whole process, so a test is blamed only if it came first.
    last = running[-1] if running else ""
    if last in ids and not (endings and done.run.stop):
        endings[last] = Ending(None, done)
    lost = [id for id in ids if is_within(id, last)] or ids
    return endings or dict.fromkeys(lost, Ending(None, done, was_started=False))
