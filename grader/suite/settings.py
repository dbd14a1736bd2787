"""The keys that are handed down from suite to group to case."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import suggest
from grader.core.model import Comparison, Limits, SuiteProgram, Tolerance
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.judge.compare import MODES
from grader.judge.compare.patterns import check_pattern
from grader.suite.programs import read_referee, read_validator
from grader.suite.schema import CompareSpec, LimitsSpec, Settings, SuiteSpec, ToleranceSpec

_QUANTITY = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?|\.[0-9]+) *([a-z]*)")
_SECONDS = {"ms": 0.001, "m": 60, "min": 60} | dict.fromkeys(("", "s", "sec", "seconds"), 1)
_BYTES = {"b": 1} | {
    prefix + unit: 1 << shift
    for prefix, shift in (("k", 10), ("m", 20), ("g", 30))
    for unit in ("", "b", "ib")
}


class Inherited(NamedTuple):
    compare: Comparison = Comparison()
    limits: Limits = Limits()
    input_validator: SuiteProgram | None = None
    checker: SuiteProgram | None = None
    interactor: SuiteProgram | None = None


def inherit(spec: Settings, node: Node, outer: Inherited) -> Inherited:
    compare = CompareSpec(spec.compare) if isinstance(spec.compare, str) else spec.compare
    checker = outer.checker if compare is None or compare.mode is None else None
    return Inherited(
        _read_comparison(compare, node.at("compare"), outer.compare),
        _read_limits(spec.limits, node.at("limits"), outer.limits, isinstance(spec, SuiteSpec)),
        read_validator(spec.validator, node.at("validator"), outer.input_validator),
        read_referee("checker", compare.checker if compare else None, node.at("compare"), checker),
        read_referee("interactor", spec.interactor, node, outer.interactor),
    )


def _read_comparison(spec: CompareSpec | None, node: Node, outer: Comparison) -> Comparison:
    """Naming a mode starts afresh; a map without one adjusts the outer comparison."""
    if spec is None:
        return outer
    comparison = outer
    if spec.mode is not None:
        if spec.mode.lower() not in MODES:
            cause = f"unknown comparison mode {quote(spec.mode)}."
            as_checker = f"For a checker, write compare: {{checker: {spec.mode}}}."
            fix = as_checker if "." in spec.mode else suggest(spec.mode, MODES)
            raise node.at("mode").error(cause, fix)
        comparison = Comparison(spec.mode.lower())
    if spec.ignore_case is not None:
        comparison = replace(comparison, ignore_case=spec.ignore_case)
    if spec.tolerance is not None:
        comparison = replace(comparison, tolerance=_tolerance(spec.tolerance))
    if spec.ignore is not None:
        for index, pattern in enumerate(spec.ignore):
            check_pattern(pattern, node.at("ignore", index))
        comparison = replace(comparison, ignore=tuple(spec.ignore))
    if comparison.tolerance and MODES[comparison.mode].takes_pattern:
        cause = "a tolerance has no meaning for a pattern."
        raise node.error(cause, "Remove the tolerance, or use the mode numbers or contains.")
    return comparison


def _tolerance(spec: float | ToleranceSpec) -> Tolerance:
    bounds = (spec.absolute, spec.relative) if isinstance(spec, ToleranceSpec) else (spec, spec)
    return Tolerance(*(Decimal(repr(bound)) for bound in bounds))


def _read_limits(spec: LimitsSpec | None, node: Node, outer: Limits, whole_suite: bool) -> Limits:
    if spec is None:
        return outer
    if spec.build is not None and not whole_suite:
        cause = "a submission is built once for all cases, so build has no meaning here."
        raise node.at("build").error(cause, "Move it to the limits at the top of the suite.")
    if spec.processes == 0:
        raise node.at("processes").error("the program itself is a process.", "Write 1 or more.")
    return Limits(
        time=_quantity(spec.time, node.at("time"), _SECONDS, "2s or 500ms") or outer.time,
        wall=_quantity(spec.wall, node.at("wall"), _SECONDS, "10s") or outer.wall,
        build=_quantity(spec.build, node.at("build"), _SECONDS, "30s or 2min") or outer.build,
        memory=int(_quantity(spec.memory, node.at("memory"), _BYTES, "256MB")) or outer.memory,
        output=int(_quantity(spec.output, node.at("output"), _BYTES, "8MB or 64KB"))
        or outer.output,
        disk=int(_quantity(spec.disk, node.at("disk"), _BYTES, "256MB")) or outer.disk,
        processes=spec.processes or outer.processes,
    )


def _quantity(text: str | None, node: Node, units: Mapping[str, float], example: str) -> float:
    if text is None:
        return 0
    match = _QUANTITY.fullmatch(text.strip().lower())
    amount = float(match[1]) * units.get(match[2], 0) if match else 0
    if not min(units.values()) <= amount < 1 << 50:
        fix = f"Write an amount above zero with its unit, such as {example}."
        raise node.error(f"{quote(text)} is not a limit.", fix)
    return amount
