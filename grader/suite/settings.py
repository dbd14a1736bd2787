"""This module reads the keys that are handed down from the suite to a group and to a case."""

import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.errors import suggest
from grader.core.model import Comparison, Limits, SuiteProgram, Tolerance
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.programs import read_output_validator, read_program
from grader.judge.compare import MODES
from grader.judge.compare.patterns import check_pattern
from grader.suite.kind_keys import Stated, inherit_kind_keys
from grader.suite.schema import CompareSpec, LimitsSpec, Settings, SuiteSpec, ToleranceSpec

_QUANTITY = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?|\.[0-9]+) *([a-z]*)")
_SECONDS = {"ms": 0.001, "m": 60, "min": 60} | dict.fromkeys(("", "s", "sec", "seconds"), 1)
_BYTES = {"b": 1} | {
    prefix + unit: 1 << shift
    for prefix, shift in (("k", 10), ("m", 20), ("g", 30))
    for unit in ("", "b", "ib")
}


class Inherited(NamedTuple):
    """These are the settings in force at one level of the suite."""

    compare: Comparison = Comparison()
    limits: Limits = Limits()
    input_validator: SuiteProgram | None = None
    checker: SuiteProgram | None = None
    kind_keys: Mapping[str, Stated] = {}
    program: str = ""
    reference: SuiteProgram | None = None
    memcheck: bool = False


def inherit(spec: Settings, node: Node, outer: Inherited) -> Inherited:
    """Return the outer settings with this level's keys applied."""
    compare = CompareSpec(spec.compare) if isinstance(spec.compare, str) else spec.compare
    is_suite = isinstance(spec, SuiteSpec)
    return Inherited(
        compare=_read_comparison(compare, node.at("compare"), outer.compare),
        limits=_read_limits(spec.limits, node.at("limits"), outer.limits, is_suite),
        input_validator=_read_validator(spec.validator, node.at("validator"), outer),
        checker=_read_checker(compare or CompareSpec(), node.at("compare", "checker"), outer),
        kind_keys=inherit_kind_keys(spec, node, outer.kind_keys),
        program=_read_program_name(spec.program, node.at("program"), outer),
        reference=_read_reference(spec.reference, node.at("reference"), outer),
        memcheck=outer.memcheck if spec.memcheck is None else spec.memcheck,
    )


def _read_program_name(name: str | None, node: Node, outer: Inherited) -> str:
    """Read `program`, which is a path inside a submission. An empty name turns it off."""
    if name is None:
        return outer.program
    path = PurePosixPath(name.strip().replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not str(path).isprintable():
        cause = f"{quote(name)} cannot be a file or folder inside a submission."
        raise node.error(cause, "Write the name that students hand in, such as hello.c.")
    if "*" in name:
        fix = "Name a file or a folder. The files in a folder may have any names."
        raise node.error("program cannot be a pattern.", fix)
    return "/".join(path.parts)


def _read_reference(name: str | None, node: Node, outer: Inherited) -> SuiteProgram | None:
    """Read `reference`. An empty name turns off an inherited one."""
    if name is None:
        return outer.reference
    return None if outer.reference and not name else read_program("reference", name, node)


def _read_validator(name: str | None, node: Node, outer: Inherited) -> SuiteProgram | None:
    """Read `validator`. An empty name turns it off, for input that is meant to be malformed."""
    if name is None:
        return outer.input_validator
    return read_program("validator", name, node) if name else None


def _read_checker(spec: CompareSpec, node: Node, outer: Inherited) -> SuiteProgram | None:
    """Read `checker`. An empty name turns it off, and so does naming a comparison mode."""
    if spec.checker is None:
        return outer.checker if spec.mode is None else None
    return read_output_validator("checker", spec.checker, node) if spec.checker else None


def _read_comparison(spec: CompareSpec | None, node: Node, outer: Comparison) -> Comparison:
    """Read `compare`. Naming a mode resets the comparison, and other keys adjust the outer one."""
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
        comparison = replace(comparison, tolerance=_read_tolerance(spec.tolerance))
    if spec.ignore is not None:
        for index, pattern in enumerate(spec.ignore):
            check_pattern(pattern, node.at("ignore", index))
        comparison = replace(comparison, ignore=tuple(spec.ignore))
    if comparison.tolerance and MODES[comparison.mode].takes_pattern:
        cause = "a tolerance has no meaning for a pattern."
        raise node.error(cause, "Remove the tolerance, or use the mode numbers or contains.")
    return comparison


def _read_tolerance(spec: float | ToleranceSpec) -> Tolerance:
    if not isinstance(spec, ToleranceSpec):
        spec = ToleranceSpec(absolute=spec, relative=spec)
    return Tolerance(absolute=Decimal(repr(spec.absolute)), relative=Decimal(repr(spec.relative)))


def _read_limits(spec: LimitsSpec | None, node: Node, outer: Limits, is_suite: bool) -> Limits:
    if spec is None:
        return outer
    if spec.build is not None and not is_suite:
        cause = "a submission is built once for all cases, so build has no meaning here."
        raise node.at("build").error(cause, "Move it to the limits at the top of the suite.")
    if spec.processes == 0:
        cause = "processes cannot be 0, because the program itself is a process."
        raise node.at("processes").error(cause, "Write 1 or more.")
    stack = int(_quantity(spec.stack, node.at("stack"), _BYTES, "64MB")) or outer.stack
    if not _BYTES["mb"] <= stack <= _BYTES["gb"]:  # Outside this range, some runtimes do not start.
        cause = "not every language can run with a stack of this size."
        raise node.at("stack").error(cause, "Write a size from 1MB to 1GB.")
    return Limits(
        time=_quantity(spec.time, node.at("time"), _SECONDS, "2s or 500ms") or outer.time,
        wall=_quantity(spec.wall, node.at("wall"), _SECONDS, "10s") or outer.wall,
        build=_quantity(spec.build, node.at("build"), _SECONDS, "30s or 2min") or outer.build,
        memory=int(_quantity(spec.memory, node.at("memory"), _BYTES, "256MB")) or outer.memory,
        output=int(_quantity(spec.output, node.at("output"), _BYTES, "8MB or 64KB"))
        or outer.output,
        disk=int(_quantity(spec.disk, node.at("disk"), _BYTES, "256MB")) or outer.disk,
        processes=spec.processes or outer.processes,
        stack=stack,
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
