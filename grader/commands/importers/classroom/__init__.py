"""This package imports GitHub Classroom's tests, from its workflow or its autograding.json."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import regex

from grader.commands.importers.classroom.commands import Invocation, NotUnderstood, parse_commands
from grader.commands.importers.classroom.frameworks import add_steps, read_step
from grader.commands.importers.classroom.programs import name_programs
from grader.commands.importers.classroom.workflow import graded_steps
from grader.commands.importers.draft import Draft
from grader.commands.importers.tree import Name, SourceTree
from grader.core.errors import FileLocation, UserError
from grader.core.results import round_points
from grader.core.text import count, escape, listing, quote
from grader.core.yaml_reader.source import Source, read_source
from grader.core.yaml_writer import Keys, OneLine
from grader.judge.compare.patterns import compiled

_FILE = "autograding.json"
_USUAL_PATH = Path(".github", "classroom", _FILE)
_WORKFLOW = Path(".github", "workflows", "classroom.yml")
_TRIMMED = [r"\A\s+", r"(?<!\s)\s+\Z"]  # as Classroom trims both sides
_PATTERN_PIECE = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|[$^]")
_ANCHORS = {"^": r"\A", "$": r"\Z"}  # In JavaScript these anchor the whole text, not a line.
_Amount = Annotated[float, msgspec.Meta(ge=0, le=1_000_000)]
_EXPECTED_VALUES = {"points": "a number", "timeout": "a number of minutes"}
_EXPECTED_VALUES |= {"comparison": "included, exact or regex"}


class _ClassroomTest(msgspec.Struct):
    name: str | None = None
    setup: str | None = None
    run: str | None = None
    input: str | None = None
    output: str | None = None
    comparison: Literal["included", "contains", "exact", "regex"] | None = None
    timeout: _Amount | None = None
    points: _Amount | None = None


def find(source: Path) -> Path | None:
    """Return the workflow or autograding.json that `source` is or holds, if there is one."""
    if source.is_file():
        return source if source.suffix.lower() in (".json", ".yml", ".yaml") else None
    names = (_USUAL_PATH, Path("classroom", _FILE), _FILE, _WORKFLOW)
    return next((source / name for name in names if os.path.isfile(source / name)), None)


def read(path: Path) -> Draft:
    """Make a case of each test that runs the student's program, and list the other tests."""
    is_workflow = path.suffix.lower() != ".json"
    tests = (_read_workflow if is_workflow else _read_tests)(read_source(path))
    folder = path.resolve().parent
    is_in_repository = folder.parent.name == ".github"
    top = folder.parent.parent if is_in_repository else folder
    origin = f"GitHub Classroom's {'workflow' if is_workflow else _FILE}"
    draft = Draft(origin, top.name if path.name in (_FILE, _WORKFLOW.name) else path.stem)
    tree = SourceTree(top, top, top.name) if is_in_repository else None
    dropped: defaultdict[str, list[_ClassroomTest]] = defaultdict(list)
    parsed, steps, built = [], [], dict[str, str]()
    default_points = 0 if any(test.points for test in tests) else 1
    for test in tests:
        try:
            points = test.points or default_points
            if step := read_step(test.name or "", test.run or "", points, tree):
                steps.append(step)
            else:
                parsed.append((test, parse_commands(test.setup or "", test.run or "", built)))
        except NotUnderstood as reason:
            dropped[str(reason)].append(test)
    programs = name_programs(draft, [invocation for _, invocation in parsed])
    for test, invocation in parsed:
        try:
            keys: Keys = {"program": programs[invocation.program]} if programs else {}
            _add_case(
                draft, test, invocation, {**keys, **_points(test.points or default_points)}, tree
            )
        except NotUnderstood as reason:
            dropped[str(reason)].append(test)
    for explanation, group in dropped.items():
        worth = count(sum(test.points or default_points for test in group), "point")
        names = listing((quote(test.name or "") for test in group), most=len(group))
        draft.omit(f"{names}, worth {worth}: {explanation}.")
    for key in ("compare", "limits"):
        draft.hoist(key)
    if steps and tree:
        add_steps(draft, steps, tree)
    if not draft.cases:
        fix = "Write the cases by hand. For Python functions, a case can have call and returns."
        detail = "\n".join(draft.omissions)
        raise UserError("no test here gives a program an input.", fix, FileLocation(path), detail)
    return draft


def _read_workflow(source: Source) -> list[_ClassroomTest]:
    steps = graded_steps(source)
    return _as_tests([entry for entry, _ in steps], source, lambda index, _: steps[index][1].offset)


