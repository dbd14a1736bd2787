"""From a built program and a case to what the sandbox is asked to run."""

from functools import lru_cache

from msgspec.structs import replace

from grader.core.errors import Unrunnable
from grader.core.languages.commands import expand
from grader.core.model import MEGABYTE, TOOL_LIMITS, Build, Case, Limits
from grader.judge import validators
from grader.kinds.call.driver import REPORT_FILE, calling
from grader.kinds.dialogue.matching import DialogueMatcher
from grader.sandbox.bounds import bounds_for
from grader.sandbox.protocol import Bounds, Job


def job_for(build: Build, case: Case) -> Job:
    job = replace(
        _bare_job(build, case.limits, case.args),
        stdin=b"" if case.interactor else case.stdin,
        files=dict(case.files),
        collect=tuple(name for name, _ in case.output_files),
    )
    if case.dialogue:
        job = replace(job, script=DialogueMatcher(case.dialogue, case.compare))
    if case.dialogue or (case.interactor and case.interactor.terminal):
        job = _unbuffered(job, build)
    if case.call:
        if not build.language.caller:
            raise Unrunnable(
                "This case calls a Python function, "
                f"but the program is written in {build.language.title}."
            )
        command, files = calling(build, case.call, job.command)
        collect = (REPORT_FILE, *job.collect)
        job = replace(job, command=command, files=job.files | files, collect=collect)
    return job


def _bare_job(build: Build, limits: Limits, args: tuple[str, ...]) -> Job:
    command, bounds = _fitted(build.command, limits, build.language.runtime_memory_mb)
    return Job(command + args, build.folder, build.language.env, build.access, bounds)


@lru_cache(maxsize=256)
def _fitted(
    command: tuple[str, ...], limits: Limits, runtime_mb: int
) -> tuple[tuple[str, ...], Bounds]:
    command = expand(command, {"memory_mb": [str(max(limits.memory // MEGABYTE, 8))]})
    return command, bounds_for(replace(limits, memory=limits.memory + runtime_mb * MEGABYTE))


def _unbuffered(job: Job, build: Build) -> Job:
    return replace(job, terminal=build.language.terminal, env=job.env | build.language.prompt_env)


def referee_job(build: Build, case: Case, answer: bytes | None) -> Job:
    assert case.referee
    job = _bare_job(build, TOOL_LIMITS, validators.arguments(case.referee))
    return replace(
        job,
        bounds=replace(job.bounds, waiting=validators.IDLE_SECONDS),
        env=job.env | build.language.prompt_env,
        files=validators.files_for(case, answer),
        collect=validators.FEEDBACK_FILES,
    )


def with_peer(job: Job, peer: Job) -> Job:
    """Neither is charged for the time that it waits for the other."""
    ours, theirs = job.bounds, peer.bounds
    backstop = ours.backstop + theirs.backstop
    theirs = replace(theirs, waiting=theirs.waiting + ours.wall, wall=theirs.wall + ours.wall)
    peer = replace(peer, bounds=replace(theirs, backstop=backstop), approval=validators.ACCEPTS)
    return replace(job, bounds=replace(ours, backstop=backstop), peer=peer)
