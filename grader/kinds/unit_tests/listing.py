"""This module turns each entry that names tests into one case for each test."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.encoding import encode
from grader.core.errors import Unrunnable, UserError, suggest
from grader.core.model import TOOL_LIMITS, Case
from grader.core.text import cut_short, escape, listing, quote
from grader.kinds.base import Solutions, Target
from grader.kinds.unit_tests.entry import entry_of, framework_of, language_of
from grader.kinds.unit_tests.finding import SOURCES
from grader.kinds.unit_tests.hiding import only_tests
from grader.kinds.unit_tests.model import FileSet, ListedTest, Request, file_of, is_within
from grader.kinds.unit_tests.running import Ending, attempt, run_tests

_LIMITS = replace(TOOL_LIMITS, time=60)
_ADD_A_REFERENCE = "Fix the tests, or name a solution under reference, for them to be loaded with."


class _Chosen(NamedTuple):
    """This is a test, with the entry that it takes its points and settings from."""

    case: Case
    test: ListedTest

    @property
    def is_hidden(self) -> bool:
        return self.case.hidden or self.test.is_hidden


def list_cases(entries: list[Case], taken: set[str], solutions: Solutions) -> dict[str, list[Case]]:
    """Return the cases of each entry, by the entry's name. None gets a name that is `taken`."""
    listed = {
        case.name: list(_list(case, entry_of(case).files, entry_of(case).test_files, solutions))
        for case in entries
    }
    # A test that several entries name belongs to the last one, or the last one with `select`.
    owners: dict[object, _Chosen] = {}
    for case in sorted(entries, key=lambda case: bool(entry_of(case).select)):
        _refuse_solution_among_tests(case, listed[case.name], solutions)
        for test in _selected(case, listed[case.name]):
            owners[case.program, entry_of(case).root, test.id] = _Chosen(case, test)
    chosen = sorted(owners.values(), key=lambda each: _order(each, listed[each.case.name]))
    cases: dict[str, list[Case]] = {case.name: [] for case in entries}
    file_sets = _file_sets(entries, listed, chosen, solutions)
    for each, name in zip(chosen, _names(chosen, taken), strict=True):
        case, test, entry = each.case, each.test, entry_of(each.case)
        kind = dataclasses.replace(entry, id=test.id, files=file_sets[entry.root, each.is_hidden])
        points = case.points if test.weight is None else max(test.weight, 0)
        cases[case.name].append(
            replace(case, name=name, kind=kind, points=points, hidden=each.is_hidden)
        )
    return cases


def _requests(files: FileSet, test_files: tuple[str, ...]) -> Iterator[tuple[str, Request]]:
    """Yield a language and a request for each framework that these files use."""

    def framework(name: str) -> str:
        return framework_of(name, files)

    for _, names in groupby(sorted(test_files, key=framework), framework):
        request = Request(files, tuple(names), _LIMITS)
        yield language_of(request.test_files[0]), request


def _list(
    case: Case, files: FileSet, test_files: tuple[str, ...], solutions: Solutions
) -> Iterator[ListedTest]:
    """Yield the tests as the framework finds them, beside the reference or else beside nothing."""
    for language, request in _requests(files, test_files):
        reference = solutions.reference(case)
        has_solution = reference is not None and reference.language.name == language
        target = reference if reference and has_solution else solutions.empty(language)
        fix = "Fix the tests, or the reference." if has_solution else _ADD_A_REFERENCE
        try:
            done = attempt(target, case, request._replace(has_solution=has_solution))
        except Unrunnable as error:
            raise UserError("these tests do not compile.", fix, case.location, error.log) from None
        if failure := next((event.failure for event in done.events if event.failure), None):
            place = next((f" at {at.file}, line {at.line}" for at in failure.frames), "")
            if failure.module:
                fix = f"If {failure.module} is a library, install it and list it under packages."
                fix += " If it is yours, list it under support."
            detail = ": ".join(filter(None, (failure.exception, failure.message))) or failure.kind
            raise UserError(f"these tests fail to load{place}.", fix, case.location, detail)
        if done.run.stop or done.run.status:
            how = f"the {done.run.stop} limit" if done.run.stop else f"status {done.run.status}"
            raise UserError(f"loading these tests ends with {how}.", fix, case.location)
        tests = [event.test for event in done.events if event.test]
        yield from sorted(tests, key=partial(_place_in, files)) if language == "java" else tests


def _place_in(files: FileSet, test: ListedTest) -> tuple[str, int]:
    """Return where a test is written, since JUnit's own order looks random to a reader."""
    name, method = file_of(test.id), encode(_parts(test)[-1])
    found = re.search(rb"\b%s *\(" % re.escape(method), dict(files.files)[name])
    return name, found.start() if found else 0


def _selected(case: Case, tests: list[ListedTest]) -> list[ListedTest]:
    tests, patterns = [test for test in tests if not test.is_off], entry_of(case).select
    if not tests:
        fix = "Name pytest or unittest tests (def test_…), doctests, or JUnit tests (@Test)."
        raise UserError("there are no tests here, or all are skipped.", fix, case.location)

    def matches(test: ListedTest, pattern: str) -> bool:
        parts = _parts(test)
        tails = [".".join(parts[start:]) for start in range(len(parts))]
        names = [
            *parts,
            *tails,
            *(f"{tail}[{test.parameters}]" for tail in tails if test.parameters),
        ]
        pattern = pattern.replace("::", ".").replace("#", ".").replace("[", "[[]")
        return any(fnmatchcase(name, pattern) for name in names)

    for pattern in patterns:
        if not any(matches(test, pattern) for test in tests):
            fix = suggest(pattern, (_parts(test)[-1] for test in tests))
            raise UserError(f"select matches no test with {quote(pattern)}.", fix, case.location)
    return [test for test in tests if not patterns or any(matches(test, p) for p in patterns)]


