"""What runs in a Dask worker. Each function takes and gives what `parcels` has packed."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import get_worker
from msgspec.structs import replace

from grader.core.errors import Closed, GraderFault, UserError, describe_fault
from grader.core.languages.commands import paths_named_in
from grader.core.languages.model import Language
from grader.core.model import SuiteProgram
from grader.core.results import Grade, Isolation, Verdict
from grader.core.text import listing, quote
from grader.grading.cache.entries import open_cache
from grader.grading.case_runner import attempt
from grader.grading.isolation_probes import try_isolation
from grader.grading.pipeline import grade_program, ungraded
from grader.grading.prepare import Assignment
from grader.grading.remote.messages import Delivery, Order, Parcel, edition, packed, unpacked
from grader.grading.session import open_machine
from grader.grading.suite_programs import SuitePrograms, identity_of
from grader.sandbox.scratch import scratch_folder
from grader.submissions.program import Program

_IDLE_SECONDS = 120  # The grader that asked may have been killed.
_MOST_TRIAL_CASES = 30
_OVER = "That grading is over."


def admit(expected: str, token: str, order: bytes) -> bytes | str:
    """Return this worker's isolation, or why it cannot grade. Other versions call this too."""
    if expected != edition():
        return f"It has grader {edition()}, and not {expected}. Install the same one there."
    try:
        with _session(token, order) as session:
            return packed(session.prove_fit())
    except UserError as error:
        return f"There, {error.cause}"
    except Exception as error:
        return describe_fault(error)


def grade(token: str, order: bytes, work: bytes) -> bytes:
    with _session(token, order) as session:
        return packed(session.grade(*unpacked(work)))


def leave(token: str) -> None:
    """Whatever still runs for this class is ended."""
    with _lock:
        _left.append(token)
        session = _sessions.pop(token, None)
    if session:
        session.close()


def _close_if_idle(token: str) -> None:
    with _lock:
        if token in _sessions and not _sessions[token].users:
            _sessions.pop(token).close()


class _Session:
    """One class on this worker, whose threads share a machine as a local run's do."""

    def __init__(self, order: Order) -> None:
        self._order, self._worker = order, get_worker()
        self.users, self.timer = 0, threading.Timer(0, bool)
        suite = replace(order.suite, private=order.suite.private.union(self._secrets()))
        with ExitStack() as stack:
            cache = stack.enter_context(open_cache(not order.use_cache, []))
            jobs = self._worker.state.nthreads
            self._machine = stack.enter_context(open_machine(jobs, order.confine, cache))
            self._assignment = Assignment(suite, SuitePrograms(suite, self._machine, self._own))
            self._stack = stack.pop_all()

    def close(self) -> None:
        self.timer.cancel()
        self._stack.close()

    def _secrets(self) -> Iterator[Path]:
        """With the cluster's key, a program's output could hand a student all its machines."""
        security = self._worker.security
        keys = security.tls_worker_key, security.tls_worker_cert, security.tls_scheduler_key
        for name in (*keys, security.tls_client_key, self._worker.local_directory, "/etc/dask"):
            if name and "\n" not in name:  # It may be the key itself.
                yield Path(name).absolute()

    def _own(self, own: SuiteProgram, folder: Path) -> Program:
        if isinstance(parcel := self._order.programs[identity_of(own)], Exception):
            raise parcel
        return parcel.unpack(folder)

    def prove_fit(self) -> Isolation:
        isolation = try_isolation(self._machine.sandbox)
        if self._order.confine and isolation.level == "none":
            raise GraderFault("It cannot confine programs. Run `grader doctor` there.")
        self._require({Path(word) for case in self._assignment.suite.cases for word in case.args})
        self._try_reference()
        return isolation

    def _try_reference(self) -> None:
        """A library that is missing here, or a far slower core, would cost students points."""
        suite, programs = self._assignment.suite, self._assignment.programs
        cases = [each for case in suite.cases for each in case.plain_cases[:1] if each.is_answered]
        if not (suite.reference and cases):
            return
        build = programs.built(suite.reference)[1]
        for case in cases[:_MOST_TRIAL_CASES]:
            verdict = attempt(build, programs.bench, case, probe=False).result.verdict
            if verdict not in (Verdict.PASSED, Verdict.WRONG_OUTPUT):
                raise GraderFault(
                    f"There, the reference fails the case {quote(case.name)}: {verdict.label}. "
                    "Install what it needs, or raise the limits."
                )

    def _require(self, paths: set[Path] | frozenset[Path]) -> None:
        if missing := sorted(str(p) for p in self._order.outside & paths if not os.path.exists(p)):
            raise GraderFault(f"The suite needs {listing(missing)}, which is not there.")

    def _lack(self, language: Language) -> GraderFault | None:
        try:
            self._machine.builder.toolchains.require(language)
            self._require(paths_named_in(language))
        except GraderFault as error:
            return error
        return None

    def grade(self, blank: Grade, parcel: Parcel) -> Delivery:
        assignment, machine, address = self._assignment, self._machine, self._worker.address
        if lack := self._lack(parcel.program.language):
            return Delivery(address, ungraded(blank, assignment.suite, lack), lacks_language=True)
        before = machine.sandbox.ended_from_outside
        with scratch_folder() as home:
            programs = [parcel.unpack(home / "copy")]
            graded = machine.crew.map(
                lambda p: grade_program(assignment, blank, p, machine), programs
            )
            result = next(graded)
        is_doubtful = machine.sandbox.ended_from_outside > before
        return Delivery(address, result, frozenset(assignment.troubles), is_doubtful=is_doubtful)


# Dask gives a task no other place to leave something for the next.
_sessions: dict[str, _Session] = {}
_left = deque[str](maxlen=100)  # A task may have been on its way.
_lock = threading.Lock()


@contextmanager
def _session(token: str, order: bytes) -> Iterator[_Session]:
    with _lock:
        if token in _left:
            raise GraderFault(_OVER)
        if token not in _sessions:
            _sessions[token] = _Session(unpacked(order))
        session = _sessions[token]
        session.timer.cancel()
        session.users += 1
    try:
        yield session
    except Closed:
        raise GraderFault(_OVER) from None
    finally:
        with _lock:
            session.users -= 1
            if not session.users and token in _sessions:
                session.timer = threading.Timer(_IDLE_SECONDS, _close_if_idle, [token])
                session.timer.daemon = True
                session.timer.start()
