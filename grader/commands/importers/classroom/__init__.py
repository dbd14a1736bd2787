"""GitHub Classroom's autograding.json."""

import json
import os
import re
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import regex

from grader.commands.importers.classroom.commands import Invocation, NotUnderstood, understand
from grader.commands.importers.classroom.programs import choose_programs
from grader.commands.importers.draft import Draft
from grader.commands.importers.tree import Name, SourceTree
from grader.core.errors import FileLocation, UserError
from grader.core.results import round_points
from grader.core.text import count, escape, listing, quote
from grader.core.yaml_reader.source import Source, read_source
from grader.core.yaml_writer import Keys, OneLine
from grader.judge.compare.patterns import compiled

_FILE = "autograding.json"
_USUAL = Path(".github", "classroom", _FILE)
_WORKFLOW = Path(".github", "workflows", "classroom.yml")
_TRIMMED = [r"\A\s+", r"(?<!\s)\s+\Z"]  # as Classroom trims both sides
_PATTERN_PIECE = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|[$^]")
_ENDS = {"^": r"\A", "$": r"\Z"}  # In JavaScript these are the whole text's, not a line's.
_Amount = Annotated[float, msgspec.Meta(ge=0, le=1_000_000)]
_MEANT = {"points": "a number", "timeout": "a number of minutes"}
_MEANT |= {"comparison": "included, exact or regex"}


class _Test(msgspec.Struct):
    name: str | None = None
    setup: str | None = None
    run: str | None = None
    input: str | None = None
    output: str | None = None
    comparison: Literal["included", "contains", "exact", "regex"] | None = None
    timeout: _Amount | None = None
    points: _Amount | None = None


def find(source: Path) -> Path | None:
    if source.is_file():
        return source if source.suffix.lower() == ".json" else None
    for path in (source / _USUAL, source / "classroom" / _FILE, source / _FILE):
        if os.path.isfile(path):
            return path
    if os.path.isfile(source / _WORKFLOW):
        cause = f"Classroom's tests are in this workflow, and only an {_FILE} can be imported."
        fix = "If the repository has files of inputs and outputs, name their folder."
        raise UserError(cause, fix, FileLocation(source / _WORKFLOW))
    return None


def read(path: Path) -> Draft:
    tests = _tests(read_source(path))
    folder = path.resolve().parent
    is_in_repository = folder.parts[-2:] == _USUAL.parent.parts
    top = folder.parent.parent if is_in_repository else folder
    draft = Draft(f"GitHub Classroom's {_FILE}", top.name if path.name == _FILE else path.stem)
    tree = SourceTree(top, top, top.name) if is_in_repository else None
    dropped: defaultdict[str, list[_Test]] = defaultdict(list)
    understood, built = [], dict[str, str]()
    for test in tests:
        try:
            understood.append((test, understand(test.setup or "", test.run or "", built)))
        except NotUnderstood as reason:
            dropped[str(reason)].append(test)
    kept, names_program = choose_programs(draft, [call for _, call in understood])
    unstated = 0 if any(test.points for test in tests) else 1
    for test, call in understood:
        try:
            if call.program not in kept:
                raise NotUnderstood(f"it runs another program, {quote(call.program)}")
            keys: Keys = {"args": [call.program, *call.args]} if names_program else {}
            _add_case(draft, test, call, {**keys, **_points(test.points or unstated)}, tree)
        except NotUnderstood as reason:
            dropped[str(reason)].append(test)
    for why, some in dropped.items():
        worth = count(sum(test.points or unstated for test in some), "point")
        names = listing((quote(test.name or "") for test in some), most=len(some))
        draft.omit(f"{names}, worth {worth}: {why}.")
    if not draft.cases:
        fix = "Write the cases by hand. For Python functions, a case can have call and returns."
        detail = "\n".join(draft.omissions)
        raise UserError("no test here gives a program an input.", fix, FileLocation(path), detail)
    for key in ("compare", "limits"):
        draft.hoist(key)
    return draft


