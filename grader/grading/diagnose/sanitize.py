"""This module finds the faulty line of a C or C++ program by building it with sanitizers."""

from functools import partial

from msgspec.structs import replace

from grader.core.build import Build
from grader.core.encoding import decode
from grader.core.errors import GraderFault, Unrunnable
from grader.core.findings import Finding, FindingKind
from grader.core.model import MEGABYTE, Case
from grader.core.results import Verdict
from grader.grading.case_runner import CaseRunner
from grader.grading.diagnose.context import DiagnosisContext
from grader.grading.diagnose.stability import unstable
from grader.judge.explain.causes import group_by_cause
from grader.judge.explain.crashes import read_crash
from grader.judge.explain.output.phrases import is_about_format
from grader.judge.explain.sanitizers import OPTIONS, SanitizerReport, read_reports
from grader.judge.explain.signature import signatures_match
from grader.kinds.base import CaseOutcome
from grader.kinds.run_kind import fingerprint_of, run_kind_of

_MOST_RUNS = 24
_SLOWER, _LARGER = 3, 512 * MEGABYTE


def look_with_sanitizers(context: DiagnosisContext) -> None:
    """Run failed cases on a build that checks itself, and add what it reports about a line."""
    language = context.runner.program.language
    suspects = [each for each in context.failures() if _may_be_undefined(each)][:_MOST_RUNS]
    if not (suspects and language.sanitizers):
        return
    runner = context.runner.with_flags(language.sanitizers)
    language = replace(runner.language, env=language.env | OPTIONS)
    runner = replace(runner, program=replace(runner.program, language=language))
    try:
        for each in suspects:
            _build(each.case, runner)
    except (Unrunnable, GraderFault):  # Many compilers come without the sanitizers.
        return

    def finds_something(failures: list[CaseOutcome]) -> list[bool]:
        looks = list(context.runner.session.pool.map(partial(_look, context, runner), failures))
        for each, (runs, findings) in zip(failures, looks, strict=True):
            context.runs += runs
            context.put_first(each.case, *findings)
        return [bool(findings) for _, findings in looks]

    # If the smallest and the largest case of a cause show nothing, the others are not run.
    causes = group_by_cause([each.result for each in suspects])
    ends = sorted({index for cause in causes for index in (cause[0], cause[-1])})
    found = dict(zip(ends, finds_something([suspects[index] for index in ends]), strict=True))
    promising = (cause for cause in causes if found[cause[0]] or found[cause[-1]])
    finds_something([suspects[index] for cause in promising for index in cause[1:-1]])


def _build(case: Case, runner: CaseRunner) -> Build:
    kind = run_kind_of(case)
    assert kind
    return kind.build(case, runner)


def _may_be_undefined(failed: CaseOutcome) -> bool:
    if failed.run is None or not run_kind_of(failed.case):
        return False
    if failed.result.verdict is Verdict.WRONG_OUTPUT:
        return not is_about_format(failed.result.causes)
    return failed.result.verdict is Verdict.CRASHED and failed.run.status < 0


def _look(
    context: DiagnosisContext, runner: CaseRunner, failed: CaseOutcome
) -> tuple[int, list[Finding]]:
    limits = failed.case.limits
    limits = replace(limits, time=limits.time * _SLOWER, memory=limits.memory * 2 + _LARGER)
    case = replace(failed.case, limits=replace(limits, output=limits.output + MEGABYTE))
    kind = run_kind_of(case)
    assert kind
    with kind.run(case, runner) as run:
        reports = read_reports(decode(run.stderr), _build(case, runner).sources)
        is_clean = not (run.stop or b"Sanitizer" in run.stderr or b"runtime error" in run.stderr)
        is_new = is_clean and fingerprint_of(run) != failed.fingerprint
        again = kind.judge(case, run, runner) if is_new else None
    if failed.result.verdict is Verdict.CRASHED:
        return run.attempts, _about_crash(context, failed, reports)
    is_stable = not (context.has(case, FindingKind.UNSTABLE_OUTPUT)) and kind.is_repeatable
    if (
        again
        and again.verdict is not Verdict.ERROR
        and is_stable
        and not signatures_match(failed.result.signature, again.signature, case.compare)
    ):
        observed = "The output changes when the same program is compiled another way"
        return run.attempts, [unstable(observed)]
    return run.attempts, [_undefined(report) for report in reports if report.description][:1]


def _about_crash(
    context: DiagnosisContext, failed: CaseOutcome, reports: list[SanitizerReport]
) -> list[Finding]:
    assert failed.run
    build = _build(failed.case, context.runner)
    stderr = failed.result.evidence.stderr if failed.result.evidence else ""
    crash = read_crash(failed.run.status, stderr, build.language.symptoms, build.sources)
    if not (crash and reports):
        return []
    location = reports[-1].location
    description = next(
        (each.description for each in reports if each.location == location and each.description),
        crash.description,
    )
    earlier = [
        _undefined(each) for each in reports if each.description and each.location != location
    ]
    return [crash._replace(location=location, description=description).finding(), *earlier[:1]]


def _undefined(report: SanitizerReport) -> Finding:
    message = (
        f"At {report.location}, the program {report.description}. "
        "This makes its output unpredictable."
    )
    return Finding(FindingKind.UNDEFINED_BEHAVIOUR, message, report.summary, report.location)
