"""This module gives advice on what is allowed in a suite, but seldom meant."""

import os
from collections.abc import Iterator

from grader.core.encoding import decode
from grader.core.model import Case, Suite, SuiteProgram
from grader.core.text import count, listing, listings_by_reason, quote
from grader.grading.suite_programs import SuitePrograms
from grader.kinds.base import kind_of
from grader.kinds.jobs import validate
from grader.kinds.run_kind import lacks_final_newline

_BAD_OUTPUTS = {"no output": b"", "nonsense": b"What? -1 x 3.5\n"}


def advise_on_cases(suite: Suite) -> Iterator[str]:
    """Yield advice that needs nothing to be run."""
    yield from _advise_on_languages(suite)
    unended = [case for case in suite.cases if any(map(lacks_final_newline, case.instances))]
    if unended := [case for case in unended if "newline" not in case.name.casefold()]:
        yield (
            f"The input of {listing(quote(case.name) for case in unended)} has no final newline. "
            "Some usual ways to read, such as `while read` in a shell, then lose the last line. "
            'Add the newline. If that is what you test, put "newline" in the name of the case.'
        )
    for case in suite.cases:
        yield from kind_of(case).lint(case)
        for name, text in (*case.files, *case.output_files):
            if text and len(text) < 200 and os.path.isfile(suite.path.parent / decode(text)):
                yield (
                    f"In {quote(case.name)}, {name} holds the words {quote(decode(text))}, "
                    "not the text of that file."
                )


def _advise_on_languages(suite: Suite) -> Iterator[str]:
    """Warn of the allowed languages in which some cases cannot be passed."""
    # A program that is named with its extension has only that language.
    open_cases = [case for case in suite.cases if "." not in case.program]
    lost = {
        language.title: sum(not kind_of(case).supports(language) for case in open_cases)
        for language in suite.languages
    }
    reasons = ((title, count(cases, "case")) for title, cases in lost.items() if cases)
    for cases, titles in listings_by_reason(reasons).items():
        fix = f"Under languages, list only {listing((t for t in lost if not lost[t]), 'or')}."
        if suite.program_names[1:]:
            fix = "To ask for one language, name that program with its extension, as in lab.py."
        yield f"The suite allows {titles}, in which even a right program fails {cases}. {fix}"


def advise_on_output_validators(suite: Suite, programs: SuitePrograms) -> Iterator[str]:
    """Try each checker and interactor on empty and useless output, which every class produces."""
    instances = (instance for case in suite.cases for instance in case.instances)
    examples = {kind_of(case).output_validator(case): case for case in instances}
    for validator, case in examples.items():
        if validator:
            yield from _try_output_validator(validator, case, programs)


def _try_output_validator(
    validator: SuiteProgram, case: Case, programs: SuitePrograms
) -> Iterator[str]:
    answer = case.output_files[0][1] if case.output_files and case.checker else case.stdout
    where = f"In {quote(case.name)}, {validator}"
    for description, output in _BAD_OUTPUTS.items():
        result = validate(programs.runner(validator), validator, case, answer, output)
        if result.error:
            yield (
                f"{where} gives no verdict on {description}: it {result.error}. "
                "It should exit with 43."
            )
            return
        if result.accepts and output:
            yield f"{where} accepts {description}."
