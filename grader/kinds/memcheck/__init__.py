"""This package checks how a C or C++ program uses memory, once it has passed a case.

The case is run again on a build with AddressSanitizer. Only the first run is held to the case's
limits, so the cost of the check can never fail a program.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files

from msgspec.structs import replace

from grader.core.build import Harness
from grader.core.encoding import decode
from grader.core.errors import GraderFault, Unrunnable
from grader.core.evidence import Section
from grader.core.findings import Finding, FindingKind
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import MEGABYTE, Case, Limits
from grader.core.results import Verdict
from grader.core.text import cut_short
from grader.judge.evidence import evidence_of
from grader.judge.explain.memory import FINISHED, memory_findings
from grader.judge.explain.sanitizers import OPTIONS
from grader.judge.explain.signature import signature_of
from grader.judge.verdict import hint_of, not_graded, result_of
from grader.kinds.base import CaseOutcome, RunKey, Target
from grader.sandbox.protocol import Job, Run

_FLAGS = (
    *("-O0", "-g", "-w", "-fno-omit-frame-pointer", "-U_FORTIFY_SOURCE"),
    *("-fsanitize=address,bounds", "-D_GLIBCXX_ASSERTIONS"),
)
_OPTIONS = (
    ":verify_asan_link_order=0:new_delete_type_mismatch=0:detect_odr_violation=0"
    ":quarantine_size_mb=64:malloc_context_size=16"
    # With a larger store for local variables, deep recursion takes minutes.
    ":detect_stack_use_after_return=1:max_uar_stack_size_log=16"
)
_JobOf = Callable[[Case, Target], tuple[Job, RunKey]]
_LIBRARY = ".grader_leaks.so"
_CANNOT_RUN = "The output is right, but the memory check cannot run here"


def applies_to(language: Language) -> bool:
    """Return True for C and C++, also under another name or with a Makefile."""
    checked = [each for each in built_in().values() if each.sanitizers]
    extensions = {extension for each in checked for extension in each.extensions}
    return bool(language.sanitizers) or not extensions.isdisjoint(language.extensions)


def checked(
    passed: CaseOutcome, sections: tuple[Section, ...], target: Target, job_of: _JobOf
) -> CaseOutcome:
    """Return the outcome of a case that has passed so far. `sections` show what it was given."""
    case, plain = passed.case, passed.run
    assert plain
    try:
        findings, runs = _find_faults(case, plain, target, job_of)
    except GraderFault as error:
        return CaseOutcome(case, not_graded(case, error), passed.runs)
    if not findings:
        return passed._replace(runs=passed.runs + runs)
    evidence = evidence_of(case, plain, [], sections, False)
    result = replace(
        result_of(case, Verdict.CRASHED, *findings, *hint_of(case)),
        own_label=findings[0].kind.replace("_", " "),
        time=plain.cpu,
        memory=plain.memory,
        evidence=replace(evidence, expected=None, actual=None, output_files=()),
        signature=signature_of(case, findings[0].summary, [], ""),
    )
    # Without its run, the failure is not looked into as a crash would be.
    return CaseOutcome(case, result, passed.runs + runs)


def _find_faults(
    case: Case, plain: Run, target: Target, job_of: _JobOf
) -> tuple[list[Finding], int]:
    """Return the program's faults in using memory, and the number of runs that this took."""
    sanitized = target.with_flags(_FLAGS)
    try:
        helper = target.build_alone(_leak_finder(), replace(built_in()["c"], name="memcheck"))
        job, key = job_of(replace(case, limits=_relaxed(case.limits)), sanitized)
    except Unrunnable as error:
        line = "" if case.hidden else cut_short(error.log.strip().partition("\n")[0], 200)
        needs = "It needs Linux, and a compiler that has AddressSanitizer."
        raise GraderFault(f"{_CANNOT_RUN}. {needs} {line}".strip()) from None
    job = replace(job, files=job.files | {_LIBRARY: (helper.folder / "a.out").read_bytes()})
    sources, runs = list(target.code().own), 0

    def read(run: Run) -> list[Finding]:
        return memory_findings(decode(run.stderr), sources)

    def is_valid(run: Run) -> bool:
        # A case may end in an expected exception, or leave the program waiting for input.
        is_cut_short = (plain.stop or plain.status < 0) and run.stop == plain.stop
        return bool(FINISHED.encode() in run.stderr or is_cut_short or read(run))

    # The quick way to record an allocation loses its line inside a library, as for getline.
    findings = list[Finding]()
    for unwinding in ("", ":fast_unwind_on_malloc=0"):
        env = job.env | OPTIONS | {"LD_PRELOAD": f"./{_LIBRARY}"}
        env["ASAN_OPTIONS"] += _OPTIONS + unwinding
        with sanitized.run(replace(job, env=env), key, is_valid) as run:
            runs += run.attempts
            if not (findings or is_valid(run)):
                raise GraderFault(f"{_CANNOT_RUN}: {_why_incomplete(run)}")
            findings = read(run) or findings
        if not any(each.kind == FindingKind.MEMORY_LEAK for each in findings):
            break
    return findings, runs


@cache
def _leak_finder() -> Harness:
    source = (files(__name__) / "leaks.c").read_bytes()
    flags = "-O2", "-shared", "-fPIC", "-Wl,--no-as-needed,-ldl,-lpthread"
    return Harness((("leaks.c", source),), ("leaks.c",), flags=flags)


def _relaxed(limits: Limits) -> Limits:
    time = limits.time * 20 + 10
    return replace(
        limits,
        time=time,
        wall=(limits.wall or 0) + 2 * time,
        memory=limits.memory * 8 + 1024 * MEGABYTE,
        output=limits.output + 4 * MEGABYTE,
        disk=limits.disk + MEGABYTE,
        processes=limits.processes + 4,
        stack=min(limits.stack * 16, 1024 * MEGABYTE),
    )


def _why_incomplete(run: Run) -> str:
    if run.stop or b"stack-overflow" in run.stderr:
        return "with the check, the program needs far more time or memory. Use a smaller input."
    if run.succeeded:
        return (
            "the program did not report on its memory. Its build must call the compiler as "
            "gcc, g++, cc, c++, clang or clang++, with no folder, and it must not end with _exit."
        )
    return "with the check, the program does not get to its end. Check this case by hand."
