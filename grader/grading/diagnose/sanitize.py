"""Finding the line: a failing C or C++ program is built again so that it checks itself."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.errors import GraderFault, Unrunnable
from grader.core.model import MEGABYTE, Build
from grader.core.results import Finding, FindingKind, Verdict
from grader.grading.case_runner import CaseOutcome, fingerprint_of
from grader.grading.diagnose.context import DiagnosisContext
from grader.grading.diagnose.stability import unstable
from grader.grading.run import running_case
from grader.judge.explain.causes import group_by_cause
from grader.judge.explain.crashes import read_crash
from grader.judge.explain.output.phrases import is_about_form
from grader.judge.explain.sanitizers import OPTIONS, SanitizerReport, read_reports
from grader.judge.explain.signature import signatures_match
from grader.judge.verdict import judge

_MOST_RUNS = 24
# Where they are installed, each report would take ten times as long, for reading them.
_SYSTEMS_SYMBOLS = Path("/usr/lib/debug")
_SLOWER, _LARGER = 3, 512 * MEGABYTE


def look_with_sanitizers(context: DiagnosisContext) -> None:
    language = context.program.language
    due = [each for each in context.failures() if _may_be_undefined(each)][:_MOST_RUNS]
    if not (due and language.sanitizers and "{flags}" in language.build):
        return
    flags, env = language.flags + language.sanitizers, language.env | OPTIONS
    program = replace(context.program, language=replace(language, flags=flags, env=env))
    suite = context.prepared.suite
    suite = replace(suite, private=suite.private | {_SYSTEMS_SYMBOLS})
    try:
        build = context.session.builder.build_copy(program, suite, {}, context.count_build)
    except (Unrunnable, GraderFault):  # Many compilers come without the sanitizers.
        return

    def finds_something(failures: list[CaseOutcome]) -> list[bool]:
        looks = list(context.session.pool.map(partial(_look, context, build), failures))
        for each, (runs, findings) in zip(failures, looks, strict=True):
            context.runs += runs
            context.put_first(each.case, *findings)
        return [bool(findings) for _, findings in looks]

    # Where the smallest and the largest of a way of failing show nothing, the rest are spared.
    ways = group_by_cause([each.result for each in due])
    ends = sorted({place for way in ways for place in (way[0], way[-1])})
    found = dict(zip(ends, finds_something([due[place] for place in ends]), strict=True))
    telling = (way for way in ways if found[way[0]] or found[way[-1]])
    finds_something([due[place] for way in telling for place in way[1:-1]])


def _may_be_undefined(failed: CaseOutcome) -> bool:
    if failed.result.verdict is Verdict.WRONG_OUTPUT:
        return not is_about_form(failed.result.causes)
    return failed.result.verdict is Verdict.CRASHED and failed.status < 0


def _look(
    context: DiagnosisContext, build: Build, failed: CaseOutcome
) -> tuple[int, list[Finding]]:
    limits = failed.case.limits
    limits = replace(limits, time=limits.time * _SLOWER, memory=limits.memory * 2 + _LARGER)
    case = replace(failed.case, limits=replace(limits, output=limits.output + MEGABYTE))
    with running_case(build, case, context.bench) as run:
        reports = read_reports(decode(run.stderr), build.sources)
        is_clean = not (run.stop or b"Sanitizer" in run.stderr or b"runtime error" in run.stderr)
        is_new = is_clean and fingerprint_of(run) != failed.fingerprint
        again = judge(case, run, build.language) if is_new else None
    if failed.result.verdict is Verdict.CRASHED:
        return run.attempts, _about_crash(context, failed, reports)
    is_stable = not (context.has(case, FindingKind.UNSTABLE_OUTPUT) or case.interactor)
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
    stderr = failed.result.evidence.stderr if failed.result.evidence else ""
    crash = read_crash(
        failed.status, stderr, context.build.language.symptoms, context.build.sources
    )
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
        f"At {report.location}, the program {report.description}, which can make it do anything."
    )
    return Finding(FindingKind.UNDEFINED_BEHAVIOUR, message, report.summary, report.location)
