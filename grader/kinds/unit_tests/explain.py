"""This module gives a test its verdict, and tells the student why it failed."""

import re
import textwrap
from enum import StrEnum, auto
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.encoding import decode, encode
from grader.core.errors import GraderFault, Unrunnable
from grader.core.evidence import Evidence, ExpectedActual, Section, Text
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case
from grader.core.results import CaseResult, Verdict, round_points
from grader.core.text import clip, count, cut_short, listing
from grader.judge.explain.crashes import CRASH_CAUSES, Crash, read_crash
from grader.judge.explain.limits import explain_stopped_run
from grader.judge.explain.locations import student_location
from grader.judge.explain.signature import signature_of
from grader.judge.verdict import STOP_VERDICTS, result_of
from grader.kinds.base import Target
from grader.kinds.unit_tests.harness import files_for
from grader.kinds.unit_tests.model import Event, Failure, FileSet, Place
from grader.kinds.unit_tests.outline import definition_at
from grader.kinds.unit_tests.python import LIBRARIES
from grader.kinds.unit_tests.running import Ending
from grader.sandbox.protocol import Stop

_WIDTH, _SHOWN_LINES = 100, 12
_GRACE_SECONDS = 0.3  # A driver measures CPU time only roughly.
_JUNIT_VALUES = re.compile(r"(?s)expected: ?(?:[\w.]+)?<(.*)> but was: ?(?:[\w.]+)?<(.*)>$")
_MISSING_NAME = re.compile(r"cannot import name '(\w+)' from '([\w.]+)'")
_READS_INPUT = "reading from stdin while output is captured"
_GUARD = 'Move the code that is not part of a function under: if __name__ == "__main__":'


class TestFinding(StrEnum):
    """The kinds of finding that only a unit test can get."""

    TEST_NOT_RUN = auto()


class _Cause(NamedTuple):
    verdict: Verdict
    finding: Finding
    crash_id: str = ""  # for the failure's signature


def judge(case: Case, id: str, files: FileSet, ending: Ending, target: Target) -> CaseResult:
    """Return a test's result. Raise `Unrunnable` if the student's code could not be loaded."""
    event, run = ending.event or Event(), ending.attempt.run
    failure = event.failure
    if ending.event is None:
        failure = Failure("stopped" if run.stop else "exit" if run.status >= 0 else "signal")
    elif not failure and event.cpu > case.limits.time + _GRACE_SECONDS:
        failure = Failure("timeout")
    elif not failure and event.share is not None and not event.share > 0:
        failure = Failure("assertion", message="The test gives this no points.")
    score = None if event.share is None else case.points * min(max(0, event.share), 1)
    if failure:
        result = _Explainer(case, id, files, ending, failure, target).result()
        result = replace(result, score=round_points(score or 0))
    elif score is not None and score < case.points:
        message = f"The test gives this {round_points(score)} of {count(case.points, 'point')}."
        partial = Finding(FindingKind.PARTIAL_CREDIT, message)
        result = result_of(case, Verdict.PASSED, partial, score=score)
    else:
        result = result_of(case, Verdict.PASSED)
    return replace(result, time=event.cpu if ending.event else None)


