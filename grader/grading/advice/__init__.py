"""This package points to the lines of a student's code that are likely to need a fix.

Advice never changes a verdict, and uses only the visible cases. A wrong pointer is worse than
none, so each source speaks only where it has evidence, and the best evidence comes first.
"""

import dataclasses
import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.core.advice import Advice
from grader.core.findings import Finding
from grader.core.model import Case
from grader.core.package import digest_of_code
from grader.core.results import Verdict
from grader.grading.cache.entries import Cache, key_of
from grader.grading.diagnose.context import DiagnosisContext
from grader.kinds.base import kind_of

if TYPE_CHECKING:  # Advice needs ast-grep, which the pack of a suite without advice leaves out.
    from grader.grading.advice.context import AdviceContext


def advise(diagnosis: DiagnosisContext) -> tuple[Advice, ...]:
    """Return the advice on one program, and reword the findings that it shows to be misleading."""
    if not (diagnosis.prepared.suite.gives_advice and (context := _visible_part(diagnosis))):
        return ()
    from grader.grading.advice.gather import gather_advice

    cache = diagnosis.runner.session.cache
    try:
        key = _key(diagnosis, context) if cache.is_on else ""
        with cache.claim(key):
            advice = cache.get(key, tuple[Advice, ...])
            if advice is None:
                advice = tuple(
                    replace(each, program=diagnosis.program) for each in gather_advice(context)
                )
                cache.put(key, advice)
    except Exception as error:  # The grade stands without it.
        diagnosis.give_up("a student gets no advice on the code", error)
        return ()
    for each in advice:
        for name in each.cases if each.replaces else ():
            result = diagnosis.results[name]
            findings = dict.fromkeys(_reworded(finding, each) for finding in result.findings)
            diagnosis.results[name] = replace(result, findings=tuple(findings))
    return advice


def _visible_part(diagnosis: DiagnosisContext) -> "AdviceContext | None":
    """Return what advice may know, or None if the program did not run on a visible case."""
    from grader.grading.advice.context import AdviceContext

    suite, runner = diagnosis.prepared.suite, diagnosis.runner

    def is_usable(case: Case) -> bool:
        is_ours = case.program == diagnosis.program and kind_of(case).tests_behaviour
        return is_ours and not case.hidden

    cases = tuple(filter(is_usable, suite.cases))
    names = {case.name for case in cases}
    verdicts = {each.result.verdict for each in diagnosis.outcomes if each.case.name in names}
    if not verdicts - {Verdict.BUILD_FAILED} or Verdict.ERROR in verdicts:
        return None
    failures = [
        each._replace(result=diagnosis.results[each.case.name])
        for each in diagnosis.failures()
        if is_usable(each.case)
    ]
    # The advice is cached as a whole, so its many runs are not. Nor do they count as grading's.
    session = dataclasses.replace(runner.session, cache=Cache())
    visible = replace(suite, cases=cases, unselected=())
    program = replace(runner.program, has_built=True)
    runner = replace(
        runner, session=session, suite=visible, program=program, compilations=[], explains=False
    )
    instances = [each for case in cases for each in case.instances if not each.hidden]
    has_all = not any(map(is_usable, suite.unselected)) and Verdict.BUILD_FAILED not in verdicts
    return AdviceContext(runner, instances, failures, has_all)


def _key(diagnosis: DiagnosisContext, context: "AdviceContext") -> str:
    """Return the cache key, which covers the code, the tools, the cases and how they failed."""
    from grader.grading.advice.unset import valgrind

    runner = diagnosis.runner
    judges = dict.fromkeys(each for case in context.cases for each in case.grading_programs)
    return key_of(
        digest_of_code(),
        runner.session.builder.identity_of(runner.program, runner.suite),
        valgrind(),
        diagnosis.prepared.digests.get(diagnosis.program, lambda: _digest(context.cases)),
        [runner.staff_build(each).identity for each in judges],
        context.has_all_cases,
        [
            (each.case.name, each.result.verdict, [f.kind for f in each.result.causes])
            for each in context.failures
        ],
    )


def _digest(cases: list[Case]) -> str:
    """Return a digest of what the cases run and expect, so that new points or hints change none."""
    unused = dict.fromkeys(("location", "points", "hint", "group", "reference", "input_validator"))
    return key_of([repr(replace(case, **unused)) for case in cases])


def _reworded(finding: Finding, advice: Advice) -> Finding:
    if not re.search(advice.replaces, f"{finding.kind}: {finding.message}"):
        return finding
    return replace(
        finding, message=f"{advice.location}: {advice.message}", location=advice.location
    )
