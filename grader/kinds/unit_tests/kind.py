"""This module grades a case that is one of the instructor's own unit tests."""

import dataclasses
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from grader.core.encoding import as_unix_text
from grader.core.errors import GraderFault, Unrunnable
from grader.core.languages import built_in
from grader.core.model import Case, Suite
from grader.kinds.base import CaseOutcome, Solutions, Target
from grader.kinds.unit_tests.entry import TestEntry, entry_of, framework_of, language_of
from grader.kinds.unit_tests.explain import TestFinding, judge
from grader.kinds.unit_tests.listing import list_cases
from grader.kinds.unit_tests.model import Request, file_of
from grader.kinds.unit_tests.running import Progress, run_more


@dataclass(frozen=True)
class UnitTest(TestEntry):
    """A unit test is run together with those like it, so that its framework starts only once."""

    finding_kinds = tuple(TestFinding)
    tests_behaviour = True

    @classmethod
    def expand(cls, suite: Suite, solutions: Solutions) -> Suite:
        """Replace each entry by its tests, and keep the hidden ones out of the support files."""
        entries = [case for case in suite.cases if isinstance(case.kind, cls) and not case.kind.id]
        taken = {case.name for case in suite.cases} - {case.name for case in entries}
        try:
            made = list_cases(entries, taken, solutions)
        except GraderFault as fault:
            if fault.cause:  # It would spoil the other cases too.
                raise
            made = {case.name: [_with_fault(case, fault)] for case in entries}
        cases = tuple(each for case in suite.cases for each in made.get(case.name, [case]))
        secrets = _secrets([entry_of(case) for listed in made.values() for case in listed])
        copies = {at for at in suite.supplied_files() if as_unix_text(at.read_bytes()) in secrets}
        return replace(suite, cases=cases, withheld=suite.withheld | copies)

    def evaluate(self, case: Case, target: Target) -> CaseOutcome:
        """Run the case's batch of tests, unless that is done already, and judge this one."""
        if self.listing_fault:
            raise GraderFault(self.listing_fault)
        if not self.supports(target.language):
            title = built_in()[language_of(file_of(self.id))].title
            written = f"the program is written in {target.language.title}"
            raise Unrunnable(f"This case tests {title} code, but {written}.")

        def whole_batch() -> Request:
            tests = (each for each in target.cases if isinstance(each.kind, UnitTest))
            ids = [entry_of(each).id for each in tests if _batch_of(each) == _batch_of(case)]
            test_files = tuple(dict.fromkeys(map(file_of, ids)))
            return Request(self.files, test_files, case.limits, tuple(dict.fromkeys(ids)))

        # A test waits only for its own process, so that `check` can report timeouts early.
        key, progress = (_batch_of(case), case.repeat), Progress({})
        request = target.once(key, whole_batch)
        while self.id not in progress.endings:
            more = partial(run_more, target, case, request, progress)
            progress = target.once((*key, len(progress.endings)), more)
        ending = progress.endings[self.id]
        if isinstance(ending, Unrunnable):
            raise ending.with_traceback(None)
        return CaseOutcome(case, judge(case, self.id, self.files, ending, target), ending.runs)


def _with_fault(case: Case, fault: GraderFault) -> Case:
    return replace(case, kind=dataclasses.replace(entry_of(case), listing_fault=str(fault)))


def _secrets(entries: list[TestEntry]) -> set[bytes]:
    """Return the text of each file that only hidden tests have. An unlisted test may be hidden."""
    sets = {entry.files for entry in entries}
    hidden, visible = (
        {content for each in sets if each.name == name for _, content in each.files}
        for name in ("hidden", "visible")
    )
    for entry in (each for each in entries if not each.is_listed):
        hidden |= {content for name, content in entry.files.files if name in entry.test_files}
    return {as_unix_text(content) for content in hidden - visible if content.strip()}


def _batch_of(case: Case) -> tuple[object, ...]:
    """Return a value that is equal for tests that can share a process."""
    entry = entry_of(case)
    framework = framework_of(file_of(entry.id), entry.files)
    return entry.files, framework, case.limits, case.group, case.hidden, case.program
