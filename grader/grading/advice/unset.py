"""This module finds a variable of a C or C++ program that is used before it is set.

The compiler suspects more than is true, so valgrind decides where it is installed. It is slow, so
a program that passes gets it only if the compiler or a build that fills such variables is in doubt.
"""

import re
import shutil
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.advice import Advice, AdviceKind
from grader.core.encoding import decode
from grader.core.errors import GraderFault, Unrunnable
from grader.core.model import MEGABYTE, Case
from grader.core.syntax_tree import Span
from grader.grading.advice.context import AdviceContext, Place
from grader.grading.advice.stopped import RUNAWAY
from grader.grading.advice.warnings import CompilerWarning
from grader.grading.case_runner import CaseRunner
from grader.judge.explain.output.phrases import is_about_format
from grader.kinds.run_kind import run_kind_of
from grader.sandbox.protocol import Job, Run

_KIND = AdviceKind.UNSET_VARIABLE
_MOST_FILLED_RUNS = 20
_WARNED = re.compile(
    r"'(?P<name>[^']+)' (?:(?P<always>is used uninitialized \[|is uninitialized when)"
    r"|(?:may be|is) (?:used )?uninitialized)"
)
_VALGRIND = (
    *("-q", "--vgdb=no", "--read-inline-info=no", "--leak-check=no", "--fullpath-after="),
    *("--exit-on-first-error=yes", "--error-exitcode=1"),
)
_REPORT = re.compile(
    r"^==\d+== .*uninitialised (?:value|byte).*\n((?:==\d+== +(?:at|by) .*\n)+)", re.M
)
_FRAME = re.compile(r"\(([^()\n]+):(\d+)\)$", re.MULTILINE)
_SECONDS, _MEMORY = 5, 1024 * MEGABYTE
_LUCK = "The program passes here only by luck, and may fail on another computer."


class _Suspect(NamedTuple):
    place: Place
    name: str
    is_certain: bool


def valgrind() -> str | None:
    """Return the path of valgrind, if it is installed."""
    return shutil.which("valgrind")


def find_unset(
    context: AdviceContext, filled: CaseRunner, warnings: list[CompilerWarning]
) -> list[Advice]:
    """Return advice on the first such variable. `filled` runs the build that fills them."""
    warned = [
        _suspect(context, at, found) for at, text in warnings if (found := _WARNED.search(text))
    ]
    failed = [
        each
        for each in context.failures
        if run_kind_of(each.case) and not is_about_format(each.result.causes)
    ]
    cases = [case for case in context.cases if run_kind_of(case)]
    lucky = None if context.failures else _first_to_fail(filled, cases[:_MOST_FILLED_RUNS])
    case = failed[0].case if failed else lucky or next(iter(cases if warned else ()), None)
    # Under valgrind, an endless loop would only use up the time.
    is_endless = bool(failed) and failed[0].result.verdict in RUNAWAY and not warned
    used = _ask_valgrind(context, case) if case and not is_endless else []
    if used:
        # Valgrind names the line where the value first matters, which may be much later.
        names = _unset_at(context, used[0])
        unwarned = _Suspect(used[0], names[0] if len(names) == 1 else "", is_certain=True)
        suspects = [each for each in warned if each.name in names] or warned or [unwarned]
    elif used is None and (failed or lucky):
        suspects = warned
    else:
        suspects, failed = [each for each in warned if each.is_certain], []
    return [
        context.advice(_KIND, each.place, _message(context, each), failed) for each in suspects[:1]
    ]


def _suspect(context: AdviceContext, place: Place, warning: re.Match[str]) -> _Suspect:
    """Return what a warning is about. A first use such as sum += n is the line to name."""
    name = warning["name"]
    declared = _declarations(context, place).get(name, place.line)
    lines = (each.span.line for each in context.files[place.path].uses_of(name))
    first = Place(place.path, next((line for line in lines if line > declared), place.line))
    word = re.escape(name)
    update = rf"\b{word}\s*(?:[-+*/%]=|\+\+|--|=(?!=)[^;]*\b{word}\b)|(?:\+\+|--){word}\b"
    if first <= place and re.search(update, context.code_at(first)):
        return _Suspect(first, name, is_certain=True)
    return _Suspect(place, name, bool(warning["always"]))


