"""From a run to its verdict. Pure: nothing is executed here."""

import re

from grader.compare import Difference, compare
from grader.explain import endings
from grader.explain.diff import side_by_side
from grader.explain.outputs import explain_difference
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


def judge(case: Case, run: Run, language: Language, outran_input: bool = False) -> CaseResult:
    """A limit outranks a crash, and a crash outranks wrong output."""
    crashed = run.status < 0 or case.exit not in (None, run.status)
    stop = run.stop or (Stop.MEMORY if crashed and _ran_out_of_memory(run, language) else None)
    stream, difference = ("", None) if stop else _first_difference(case, run)
    if stop:
        verdict = _STOP_VERDICTS[stop]
        findings = endings.explain_stop(stop, case, run, language, outran_input)
    elif crashed:
        verdict = Verdict.CRASHED
        findings = endings.explain_crash(case, run, language, output_is_right=not difference)
    elif difference:
        verdict = Verdict.WRONG_OUTPUT
        findings = explain_difference(difference, stream) + endings.explain_early_end(run)
    else:
        return _result(case, Verdict.PASSED, run=run)
    if case.hint:
        findings.append(Finding("hint", case.hint))
    worth_a_diff = run.stdout or not crashed
    evidence = Evidence(
        args=case.args,
        stdin=clip(decode(case.stdin)),
        expected=None if case.stdout is None else clip(decode(case.stdout)),
        actual=clip(decode(run.stdout), gone=run.left_out[0]),
        stderr=clip(decode(run.stderr), gone=run.left_out[1]),
        diff=side_by_side(difference, stream) if difference and worth_a_diff else None,
    )
    return _result(case, verdict, tuple(findings), run, evidence)


def not_run(case: Case, verdict: Verdict, reason: str) -> CaseResult:
    return _result(case, verdict, (Finding(verdict.value, reason),))


def _result(
    case: Case,
    verdict: Verdict,
    findings: tuple[Finding, ...] = (),
    run: Run | None = None,
    evidence: Evidence | None = None,
) -> CaseResult:
    points = tidy(case.points)
    score = points if verdict is Verdict.PASSED else 0
    time, memory = (run.cpu, run.memory) if run else (None, None)
    return CaseResult(
        case.name, case.group, case.hidden, verdict, score, points, findings, time, memory, evidence
    )


def _first_difference(case: Case, run: Run) -> tuple[str, Difference | None]:
    streams = (("output", case.stdout, run.stdout), ("error output", case.stderr, run.stderr))
    for name, expected, actual in streams:
        if expected is not None and (difference := compare(expected, actual, case.compare)):
            return name, difference
    return "", None


def _ran_out_of_memory(run: Run, language: Language) -> bool:
    pattern = language.symptoms.out_of_memory
    return bool(pattern and re.search(pattern, decode(run.stderr), re.MULTILINE))
