"""What AddressSanitizer and UndefinedBehaviorSanitizer report, in a beginner's words."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.judge.explain.crashes import CRASH_CAUSES
from grader.judge.explain.locations import short_lines, student_locations

# Leaks and a mismatched delete change no output. An abort or a trap must leave a trace too.
OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1"
    ":handle_abort=1:handle_sigill=1:print_legend=0:quarantine_size_mb=16",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
_START = re.compile(
    r"^(?=.*: runtime error: |==\d+==ERROR: AddressSanitizer|/.*: Assertion '.*' failed)", re.M
)
_FRAME = r"^ +#\d+ 0x\w+ in (?:\w+|.*?\)(?: const)?) (?P<file>\S.*?):(?P<line>\d+)(?::\d+)?$"
_PLACE = r"\A(?P<file>.+?):(?P<line>\d+):\d+: runtime error"
_DEEDS = {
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
    r"variable length array bound": "declared an array whose size is not above zero",
    r"reached the end of a value-returning": "left a function without returning a value",
    r"not a valid value for type 'bool'": "used a bool that was never set",
    r"stack-overflow": f"{CRASH_CAUSES['recursion']}, or has a local array that is too large",
    r"heap-use-after-free": "used memory after freeing it",
    r"stack-use-after": "used a local variable after its function or block had ended",
    r"double-free": "freed the same memory twice",
    r"attempting free": "freed memory that malloc or new did not give it",
    r"param-overlap": "copied memory onto itself",
    r"(?s)buffer-(?:over|under)flow.*?^WRITE": "wrote outside an array or a block of memory",
    r"buffer-(?:over|under)flow": "read outside an array or a block of memory",
    r"insufficient space for an object": "used memory outside an array or a block of memory",
    r"SEGV on unknown address": "followed a pointer or an index to memory that is not its own",
}
_SEARCHED = 200_000  # characters


class SanitizerReport(NamedTuple):
    location: str
    deed: str  # empty for an abort, whose cause the program's own message gives

    @property
    def summary(self) -> str:
        return f"it {re.split(r'[,(]', self.deed)[0].rstrip()}"


def read_reports(stderr: str, sources: Sequence[Path]) -> list[SanitizerReport]:
    """Those that lead to the author's files, in the order in which they were made."""
    if len(stderr) > _SEARCHED:
        stderr = stderr[-_SEARCHED:]
    reports, pending = [], ""
    for text in _START.split(short_lines(stderr))[1:]:
        trace = text.partition("\n\n")[0]  # Later traces say where the memory came from.
        found = ((re.search(pattern, trace, re.M), deed) for pattern, deed in _DEEDS.items())
        deed = next((deed.format(*match.groups()) for match, deed in found if match), pending)
        locations = [
            *student_locations(_PLACE, trace, sources),
            *student_locations(_FRAME, trace, sources),
        ]
        if "stack-overflow" in trace:  # The call that repeats says more than the last one.
            locations = [location for location, _ in Counter(locations).most_common()]
        # The library's assertion has no trace: that comes with the abort that follows.
        pending = "" if locations else deed
        if locations:
            reports.append(SanitizerReport(locations[0], deed))
    return reports
