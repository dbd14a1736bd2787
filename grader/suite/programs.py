"""The keys that name programs of the suite's own, and give programs their arguments."""

from msgspec import json
from msgspec.structs import replace

from grader.core.errors import FileLocation
from grader.core.model import Generation, Mistake, SuiteProgram
from grader.core.text import quote
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.paths import named_path
from grader.suite.schema import CaseSpec, CheckerSpec, InteractorSpec, MistakeSpec

MOST_GENERATED = 1000
UNWRITTEN_HINT = "Say here what to look for."
_GIVEN_BY_GENERATING = ("stdin", "stdin_file", "stdout", "stdout_file", "returns", "dialogue")


def read_program(role: str, name: str, node: Node) -> SuiteProgram:
    return SuiteProgram(role, named_path(name, node), FileLocation(node.source.path, node.line))


def read_validator(name: str | None, node: Node, outer: SuiteProgram | None) -> SuiteProgram | None:
    """An empty name lifts the outer one, for cases whose input is meant to be malformed."""
    if name is None:
        return outer
    return read_program("validator", name, node) if name else None


def read_referee(
    role: str, spec: str | CheckerSpec | None, parent: Node, outer: SuiteProgram | None
) -> SuiteProgram | None:
    if spec is None or spec == "":
        return outer if spec is None else None
    spec, node = CheckerSpec(spec) if isinstance(spec, str) else spec, parent.at(role)
    args = read_arguments(spec.args, node.at("args"))
    program = read_program(role, spec.program, node.at("program"))
    terminal = isinstance(spec, InteractorSpec) and spec.terminal
    return replace(program, args=args, terminal=terminal)


def read_arguments(given: str | list[str], node: Node) -> tuple[str, ...]:
    if isinstance(given, str):
        if len(given.split()) > 1:
            fix = f"Write args: [{', '.join(given.split())}], or [{quote(given)}] for a single one."
            raise node.error("args must be a list.", fix)
        given = [given] if given else []
    if any("\0" in argument for argument in given):
        raise node.error("an argument cannot hold the character \\0.", "Remove it.")
    return tuple(given)


def read_mistakes(specs: list[MistakeSpec], node: Node) -> tuple[Mistake, ...]:
    mistakes = []
    for index, spec in enumerate(specs):
        if not spec.program:
            raise node.at(index).error("this mistake has no program.", "Add program: and a path.")
        program = read_program("mistake", spec.program, node.at(index, "program"))
        hint = spec.hint.strip()
        mistakes.append(Mistake(program, "" if hint == UNWRITTEN_HINT else hint))
    return tuple(mistakes)


def read_generation(case: CaseSpec, node: Node, can_judge: bool) -> Generation | None:
    if case.generate is None:
        return None
    for key in _GIVEN_BY_GENERATING:
        if getattr(case, key) is not None:
            fix = "Remove it: the generator gives the inputs, and the reference their outputs."
            raise node.at(key).error(f"a generated case cannot have {key}.", fix)
    node = node.at("generate")
    if case.generate.inputs:
        if case.generate.program:
            raise node.error("generate has both a program and inputs.", "Remove one.")
        return None
    if not case.generate.program:
        raise node.error("no program is named.", "Write generate: {program: FILE, count: 20}.")
    if not can_judge:
        fix = "Name a solution under reference, at the top of the suite."
        raise node.error("generated inputs need a reference to give their outputs.", fix)
    if not 1 <= case.generate.count <= MOST_GENERATED:
        cause = f"count cannot be {case.generate.count}."
        raise node.at("count").error(cause, f"Use 1 to {MOST_GENERATED}.")
    program = read_program("generator", case.generate.program, node.at("program"))
    others = replace(case, name="", points=1, binary=False, generate=None)
    return Generation(program, case.generate.count, case.binary, json.encode(others))
