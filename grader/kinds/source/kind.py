"""This module reads a `source` case, and grades a submission's code by its rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Self

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from grader.core.errors import GraderFault, UserError, suggest
from grader.core.evidence import Text
from grader.core.findings import Finding
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import Case, Needs, Suite
from grader.core.text import listing, quote, size
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_writer import Keys, OneLine
from grader.kinds.base import CaseKind, CaseOutcome, CopyProgram, KindKeys, ParseContext, Target
from grader.kinds.code_check import failed_check, no_own_code, passed_check
from grader.kinds.source.rules import PLAIN, WORDS, Rule

_LABEL = "rule broken"
_MOST_CODE = 300 << 10  # bytes
_NAME = re.compile(r"\.?([\w$#~]+(?:(?:\.|::)[\w$#~]+)*)(?:\(\))?")


class RuleSpec(Struct):
    """These are the rules that take a name or a pattern. An item has one of them."""

    call: Annotated[str | None, Meta(description="A call of this function or method")] = None
    import_: Annotated[str | None, Meta(description="An import or #include of this")] = field(
        default=None, name="import"
    )
    defines: Annotated[str | None, Meta(description="A function or class of this name")] = None
    pattern: Annotated[str | None, Meta(description="An ast-grep pattern")] = None


class SourceSpec(Struct):
    """These are the keys under `source`."""

    in_: Annotated[str, Meta(description="Look only at this function, and those it calls")] = field(
        default="", name="in"
    )
    require: Annotated[
        list[str | RuleSpec], Meta(description="What the code must have, such as recursion")
    ] = []
    forbid: Annotated[
        list[str | RuleSpec], Meta(description="What it must not have, such as loops or globals")
    ] = []


class _Keys(Struct):
    source: Annotated[SourceSpec | None, Meta(description="Rules for the code itself")] = None


class SourceFinding(StrEnum):
    """These are the kinds of finding that only a `source` case gets."""

    FORBIDDEN_CODE = auto()
    MISSING_CODE = auto()


@dataclass(frozen=True)
class Source(CaseKind):
    """The student's code must match some rules, and must not match others. Nothing is run."""

    within: str
    required: tuple[Rule, ...]
    forbidden: tuple[Rule, ...]

    keys = KindKeys(_Keys)
    finding_kinds = tuple(SourceFinding)

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the rules under `source`."""
        if (spec := context.spec.source) is None:
            return None
        node = context.node.at("source")
        required, forbidden = (
            tuple(_read_rule(item, node.at(key, index)) for index, item in enumerate(items))
            for key, items in (("require", spec.require), ("forbid", spec.forbid))
        )
        if not (required or forbidden):
            fix = "Add one, as in source: {require: [recursion], forbid: [loops]}."
            raise node.error("source has no rule.", fix)
        if both := next((rule for rule in required if rule in forbidden), None):
            raise node.error(f"source both requires and forbids {both.noun}.", "Remove one.")
        return cls(spec.in_ and _read_name(spec.in_, node.at("in")), required, forbidden)

    @classmethod
    def configure(cls, suite: Suite) -> Suite:
        """Refuse a rule that cannot be checked in a language that the suite lists.

        A suite that lists none allows all. A submission in such a language then gets `error`.
        """
        is_listed = suite.languages != tuple(built_in().values())
        for case in suite.cases:
            if isinstance(kind := case.kind, cls):
                named = [each for each in suite.languages if case.program.endswith(each.extensions)]
                reasons = [kind._why_not(language) for language in named or suite.languages]
                if all(reasons) or (is_listed and any(reasons)):
                    raise UserError(
                        next(filter(None, sorted(reasons, key=lambda each: "pattern" not in each))),
                        "Correct the rule, or list under languages only those that it is for.",
                        case.location,
                    )
        return suite

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return the rules."""
        keys = {
            "in": self.within,
            "require": list(map(_dump_rule, self.required)),
            "forbid": list(map(_dump_rule, self.forbidden)),
        }
        return {"source": OneLine({key: value for key, value in keys.items() if value})}

    @property
    def needs(self) -> Needs:
        """Say that the case parses the code."""
        return super().needs._replace(syntax_trees=True)

    def supports(self, language: Language) -> bool:
        """Return True if every rule can be checked in this language."""
        return not self._why_not(language)

    def evaluate(self, case: Case, target: Target) -> CaseOutcome:
        """Check the files that the student wrote. This needs no build."""
        from grader.kinds.source.check import breaches, index_of, line_of

        code = target.code()
        if reason := self._why_not(code.language):
            raise GraderFault(f"The case cannot be graded, because {reason}")
        if not code.own:
            return no_own_code(case, _LABEL)
        if sum(map(len, code.own.values())) > _MOST_CODE:
            raise GraderFault(f"Source rules read at most {size(_MOST_CODE)}, and this is more.")
        grammar = code.language.grammar
        index = target.once(Source, lambda: index_of(code.own, code.given, grammar))
        tested = frozenset(name for each in target.cases for name in each.kind.needs.names)
        findings, lines = [], dict[tuple[Path, int], str]()
        for rule, does, why, path, line in breaches(
            index, self.within, self.required, self.forbidden, tested
        ):
            if line:
                where = target.locate(path, line)
                lines[path, line] = f"{where}:  {line_of(code.own[path], line)}\n"
                message, summary = f"In {where} {does}. {why}", f"it uses {rule.noun}"
                findings.append(Finding(SourceFinding.FORBIDDEN_CODE, message, summary, where))
            else:
                summary = f"it {rule.lack}"
                findings.append(Finding(SourceFinding.MISSING_CODE, f"{does} {why}", summary))
        if not findings:
            return passed_check(case)
        shown = Text("code", "Your code", "".join(text for _, text in sorted(lines.items())))
        return failed_check(case, _LABEL, findings, (shown,) if lines else ())

    def _why_not(self, language: Language) -> str:
        """Return why the rules cannot be checked in a language, or "" if they can."""
        if language.builds:  # The sources decide which of these it is.
            reasons = [self._why_not(built_in()[name]) for name in language.builds]
            return reasons[0] if all(reasons) else ""
        if not language.grammar:
            known = listing(each.title for each in built_in().values() if each.grammar)
            return f"source rules work in {known}, but not in {language.title}."
        for pattern in self._patterns():
            from grader.kinds.source.patterns import rule_for

            if not rule_for(pattern, language.grammar):
                what = f"one whole expression or statement of {language.title}"
                return f"the pattern {quote(pattern)} is not {what}."
        return ""

    def _patterns(self) -> Iterator[str]:
        return (rule.text for rule in self.required + self.forbidden if rule.kind == "pattern")


