"""This module reads the keys `mistakes` and `generate`, which name programs of the staff's."""

from msgspec import json
from msgspec.structs import replace

from grader.core.model import Generation, Mistake
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.programs import read_program
from grader.kinds.registry import KINDS
from grader.suite.schema import CaseSpec, MistakeSpec

MOST_GENERATED = 1000
UNWRITTEN_HINT = "Say here what to look for."


def read_mistakes(specs: list[MistakeSpec], node: Node) -> tuple[Mistake, ...]:
    """Read the known mistakes. A hint that is still the pasted placeholder counts as none."""
    mistakes = []
    for index, spec in enumerate(specs):
        if not spec.program:
            raise node.at(index).error("this mistake has no program.", "Add program: and a path.")
        program = read_program("mistake", spec.program, node.at(index, "program"))
        hint = spec.hint.strip()
        mistakes.append(Mistake(program, "" if hint == UNWRITTEN_HINT else hint))
    return tuple(mistakes)


def read_generation(case: CaseSpec, node: Node, can_judge: bool) -> Generation | None:
    """Check a case's `generate` key, and return its generator if it names one."""
    if case.generate is None:
        return None
    kind_keys = (key for kind in KINDS.values() for key in kind.keys.per_input)
    for key in ("stdin", "stdin_file", "stdout", "stdout_file", *kind_keys):
        if getattr(case, key) is not None:
            fix = "Remove it: the generator gives the inputs, and the reference gives the outputs."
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
    other_keys = replace(case, name="", points=1, binary=False, generate=None)
    return Generation(
        program=program,
        count=case.generate.count,
        binary=case.binary,
        other_keys=json.encode(other_keys),
    )
