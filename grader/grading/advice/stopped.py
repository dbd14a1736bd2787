"""This module says where a program was when it was stopped, and what it held when it crashed."""

from collections.abc import Iterator

from grader.core.advice import Advice, AdviceKind
from grader.core.findings import Finding, FindingKind
from grader.core.languages.grammars import Query
from grader.core.results import Verdict
from grader.core.syntax_tree import span_of
from grader.core.text import cut_short
from grader.grading.advice.context import AdviceContext, Place
from grader.grading.advice.probe import Trace
from grader.kinds.base import CaseOutcome

RUNAWAY = (Verdict.TIMEOUT, Verdict.OUTPUT_LIMIT, Verdict.MEMORY_LIMIT)
_FEWEST_STEPS = 1000  # A program that took fewer was not going round a loop.
_FAULTS = (
    FindingKind.CRASH,
    FindingKind.UNDEFINED_BEHAVIOUR,
    FindingKind.MEMORY_ERROR,
    FindingKind.MEMORY_LEAK,
)


def find_endless_loop(context: AdviceContext, failed: CaseOutcome, trace: Trace) -> list[Advice]:
    """Return advice on the loop that a program was in when it ran into a limit."""
    if trace.steps < _FEWEST_STEPS:
        return []
    loops = list(_loops(context))
    innermost = {}
    for place in trace.latest:
        around = [(first, last) for first, last in loops if first <= place <= last]
        if around:
            innermost[place] = max(around)
    if not innermost:
        return []
    # A loop that ends and starts again runs more often than the loop around it, or that calls it.
    first, last = innermost[min(innermost, key=lambda place: (trace.latest[place], place))]
    running = (loop for loop in innermost.values() if loop[0] <= first and last <= loop[1])
    first, last = min(running)
    (file, start), (_, end) = context.name_of(first), context.name_of(last)
    lines = f"lines {start} to {end}" if end > start else f"line {start}"
    message = (
        f"When the program was stopped, it was still in the loop on {lines} of {file}. "
        "Check that each round brings the loop closer to its end."
    )
    alike = [each for each in context.failures if each.result.verdict is failed.result.verdict]
    return [context.advice(AdviceKind.ENDLESS_LOOP, first, message, alike)]


def _loops(context: AdviceContext) -> Iterator[tuple[Place, Place]]:
    """Yield the first and the last line of each loop statement."""
    for path, file in context.files.items():
        queries: list[Query] = list(file.grammar.loops.values())
        for node, _ in file.find(queries):
            if node.kind().endswith(("statement", "loop")):
                yield Place(path, span_of(node).line), Place(path, node.range().end.line + 1)


def fault_of(context: AdviceContext, failed: CaseOutcome) -> Finding | None:
    """Return the finding of a crash or a wrong use of memory, if it names the author's line."""
    faults = (each for each in failed.result.findings if each.kind in _FAULTS)
    return next((each for each in faults if each.location in context.places), None)


def describe_crash(context: AdviceContext, failed: CaseOutcome, trace: Trace) -> list[Advice]:
    """Return advice on the line of a failure's crash, with the values of its variables if known."""
    if not (fault := fault_of(context, failed)):
        return []
    place = context.places[fault.location]
    message = fault.message
    if values := trace.values.get(place):
        message += f" At that moment, {cut_short(values, 200)}."
    if fault.kind == FindingKind.CRASH:
        message += " The mistake may be on a line that ran before."
    alike = [
        e for e in context.failures if (f := fault_of(context, e)) and f.location == fault.location
    ]
    alike.sort(key=lambda each: each is not failed)
    return [context.advice(AdviceKind.CRASH, place, message, alike)]
