"""This module runs in a Dask worker. Arguments and results are packed by `messages.py`."""

import os
import threading
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import get_worker
from msgspec.structs import replace

from grader.core.class_results import Isolation
from grader.core.errors import GraderFault, SessionClosed, UserError, describe_fault
from grader.core.languages.commands import paths_named_in
from grader.core.languages.model import Language
from grader.core.model import SuiteProgram
from grader.core.results import Grade, Verdict
from grader.core.text import listing, quote
from grader.grading.cache.entries import open_cache
from grader.grading.isolation_probes import try_isolation
from grader.grading.pipeline import grade_from_error, grade_programs
from grader.grading.prepare import PreparedSuite
from grader.grading.remote.messages import (
    PackedProgram,
    WorkerResult,
    WorkerSetup,
    code_version,
    pack,
    unpack,
)
from grader.grading.session import open_session
from grader.grading.suite_programs import SuitePrograms, identity_of
from grader.sandbox.scratch import scratch_folder
from grader.submissions.program import Program

_IDLE_SECONDS = 120  # Idle state is closed after this, in case the client was killed.
_MAX_REFERENCE_CASES = 30  # for each program
_ENDED = "That grading run has ended."


def admit(expected_version: str, token: str, setup: bytes) -> bytes | str:
    """Return this worker's packed isolation, or a sentence that says why it cannot grade.

    Other versions of the grader call this too, so keep its name and arguments.
    """
    if expected_version != code_version():
        return (
            f"It has grader {code_version()}, and not {expected_version}. "
            "Install the same one there."
        )
    try:
        with _open_state(token, setup) as state:
            return pack(state.check_ready())
    except UserError as error:
        return f"On that worker, {error.cause}"
    except Exception as error:
        return describe_fault(error)


def grade(token: str, setup: bytes, payload: bytes) -> bytes:
    """Grade one packed submission, and return the packed `WorkerResult`."""
    with _open_state(token, setup) as state:
        return pack(state.grade(*unpack(payload)))


def finish(token: str) -> None:
    """Stop whatever still runs for this class, and refuse any later task for it."""
    with _lock:
        _finished.append(token)
        state = _states.pop(token, None)
    if state:
        state.close()


def _close_if_idle(token: str) -> None:
    with _lock:
        if token in _states and not _states[token].users:
            _states.pop(token).close()


