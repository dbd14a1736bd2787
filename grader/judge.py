"""From a run to its verdict. Pure: nothing is executed here."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.compare import Difference, compare
from grader.explain import endings
from grader.explain.behaviour import behaviour_of
from grader.explain.crashes import read_crash
from grader.explain.diff import side_by_side
from grader.explain.output import explain_difference
from grader.explain.output.whole import Surroundings
from grader.model import Case, Language
from grader.results import CaseResult, Evidence, Finding, Verdict, tidy
from grader.sandbox.protocol import Run, Stop
from grader.text import clip, decode

_STOP_VERDICTS = {
    Stop.CPU: Verdict.TIMEOUT,
    Stop.WAITING: Verdict.TIMEOUT,
    Stop.WALL: Verdict.TIMEOUT,
    Stop.DISK: Verdict.OUTPUT_LIMIT,
    Stop.PROCESSES: Verdict.CRASHED,
    Stop.MEMORY: Verdict.MEMORY_LIMIT,
    Stop.OUTPUT: Verdict.OUTPUT_LIMIT,
}
_NOTICED = 8000  # bytes of the rest of a run that may explain a wrong output


class _Wrong(NamedTuple):
    stream: str
    expected: bytes
    actual: bytes
    difference: Difference


def judge(
    case: Case,
    run: Run,
    language: Language,
    sources: Sequence[Path] = (),
    outran_input: bool = False,
) -> CaseResult:
    """A limit outranks a crash, and a crash outranks wrong output."""
    crashed = run.status < 0 or case.exit not in (None, run.status)
    stop = run.stop or (Stop.MEMORY if crashed and _ran_out_of_memory(run, language) else None)
    wrong = [] if stop else list(_wrong_streams(case, run))
    if not (stop or crashed or wrong):
        return _result(case, Verdict.PASSED, run=run)
    crash = None if stop else read_crash(run.status, decode(run.stderr), language.symptoms, sources)
    if stop:
        verdict = _STOP_VERDICTS[stop]
        findings = endings.explain_stop(stop, case, run, language, outran_input)
    elif crashed:
        verdict = Verdict.CRASHED
        findings = endings.explain_crash(crash, case, run, language, output_is_right=not wrong)
    else:
        verdict = Verdict.WRONG_OUTPUT
        # Where any exit status will do, an exception still is why the output is wrong.
        findings = [crash.finding()] if crash else []
        findings += _explain(wrong[0], case, run) + endings.explain_early_end(run)
    if verdict is Verdict.CRASHED and not (stop or crash) and wrong:
        findings += _explain(wrong[0], case, run)
    if case.hint:
        findings.append(Finding("hint", case.hint))
    # How much of its output a crash leaves depends on the language.
    is_cut_short = bool(stop or (crashed and crash))
    outcome = f"{verdict} {'' if is_cut_short or not crashed else run.status}"
    printed = [] if is_cut_short else [(each.expected, each.actual) for each in wrong]
    behaviour = behaviour_of(case, outcome, printed, crash.cause if crash else "")
    shown = wrong[0] if wrong and (run.stdout or not crashed) else None
    result = _result(case, verdict, tuple(findings), run)
    return replace(result, evidence=_evidence(case, run, shown), behaviour=behaviour)


def _explain(wrong: _Wrong, case: Case, run: Run) -> list[Finding]:
    is_error_output = wrong.stream != "output"
    other, due = (run.stdout, case.stdout) if is_error_output else (run.stderr, case.stderr)
    is_judged = due is not None and not compare(due, other, case.compare)
    around = Surroundings(
        stdin=decode(case.stdin[:_NOTICED]),
        other_stream="" if is_judged else decode(other),
        expected_there=decode((due or b"")[:_NOTICED]),
        is_error_output=is_error_output,
    )
    return explain_difference(wrong.difference, around)


def _evidence(case: Case, run: Run, wrong: _Wrong | None) -> Evidence:
    return Evidence(
        args=case.args,
        stdin=clip(decode(case.stdin)),
        expected=None if case.stdout is None else clip(decode(case.stdout)),
        actual=clip(decode(run.stdout), gone=run.left_out[0]),
        stderr=clip(decode(run.stderr), gone=run.left_out[1]),
        diff=side_by_side(wrong.difference, wrong.stream) if wrong else None,
    )


def not_run(case: Case, verdict: Verdict, reason: str) -> CaseResult:
    return _result(case, verdict, (Finding(verdict.value, reason),))


def _result(
    case: Case,
    verdict: Verdict,
    findings: tuple[Finding, ...] = (),
    run: Run | None = None,
) -> CaseResult:
    points = tidy(case.points)
    score = points if verdict is Verdict.PASSED else 0
    time, memory = (run.cpu, run.memory) if run else (None, None)
    return CaseResult(
        case.name, case.group, case.hidden, verdict, score, points, findings, time, memory
    )


def _wrong_streams(case: Case, run: Run) -> Iterator[_Wrong]:
    streams = (("output", case.stdout, run.stdout), ("error output", case.stderr, run.stderr))
    for name, expected, actual in streams:
        if expected is not None and (difference := compare(expected, actual, case.compare)):
            yield _Wrong(name, expected, actual, difference)


def _ran_out_of_memory(run: Run, language: Language) -> bool:
    pattern = language.symptoms.out_of_memory
    return bool(pattern and re.search(pattern, decode(run.stderr), re.MULTILINE))