class _Explainer:
    """An explainer puts together the result of one failed test."""

    def __init__(
        self, case: Case, id: str, files: FileSet, ending: Ending, failure: Failure, target: Target
    ) -> None:
        self._case, self._id, self._ending, self._target = case, id, ending, target
        self._files, self._sources = files_for(target, files), ending.attempt.sources
        values = _JUNIT_VALUES.search(failure.message) if failure.kind == "assertion" else None
        if values and failure.expected is None and failure.exception != "MultipleFailuresError":
            failure = replace(failure, expected=values[1], actual=values[2])
        self._failure = failure
        places = (*failure.frames, *filter(None, [failure.returned_at]))
        self._own = next(filter(self._location_of, places), None)
        self._location = self._location_of(self._own) if self._own else ""

    def _location_of(self, place: Place) -> str:
        if place.file in self._files:  # A student's file may have its name, in another folder.
            return ""
        return student_location(place.file, str(place.line), self._sources)

    def result(self) -> CaseResult:
        case, failure, event = self._case, self._failure, self._ending.event or Event()
        self._raise_unless_it_ran()
        verdict, finding, cause = self._cause()
        findings = [finding, *self._while_loading()]
        evidence = Evidence(actual=clip(event.output) or None, sections=tuple(self._sections()))
        if event.public_message:
            findings = [Finding(FindingKind.WRONG_VALUE, event.public_message)]
            evidence = Evidence()
        findings += [Finding(FindingKind.HINT, case.hint)] * bool(case.hint)
        # An object's address differs from run to run.
        got = re.sub(r"(?:0x|@)[0-9a-f]{5,}", "", failure.actual or failure.message)
        wrong = [(b"", encode(got))] if verdict is Verdict.WRONG_OUTPUT else []
        signature = signature_of(case, f"{verdict} {self._id}", wrong, cause)
        return replace(result_of(case, verdict, *findings), evidence=evidence, signature=signature)

    def _raise_unless_it_ran(self) -> None:
        """Raise the error that says whose fault it is, if the test could not be put together.

        Students read these even for a hidden test, so they must not quote one.
        """
        failure, module = self._failure, self._failure.module.partition(".")[0]
        is_in_test = bool(failure.frames) and not self._location_of(failure.frames[0])
        if failure.kind == "framework" or failure.message.startswith("async def functions"):
            raise GraderFault(failure.message.partition("\n")[0])
        if module in LIBRARIES and is_in_test:
            raise GraderFault(f"The tests need {module}. Install it, and list it under packages.")
        if module and is_in_test and not self._ending.was_started:
            path, own = failure.module.replace(".", "/"), listing(map(str, self._sources))
            raise Unrunnable(
                f"The tests import {failure.module}, but the submission has no {path}.py. "
                f"It has {own or 'no other code'}. Name your file exactly as the task does."
            )
        if failure.kind == "syntax" and self._location and not is_in_test:
            error = f"{self._location}: {cut_short(failure.message.rstrip('.'), 160)}"
            reason = (
                f"The program does not compile at {error}. Fix the first error, then try again."
            )
            raise Unrunnable(reason, failure.log)
        if failure.kind == "uncompiled":
            summary, _, log = failure.message.partition("\n")
            error, log = ("", "") if self._case.hidden else (f": {summary}", log)
            raise Unrunnable(
                f"The test does not compile with your code{error}. "
                "Name and declare your classes and methods exactly as the task does.",
                log,
            )

    def _cause(self) -> _Cause:
        failure, location = self._failure, self._location
        at = f" at {location}" if location else ""
        stop = {"timeout": Stop.CPU, "stopped": self._ending.attempt.run.stop}.get(failure.kind)
        if stop := Stop.MEMORY if failure.exception.endswith("MemoryError") else stop:
            finding = explain_stopped_run(stop, self._case.limits)
            message = finding.message + f" It was stopped{at}." * bool(at)
            return _Cause(STOP_VERDICTS[stop], replace(finding, message=message, location=location))
        if failure.kind == "assertion" and self._own not in failure.frames[:1]:
            return _Cause(Verdict.WRONG_OUTPUT, self._failed_check())
        if failure.kind == "skipped":
            message = f"The test was skipped, so it earns nothing: {failure.message}"
            finding = Finding(TestFinding.TEST_NOT_RUN, message, "a skipped test")
            return _Cause(Verdict.WRONG_OUTPUT, finding)
        if failure.kind == "exit":
            message = f"The program exited{at} before the test had ended. Use return, not exit."
            finding = Finding(FindingKind.CRASH, message, "an exit in place of a return", location)
        elif _READS_INPUT in failure.message:
            message = f"Your code asks for input{at}, but the test types nothing."
            finding = Finding(FindingKind.END_OF_INPUT, message, "asking for input", location)
        elif (missing := _MISSING_NAME.match(failure.message)) and not self._own:
            message = (
                f"The tests import {missing[1]}, which your {missing[2]} does not define. "
                "Check its spelling. If it is not written yet, define it with the body: pass"
            )
            finding = Finding(FindingKind.CRASH, message, f"no {missing[1]}")
        else:
            return self._crash()
        return _Cause(Verdict.CRASHED, finding)

    def _crash(self) -> _Cause:
        failure, symptoms = self._failure, self._target.language.symptoms
        if failure.kind == "signal":
            crash = read_crash(self._ending.attempt.run.status, "", symptoms, ()) or Crash()
            return _Cause(Verdict.CRASHED, crash.finding(), crash.cause_id)
        error = f"{failure.exception}: {failure.message}"
        meanings = (key for key, pattern in symptoms.meanings.items() if re.search(pattern, error))
        meaning = next(meanings, "")
        crash = Crash(
            exception=failure.exception,
            text=cut_short(failure.message.partition("\n")[0].rstrip("."), 2 * _WIDTH),
            meaning=meaning,
            description=CRASH_CAUSES.get(meaning, ""),
            location=self._location if self._own in failure.frames else "",
        )
        finding = crash.finding()
        if not crash.location:
            error = ": ".join(filter(None, (crash.exception, crash.text)))
            message = f"The test stops with an error when it uses your code: {error}."
            finding = replace(finding, message=message)
        return _Cause(Verdict.CRASHED, finding, crash.cause_id)

    def _failed_check(self) -> Finding:
        failure = self._failure
        message = f"The test fails: {cut_short(failure.message.partition(chr(10))[0], 2 * _WIDTH)}"
        if failure.expected is not None and failure.actual is not None:
            expected, actual = (
                cut_short(each.replace("\n", "\\n"), _WIDTH) or "nothing"
                for each in (failure.expected, failure.actual)
            )
            message = f"The test expects {expected}, but your code gives {actual}."
        elif not failure.message:
            message = "The last line shown of the test fails."
        return Finding(FindingKind.WRONG_VALUE, message, location=self._location)

    def _while_loading(self) -> list[Finding]:
        if self._ending.was_started:
            return []
        message = "That happened while the tests were being loaded, so this one never ran."
        is_own_code = self._own or self._failure.kind in ("exit", "stopped")
        if self._target.language.name == "python" and is_own_code:
            message = f"That happened as soon as your file was imported, so no test ran. {_GUARD}"
        return [Finding(TestFinding.TEST_NOT_RUN, message)]

    def _sections(self) -> list[Section]:
        failure, title = self._failure, (self._ending.event or Event()).title
        sections: list[Section] = [Text("test", "Test", "\n".join(filter(None, (self._id, title))))]
        for at in (at for at in failure.frames if at.line > 0 and not self._location_of(at)):
            if name := next((name for name in self._files if _names(at, name)), None):
                code = _up_to(name, decode(self._files[name]), at.line)
                sections.append(
                    Text("test_code", f"The test, up to line {at.line} of {name}", code)
                )
                break
        if failure.message and failure.kind == "assertion":
            sections.append(Text("message", "The test's message", clip(failure.message, 20)))
        if self._own and (code := self._code_at(self._own)):
            heading = f"The last line of your code that ran, at {self._location}"
            sections.append(Text("your_code", heading, cut_short(code, 300)))
        if failure.expected is not None:
            sections.append(ExpectedActual("value", "result", failure.expected, failure.actual))
        return sections

    def _code_at(self, place: Place) -> str:
        texts = (
            text for at, text in self._target.sources().items() if _names(place, at.as_posix())
        )
        lines = decode(next(texts, b"")).split("\n")
        return (place.code or "".join(lines[place.line - 1 : place.line])).strip()


def _names(place: Place, file: str) -> bool:
    """Return True if a place is in this file. Java leaves out the folder."""
    return f"/{file}".endswith(f"/{place.file}")


def _up_to(name: str, text: str, line: int) -> str:
    """Return the lines of a test that lead to this one."""
    around = definition_at(name, text, line)
    first = text.count("\n", 0, around.start + 1) if around else 0
    lines = text.split("\n")[max(first, line - _SHOWN_LINES) : line]
    return clip(textwrap.dedent("\n".join(lines)).strip("\n"))
