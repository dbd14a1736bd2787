"""This module puts reports of AddressSanitizer and UndefinedBehaviorSanitizer in plain words."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.judge.explain.crashes import CRASH_CAUSES
from grader.judge.explain.locations import student_locations, truncate_lines

# Leaks and a mismatched delete are not reported, because they do not change the output.
# An abort or a trap is handled, so that it prints a stack trace too.
OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1"
    ":handle_abort=1:handle_sigill=1:print_legend=0:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
_START = re.compile(
    r"^(?=.*: runtime error: |==\d+==ERROR: AddressSanitizer|/.*: Assertion '.*' failed)", re.M
)
_FRAME = r"^ +#\d+ 0x\w+ in (?:\w+|.*?\)(?: const)?) (?P<file>\S.*?):(?P<line>\d+)(?::\d+)?$"
_ERROR_LOCATION = r"\A(?P<file>.+?):(?P<line>\d+):\d+: runtime error"
# The first pattern that matches a report says what the program did wrong.
_DESCRIPTIONS = {
    r"index (-?\d+) out of bounds for type '[^'\[]*\[(\d+)\]": (
        "used index {0} of an array of {1} elements (indexes start at 0)"
    ),
    r"index (-?\d+) out of bounds": "used index {0}, which is outside its array",
    r"Assertion '__(?:n|pos) <": "used an index past the end of a vector, string or array",
    r"Assertion '!(?:this->)?empty": "took an element from an empty container",
    r"null pointer|points to the zero page": "used a null pointer",
    r"division by zero": CRASH_CAUSES["division"],
    r"signed integer overflow|negation of|cannot be represented": CRASH_CAUSES["overflow"],
    r"shift exponent": "shifted by more bits than the number has",
    r"variable length array bound": "declared an array whose size is zero or negative",
    r"reached the end of a value-returning": "left a function without returning a value",
    r"not a valid value for type 'bool'": "used a bool that was never set",
    r"stack-overflow": f"{CRASH_CAUSES['recursion']}, or has a local array that is too large",
    r"heap-use-after-free": "used memory after freeing it",
    r"stack-use-after": "used a local variable after its function or block had ended",
    r"double-free": "freed the same memory twice",
    r"attempting free": "freed memory that malloc or new did not give it",
    r"param-overlap": "copied between two areas of memory that overlap",
    r"(?s)buffer-(?:over|under)flow.*?^WRITE": "wrote outside an array or a block of memory",
    r"buffer-(?:over|under)flow": "read outside an array or a block of memory",
    r"negative-size-param": "gave a negative size to a function that copies or fills memory",
    r"unknown-crash|insufficient space for an": "used memory outside an array or a block of memory",
    r"SEGV on unknown address": "used a pointer or an index to reach memory that it does not own",
}
_SEARCHED = 200_000  # characters


class SanitizerReport(NamedTuple):
    """A `SanitizerReport` is one error that a sanitizer found in the student's code."""

    location: str
    # What the program did wrong. It is empty for an abort: the program's own message says why.
    description: str
    freed_at: str = ""
    is_stack_overflow: bool = False

    @property
    def summary(self) -> str:
        """Return the description up to its first comma or bracket, to group failures by."""
        return f"it {re.split(r'[,(]', self.description)[0].rstrip()}"


def read_reports(
    stderr: str, sources: Sequence[Path], with_unplaced: bool = False
) -> list[SanitizerReport]:
    """Return the reports in `stderr` that point into the student's files, in printed order.

    `with_unplaced` adds those that point only into other code.
    """
    if len(stderr) > _SEARCHED:
        stderr = stderr[-_SEARCHED:]
    reports, pending = [], ""
    for text in _START.split(truncate_lines(stderr))[1:]:
        trace = text.partition("\n\n")[0]  # Later traces say where the memory came from.
        description = _describe(trace) or pending
        locations = [
            *student_locations(_ERROR_LOCATION, trace, sources),
            *student_locations(_FRAME, trace, sources),
        ]
        if (
            is_overflow := "stack-overflow" in trace
        ):  # The recursive call matters more than the last call.
            locations = [location for location, _ in Counter(locations).most_common()]
        # A failed assertion in the library has no trace. The abort that follows supplies one.
        pending = "" if locations else description
        freeing = text.partition("\nfreed by thread")[2].partition("\n\n")[0]
        freed_at = next(student_locations(_FRAME, freeing, sources), "")
        if locations or (with_unplaced and re.search(r"^ +#0 ", trace, re.M)):
            location = "".join(locations[:1])
            reports.append(SanitizerReport(location, description, freed_at, is_overflow))
    return reports


def _describe(trace: str) -> str:
    for pattern, description in _DESCRIPTIONS.items():
        if match := re.search(pattern, trace, re.M):
            return description.format(*match.groups())
    return ""