def _read_rule(spec: str | RuleSpec, node: Node) -> Rule:
    if isinstance(spec, str):
        if spec in PLAIN:
            return Rule(spec)
        fix = suggest(spec, PLAIN)
        if spec in WORDS:
            fix = f"Say which one, as in {{{spec}: …}}."
        elif not fix.startswith("Did you mean"):
            fix = f"{fix} For a function, write {{call: {spec}}}."
        raise node.error(f"{quote(spec)} is not a rule.", fix)
    stated = {key.rstrip("_"): text for key, text in asdict(spec).items() if text is not None}
    if len(stated) != 1:
        fix = "Give each rule its own braces, as in [{call: sorted}, {import: heapq}]."
        raise node.error("an item must have exactly one rule.", fix)
    ((kind, text),) = stated.items()
    if kind in ("call", "defines"):
        return Rule(kind, _read_name(text, node.at(kind)))
    if kind == "import" and not re.fullmatch(r"<?[@\w][\w.:/+@-]*>?", text.removesuffix(".*")):
        raise node.error(f"{quote(text)} is not a module's name.", "Write one, such as heapq.")
    return Rule(kind, text.removesuffix(".*") if kind == "import" else text.strip())


def _read_name(text: str, node: Node) -> str:
    if not (name := _NAME.fullmatch(text.strip())):
        raise node.error(f"{quote(text)} is not a name.", "Write one name, such as sort.")
    return name[1]


def _dump_rule(rule: Rule) -> object:
    return rule.kind if rule.kind in PLAIN else OneLine({rule.kind: rule.text})
