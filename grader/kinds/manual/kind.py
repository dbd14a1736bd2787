"""This module reads a `manual` case. The grader leaves it unmarked, for a person to mark."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.core.errors import UserError
from grader.core.model import Case, Suite
from grader.core.results import Rubric, round_points
from grader.core.text import count, escape, quote
from grader.core.yaml_writer import Keys
from grader.judge.verdict import unmarked
from grader.kinds.base import CaseKind, CaseOutcome, CopyProgram, KindKeys, ParseContext, Target


class _Keys(Struct):
    manual: Annotated[bool | None, Meta(description="A person marks this case")] = None
    rubric: Annotated[
        dict[str, Annotated[float, Meta(ge=-1e15)]] | None,
        Meta(description="What a marker may tick, each with its points, as in {Unclear names: -1}"),
    ] = None


@dataclass(frozen=True)
class Manual(CaseKind):
    """A person gives the points, by ticking the rubric's items or by typing a number."""

    items: Rubric

    keys = KindKeys(_Keys)

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read `manual` and `rubric`."""
        spec, node = context.spec, context.node
        if not spec.manual:
            if spec.rubric is not None:
                raise node.at("rubric").error(
                    "only a manual case has a rubric.", "Add manual: true."
                )
            return None
        for text, points in (spec.rubric or {}).items():
            if not text.strip():
                raise node.at("rubric").error("a rubric item has no text.", "Say what it is for.")
            if abs(points) > spec.points:
                worth = count(round_points(spec.points), "point")
                raise node.at("rubric", text).error(
                    f"{quote(text)} is worth more than the whole case, which has {worth}.",
                    "Raise the case's points, or make the item smaller.",
                )
        items = (spec.rubric or {}).items()
        return cls(tuple((escape(text.strip()), round_points(points)) for text, points in items))

    @classmethod
    def configure(cls, suite: Suite) -> Suite:
        """Refuse a manual case in a group that passes or fails, and detach it from any program."""
        ruled = {name for group in suite.groups for name in group.needs}
        ruled |= {group.name for group in suite.groups if group.needs or group.all_or_nothing}
        for case in suite.cases:
            if isinstance(case.kind, cls) and case.group in ruled:
                raise UserError(
                    f"the manual case {quote(case.name)} neither passes nor fails, so its group "
                    "cannot be all_or_nothing, need another group, or be needed by one.",
                    "Move the case to a group of its own.",
                    case.location,
                )
        cases = (
            replace(case, program="", reference=None) if isinstance(case.kind, cls) else case
            for case in suite.cases
        )
        return replace(suite, cases=tuple(cases))

    @property
    def rubric(self) -> Rubric:
        """Return the items that a marker may tick."""
        return self.items

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return `manual`, and the rubric if there is one."""
        return {"manual": True, **({"rubric": dict(self.items)} if self.items else {})}

    def evaluate(self, case: Case, target: Target) -> CaseOutcome:
        """Leave the case unmarked."""
        return CaseOutcome(case, unmarked(case))
