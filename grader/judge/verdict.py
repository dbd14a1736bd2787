"""This module decides the verdict of a finished run, and collects what the student is told."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.core.encoding import decode
from grader.core.errors import describe_fault, fault_cause
from grader.core.evidence import Section
from grader.core.findings import Finding, FindingKind
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.core.results import CaseResult, FailureSignature, Verdict, round_points
from grader.judge import validators
from grader.judge.evidence import evidence_of
from grader.judge.explain import termination
from grader.judge.explain.crashes import Crash, read_crash
from grader.judge.explain.signature import signature_of
from grader.judge.outputs import WrongOutput, explain_outputs, wrong_outputs
from grader.judge.validators import ValidatorResult
from grader.sandbox.protocol import Run, Stop

STOP_VERDICTS = {
    Stop.CPU: Verdict.TIMEOUT,
    Stop.WAITING: Verdict.TIMEOUT,
    Stop.WALL: Verdict.TIMEOUT,
    Stop.INPUT: Verdict.TIMEOUT,
    Stop.DISK: Verdict.OUTPUT_LIMIT,
    Stop.FILE: Verdict.OUTPUT_LIMIT,
    Stop.PROCESSES: Verdict.CRASHED,
    Stop.MEMORY: Verdict.MEMORY_LIMIT,
    Stop.OUTPUT: Verdict.OUTPUT_LIMIT,
}


class Assessment(Struct, frozen=True, kw_only=True):
    """An assessment is what a kind of case has to say about one run. The default says nothing."""

    mismatches: tuple[WrongOutput, ...] = ()  # apart from those in the streams and files
    judges_stdout: bool = True  # False: the kind has judged it already
    skips_outputs: bool = False  # Any wrong stream or file would only follow from the mismatches.
    ended_by_grader: bool = False  # The way that it ended is then neither a crash nor a timeout.
    # This is set if the program ended before it had done its task. It explains that, and is told
    # whether a limit or a crash is already known to be the cause.
    unfinished: Callable[[bool], list[Finding]] | None = None
    validations: Mapping[str, ValidatorResult] = {}  # by the stream that was validated
    explanation: Finding | None = None  # It replaces the findings about wrong outputs.
    reword: Callable[[list[Finding]], list[Finding]] = list  # It adapts the general findings.
    sections: tuple[Section, ...] = ()
    # Student packs store a digest of these two, so their values must never change.
    steps_done: int = 0
    stage: str = ""


def decide(
    case: Case,
    run: Run,
    assessment: Assessment,
    language: Language,
    sources: Sequence[Path] = (),
    explains: bool = True,
) -> CaseResult:
    """Return the result of a run. A limit outranks a crash, which outranks wrong output.

    Without `explains`, a failure has only its verdict, which is many times quicker.
    """
    validations = list(assessment.validations.values())
    if broken := next((each for each in validations if each.error), None):
        reason = f"The suite's {broken.role} {broken.error}. The suite's author must fix it."
        return not_run(case, Verdict.ERROR, reason, *validators.staff_messages([broken]))

    stop, crashed = _how_it_ended(case, run, assessment, language)
    wrong = [] if stop or assessment.unfinished else _all_wrong_outputs(case, run, assessment)
    if stop or crashed or wrong:
        failure = _Failure(
            case=case,
            run=run,
            assessment=assessment,
            language=language,
            sources=sources,
            stop=stop,
            crashed=crashed,
            wrong=wrong,
        )
        result = failure.result() if explains else result_of(case, failure.verdict)
    else:
        score, findings = validators.credit(case, validations)
        result = result_of(case, Verdict.PASSED, *findings, score=score)
    for_staff = validators.staff_messages(validations)
    return replace(result, findings=(*result.findings, *for_staff), time=run.cpu, memory=run.memory)


def result_of(
    case: Case, verdict: Verdict, *findings: Finding, score: float | None = None
) -> CaseResult:
    """Return a result for the case. By default, a pass earns all its points and a failure none."""
    if score is None:
        score = case.points if verdict is Verdict.PASSED else 0
    return CaseResult(
        name=case.name,
        group=case.group,
        hidden=case.hidden,
        verdict=verdict,
        score=round_points(score),
        max_score=round_points(case.points),
        findings=findings,
        program=case.program,
        rubric=case.kind.rubric,
    )


def hint_of(case: Case) -> list[Finding]:
    """Return the case's hint, if it has one. It comes last among a failure's findings."""
    return [Finding(FindingKind.HINT, case.hint)] if case.hint else []


def not_run(case: Case, verdict: Verdict, reason: str, *more: Finding) -> CaseResult:
    """Return the result of a case that was skipped, could not be built or could not be graded."""
    return result_of(case, verdict, Finding(FindingKind(verdict.value), reason), *more)


def unmarked(case: Case) -> CaseResult:
    """Return the result of a case that waits for a person's mark."""
    return not_run(case, Verdict.UNMARKED, "Staff will mark this after reading your work.")


