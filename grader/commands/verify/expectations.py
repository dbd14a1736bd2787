"""This module finds cases that no right program can pass, or that any program passes."""

from grader.commands.verify.flaws import Check, Flaw
from grader.core.model import Case, Suite
from grader.core.text import quote
from grader.grading.suite_limits import HEADROOM, oversized_output, tightest_output
from grader.kinds.base import kind_of
from grader.kinds.run_kind import run_kind_of


def check_expectations(suite: Suite) -> Check:
    """Check what the cases expect, once the reference's answers are filled in."""
    check = Check("Expected results")
    _check_sizes(suite, check)
    _check_for_empty_cases(suite, check)
    return check


def _check_sizes(suite: Suite, check: Check) -> None:
    for case in suite.cases:
        tightest = tightest_output(case)
        if error := oversized_output(case):
            check.flaws.append(Flaw(error))
        # A reference's own use of the limits is measured, which is more exact.
        elif not case.reference and tightest.expected * HEADROOM > tightest.limit:
            check.advice.append(f"Little room is left: {tightest.describe(case)}. {tightest.fix}")


def _subject(case: Case) -> frozenset[str]:
    """Return what a case tests: its program, and the names in it."""
    return frozenset((f"program {case.program}", *case.kind.needs.names))


def _check_for_empty_cases(suite: Suite, check: Check) -> None:
    """Report the cases that code with an empty body passes.

    Code that prints for some inputs may rightly print nothing for others. So such a case is a flaw
    only if the author did not state its result, and no other case tests the same code.
    """
    empty, tested, printing = [], set[frozenset[str]](), set[frozenset[str]]()
    for case in suite.cases:
        if all(kind_of(each).advice_if_unchecked(each) for each in case.instances):
            empty.append(case)
            continue
        tested.add(names := _subject(case))
        if any(each.stdout for each in case.instances):
            printing.add(names)
    # Code under `support` may do the checking itself, and crash if the program is wrong.
    has_support = suite.support or any(language.support for language in suite.languages)
    for case in empty:
        first, names = case.instances[0], _subject(case)
        is_tested = any(names <= others for others in tested)
        kind = run_kind_of(first)
        is_stated = not first.is_answered or bool(kind and kind.has_expectations)
        if (is_tested and is_stated) or any(names <= others for others in printing):
            continue
        fix = kind_of(first).advice_if_unchecked(first)
        cause = f"case {quote(case.name)} checks nothing, except that the program does not crash"
        if not is_stated:
            cause += ": the reference gives no result to compare with"
        if is_stated or is_tested or has_support:
            check.advice.append(f"The {cause}. {fix}")
        else:
            check.add(f"the {cause}.", fix, case.location)
