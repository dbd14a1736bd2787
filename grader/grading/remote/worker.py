"""What runs in a Dask worker. Each function takes and gives what `parcels` has packed."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import get_worker
from msgspec.structs import replace

from grader.core.errors import GraderFault, SessionClosed, UserError, describe_fault
from grader.core.languages.commands import paths_named_in
from grader.core.languages.model import Language
from grader.core.model import SuiteProgram
from grader.core.results import Grade, Isolation, Verdict
from grader.core.text import listing, quote
from grader.grading.cache.entries import open_cache
from grader.grading.isolation_probes import try_isolation
from grader.grading.pipeline import grade_from_error, grade_program
from grader.grading.prepare import PreparedSuite
from grader.grading.remote.messages import (
    PackedProgram,
    WorkerResult,
    WorkerSetup,
    code_version,
    packed,
    unpacked,
)
from grader.grading.session import open_session
from grader.grading.suite_programs import SuitePrograms, identity_of
from grader.sandbox.scratch import scratch_folder
from grader.submissions.program import Program

_IDLE_SECONDS = 120  # The grader that asked may have been killed.
_MOST_TRIAL_CASES = 30
_OVER = "That grading is over."


def admit(expected: str, token: str, setup: bytes) -> bytes | str:
    """Return this worker's isolation, or why it cannot grade. Other versions call this too."""
    if expected != code_version():
        return f"It has grader {code_version()}, and not {expected}. Install the same one there."
    try:
        with _state(token, setup) as state:
            return packed(state.prove_fit())
    except UserError as error:
        return f"There, {error.cause}"
    except Exception as error:
        return describe_fault(error)


def grade(token: str, setup: bytes, work: bytes) -> bytes:
    with _state(token, setup) as state:
        return packed(state.grade(*unpacked(work)))


def leave(token: str) -> None:
    """Whatever still runs for this class is ended."""
    with _lock:
        _left.append(token)
        state = _states.pop(token, None)
    if state:
        state.close()


def _close_if_idle(token: str) -> None:
    with _lock:
        if token in _states and not _states[token].users:
            _states.pop(token).close()


class _WorkerState:
    """One class on this worker, whose threads share a machine as a local run's do."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._setup, self._worker = setup, get_worker()
        self.users, self.timer = 0, threading.Timer(0, bool)
        suite = replace(setup.suite, private=setup.suite.private.union(self._secrets()))
        with ExitStack() as stack:
            cache = stack.enter_context(open_cache(not setup.use_cache, []))
            jobs = self._worker.state.nthreads
            self._session = stack.enter_context(open_session(jobs, setup.confine, cache))
            self._prepared = PreparedSuite(suite, SuitePrograms(suite, self._session, self._own))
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
        if isinstance(program := self._setup.programs[identity_of(own)], Exception):
            raise program
        return program.unpack(folder)

    def prove_fit(self) -> Isolation:
        isolation = try_isolation(self._session.sandbox)
        if self._setup.confine and isolation.level == "none":
            raise GraderFault("It cannot confine programs. Run `grader doctor` there.")
        self._require({Path(word) for case in self._prepared.suite.cases for word in case.args})
        self._try_reference()
        return isolation

    def _try_reference(self) -> None:
        """A library that is missing here, or a far slower core, would cost students points."""
        suite, programs = self._prepared.suite, self._prepared.programs
        cases = [each for case in suite.cases for each in case.instances[:1] if each.is_answered]
        if not (suite.reference and cases):
            return
        reference = programs.runner(suite.reference)
        for case in cases[:_MOST_TRIAL_CASES]:
            verdict = reference.evaluate(case).result.verdict
            if verdict not in (Verdict.PASSED, Verdict.WRONG_OUTPUT):
                raise GraderFault(
                    f"There, the reference fails the case {quote(case.name)}: {verdict.label}. "
                    "Install what it needs, or raise the limits."
                )

    def _require(self, paths: set[Path] | frozenset[Path]) -> None:
        if missing := sorted(str(p) for p in self._setup.outside & paths if not os.path.exists(p)):
            raise GraderFault(f"The suite needs {listing(missing)}, which is not there.")

    def _lack(self, language: Language) -> GraderFault | None:
        try:
            self._session.builder.toolchains.require(language)
            self._require(paths_named_in(language))
        except GraderFault as error:
            return error
        return None

    def grade(self, blank: Grade, program: PackedProgram) -> WorkerResult:
        prepared, session, address = self._prepared, self._session, self._worker.address
        if lack := self._lack(program.program.language):
            return WorkerResult(
                address, grade_from_error(blank, prepared.suite, lack), lacks_language=True
            )
        before = session.sandbox.ended_from_outside
        with scratch_folder() as home:
            programs = [program.unpack(home / "copy")]
            graded = session.pool.map(
                lambda p: grade_program(prepared, blank, p, session), programs
            )
            result = next(graded)
        is_doubtful = session.sandbox.ended_from_outside > before
        return WorkerResult(address, result, frozenset(prepared.warnings), is_doubtful=is_doubtful)


# Dask gives a task no other place to leave something for the next.
_states: dict[str, _WorkerState] = {}
_left = deque[str](maxlen=100)  # A task may have been on its way.
_lock = threading.Lock()


@contextmanager
def _state(token: str, setup: bytes) -> Iterator[_WorkerState]:
    with _lock:
        if token in _left:
            raise GraderFault(_OVER)
        if token not in _states:
            _states[token] = _WorkerState(unpacked(setup))
        state = _states[token]
        state.timer.cancel()
        state.users += 1
    try:
        yield state
    except SessionClosed:
        raise GraderFault(_OVER) from None
    finally:
        with _lock:
            state.users -= 1
            if not state.users and token in _states:
                state.timer = threading.Timer(_IDLE_SECONDS, _close_if_idle, [token])
                state.timer.daemon = True
                state.timer.start()
