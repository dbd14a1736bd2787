"""A suite made ready to grade with: its inputs generated and its answers filled in."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.core.errors import GraderFault, UserError
from grader.core.model import Case, Suite
from grader.core.results import Verdict
from grader.core.text import quote
from grader.grading.session import Session
from grader.grading.suite_programs import SuitePrograms, why_it_fails


@dataclass(frozen=True)
class PreparedSuite:
    suite: Suite
    programs: SuitePrograms
    # What kept a failure from being looked into further. None of it touches a score.
    warnings: set[str] = field(default_factory=set)


def prepare_suite(suite: Suite, session: Session, reveal_hidden: bool) -> PreparedSuite:
    programs = SuitePrograms(suite, session)

    def answered(case: Case) -> Case:
        if suite.reference is None or not case.leaves_answer_open:
            return case
        output = programs.answered(case)
        if isinstance(output, Case):
            return output
        if output.verdict is Verdict.ERROR:  # Its interactor is at fault.
            raise GraderFault(output.findings[0].message)
        detail = why_it_fails(output) if reveal_hidden or not case.hidden else ""
        if detail and output.evidence and case.name in generated:
            detail += f"The generated input:\n{output.evidence.stdin}"
        cause = f"the reference fails the case {quote(case.name)}: {output.verdict.label}."
        fix = "Mend the reference, or the case's input, exit or limits."
        raise UserError(cause, fix, case.location, detail)

    generated = {
        case.name: generated_cases(case, programs, session, reveal_hidden or not case.hidden)
        for case in suite.cases
        if case.generate or case.generated
    }
    plain = [each for case in suite.cases for each in generated.get(case.name, [case])]
    done = session.pool.map(answered, number_repeats(plain))
    cases = tuple(
        replace(case, generated=tuple(next(done) for _ in generated[case.name]))
        if case.name in generated
        else next(done)
        for case in suite.cases
    )
    return PreparedSuite(replace(suite, cases=cases), programs)


def number_repeats(cases: list[Case]) -> Iterator[Case]:
    """A case may be repeated on purpose, to catch a program that is right only some of the time."""
    seen = Counter[object]()
    for case in cases:
        given = case.args, case.stdin, case.files, case.call, case.typing
        yield replace(case, repeat=seen[given])
        seen[given] += 1


def generated_cases(
    case: Case, programs: SuitePrograms, session: Session, reveal: bool = True
) -> list[Case]:
    """Each input once, shortest first."""
    if case.generate is None:
        return list(case.generated)
    sizes = range(1, case.generate.count + 1)
    inputs = session.pool.map(lambda size: programs.generate(case, size, size, reveal), sizes)
    return [
        replace(case, stdin=each, generate=None) for each in sorted(dict.fromkeys(inputs), key=len)
    ]