def _tests(source: Source) -> list[_Test]:
    try:
        document = json.loads(source.text, strict=False)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.lower().removesuffix(' at')}."
        raise source.error(error.pos, cause, "Check the commas, quotes and brackets.") from None
    except (ValueError, RecursionError):
        document = None
    entries = document.get("tests") if isinstance(document, dict) else None
    if not (entries and isinstance(entries, list) and all(isinstance(e, dict) for e in entries)):
        fix = 'An autograding.json looks like {"tests": [{"name": …, "run": …}]}.'
        raise source.error(0, "there is no list of tests in this file.", fix)
    tests = []
    for number, entry in enumerate(entries, 1):
        given = {key: _as_typed(value) for key, value in entry.items() if value != ""}
        try:
            tests.append(msgspec.convert({"name": f"test {number}"} | given, _Test, strict=False))
        except msgspec.ValidationError as error:
            key = str(error).rpartition("$.")[2].rstrip("`")
            places = [match.start() for match in re.finditer(f'"{key}"\\s*:', source.text)]
            offset = places[sum(key in each for each in entries[: number - 1]) :][:1] or [0]
            fix = f"Write {_MEANT.get(key, 'text between double quotes')}."
            raise source.error(offset[0], f"test {number} has a faulty {key}.", fix) from None
    return tests


def _as_typed(value: object) -> object:
    if isinstance(value, str):  # JSON can spell half a character, which no file can hold.
        return value.encode("utf-8", "replace").decode()
    return str(value) if type(value) in (int, float) else value


def _points(points: float) -> Keys:
    return {} if points == 1 else {"points": round_points(points)}


def _add_case(
    draft: Draft, test: _Test, call: Invocation, keys: Keys, tree: SourceTree | None
) -> None:
    stdin = (call.stdin or test.input or "").encode()
    if call.stdin_file:
        if (content := _in_repository(tree, call.folder / call.stdin_file)) is None:
            raise NotUnderstood(f"its input, {quote(call.stdin_file)}, was not found")
        stdin = content
    expected, comparison = _expectation(test)
    if call.args:
        keys.setdefault("args", call.args)
    if files := _named_files(draft, call, tree):
        keys["files"] = draft.data.named(test.name or "", files)
    keys |= {"compare": comparison} if comparison else {"exit": 0}
    keys["limits"] = OneLine(time=f"{(test.timeout or 1) * 60:g}s")
    draft.add_case(test.name or "", keys, stdin, None if expected is None else expected.encode())
    for step in call.passed_over:
        draft.omit(f"The step {quote(step, 200)}: only the submission is built and run.")


def _expectation(test: _Test) -> tuple[str | None, object]:
    text = (test.output or "").replace("\r\n", "\n").strip()
    if test.comparison == "exact" and (test.output or test.input):
        return text, OneLine(mode="exact", ignore=[*_TRIMMED, r"\r(?=\n)"])
    if not text:
        return None, None
    if test.comparison != "regex":
        return text, "contains"
    pattern = _PATTERN_PIECE.sub(lambda piece: _ENDS.get(piece[0], piece[0]), test.output or "")
    try:
        compiled(pattern)
    except (regex.error, RecursionError):
        raise NotUnderstood("its pattern is not one that Python can read") from None
    return pattern, OneLine(mode="regex", ignore=_TRIMMED)


def _named_files(
    draft: Draft, call: Invocation, tree: SourceTree | None
) -> list[tuple[str, bytes]]:
    files = []
    for word in call.args:
        if (content := _in_repository(tree, call.folder / word)) is not None:
            files.append((str(Name(word)), content))
        elif re.fullmatch(r"[\w./-]+\.[a-z]{2,4}", word):
            draft.omit(f"{escape(word)}: an argument. If it is a file to read, add it under files.")
    return files


def _in_repository(tree: SourceTree | None, name: Name) -> bytes | None:
    return tree.read(name) if tree and tree.is_file(name) else None
