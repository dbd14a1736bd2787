"""A signal or an exception, in words and with its place in the author's files."""

import re
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.languages.model import Symptoms
from grader.core.results import Finding, FindingKind
from grader.core.text import cut_short
from grader.judge.explain.locations import short_lines, student_locations

# The keys that a language's `symptoms.meanings` may use.
CRASH_CAUSES = {
    "index": "used an index that is out of range",
    "key": "looked up a key that is not there",
    "division": "divided by zero",
    "null": "used a value that is empty (null or the like) as if it held something",
    "number": "tried to read a number from text that is not one",
    "unpack": "split something into more or fewer parts than it has",
    "name": "used a name that is not defined there",
    "member": "used a method or field that the value does not have",
    "type": "used a value of the wrong type",
    "recursion": "made calls nested too deeply, as in recursion that never stops",
    "overflow": "computed a number that does not fit its type",
    "input": "read on after the input had ended",
    "file": "tried to open a file that is not there",
    "module": "needs a module that is not there",
    "assertion": "failed one of its own assertions",
}
_BAD_MEMORY = (
    "used memory that is not its own. Look for an index past the end of an array, "
    "a null or unset pointer, or recursion that never stops"
)
# For each: what happened, and the usual cause.
_SIGNALS = {
    "SIGSEGV": ("crashed with a segmentation fault", _BAD_MEMORY),
    "SIGBUS": ("crashed with a bus error", _BAD_MEMORY),
    "SIGABRT": ("aborted", "failed an assertion, damaged its memory or called abort()"),
    "SIGFPE": ("crashed on an arithmetic error", "most likely did a division or % by zero"),
    "SIGILL": ("crashed on an illegal instruction", "may have a function that lacks its return"),
    "SIGSYS": ("made a system call for another kind of processor", "must be built as 64-bit"),
    "SIGKILL": ("was killed", ""),
}
_CAUSES = {"SIGFPE": CRASH_CAUSES["division"], "SIGSEGV": _BAD_MEMORY, "SIGBUS": _BAD_MEMORY}
_ENDS = 20_000  # characters


class Crash(NamedTuple):
    signal: str = ""
    exception: str = ""
    text: str = ""
    deed: str = ""
    location: str = ""

    @property
    def name(self) -> str:
        return self.exception or self.signal or self.deed or "an error"

    @property
    def cause(self) -> str:
        """The same in any language, as far as it is known."""
        if self.deed or self.exception:
            return self.deed or self.exception
        return _CAUSES.get(self.signal, self.name)

    def finding(self) -> Finding:
        what, deed = "crashed", self.deed
        if self.signal:
            what, usual = _SIGNALS.get(self.signal, ("was ended by a signal", ""))
            what, deed = f"{what} ({self.signal})", deed or ("" if self.exception else usual)
        said = ": ".join(filter(None, (self.exception, self.text)))
        cause = f"it {deed} ({said})" if deed and said else f"it {deed}" if deed else said
        message = f"The program {what}" + (f" at {self.location}" if self.location else "")
        message += f": {cause}." if cause else "."
        return Finding(FindingKind.CRASH, message, f"a crash ({self.name})", self.location)


def read_crash(
    status: int, stderr: str, symptoms: Symptoms, sources: Sequence[Path]
) -> Crash | None:
    """None if the program merely ended with this status."""
    if len(stderr) > 2 * _ENDS:  # A deep trace has the exception at one end or the other.
        stderr = f"{stderr[:_ENDS]}\n{stderr[-_ENDS:]}"
    stderr = short_lines(stderr).replace("\r\n", "\n")
    name = _signal_name(-status) if status < 0 else ""
    found = [m for each in symptoms.exception for m in re.finditer(each, stderr, re.MULTILINE)]
    if not (found and status):
        return Crash(name) if name else None
    last = max(found, key=re.Match.start)
    exception, text = ((last.groupdict().get(key) or "").strip() for key in ("name", "text"))
    said = f"{exception}: {text}"
    meant = (key for key, pattern in symptoms.meanings.items() if re.search(pattern, said))
    before, after = (
        list(student_locations(symptoms.frame, part, sources))
        for part in (stderr[: last.start()], stderr[last.start() :])
    )
    locations = after + before[::-1]
    deed = CRASH_CAUSES.get(next(meant, ""), "")
    return Crash(name, exception, cut_short(text.rstrip("."), 120), deed, "".join(locations[:1]))


def may_share_cause(one: str, other: str) -> bool:
    """A segmentation fault stands for several things that other languages tell apart."""
    others = {CRASH_CAUSES[key] for key in ("index", "null", "recursion")}
    return one == other or (_BAD_MEMORY in (one, other) and not others.isdisjoint((one, other)))


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"
