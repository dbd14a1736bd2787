"""This module finds the limits of a suite that a right program cannot keep to."""

from typing import NamedTuple

from grader.core.errors import UserError
from grader.core.findings import FindingKind
from grader.core.model import MEGABYTE, Case
from grader.core.results import CaseResult
from grader.core.text import quote, size
from grader.judge.compare import MODES
from grader.kinds.base import kind_of

HEADROOM = 2  # Students' programs, and their machines, need more than the reference does.
_KEYS: dict[str, str] = {
    FindingKind.TIMEOUT: "limits.time or limits.wall",
    FindingKind.MEMORY_LIMIT: "limits.memory",
    FindingKind.OUTPUT_LIMIT: "limits.output",
    FindingKind.DISK_LIMIT: "limits.disk",
    FindingKind.PROCESS_LIMIT: "limits.processes",
}


class OutputSize(NamedTuple):
    """An `OutputSize` compares the bytes that a case expects with a limit that applies to them."""

    key: str
    expected: int
    limit: int

    def describe(self, case: Case) -> str:
        """Return a clause that gives both sizes."""
        return (
            f"the case {quote(case.name)} expects {size(self.expected)} of output, "
            f"and limits.{self.key} is {size(self.limit)}"
        )

    @property
    def fix(self) -> str:
        """Return a sentence that suggests a limit."""
        return f"Raise limits.{self.key} to {roomy_limit(self.expected)} or more."


def roomy_limit(expected: int) -> str:
    """Return a limit, as a suite writes it, that leaves room above this many bytes."""
    return f"{expected * HEADROOM // MEGABYTE + 1}MB"


def tightest_output(case: Case) -> OutputSize:
    """Return the expected output that takes the largest share of its limit."""
    sizes = [OutputSize("output", 0, case.limits.output)]
    if case.checker or not MODES[case.compare.mode].takes_pattern:
        for each in case.instances:
            streams = len(each.stdout or b"") + len(each.stderr or b"")
            files = sum(len(text or b"") for _, text in each.output_files)
            given = sum(len(text) for _, text in each.files)
            sizes.append(OutputSize("output", max(streams, files), each.limits.output))
            sizes.append(OutputSize("disk", files - given, each.limits.disk))
    return max(sizes, key=lambda each: each.expected / max(each.limit, 1))


def oversized_output(case: Case) -> UserError | None:
    """Return an error if a program would be stopped for giving the case's expected output."""
    tightest = tightest_output(case)
    # A checker or an interactor may accept an output that is far shorter than the answer.
    if tightest.expected <= tightest.limit or kind_of(case).output_validator(case):
        return None
    cause = f"{tightest.describe(case)}, so a right program would fail."
    return UserError(cause, tightest.fix, case.location)


def fix_for_reference(failure: CaseResult, otherwise: str) -> str:
    """Return advice that names the limit at which the reference was stopped, or `otherwise`."""
    key = next((_KEYS[each.kind] for each in failure.findings if each.kind in _KEYS), None)
    return f"Raise {key}, or fix the reference." if key else otherwise
