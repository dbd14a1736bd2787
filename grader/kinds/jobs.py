"""This module describes the sandbox jobs that several kinds of case have in common."""

from functools import lru_cache

from msgspec.structs import replace

from grader.core.build import Build
from grader.core.languages.commands import expand
from grader.core.languages.model import Language
from grader.core.model import MEGABYTE, TOOL_LIMITS, Case, Limits, SuiteProgram
from grader.judge import validators
from grader.judge.validators import ValidatorResult
from grader.kinds.base import RunKey, Target
from grader.sandbox.bounds import bounds_for
from grader.sandbox.protocol import Bounds, Job


def program_job(build: Build, case: Case) -> Job:
    """Return the job that runs a program with the case's arguments, input and files."""
    return replace(
        _bare_job(build, case.limits, case.args),
        stdin=case.stdin,
        fresh=case.repeat != 0,  # Forks share their addresses, so they vary less.
        files=dict(case.files),
        collect=tuple(name for name, _ in case.output_files),
    )


def unbuffered(job: Job, language: Language) -> Job:
    """Return the job set up so that a prompt appears even if the program does not flush it."""
    return replace(job, terminal=language.terminal, env=job.env | language.prompt_env)


def validator_job(build: Build, validator: SuiteProgram, case: Case, answer: bytes | None) -> Job:
    """Return the job that runs an output validator on the case."""
    job = _bare_job(build, TOOL_LIMITS, validators.arguments(validator))
    return replace(
        job,
        bounds=replace(job.bounds, waiting=validators.IDLE_SECONDS),
        env=job.env | build.language.prompt_env,
        files=validators.files_for(case, answer),
        collect=validators.FEEDBACK_FILES,
    )


def validate(
    target: Target, validator: SuiteProgram, case: Case, answer: bytes | None, output: bytes
) -> ValidatorResult:
    """Have an output validator judge one finished output."""
    build = target.staff_build(validator)
    job = replace(validator_job(build, validator, case, answer), stdin=output)
    run = target.run_validator(job, RunKey((build.identity,)))
    return validators.read_validator_result(run, validator.role)


def _bare_job(build: Build, limits: Limits, args: tuple[str, ...]) -> Job:
    language = build.language
    values, bounds = apply_limits(limits, language.runtime_memory_mb)
    env = language.env | {
        name: expand([text], values)[0] for name, text in language.run_env.items()
    }
    command = _with_limits(build.command, limits, language.runtime_memory_mb) + args
    return Job(command, build.folder, env, build.access, bounds, links=build.links)


@lru_cache(maxsize=256)  # Every case of a class has the same few commands.
def _with_limits(command: tuple[str, ...], limits: Limits, runtime_mb: int) -> tuple[str, ...]:
    return expand(command, apply_limits(limits, runtime_mb)[0])


@lru_cache(maxsize=256)
def apply_limits(limits: Limits, runtime_mb: int) -> tuple[dict[str, list[str]], Bounds]:
    """Return the values of the placeholders that stand for limits, and the sandbox's bounds."""
    bounds = bounds_for(replace(limits, memory=limits.memory + runtime_mb * MEGABYTE))
    memory_mb = max(limits.memory // MEGABYTE, 8)
    values = {
        "memory_mb": memory_mb,
        "heap_mb": memory_mb + runtime_mb // 4,  # with room for the garbage collector to work in
        "stack_kb": limits.stack >> 10,
        "free_stack_kb": (bounds.stack >> 10) * 7 // 8,  # without what the runtime's own calls need
    }
    return {name: [str(value)] for name, value in values.items()}, bounds
