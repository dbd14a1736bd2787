"""This module defines the default kind of case, which needs nothing beyond `RunKind`."""

from dataclasses import dataclass

from grader.core.yaml_writer import Keys
from grader.kinds.base import CopyProgram, ParseContext
from grader.kinds.run_kind import RunKind


@dataclass(frozen=True)
class Stdio(RunKind):
    """A case is of this kind when no other kind claims it."""

    can_shrink = True

    @classmethod
    def parse(cls, context: ParseContext) -> None:
        """Claim no case, since this kind has no keys of its own."""

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return no keys."""
        return {}

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return nothing: all the input is in the keys that the kinds share."""
        return ()
