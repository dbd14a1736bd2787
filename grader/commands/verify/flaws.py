"""What a check of a suite comes to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from grader.core.encoding import decode
from grader.core.errors import FileLocation, UserError
from grader.core.model import Case
from grader.core.results import CaseResult
from grader.core.text import clip, quote
from grader.kinds.base import kind_of


class Flaw(NamedTuple):
    error: UserError
    result: CaseResult | None = None  # the run that shows it


@dataclass
class Check:
    title: str
    summary: str = ""  # what holds, if there are no flaws; empty if there was nothing to check
    flaws: list[Flaw] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def add(self, cause: str, fix: str, location: FileLocation, detail: str = "") -> None:
        self.flaws.append(Flaw(UserError(cause, fix, location, detail)))


def validator_flaw(case: Case, judged: str) -> UserError | None:
    """Return the error that blames the case's checker or interactor, if it has one."""
    if not (validator := kind_of(case).output_validator(case)):
        return None
    return UserError(
        f"{validator} gives no verdict on {judged} in {quote(case.name)}.",
        "Whatever it is given, make it exit with 42 for right or 43 for wrong.",
        validator.location,
    )


def generated_input(case: Case, plain: Case) -> str:
    return f"The generated input:\n{clip(decode(plain.stdin), 10, 1000)}" if case.generated else ""
