"""One entry of `cases`."""

from functools import cache
from pathlib import Path

from msgspec.structs import asdict, replace

from grader.core.encoding import as_unix_text, decode, without_bom
from grader.core.errors import FileLocation
from grader.core.model import Case
from grader.core.text import escape, quote
from grader.core.yaml_reader.nodes import Node, Scalar
from grader.core.yaml_reader.paths import named_path, read_file
from grader.judge.compare import MODES
from grader.judge.compare.patterns import check_pattern
from grader.judge.compare.search import pattern_in
from grader.suite.case_files import (
    read_call,
    read_dialogue,
    read_files,
    read_output_files,
    read_returns,
)
from grader.suite.programs import read_arguments, read_generation
from grader.suite.schema import CaseSpec
from grader.suite.settings import Inherited, inherit


class CaseReader:
    def __init__(self, has_reference: bool) -> None:
        self._has_reference = has_reference
        self._names: dict[str, Node] = {}
        # A large text or file that many cases share is held once.
        self._files: dict[tuple[Path, str], bytes] = {}
        self._encoded = cache(_encode)
        self._offset, self._line = 0, 1

    @property
    def files(self) -> set[Path]:
        return {path for path, _role in self._files}

    def read(self, spec: CaseSpec, node: Node, outer: Inherited) -> Case:
        if isinstance(spec.exit, int) and spec.exit > 255:
            raise node.at("exit").error("no exit status is that large.", "Use 0 to 255, or any.")
        settings = inherit(spec, node, outer)
        _check_kind(spec, node, settings)
        referee = settings.interactor or settings.checker
        case = Case(
            name=self._name(spec, node),
            location=self._place(node),
            group=spec.group or None,
            points=spec.points,
            hidden=spec.hidden,
            hint=spec.hint.strip(),
            args=read_arguments(spec.args, node.at("args")),
            stderr=None if spec.stderr is None else self._encoded(spec.stderr),
            exit=None if spec.exit == "any" else spec.exit or 0,
            files=read_files(spec.files, node.at("files"), self._bytes_of),
            dialogue=read_dialogue(spec.dialogue, node.at("dialogue")),
            call=read_call(spec.call, node.at("call")),
            compare=settings.compare,
            checker=None if settings.interactor else settings.checker,
            interactor=settings.interactor,
            limits=settings.limits,
            input_validator=None if spec.dialogue else settings.input_validator,
            generate=read_generation(spec, node, bool(self._has_reference or referee)),
        )
        if not (spec.generate and spec.generate.inputs):
            return self._with_streams(case, spec, node)
        generated = []
        for index, each in enumerate(spec.generate.inputs):
            own = asdict(each) | {"binary": each.binary or spec.binary}
            own["output_files"] = each.output_files or spec.output_files
            place = node.at("generate", "inputs", index)
            generated.append(self._with_streams(case, replace(spec, **own), place))
        return replace(case, generated=tuple(generated))

    def _with_streams(self, case: Case, spec: CaseSpec, node: Node) -> Case:
        can_be_open = bool(self._has_reference or case.referee)
        case = replace(
            case,
            stdin=self._stream("stdin", spec, node) or b"",
            stdout=self._stream("stdout", spec, node),
            output_files=read_output_files(
                spec.output_files, node.at("output_files"), self._bytes_of, can_be_open
            ),
            returns=read_returns(spec.returns, node.at("returns")),
        )
        self._check_expectations(case, spec, node)
        return case

    def _bytes_of(self, name: str, node: Node) -> bytes:
        return self._file(named_path(name, node), "", node)

    def _name(self, spec: CaseSpec, node: Node) -> str:
        name = escape(spec.name.strip()) or f"case {len(self._names) + 1}"
        if first := self._names.get(name):
            raise node.at("name").error(
                f"the case name {quote(name)} is repeated; it is also on line {first.line}.",
                "Give each case a name of its own.",
            )
        self._names[name] = node.at("name")
        return name

    def _place(self, node: Node) -> FileLocation:
        """Count on from the last case: from the top each time would be quadratic."""
        low, high = sorted((self._offset, node.offset))
        lines = node.source.text.count("\n", low, high)
        self._line += lines if node.offset > self._offset else -lines
        self._offset = node.offset
        return FileLocation(node.source.path, self._line)

    def _stream(self, key: str, spec: CaseSpec, node: Node) -> bytes | None:
        text: str | None = getattr(spec, key)
        name: str | None = getattr(spec, f"{key}_file")
        if name is not None:
            file_node = node.at(f"{key}_file")
            if text is not None:
                raise file_node.error(f"this case has both {key} and {key}_file.", "Remove one.")
            return self._file(named_path(name, file_node), "" if spec.binary else key, file_node)
        if text is None:
            return None
        scalar = node.at(key)
        unended = isinstance(scalar, Scalar) and not scalar.strips_newline and text[-1:] != "\n"
        return self._encoded(text, "\n" if key == "stdin" and text and unended else "")

    def _file(self, path: Path, role: str, node: Node) -> bytes:
        if (path, role) not in self._files:
            # Expected output keeps its line endings: only `exact` cares, and it is meant to.
            clean = {"stdin": as_unix_text, "stdout": without_bom}.get(role, bytes)
            self._files[path, role] = clean(read_file(path, node))
        return self._files[path, role]

    def _check_expectations(self, case: Case, spec: CaseSpec, node: Node) -> None:
        stated = node.at("stdout")
        if self._has_reference and isinstance(stated, Scalar) and stated.plain and not stated.text:
            fix = 'Write stdout: "" for no output, or remove the key to use the reference\'s.'
            raise stated.error("stdout has no value.", fix)
        takes_pattern = MODES[case.compare.mode].takes_pattern
        if case.stdout is None and not self._has_reference:
            others = (case.output_files, case.dialogue, case.returns, case.referee)
            if case.stderr is None and spec.exit is None and not any(others):
                key = "returns or stdout" if case.call else 'stdout (stdout: "" for no output)'
                raise node.error(
                    f"the case {quote(case.name)} expects nothing, and the suite has no reference.",
                    f"Add {key}, or name a solution under reference.",
                )
        elif takes_pattern and not case.checker and replace(case, call=None).leaves_answer_open:
            cause = "the reference's output cannot serve as a pattern."
            raise node.error(cause, "Give the pattern as stdout, or use another mode.")
        if takes_pattern:
            for key, pattern in (("stdout", case.stdout), ("stderr", case.stderr)):
                check_pattern(pattern_in(decode(pattern or b"")), node.at(key))
            for name, pattern in case.output_files:
                check_pattern(pattern_in(decode(pattern or b"")), node.at("output_files", name))


def _check_kind(spec: CaseSpec, node: Node, settings: Inherited) -> None:
    if spec.returns is not None and spec.call is None:
        raise node.at("returns").error(
            "returns needs a call.", "Add one, such as call: area(3, 4)."
        )
    if spec.call and spec.call.isidentifier() and spec.args:
        fix = f"Write call: {spec.call}(…), with the arguments between the brackets."
        raise node.at("args").error("args are for the command line, not for a function.", fix)
    kinds = [key for key in ("dialogue", "call") if getattr(spec, key) is not None]
    if len(kinds) + bool(settings.interactor) > 1:
        both = " and ".join([*kinds, "interactor"][:2])
        fix = "Remove one." + ' interactor: "" lifts an outer one.' * bool(settings.interactor)
        raise node.at(kinds[0]).error(f"a case cannot have both {both}.", fix)
    for key in ("stdin", "stdin_file") if spec.dialogue else ():
        if getattr(spec, key) is not None:
            fix = "Remove it, and give the input with send."
            raise node.at(key).error(f"a dialogue cannot have {key}.", fix)


def _encode(text: str, ending: str = "") -> bytes:
    return (text + ending).encode()
