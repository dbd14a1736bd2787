"""From a run to its verdict. Pure: nothing is executed here."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.core.encoding import decode, encode
from grader.core.file_lock import IMPORTING
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.core.results import (
    ERROR_OUTPUT,
    OUTPUT,
    CaseResult,
    Finding,
    FindingKind,
    Verdict,
    round_points,
)
from grader.judge import rulings
from grader.judge.explain import termination
from grader.judge.explain.crashes import read_crash
from grader.judge.explain.signature import signature_of
from grader.judge.outputs import WrongOutput, wrong_outputs
from grader.judge.validators import ValidatorResult, read_validator_result
from grader.kinds.call import explain as calls
from grader.kinds.call.driver import CallReport, read_report
from grader.kinds.call.values import compare_values, literal
from grader.kinds.dialogue.matching import DialogueMatcher, Progress
from grader.sandbox.protocol import Run, Stop

_STOP_VERDICTS = {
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


def judge(
    case: Case,
    run: Run,
    language: Language,
    sources: Sequence[Path] = (),
    outran_input: bool = False,
) -> CaseResult:
    """A limit outranks a crash, and a crash outranks wrong output."""
    return _Trial(case, run, language, sources).result(outran_input)


def not_run(case: Case, verdict: Verdict, reason: str, *more: Finding) -> CaseResult:
    findings = (Finding(FindingKind(verdict.value), reason), *more)
    return CaseResult(
        case.name, case.group, case.hidden, verdict, 0, round_points(case.points), findings
    )


class _Trial:
    def __init__(self, case: Case, run: Run, language: Language, sources: Sequence[Path]) -> None:
        self.case, self.run, self.language, self.sources = case, run, language, sources
        self.report = read_report(run.files) if case.call else CallReport()
        self.is_unfinished = bool(case.call) and not calls.is_finished(case, self.report)
        self.crashed = run.status < 0 or case.exit not in (None, run.status) or self.is_unfinished
        self.stop = run.stop or (Stop.MEMORY if self.crashed and self._is_out_of_memory() else None)
        self.rulings = {
            stream: read_validator_result(check) for stream, check in run.checks.items()
        }
        # In both of these, we ended it ourselves, for what it had printed or had not.
        if rulings.interactor_failed_first(run, bool(self.stop or self.crashed)) or (
            case.dialogue and run.stop is Stop.INPUT
        ):
            self.stop, self.crashed = None, False
        if run.peer and not (self.stop or self.crashed):
            self.rulings = {OUTPUT: read_validator_result(run.peer)}
        self.progress = self._progress() if case.dialogue else Progress(0, "")

    def result(self, outran_input: bool) -> CaseResult:
        case, said = self.case, list[ValidatorResult](self.rulings.values())
        if broken := next((each for each in said if each.breakdown), None):
            reason = f"The suite's {case.referee and case.referee.role} {broken.breakdown}."
            reason += " The suite's author must mend it."
            return not_run(case, Verdict.ERROR, reason, *rulings.for_staff([broken]))
        wrong = [] if self.stop or self.is_unfinished else list(self._wrong())
        if self.stop or self.crashed or wrong:
            return self._failure(wrong, outran_input)
        return self._result(Verdict.PASSED, *rulings.credit(case, said))

    def _wrong(self) -> Iterator[WrongOutput]:
        case, run, value = self.case, self.run, self.report.value
        if self.progress.done < len(case.dialogue):
            with IMPORTING:
                from grader.kinds.dialogue.explain import explain_step

            explain = partial(explain_step, case, run, self.progress, self.language)
            yield WrongOutput("dialogue", b"", encode(self.progress.rest), explain)
            return  # Whatever else is missing follows from that.
        if case.returns and value and (found := compare_values(case.returns, value, case.compare)):
            explain = partial(calls.explain_value, case, run, value, found)
            actual = b"" if value.kind == "None" else literal(value).encode(errors="replace")
            yield WrongOutput(
                "value", literal(case.returns).encode(errors="replace"), actual, explain
            )
        if case.interactor and self.rulings:
            yield from rulings.wrong_interaction(self.rulings[OUTPUT], run)
        yield from wrong_outputs(case, run, self.rulings)

    def _failure(self, wrong: list[WrongOutput], outran_input: bool) -> CaseResult:
        with IMPORTING:
            from grader.judge.evidence import evidence_of

        case, run, language, stop = self.case, self.run, self.language, self.stop
        crash = None
        if not (stop or run.stop):
            crash = read_crash(run.status, decode(run.stderr), language.symptoms, self.sources)
        if stop:
            verdict = _STOP_VERDICTS[stop]
            findings = termination.explain_stop(stop, case, run, language, outran_input)
        elif self.is_unfinished and not crash:
            verdict, findings = Verdict.CRASHED, []
        elif self.crashed:
            is_right = not (wrong or case.referee or self.is_unfinished)
            verdict = Verdict.CRASHED
            findings = termination.explain_crash(crash, case, run, language, is_right)
            findings += [] if crash else self._explain(wrong)
        else:
            verdict = Verdict.WRONG_OUTPUT
            # Where any exit status will do, an exception still is why the output is wrong.
            findings = [crash.finding()] if crash and not case.interactor else []
            findings += self._explain(wrong) + termination.explain_early_end(run)
        if self.is_unfinished:
            findings += calls.explain_unfinished(self.report, run, bool(stop or crash))
        if case.hint:
            findings.append(Finding(FindingKind.HINT, case.hint))
        # How much of its output a crash leaves depends on the language.
        is_cut_short = bool(stop or (self.crashed and crash))
        outcome = f"{verdict} {'' if is_cut_short or not self.crashed else run.status}"
        outcome += f" {self.progress.done} {self.report.stage}"
        printed = [] if is_cut_short else [(each.expected, each.actual) for each in wrong]
        shown = wrong if run.stdout or not self.crashed else []
        return replace(
            self._result(verdict, 0, findings),
            evidence=evidence_of(case, run, shown, self.report.value, self.progress.done),
            signature=signature_of(case, outcome, printed, crash.cause if crash else ""),
        )

    def _explain(self, wrong: list[WrongOutput]) -> list[Finding]:
        """The findings on the output tell of the error output too, where the two are mixed up."""
        if misplaced := calls.returned_for_printed(self.case, self.run, self.report):
            return [misplaced]
        streams = {each.stream for each in wrong}
        due = [each for each in wrong if each.stream != ERROR_OUTPUT or OUTPUT not in streams]
        findings = [finding for each in due for finding in each.explain()]
        is_misplaced = any(
            each.kind in (FindingKind.WRONG_STREAM, "printed_not_returned") for each in findings
        )
        unexpected = "output where none is expected"
        return [each for each in findings if not (is_misplaced and each.summary == unexpected)]

    def _result(self, verdict: Verdict, score: float, findings: list[Finding]) -> CaseResult:
        case, run = self.case, self.run
        everything = (*findings, *rulings.for_staff(self.rulings.values()))
        return CaseResult(
            *(case.name, case.group, case.hidden, verdict, score, round_points(case.points)),
            *(everything, run.cpu, run.memory),
        )

    def _progress(self) -> Progress:
        """An end of input is typed only once every step is done."""
        case, run = self.case, self.run
        if run.saw_end:
            return Progress(len(case.dialogue), "")
        typed_after = [each.after for each in run.typed]
        return DialogueMatcher(case.dialogue, case.compare, typed_after).progress(run.stdout)

    def _is_out_of_memory(self) -> bool:
        pattern = self.language.symptoms.out_of_memory
        return bool(pattern and re.search(pattern, decode(self.run.stderr), re.MULTILINE))
