"""This module explains a signal or an exception, and finds its line in the student's files."""

import re
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.findings import Finding, FindingKind
from grader.core.languages.model import Symptoms
from grader.core.text import cut_short
from grader.judge.explain.locations import student_locations, truncate_lines

# What students read, for each key that a language's `symptoms.meanings` may use.
CRASH_CAUSES = {
    "index": "used an index that is out of range",
    "key": "looked up a key that does not exist",
    "division": "divided by zero",
    "null": "used a null value (such as None, null or nil) where a real value is needed",
    "number": "tried to convert text to a number, but the text is not a number",
    "unpack": "tried to unpack too many or too few values",
    "name": "used a name that is not defined there",
    "member": "used a method or field that the value does not have",
    "type": "used a value of the wrong type",
    "recursion": "made calls nested too deeply, as in recursion that never stops",
    "overflow": "computed a number that does not fit its type",
    "input": "tried to read more input after the input had ended",
    "file": "tried to open a file that does not exist",
    "module": "needs a module that cannot be found",
    "assertion": "failed one of its own assertions",
    "login": "asked who is logged in, but the grader has no login. Use getpass.getuser() instead",
}
# Student packs store these ids as `ending`. They look like sentences, but nobody is shown them.
# Never change one: existing packs would stop recognising their known mistakes, with no error.
CAUSE_IDS = {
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
    "login": "OSError",
}
_BAD_MEMORY_ID = (
    "used memory that is not its own. Look for an index past the end of an array, "
    "a null or unset pointer, or recursion that never stops"
)
_UNKNOWN_ID = "an error"
_SIGNAL_IDS = {"SIGFPE": CAUSE_IDS["division"], "SIGSEGV": _BAD_MEMORY_ID, "SIGBUS": _BAD_MEMORY_ID}

_BAD_MEMORY = (
    "used memory that does not belong to it. Look for an index past the end of an array, "
    "a null or unset pointer, or recursion that never stops"
)
# What students read for each signal: what happened, and the usual cause.
_SIGNALS = {
    "SIGSEGV": ("crashed with a segmentation fault", _BAD_MEMORY),
    "SIGBUS": ("crashed with a bus error", _BAD_MEMORY),
    "SIGABRT": ("aborted", "failed an assertion, damaged its memory or called abort()"),
    "SIGFPE": ("crashed on an arithmetic error", "most likely did a division or % by zero"),
    "SIGILL": (
        "crashed on an illegal instruction",
        "may have a function that is missing a return statement",
    ),
    "SIGSYS": ("made a system call for another kind of processor", "must be built as 64-bit"),
    "SIGKILL": ("was killed", ""),
}
_SEARCHED_AT_EACH_END = 20_000  # characters


class Crash(NamedTuple):
    """A `Crash` describes the signal or the exception that ended a program."""

    signal: str = ""
    exception: str = ""
    text: str = ""  # the exception's own message
    meaning: str = ""  # a key of CRASH_CAUSES, if the exception is a known one
    description: str = ""  # what the program did wrong, worded to follow "it"
    location: str = ""

    @property
    def name(self) -> str:
        """Return a short name for the crash, to show in a summary."""
        return self.exception or self.signal or self.description or "an error"

    @property
    def cause_id(self) -> str:
        """Return the id that packs store as `ending`. A known cause has one id in all languages."""
        if self.meaning:
            return CAUSE_IDS[self.meaning]
        return self.exception or _SIGNAL_IDS.get(self.signal, self.signal) or _UNKNOWN_ID

    def finding(self) -> Finding:
        """Return the finding that tells the student what happened, where and why."""
        event, description = "crashed", self.description
        if self.signal:
            event, usual_cause = _SIGNALS.get(self.signal, ("was ended by a signal", ""))
            event += f" ({self.signal})"
            if not (description or self.exception):
                description = usual_cause
        reason = ": ".join(filter(None, (self.exception, self.text)))
        if description:
            reason = f"it {description} ({reason})" if reason else f"it {description}"
        message = f"The program {event}" + (f" at {self.location}" if self.location else "")
        message += f": {reason}." if reason else "."
        return Finding(FindingKind.CRASH, message, f"a crash ({self.name})", self.location)


def read_crash(
    status: int, stderr: str, symptoms: Symptoms, sources: Sequence[Path]
) -> Crash | None:
    """Return the crash that a run's status and error output show, or None if it simply exited."""
    if len(stderr) > 2 * _SEARCHED_AT_EACH_END:  # A long trace has the exception at one end.
        stderr = f"{stderr[:_SEARCHED_AT_EACH_END]}\n{stderr[-_SEARCHED_AT_EACH_END:]}"
    stderr = truncate_lines(stderr).replace("\r\n", "\n")
    signal_name = _signal_name(-status) if status < 0 else ""
    matches = [
        match
        for pattern in symptoms.exception
        for match in re.finditer(pattern, stderr, re.MULTILINE)
    ]
    if not (matches and status):
        return Crash(signal=signal_name) if signal_name else None
    last = max(matches, key=re.Match.start)
    exception, text = ((last.groupdict().get(key) or "").strip() for key in ("name", "text"))
    error = f"{exception}: {text}"
    meanings = (key for key, pattern in symptoms.meanings.items() if re.search(pattern, error))
    meaning = "login" if re.search(symptoms.no_login or "(?!)", last[0]) else next(meanings, "")
    before, after = (
        list(student_locations(symptoms.frame, part, sources))
        for part in (stderr[: last.start()], stderr[last.start() :])
    )
    locations = after + before[::-1]
    return Crash(
        signal=signal_name,
        exception=exception,
        text=cut_short(text.rstrip("."), 120),
        meaning=meaning if meaning in CRASH_CAUSES else "",
        description=CRASH_CAUSES.get(meaning, ""),
        location=locations[0] if locations else "",
    )


def may_share_cause(one: str, other: str) -> bool:
    """Return True if two cause ids may stand for the same mistake.

    A segmentation fault covers several mistakes that other languages tell apart.
    """
    covered = {CAUSE_IDS[key] for key in ("index", "null", "recursion")}
    return one == other or (_BAD_MEMORY_ID in (one, other) and not covered.isdisjoint((one, other)))


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"
