"""This module finds the first error in the log of a failed build, and what it is about.

Later errors often follow from the first one, and warnings can hide it.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.core.languages import languages_built_by
from grader.core.languages.model import Language, Symptoms
from grader.core.text import cut_short
from grader.judge.explain.locations import student_location, student_locations, truncate_lines

_SEARCHED = 500_000  # characters
_MENTION = r"^(?:In file included from +| +from +)?(?P<file>[^\s:][^:\n]*):(?P<line>\d+)[:,]"
# Before an error, GCC names the function and the chain of headers that lead to it.
_PREAMBLE = re.compile(
    r"(?:^(?:.*: [Ii]n .*|.*: +required .*|In file included .*| +from .*)\n)*\Z", re.M
)
# macOS has commands named gcc and make even before the tools are installed.
_TOOLCHAIN_FIXES = {
    r"(?i)invalid active developer path|no developer tools were found": (
        "Apple's command line tools are not installed, so run `xcode-select --install`."
    ),
    r"(?i)not agreed to the Xcode|Agreeing to the Xcode": (
        "Xcode waits for you to accept its licence, so run `sudo xcodebuild -license`."
    ),
}


class BuildError(NamedTuple):
    """A `BuildError` is the first error of a build. Its texts are empty if none is recognised."""

    text: str = ""
    location: str = ""
    as_logged: str = ""  # its lines of the log, which name the file even for a linker's error

    @property
    def sentence(self) -> str:
        """Return the sentence that tells a student of the error."""
        place = f" at {self.location}" if self.location else ""
        return f"The program does not compile{place}{': ' if self.text else ''}{self.text}."


def first_error(log: str, symptoms: Symptoms, sources: Sequence[Path]) -> tuple[BuildError, str]:
    """Return the first error, and the log with that error moved to the top."""
    head = truncate_lines(log[:_SEARCHED])
    matches = (re.search(pattern, head, re.MULTILINE) for pattern in symptoms.build_error)
    error = min(filter(None, matches), key=re.Match.start, default=None)
    if error is None:
        return BuildError(), log
    start = head.rfind("\n", 0, error.start()) + 1
    as_logged = head[start : error.end()]
    preceding = head[max(0, start - 2000) : start]
    preamble = _PREAMBLE.search(preceding)
    start -= len(preamble[0]) if preamble else 0
    parts = error.groupdict()
    location = ""
    if parts.get("file"):
        mentions = list(student_locations(_MENTION, head[start : error.start()], sources))
        location = student_location(parts["file"], parts["line"], sources)
        if not location and mentions:  # The error is in a header that the student included.
            location = mentions[-1]
        location = location or f"{parts['file']}, line {parts['line']}"
    text = ": ".join(filter(None, (parts["text"].strip().rstrip("."), parts.get("name"))))
    lines_before = head.count("\n", 0, start)
    if re.search(r"\bwarning\b", head[:start], re.IGNORECASE):
        *warnings, from_error = log.split("\n", lines_before)
        log = "\n".join(
            [from_error.rstrip("\n"), "", "Before that, the build said:", *warnings, ""]
        )
    return BuildError(cut_short(text, 160), location, as_logged), log


def portability_advice(error: str, language: Language) -> str:
    """Return what to do if the error is about a name that only some systems have, or else ""."""
    for symptoms in (each.symptoms for each in languages_built_by(language)):
        name = _unknown_name(error, symptoms)
        for pattern, instead in symptoms.windows_only.items():
            if match := re.fullmatch(pattern, name):
                return f"{name} exists only on Windows. {match.expand(instead)}"
        if name in symptoms.not_on_macos:
            return f"Compilers on macOS have no {name}. {symptoms.not_on_macos[name]}"
    return ""


def toolchain_advice(error: str) -> str:
    """Return what to do if a toolchain that builds nothing says why, or else ""."""
    return next((fix for pattern, fix in _TOOLCHAIN_FIXES.items() if re.search(pattern, error)), "")


def is_about_a_name(error: str, language: Language) -> bool:
    """Return True if the error says that a name is unknown, or is declared in another way."""
    return any(
        _unknown_name(error, symptoms)
        or (symptoms.wrong_declaration and re.search(symptoms.wrong_declaration, error))
        for symptoms in (each.symptoms for each in languages_built_by(language))
    )


def _unknown_name(error: str, symptoms: Symptoms) -> str:
    matches = (re.search(pattern, error) for pattern in symptoms.unknown_name)
    return next((match[1] for match in matches if match), "")
