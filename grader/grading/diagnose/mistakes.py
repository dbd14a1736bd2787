"""This module gives a submission the hint of each known mistake that it makes."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import GraderFault, UserError
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case, Mistake, RecordedMistake
from grader.core.results import CaseResult, FailureSignature, Verdict
from grader.grading.diagnose.context import DiagnosisContext
from grader.judge.explain.signature import includes_failure, signatures_match, wrong_lines
from grader.kinds.base import kind_of

_FIRST_LOOKS = 3


class _MistakeResult(NamedTuple):
    fails: bool
    signature: FailureSignature | None
    wrong_lines: tuple[str, ...]


def _mistake_result(
    context: DiagnosisContext, mistake: Mistake | RecordedMistake, case: Case
) -> _MistakeResult:
    if isinstance(mistake, RecordedMistake):
        lines = mistake.wrong_lines.get(case.name, ())
        return _MistakeResult(case.name in mistake.failures, mistake.failures.get(case.name), lines)
    result = context.prepared.programs.result_of(mistake, case)
    return _MistakeResult(
        result.verdict is not Verdict.PASSED, result.signature, wrong_lines(result)
    )


def match_mistakes(context: DiagnosisContext) -> None:
    """Add the hints. A mistake is run on all the cases only once it is seen to share a failure."""
    suite, pool = context.prepared.suite, context.runner.session.pool
    by_name = {case.name: case for case in suite.cases}
    ran = [
        (by_name[each.case.name], each.result)
        for each in context.outcomes
        if each.result.verdict is not Verdict.ERROR
    ]
    first = [(by_name[e.case.name], e.result) for e in context.failures()[:_FIRST_LOOKS]]
    mistakes: list[Mistake | RecordedMistake] = [each for each in suite.mistakes if each.hint]
    mistakes += suite.pack.mistakes if suite.pack else ()
    likely = list(pool.map(partial(_shares_a_failure, context, first), mistakes))
    hints: dict[str, dict[str, Finding]] = {}
    for mistake in (each for each, is_likely in zip(mistakes, likely, strict=True) if is_likely):
        theirs = list(
            pool.map(partial(_mistake_result, context, mistake), (case for case, _ in ran))
        )
        for case in _explained(ran, theirs):
            hints.setdefault(case.name, {})[mistake.hint] = Finding(
                FindingKind.KNOWN_MISTAKE, mistake.hint
            )
    for name, findings in hints.items():
        context.put_first(by_name[name], *findings.values())


def _shares_a_failure(
    context: DiagnosisContext,
    failures: list[tuple[Case, CaseResult]],
    mistake: Mistake | RecordedMistake,
) -> bool:
    try:
        for case, ours in failures:
            programs = context.prepared.programs
            if isinstance(mistake, Mistake) and not programs.has_program(mistake, case.program):
                return False
            theirs = _mistake_result(context, mistake, case)
            if _fails_likewise(case, theirs, ours) or _goes_further(case, theirs, ours):
                return True
    except (UserError, GraderFault) as error:
        context.give_up("its hint reaches nobody", error)
    return False


def _fails_likewise(case: Case, known: _MistakeResult, ours: CaseResult) -> bool:
    """Return True if the submission fails the case as the mistake does.

    A crash after the output was rejected does not count, even if a pack records one, because
    timing decides whether the program gets that far.
    """
    if not (theirs := known.signature):
        return False
    was_rejected = kind_of(case).rejects_early and ours.verdict is Verdict.WRONG_OUTPUT
    if was_rejected and ours.signature and not ours.signature.ending:
        theirs = replace(theirs, ending="")
    return signatures_match(theirs, ours.signature, case.compare)


def _goes_further(case: Case, known: _MistakeResult, ours: CaseResult) -> bool:
    """Return True if the submission prints all that the mistake gets wrong, and maybe more."""
    theirs = known.signature
    return bool(theirs and includes_failure(ours, theirs, known.wrong_lines, case.compare))


def _explained(ran: list[tuple[Case, CaseResult]], theirs: list[_MistakeResult]) -> list[Case]:
    """Return the cases that the mistake explains, or none if the submission does not make it.

    The submission must fail each case that the mistake fails. If it does so in the same way, it may
    fail further cases through a second mistake. If not, nearly all of its failures must be like
    the mistake's.
    """
    same, similar, different, others = [], [], [], []
    for (case, ours), known in zip(ran, theirs, strict=True):
        if not known.fails:
            others.append(ours)
        elif _fails_likewise(case, known, ours):
            same.append((case, ours))
        elif _goes_further(case, known, ours):
            similar.append((case, ours))
        elif known.signature and ours.signature:
            different.append(ours)
        else:
            return []
    further = sum(each.verdict is not Verdict.PASSED for each in others)
    # Programs that crash, hang or stay silent on some case need have no mistake in common.
    is_telling = any(result.signature and result.signature.is_telling for _, result in same)
    if similar or different:
        is_made = is_telling and 2 * (further + len(different)) < len(same + similar)
    else:
        is_made = not further or (is_telling and 2 * further < len(others))
    return [case for case, _ in same + similar] if is_made else []