def _first_to_fail(filled: CaseRunner, cases: list[Case]) -> Case | None:
    """Return the first case that fails once the memory that is never set has other bytes."""

    def execute(job: Job) -> AbstractContextManager[Run]:
        return filled.session.sandbox.running(replace(job, env=job.env | {"MALLOC_PERTURB_": "90"}))

    runner = filled.executing(execute)
    plain = (replace(case, memcheck=False) for case in cases)
    return next((case for case in plain if runner.evaluate(case).result.verdict.is_failure), None)


def _ask_valgrind(context: AdviceContext, case: Case) -> list[Place] | None:
    """Return the lines on which a value that was never set matters, or None if it cannot tell."""
    kind, tool = run_kind_of(case), valgrind()
    if not (kind and tool):
        return None
    runner = context.runner.with_flags(("-O0", "-gdwarf-4", "-w"))
    language = replace(runner.language, calls=(*runner.language.calls, "valgrind"))
    # Valgrind needs the system's symbols, which `with_flags` hides.
    runner = replace(runner, suite=context.runner.suite).for_program(
        replace(runner.program, language=language)
    )
    limits = replace(case.limits, time=_SECONDS, wall=None, memory=case.limits.memory + _MEMORY)
    with suppress(Unrunnable, GraderFault):
        job, key = kind.job(replace(case, limits=limits), runner)
        with runner.run(replace(job, command=(tool, *_VALGRIND, *job.command)), key) as run:
            log = decode(run.stderr[-20_000:])
        frames = (frame for report in _REPORT.findall(log) for frame in _FRAME.findall(report))
        used = list(filter(None, (context.place_named(*frame) for frame in frames)))
        return used if used or not re.search(r"^valgrind:", log, re.MULTILINE) else None
    return None


def _declarations(context: AdviceContext, place: Place) -> dict[str, int]:
    """Return the line that declares each local variable which has no first value."""
    file = context.files[place.path]
    offset = len("\n".join(file.text.split("\n")[: place.line]).rstrip()) - 1
    here = Span(offset, offset, place.line)
    return {
        each.name[-1]: each.span.line
        for each in file.variables
        if each.scope.parent and each.scope.span.holds(here) and not each.value
        if file.text[each.scope.span.start] == "{" or each.scope.parent.parent  # not a parameter
    }


def _unset_at(context: AdviceContext, place: Place) -> list[str]:
    """Return the names on a line that may have no value. What scanf fills has one."""
    text = context.files[place.path].text
    words = re.findall(r"\w+", re.sub(r'"(?:\\.|[^"\\])*"', "", context.code_at(place)))
    names = [name for name in _declarations(context, place) if name in words]
    return [name for name in names if not re.search(rf"(?:&|>>)\s*{name}\b", text)] or names


def _message(context: AdviceContext, suspect: _Suspect) -> str:
    place, name, _ = suspect
    declared = _declarations(context, place).get(name)
    what = name if name.isidentifier() else "A variable"
    message = f"{what} is used here before it has been given a value, so it can hold anything."
    if name.isidentifier() and re.search(rf"\b{name}\s*\[", context.code_at(place)):
        message = (
            f"An element of {name} is used here that has no value yet, so it can hold anything. "
            "Stop at the end of what was filled, or fill all of it first."
        )
    elif declared and declared != place.line:
        file = context.name_of(place)[0]
        message += (
            f" Set it where it is declared, on line {declared} of {file}, or in every branch."
        )
    return message if context.failures else f"{message} {_LUCK}"