def not_graded(case: Case, error: Exception, *more: Finding) -> CaseResult:
    """Return the `error` result of a case that a fault of ours or the suite's kept from grading."""
    result = not_run(case, Verdict.ERROR, describe_fault(error), *more)
    return replace(result, fault=fault_cause(error))


def exits_as_expected(case: Case, run: Run) -> bool:
    """Return True if the program ended with a status that the case allows, and not by a signal."""
    return run.status >= 0 and case.exit in (None, run.status)


def _how_it_ended(
    case: Case, run: Run, assessment: Assessment, language: Language
) -> tuple[Stop | None, bool]:
    """Return the limit that the program passed, if any, and whether it crashed."""
    if assessment.ended_by_grader:
        return None, False
    crashed = assessment.unfinished is not None or not exits_as_expected(case, run)
    pattern = language.symptoms.out_of_memory
    if crashed and not run.stop and pattern and re.search(pattern, decode(run.stderr), re.M):
        return Stop.MEMORY, crashed
    return run.stop, crashed


def _all_wrong_outputs(case: Case, run: Run, assessment: Assessment) -> list[WrongOutput]:
    wrong = list(assessment.mismatches)
    if not assessment.skips_outputs:
        wrong += wrong_outputs(case, run, assessment.validations, assessment.judges_stdout)
    return wrong


class _Failure(Struct, frozen=True, kw_only=True):
    """A failure is a run that passed a limit, crashed, or gave a wrong output."""

    case: Case
    run: Run
    assessment: Assessment
    language: Language
    sources: Sequence[Path]
    stop: Stop | None
    crashed: bool
    wrong: list[WrongOutput]

    @property
    def verdict(self) -> Verdict:
        if self.stop:
            return STOP_VERDICTS[self.stop]
        return Verdict.CRASHED if self.crashed else Verdict.WRONG_OUTPUT

    def result(self) -> CaseResult:
        case, run, assessment = self.case, self.run, self.assessment
        crash = None
        if not (self.stop or run.stop or assessment.ended_by_grader):
            crash = read_crash(run.status, decode(run.stderr), self.language.symptoms, self.sources)
        findings = self._explain(crash)
        if assessment.unfinished:
            findings += assessment.unfinished(bool(self.stop or crash))
        findings = assessment.reword(findings) + hint_of(case)
        shown = self.wrong if run.stdout or not self.crashed else []
        return replace(
            result_of(case, self.verdict, *findings),
            evidence=evidence_of(case, run, shown, assessment.sections, assessment.judges_stdout),
            signature=self._signature(crash),
        )

    def _explain(self, crash: Crash | None) -> list[Finding]:
        case, run, assessment, language = self.case, self.run, self.assessment, self.language
        if self.stop:
            return termination.explain_stop(self.stop, case, run, language)
        if assessment.unfinished and not crash:
            return []
        if self.crashed:
            was_compared = assessment.judges_stdout and not (case.checker or assessment.unfinished)
            is_right = was_compared and not self.wrong
            findings = termination.explain_crash(crash, case, run, language, is_right)
            return findings if crash else findings + self._explain_outputs()
        # If the case accepts any exit status, an exception is still why the output is wrong.
        findings = [crash.finding()] if crash else []
        return findings + self._explain_outputs() + termination.explain_early_end(run)

    def _explain_outputs(self) -> list[Finding]:
        explanation = self.assessment.explanation
        return [explanation] if explanation else explain_outputs(self.wrong)

    def _signature(self, crash: Crash | None) -> FailureSignature:
        """Return the digest that packs store. The text that is hashed must never change."""
        # How much of its output a crash leaves depends on the language, so none of it counts.
        is_cut_short = bool(self.stop or (self.crashed and crash))
        status = self.run.status if self.crashed and not is_cut_short else ""
        outcome = f"{self.verdict} {status} {self.assessment.steps_done} {self.assessment.stage}"
        printed = [] if is_cut_short else [(each.expected, each.actual) for each in self.wrong]
        return signature_of(self.case, outcome, printed, crash.cause_id if crash else "")
