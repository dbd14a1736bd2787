"""This module makes a suite ready to grade with: it generates inputs and fills in answers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.core.errors import GraderFault, UserError
from grader.core.memo import Memo
from grader.core.model import Case, Suite
from grader.core.results import Verdict
from grader.core.text import quote
from grader.grading.hidden_inputs import hidden_inputs, input_digest, may_make_up_inputs
from grader.grading.session import Session
from grader.grading.suite_limits import fix_for_reference, oversized_output
from grader.grading.suite_programs import SuitePrograms, why_it_fails
from grader.kinds.base import kind_of


@dataclass(frozen=True)
class PreparedSuite:
    """A prepared suite has every input and expected result, and can build its own programs."""

    suite: Suite
    programs: SuitePrograms
    # These say what kept a failure from being looked into further. No score depends on them.
    warnings: set[str] = field(default_factory=set)
    digests: Memo[str] = field(default_factory=Memo)  # of each program's visible cases


def prepare_suite(suite: Suite, session: Session, reveal_hidden: bool) -> PreparedSuite:
    """Run the generators and the reference. Errors quote a hidden case only if that is allowed."""
    if error := next(filter(None, map(oversized_output, suite.cases)), None):
        raise error
    programs = SuitePrograms(suite, session)

    def complete(case: Case) -> Case:
        if case.reference is None or not kind_of(case).needs_reference(case):
            return case
        completed = programs.complete(case)
        if isinstance(completed, Case):
            return completed
        if completed.verdict is Verdict.ERROR:  # Another program of the suite's is at fault.
            raise GraderFault(completed.findings[0].message)
        detail = why_it_fails(completed) if reveal_hidden or not case.hidden else ""
        if detail and completed.evidence and case.name in generated:
            detail += f"The generated input:\n{completed.evidence.stdin}"
        cause = f"the reference fails the case {quote(case.name)}: {completed.label}."
        fix = fix_for_reference(completed, "Fix the reference, or the case's input or exit.")
        raise UserError(cause, fix, case.location, detail)

    def with_inputs(case: Case) -> Case:
        made = generated_cases(case, programs, session, reveal_hidden or not case.hidden)
        return replace(case, generated=tuple(made)) if made else case

    selected = list(map(with_inputs, suite.cases))
    secrets = frozenset[bytes]()
    if any(map(may_make_up_inputs, selected)):
        others = (with_inputs(case) if case.hidden else case for case in suite.unselected)
        secrets = hidden_inputs([*selected, *others])
    generated = {case.name: _hiding(case.generated, secrets) for case in selected if case.generated}
    instances = [each for case in suite.cases for each in generated.get(case.name, [case])]
    finished = session.pool.map(complete, number_repeats(instances))
    cases = tuple(
        replace(case, generated=tuple(next(finished) for _ in generated[case.name]))
        if case.name in generated
        else next(finished)
        for case in suite.cases
    )
    return PreparedSuite(replace(suite, cases=cases, hidden_inputs=secrets), programs)


def _hiding(instances: tuple[Case, ...], secrets: frozenset[bytes]) -> list[Case]:
    """Hide the generated inputs that a hidden case has too. They still count for the score.

    They go last, so that a student who also fails another input is shown that one.
    """
    marked = (
        replace(each, hidden=True) if input_digest(each) in secrets else each for each in instances
    )
    return sorted(marked, key=lambda each: each.hidden)


def number_repeats(cases: list[Case]) -> Iterator[Case]:
    """Give cases with equal inputs different numbers, so that the cache does not merge their runs.

    A case may be repeated on purpose, to catch a program that is right only some of the time.
    """
    seen = Counter[object]()
    for case in cases:
        given = case.program, case.args, case.stdin, case.files, kind_of(case).inputs
        yield replace(case, repeat=seen[given])
        seen[given] += 1


def generated_cases(
    case: Case, programs: SuitePrograms, session: Session, reveal: bool = True
) -> list[Case]:
    """Return a case for each distinct generated input, shortest first."""
    if case.generate is None:
        return list(case.generated)
    sizes = range(1, case.generate.count + 1)
    inputs = session.pool.map(lambda size: programs.generate(case, size, size, reveal), sizes)
    return [
        replace(case, stdin=each, generate=None) for each in sorted(dict.fromkeys(inputs), key=len)
    ]