def _parts(test: ListedTest) -> list[str]:
    """Return the names of a test's file, classes and function."""
    file, *names = re.sub(r"\[\d+\]$", "", test.id).split("::")
    return [PurePosixPath(file).stem, *names]


def _order(chosen: _Chosen, listed: list[ListedTest]) -> tuple[bool, list[object], int]:
    pieces = re.split(r"(\d+)", chosen.test.number)
    number: list[object] = [int(each) if index % 2 else each for index, each in enumerate(pieces)]
    return not chosen.test.number, number, listed.index(chosen.test)


def _names(chosen: list[_Chosen], taken: set[str]) -> Iterator[str]:
    """Yield each test's name, with its class or file in front if another test has the same."""

    def name(each: _Chosen, depth: int) -> str:
        test, index = each.test, re.search(r"\[\d+\]$", each.test.id)
        parameters = cut_short(re.sub(r"@[0-9a-f]{5,8}\b", "", test.parameters), 60)
        ending = (
            f"[{parameters}]" if parameters and not each.is_hidden else index[0] if index else ""
        )
        title, number = entry_of(each.case).title, test.number
        start = f"{title}: " * bool(title) + f"{number}) " * bool(number)
        return escape(start + ".".join(_parts(test)[-depth:]) + ending)

    counts = Counter(text for each in chosen for text in {name(each, depth) for depth in (1, 2, 9)})
    for each in chosen:
        names = [name(each, depth) for depth in (1, 2, 9)]
        unique = text = next((n for n in names if counts[n] == 1 and n not in taken), names[0])
        copies = 1
        while unique in taken:
            unique = f"{text} ({(copies := copies + 1)})"
        taken.add(unique)
        yield unique


def _file_sets(
    entries: list[Case],
    listed: dict[str, list[ListedTest]],
    chosen: list[_Chosen],
    solutions: Solutions,
) -> dict[tuple[Path, bool], FileSet]:
    """Return the files for the hidden tests and for the visible ones, under each root."""
    sets = {}
    for root in {entry_of(case).root for case in entries}:
        here = [case for case in entries if entry_of(case).root == root]
        files = {name: content for case in here for name, content in entry_of(case).files.files}
        sets[root, True] = FileSet("hidden", tuple(files.items()))
        visible = [each for each in chosen if each.case in here and not each.is_hidden]
        ids = {each.test.id for each in visible}
        others = [test for case in here for test in listed[case.name] if test.id not in ids]
        hidden = {each.test.id for each in chosen if each.case in here and each.is_hidden} - ids
        kept = only_tests(files, [each.test for each in visible], others) if others else files
        sets[root, False] = FileSet("visible", tuple(kept.items()))
        for case in here if others else ():
            wanted = {each.test.id for each in visible if each.case is case}
            _require_apart(case, sets[root, False], wanted, hidden, solutions)
    return sets


def _require_apart(
    case: Case, files: FileSet, visible: set[str], hidden: set[str], solutions: Solutions
) -> None:
    """List the visible tests again, to be sure that they are whole and the hidden ones are gone."""
    test_files = tuple(sorted(set(map(file_of, visible))))
    try:
        found = {test.id for test in _list(case, files, test_files, solutions)}
    except UserError:
        found = set()
    if tangled := sorted(hidden & found) or sorted(visible - found):
        cause = f"{quote(tangled[0], 200)} cannot be cut apart from the other tests of its file."
        fix = "Move the tests that are hidden, or not selected, to a file of their own."
        raise UserError(cause, fix, case.location)


def _refuse_solution_among_tests(case: Case, tests: list[ListedTest], solutions: Solutions) -> None:
    """Refuse tests that pass on a file which lies beside them, since then every student would."""
    entry = entry_of(case)
    beside = [name for name, _ in entry.files.files if name.endswith(SOURCES)]
    beside = [name for name in beside if name not in entry.test_files]
    beside = [name for name in beside if not name.endswith(("conftest.py", "__init__.py"))]
    for language, request in _requests(entry.files, entry.test_files) if beside else ():
        ids = tuple(t.id for t in tests if file_of(t.id) in request.test_files and not t.is_off)
        target: Target = solutions.empty(language)
        endings = run_tests(target, case, request._replace(ids=ids, limits=case.limits))
        for name in request.test_files:
            text = dict(entry.files.files)[name]
            used = [each for each in beside if PurePosixPath(each).stem.encode() in text]
            own = [ending for id, ending in endings.items() if is_within(id, name)]
            if used and own and all(map(_is_passed, own)):
                cause = f"the tests in {name} pass with no submission, by using {listing(used)}."
                fix = "Name that solution under reference, or move it away from the tests."
                raise UserError(cause, fix, case.location)


def _is_passed(ending: Ending | Unrunnable) -> bool:
    return isinstance(ending, Ending) and ending.event is not None and not ending.event.failure