def _read_tests(source: Source) -> list[_ClassroomTest]:
    try:
        document = json.loads(source.text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.lower().removesuffix(' at')}."
        raise source.error(error.pos, cause, "Check the commas, quotes and brackets.") from None
    except (ValueError, RecursionError):
        document = None
    entries = document.get("tests") if isinstance(document, dict) else None
    if not (
        entries and isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)
    ):
        fix = 'An autograding.json looks like {"tests": [{"name": …, "run": …}]}.'
        raise source.error(0, "there is no list of tests in this file.", fix)

    def offset_of(number: int, key: str) -> int:
        offsets = [match.start() for match in re.finditer(f'"{key}"\\s*:', source.text)]
        return next(iter(offsets[sum(key in earlier for earlier in entries[:number]) :]), 0)

    return _as_tests(entries, source, offset_of)


def _as_tests(
    entries: list[dict[str, object]], source: Source, offset_of: Callable[[int, str], int]
) -> list[_ClassroomTest]:
    """Check each entry's values. `offset_of` finds a key of an entry in the file."""
    tests = []
    for index, entry in enumerate(entries):
        name = f"test {index + 1}"
        given = {key: _as_text(value) for key, value in entry.items() if value != ""}
        try:
            tests.append(msgspec.convert({"name": name} | given, _ClassroomTest, strict=False))
        except msgspec.ValidationError as error:
            key = str(error).rpartition("$.")[2].rstrip("`")
            fix = f"Write {_EXPECTED_VALUES.get(key, 'text between double quotes')}."
            raise source.error(offset_of(index, key), f"{name} has a faulty {key}.", fix) from None
    return tests


def _as_text(value: object) -> object:
    if isinstance(value, str):  # JSON can spell half a character, which no file can hold.
        return value.encode("utf-8", "replace").decode()
    return str(value) if type(value) in (int, float) else value


def _points(points: float) -> Keys:
    return {} if points == 1 else {"points": round_points(points)}


def _add_case(
    draft: Draft, test: _ClassroomTest, invocation: Invocation, keys: Keys, tree: SourceTree | None
) -> None:
    stdin = (invocation.stdin or test.input or "").encode()
    if invocation.stdin_file:
        if (
            content := _read_from_repository(tree, invocation.folder / invocation.stdin_file)
        ) is None:
            raise NotUnderstood(f"its input, {quote(invocation.stdin_file)}, was not found")
        stdin = content
    expected, comparison = _expectation(test)
    if invocation.args:
        keys["args"] = invocation.args
    if files := _named_files(draft, invocation, tree):
        keys["files"] = draft.data.named(test.name or "", files)
    keys |= {"compare": comparison} if comparison else {"exit": 0}
    keys["limits"] = OneLine(time=f"{(test.timeout or 1) * 60:g}s")
    draft.add_case(test.name or "", keys, stdin, None if expected is None else expected.encode())
    for step in invocation.skipped_steps:
        draft.omit(f"The step {quote(step, 200)}: only the submission is built and run.")


def _expectation(test: _ClassroomTest) -> tuple[str | None, object]:
    text = (test.output or "").replace("\r\n", "\n").strip()
    if test.comparison == "exact" and (test.output or test.input):
        return text, OneLine(mode="exact", ignore=[*_TRIMMED, r"\r(?=\n)"])
    if not text:
        return None, None
    if test.comparison != "regex":
        return text, "contains"
    pattern = _PATTERN_PIECE.sub(lambda piece: _ANCHORS.get(piece[0], piece[0]), test.output or "")
    try:
        compiled(pattern)
    except (regex.error, RecursionError):
        raise NotUnderstood("its pattern is not one that Python can read") from None
    return pattern, OneLine(mode="regex", ignore=_TRIMMED)


def _named_files(
    draft: Draft, invocation: Invocation, tree: SourceTree | None
) -> list[tuple[str, bytes]]:
    files = []
    for word in invocation.args:
        if (content := _read_from_repository(tree, invocation.folder / word)) is not None:
            files.append((str(Name(word)), content))
        elif re.fullmatch(r"[\w./-]+\.[a-z]{2,4}", word):
            draft.omit(f"{escape(word)}: an argument. If it is a file to read, add it under files.")
    return files


def _read_from_repository(tree: SourceTree | None, name: Name) -> bytes | None:
    return tree.read(name) if tree and tree.is_file(name) else None