class _WorkerState:
    """This holds one class's state on this worker. Its threads share one session."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._setup, self._worker = setup, get_worker()
        self.users = 0  # the tasks that are using this state
        self.timer = threading.Timer(0, lambda: None)  # This placeholder is never started.
        suite = replace(setup.suite, private=setup.suite.private.union(self._secret_paths()))
        with ExitStack() as stack:
            self._libraries = stack.enter_context(setup.libraries.unpacked())
            suite = self._libraries.in_suite(suite)
            cache = stack.enter_context(open_cache(refresh=not setup.use_cache, warnings=[]))
            jobs = self._worker.state.nthreads
            self._session = stack.enter_context(
                open_session(jobs, confine=setup.confine, cache=cache)
            )
            self._prepared = PreparedSuite(
                suite, SuitePrograms(suite, self._session, self._unpack_suite_program)
            )
            self._stack = stack.pop_all()

    def close(self) -> None:
        self.timer.cancel()
        self._stack.close()

    def _secret_paths(self) -> Iterator[Path]:
        """Yield the paths to hide. The cluster's keys would give a student all its machines."""
        security = self._worker.security
        keys = security.tls_worker_key, security.tls_worker_cert, security.tls_scheduler_key
        for name in (*keys, security.tls_client_key, self._worker.local_directory, "/etc/dask"):
            if name and "\n" not in name:  # Dask also accepts the key's text in place of a path.
                yield Path(name).absolute()

    def _unpack_suite_program(self, suite_program: SuiteProgram, folder: Path) -> Program:
        if isinstance(program := self._setup.programs[identity_of(suite_program)], Exception):
            raise program
        return self._unpack(program, folder)

    def _unpack(self, packed: PackedProgram, folder: Path) -> Program:
        program = packed.unpack(folder)
        return replace(program, language=self._libraries.in_language(program.language))

    def check_ready(self) -> Isolation:
        """Return this worker's isolation, or raise an error if it cannot grade the suite."""
        isolation = try_isolation(self._session.sandbox)
        if self._setup.confine and isolation.level == "none":
            raise GraderFault("It cannot confine programs. Run `grader doctor` there.")
        self._require_paths(
            {Path(word) for case in self._prepared.suite.cases for word in case.args}
        )
        self._try_reference()
        return isolation

    def _try_reference(self) -> None:
        """Run the reference, since a missing library or a slow core would cost students points."""
        suite, programs = self._prepared.suite, self._prepared.programs
        cases = [
            instance
            for case in suite.cases
            for instance in case.instances[:1]
            if instance.is_answered
        ]
        tried = Counter[str]()
        for case in cases:
            tried[case.program] += 1
            if not case.reference or tried[case.program] > _MAX_REFERENCE_CASES:
                continue
            verdict = programs.runner(case.reference).evaluate(case).result.verdict
            if verdict not in (Verdict.PASSED, Verdict.WRONG_OUTPUT):
                raise GraderFault(
                    f"On that worker, the reference fails the case {quote(case.name)}: "
                    f"{verdict.label}. Install what it needs, or raise the limits."
                )

    def _require_paths(self, paths: set[Path] | frozenset[Path]) -> None:
        needed = self._setup.external_paths & paths
        if missing := sorted(str(path) for path in needed if not os.path.exists(path)):
            raise GraderFault(f"The suite needs {listing(missing)}, which is not on that worker.")

    def _language_fault(self, language: Language) -> GraderFault | None:
        try:
            self._session.builder.require(language, self._prepared.suite)
            self._require_paths(paths_named_in(self._libraries.in_language(language)))
        except GraderFault as error:
            return error
        return None

    def grade(self, ungraded: Grade, packed: dict[str, PackedProgram]) -> WorkerResult:
        prepared, session, address = self._prepared, self._session, self._worker.address
        faults = (self._language_fault(each.program.language) for each in packed.values())
        if fault := next(filter(None, faults), None):
            return WorkerResult(
                address, grade_from_error(ungraded, prepared.suite, fault), lacks_language=True
            )
        killed_before = session.sandbox.ended_from_outside
        with scratch_folder() as scratch:
            programs = {
                name: self._unpack(program, scratch / f"copy{number}")
                for number, (name, program) in enumerate(packed.items())
            }
            graded = session.pool.map(
                lambda unpacked: grade_programs(prepared, ungraded, unpacked, session), [programs]
            )
            result = next(graded)
        is_doubtful = session.sandbox.ended_from_outside > killed_before
        return WorkerResult(address, result, frozenset(prepared.warnings), is_doubtful=is_doubtful)


# These are globals because Dask gives a task no other place to keep state for the next task.
_states: dict[str, _WorkerState] = {}
_finished = deque[str](maxlen=100)  # A late task must not open a finished class again.
_lock = threading.Lock()


@contextmanager
def _open_state(token: str, setup: bytes) -> Iterator[_WorkerState]:
    with _lock:
        if token in _finished:
            raise GraderFault(_ENDED)
        if token not in _states:
            _states[token] = _WorkerState(unpack(setup))
        state = _states[token]
        state.timer.cancel()
        state.users += 1
    try:
        yield state
    except SessionClosed:
        raise GraderFault(_ENDED) from None
    finally:
        with _lock:
            state.users -= 1
            if not state.users and token in _states:
                state.timer = threading.Timer(_IDLE_SECONDS, _close_if_idle, [token])
                state.timer.daemon = True
                state.timer.start()
