"""This module defines the results of `grader verify`: checks, and the flaws that they find."""

from dataclasses import dataclass, field
from typing import NamedTuple

from grader.core.encoding import decode
from grader.core.errors import FileLocation, UserError
from grader.core.model import Case
from grader.core.results import CaseResult
from grader.core.text import clip, quote
from grader.kinds.base import kind_of


class Flaw(NamedTuple):
    """A `Flaw` is something in a suite that staff must fix."""

    error: UserError
    result: CaseResult | None = None  # the run that shows the flaw


@dataclass
class Check:
    """A `Check` collects the flaws and advice under one heading of `grader verify`."""

    title: str
    summary: str = ""  # It is shown if there are no flaws, and empty if nothing was checked.
    flaws: list[Flaw] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def add(self, cause: str, fix: str, location: FileLocation, detail: str = "") -> None:
        """Record a flaw, with its cause and how to fix it."""
        self.flaws.append(Flaw(UserError(cause, fix, location, detail)))


def validator_flaw(case: Case, judged: str) -> UserError | None:
    """Return the error that blames the case's checker or interactor, if it has one."""
    if not (validator := kind_of(case).output_validator(case)):
        return None
    return UserError(
        f"{validator} gives no verdict on {judged} in {quote(case.name)}.",
        "Make it exit with 42 for a right output and 43 for a wrong one, whatever the output is.",
        validator.location,
    )


def describe_generated_input(case: Case, instance: Case) -> str:
    """Return the start of an instance's input to show, or "" if the case is not generated."""
    return (
        f"The generated input:\n{clip(decode(instance.stdin), 10, 1000)}" if case.generated else ""
    )
