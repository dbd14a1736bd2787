"""This module reads one entry of `cases`."""

from functools import cache
from pathlib import Path

from msgspec.structs import asdict, replace

from grader.core.encoding import as_unix_text, decode, without_bom
from grader.core.errors import FileLocation
from grader.core.languages.model import Language
from grader.core.model import Case
from grader.core.text import escape, quote
from grader.core.yaml_reader.nodes import Map, Node, Scalar
from grader.core.yaml_reader.paths import named_path, read_file
from grader.core.yaml_reader.programs import read_arguments
from grader.judge.compare import MODES
from grader.judge.compare.patterns import check_pattern
from grader.judge.compare.search import pattern_in
from grader.kinds.base import ParseContext, kind_of
from grader.kinds.run_kind import RunKind, run_kind_of
from grader.suite.case_files import (
    read_files,
    read_output_files,
)
from grader.suite.kind_keys import Stated, parse_context, read_kind
from grader.suite.programs import read_generation
from grader.suite.schema import CaseSpec, InputSpec
from grader.suite.settings import Inherited, inherit

# Any case may have these keys. The other shared keys are about running the program.
_GENERAL_KEYS = ("name", "group", "points", "hidden", "hint", "limits", "program", "reference")


class CaseReader:
    """A reader turns the entries of one suite into cases, in order."""

    def __init__(self, languages: tuple[Language, ...]) -> None:
        self._languages = languages
        self._reference: Path | None = None  # of the case that is being read
        self.files: dict[str, set[Path]] = {}  # that each case has taken its text from, by its name
        self._current_files: set[Path] = set()
        self._names: dict[str, Node] = {}
        # A large text or file that many cases share is held once.
        self._files: dict[tuple[Path, str], bytes] = {}
        self._encoded = cache(_encode)
        self._offset, self._line = 0, 1

    def read(self, spec: CaseSpec, node: Node, outer: Inherited) -> Case:
        """Return the case for an entry, given the settings of its group or suite."""
        settings = inherit(spec, node, outer)
        self._reference = settings.reference.path if settings.reference else None
        context = parse_context(spec, node, settings.kind_keys, self._languages, self._reference)
        kind = read_kind(context)
        case = Case(
            name=self._read_name(spec, node),
            location=self._location(node),
            kind=kind,
            group=spec.group or None,
            points=spec.points,
            hidden=spec.hidden,
            hint=spec.hint.strip(),
            program=settings.program,
            reference=settings.reference and replace(settings.reference, part=settings.program),
            limits=settings.limits,
        )
        self._current_files = self.files[case.name] = set()
        if not kind.runs_program:
            _refuse_run_keys(node)
            return case
        if isinstance(spec.exit, int) and spec.exit > 255:
            raise node.at("exit").error("no exit status is that large.", "Use 0 to 255, or any.")
        case = replace(
            case,
            args=read_arguments(spec.args, node.at("args")),
            stderr=None if spec.stderr is None else self._encoded(spec.stderr),
            exit=None if spec.exit == "any" else spec.exit or 0,
            files=read_files(spec.files, node.at("files"), self._read_named_file),
            compare=settings.compare,
            memcheck=settings.memcheck,
            checker=settings.checker if kind.uses_checker else None,
            input_validator=settings.input_validator if kind.uses_input_validator else None,
        )
        case = replace(case, generate=read_generation(spec, node, self._can_judge(case)))
        if spec.generate and spec.generate.inputs:
            instances = tuple(
                self._read_instance(case, context, item, node.at("generate", "inputs", index))
                for index, item in enumerate(spec.generate.inputs)
            )
            return replace(case, generated=instances)
        return self._with_streams(case, spec, node)

    def _read_instance(
        self, case: Case, context: ParseContext, given: InputSpec, node: Node
    ) -> Case:
        """Return the instance of a case for one item of its `generate.inputs`."""
        spec, kind = context.spec, kind_of(case)
        own = {key: Stated(getattr(given, key), node.at(key)) for key in kind.keys.per_input}
        if own:
            kind = (
                kind.parse(parse_context(spec, context.node, own, self._languages, self._reference))
                or kind
            )
        keys = asdict(given) | {
            "binary": given.binary or spec.binary,
            "output_files": given.output_files or spec.output_files,
        }
        return self._with_streams(replace(case, kind=kind), replace(spec, **keys), node)

    def _with_streams(self, case: Case, spec: CaseSpec, node: Node) -> Case:
        case = replace(
            case,
            stdin=self._read_stream("stdin", spec, node) or b"",
            stdout=self._read_stream("stdout", spec, node),
            output_files=read_output_files(
                spec.output_files,
                node.at("output_files"),
                self._read_named_file,
                self._can_judge(case),
            ),
        )
        if kind := run_kind_of(case):
            self._check_expectations(case, kind, spec, node)
        return case

    def _can_judge(self, case: Case) -> bool:
        """Return True if an output can be judged even though the case does not state it."""
        return self._reference is not None or kind_of(case).output_validator(case) is not None

    def _read_named_file(self, name: str, node: Node) -> bytes:
        return self._read_file(named_path(name, node), "", node)

    def _read_name(self, spec: CaseSpec, node: Node) -> str:
        name = escape(spec.name.strip()) or f"case {len(self._names) + 1}"
        if first := self._names.get(name):
            raise node.at("name").error(
                f"the case name {quote(name)} is repeated; it is also on line {first.line}.",
                "Give each case a name of its own.",
            )
        self._names[name] = node.at("name")
        return name

    def _location(self, node: Node) -> FileLocation:
        """Return the node's line. Counting from the previous case avoids quadratic time."""
        low, high = sorted((self._offset, node.offset))
        lines = node.source.text.count("\n", low, high)
        self._line += lines if node.offset > self._offset else -lines
        self._offset = node.offset
        return FileLocation(node.source.path, self._line)

    def _read_stream(self, key: str, spec: CaseSpec, node: Node) -> bytes | None:
        text: str | None = getattr(spec, key)
        name: str | None = getattr(spec, f"{key}_file")
        if name is not None:
            file_node = node.at(f"{key}_file")
            if text is not None:
                raise file_node.error(f"this case has both {key} and {key}_file.", "Remove one.")
            return self._read_file(
                named_path(name, file_node), "" if spec.binary else key, file_node
            )
        if text is None:
            return None
        scalar = node.at(key)
        needs_newline = (
            isinstance(scalar, Scalar) and not scalar.strips_newline and text[-1:] != "\n"
        )
        return self._encoded(text, "\n" if key == "stdin" and text and needs_newline else "")

    def _read_file(self, path: Path, role: str, node: Node) -> bytes:
        self._current_files.add(path)
        if (path, role) not in self._files:
            # Expected output keeps its line endings, because the mode `exact` compares them.
            clean = {"stdin": as_unix_text, "stdout": without_bom}.get(role, bytes)
            self._files[path, role] = clean(read_file(path, node))
        return self._files[path, role]

    def _check_expectations(self, case: Case, kind: RunKind, spec: CaseSpec, node: Node) -> None:
        stdout_node = node.at("stdout")
        if (
            self._reference is not None
            and isinstance(stdout_node, Scalar)
            and stdout_node.plain
            and not stdout_node.text
        ):
            fix = 'Write stdout: "" for no output. To use the reference\'s output, remove the key.'
            raise stdout_node.error("stdout has no value.", fix)
        takes_pattern = MODES[case.compare.mode].takes_pattern
        if case.stdout is None and self._reference is None:
            other_checks = (case.output_files, case.checker, kind.has_expectations)
            if case.stderr is None and spec.exit is None and not any(other_checks):
                raise node.error(
                    f"the case {quote(case.name)} expects nothing, and the suite has no reference.",
                    f"Add {kind.expectation_keys}, or name a solution under reference.",
                )
        elif takes_pattern and not case.checker and kind.lacks_output(case):
            cause = "the reference's output cannot be used as a pattern."
            raise node.error(cause, "Give the pattern as stdout, or use another mode.")
        if takes_pattern:
            for key, pattern in (("stdout", case.stdout), ("stderr", case.stderr)):
                check_pattern(pattern_in(decode(pattern or b"")), node.at(key))
            for name, pattern in case.output_files:
                check_pattern(pattern_in(decode(pattern or b"")), node.at("output_files", name))


def _refuse_run_keys(node: Node) -> None:
    for key in node.keys if isinstance(node, Map) else ():
        if key in CaseSpec.__struct_fields__ and key not in _GENERAL_KEYS:
            cause = f"this case does not run the program, so it cannot have {key}."
            raise node.at(key).error(cause, "Remove it, or move it to a case of its own.")


def _encode(text: str, ending: str = "") -> bytes:
    return (text + ending).encode()
