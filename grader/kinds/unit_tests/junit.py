"""This module builds JUnit tests with a student's classes, and sets up their run."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.core.build import Build, Harness
from grader.core.encoding import decode, encode
from grader.core.errors import GraderFault, Unrunnable
from grader.core.text import clip, cut_short
from grader.judge.explain.builds import first_error
from grader.kinds.base import Target
from grader.kinds.unit_tests.harness import LOADING_SECONDS, files_for, misplaced
from grader.kinds.unit_tests.java_layout import in_tests_package, package_of, resources_in
from grader.kinds.unit_tests.junit_driver import MAIN, compiled_driver, version_of
from grader.kinds.unit_tests.model import FOLDER, Request, file_of
from grader.kinds.unit_tests.outline import definition_at, java_code, outline, replace_spans

_MOST_BUILDS = 6
_ERROR = re.compile(
    r"^(\S[^:\n]*):(\d+): error: (.*)\n((?:[ \t].*\n|(?![^:\n]+:\d+: |\d+ error|Note: ).*\n)*)",
    re.M,
)
_LIBRARY = re.compile(r"package ((?:org|com|edu|net|io|javax|junit)\.\w+)\S* does not exist")
_TEST = re.compile(r"@(?:[\w.]+\.)?\w*Test(?:Factory|Template)?\b")


class _Error(NamedTuple):
    file: str
    line: int
    column: int
    summary: str
    log: str


def prepare(target: Target, request: Request) -> tuple[Build, dict[str, bytes]]:
    """Return the program built with the tests and the driver, and the files of the request."""
    files, wanted = files_for(target, request.files), set(map(file_of, request.ids))
    lines = [str(request.limits.time), str(request.limits.time + LOADING_SECONDS), *request.ids]
    for name in (name for name in request.test_files if name in wanted or not wanted):
        text = decode(files[name])
        package = package_of(text)
        classes = (at.path[0] for at in outline(name, text) if at.is_class and len(at.path) == 1)
        lines += [f"{package}{'.' * bool(package)}{each}\t{name}" for each in classes]
    return _build(target, request, files), {f"{FOLDER}/request.txt": encode("\n".join(lines))}


def _build(target: Target, request: Request, files: dict[str, bytes]) -> Build:
    """Build the tests. A part of them that does not fit the student's code is made to fail."""
    version = version_of(request.test_files[0], request.files)
    driver = compiled_driver(target, version)
    # A student's class called Test would hide the annotation.
    unwanted = misplaced(target, request.files) | {"Test.class"}
    reserved = {"Test.java", *(PurePosixPath(name).name for name in files)}
    for path, content in target.sources().items():
        if path.name in reserved or re.search(rb"\bimport\s+(static\s+)?(org\.)?junit\.", content):
            unwanted.add(path.as_posix())
    own_files = {at: text for at, text in target.sources().items() if at.as_posix() not in unwanted}
    harness = Harness(
        files=(),
        sources=(MAIN, *request.test_files),
        without=tuple(sorted(unwanted)),
        edits=tuple(in_tests_package(own_files, files)),
    )
    resources = dict(resources_in(files))
    cause: _Error | None = None
    for builds_left in reversed(range(_MOST_BUILDS)):
        try:
            return target.build(replace(harness, files=tuple((files | driver | resources).items())))
        except Unrunnable as refusal:
            errors = list(_errors_in(refusal.whole_log))
            _blame_missing_libraries(errors, target)
            if own := [each for each in errors if each.file not in files]:
                raise _refusal_for(own, target) from None
            is_reference = request.has_solution and not request.ids
            if is_reference or not errors:
                raise
            patched = _patched(files, errors, cause, version, is_listing=not request.ids)
            if patched == files or not builds_left:  # The log would quote tests that may be hidden.
                reason = "The tests do not compile with your code. Check your classes' names."
                raise Unrunnable(
                    reason, "" if request.files.name == "hidden" else refusal.log
                ) from None
            # The later errors only follow from what has been cut out for the first.
            files, cause = patched, cause or errors[0]
    raise AssertionError("unreachable")


def _errors_in(log: str) -> Iterator[_Error]:
    for found in _ERROR.finditer(log):
        symbol = re.search(r"^ +symbol: +(.*)", found[4], re.MULTILINE)
        summary = f"{found[3]}: {symbol[1]}" if symbol else found[3].rstrip(";")
        file = PurePosixPath(found[1].replace("\\", "/")).as_posix()
        caret = re.search(r"^ *(?=\^$)", found[4], re.MULTILINE)
        yield _Error(
            file, int(found[2]), len(caret[0]) if caret else 0, cut_short(summary, 200), found[0]
        )


def _blame_missing_libraries(errors: list[_Error], target: Target) -> None:
    own = {path.as_posix(): content for path, content in target.sources().items()}
    for error in errors:
        library = _LIBRARY.match(error.summary) if error.file not in own else None
        if library and not any(encode(f"package {library[1]}") in text for text in own.values()):
            raise GraderFault(
                f"The tests need a library that is missing: {error.summary}. "
                "Name its jar under languages.java.classpath."
            )


def _refusal_for(errors: list[_Error], target: Target) -> Unrunnable:
    log = "".join(each.log for each in errors)
    first, log = first_error(log, target.language.symptoms, list(target.sources()))
    reason = f"{first.sentence} Fix the first error, then try again."
    return Unrunnable(reason, clip(log, 60, 6000))


def _patched(
    files: Mapping[str, bytes],
    errors: list[_Error],
    cause: _Error | None,
    version: int,
    is_listing: bool,
) -> dict[str, bytes]:
    """Return the files with each faulty method made to fail, and other faulty members cut out."""
    patched = dict(files)
    for name in {error.file for error in errors}:
        text, edits = decode(files[name]), []
        for error in (each for each in errors if each.file == name):
            if (
                not (member := definition_at(name, text, error.line, error.column))
                or member.is_class
            ):
                edits += [(member.start, member.end, "")] if member and member.path[1:] else []
                continue
            shown = cause or error
            reason = json.dumps(f"{shown.summary}\n{clip(shown.log, 12, 1500)}")
            body = f"{{ throw grader.tests.GraderReport.uncompiled({reason}); }}"
            header = java_code(text)[member.start : member.body]
            if is_listing and "@Before" in header:
                body = "{}"  # Otherwise JUnit would never get to the tests' parameters.
            brace = (
                text.count("\n", 0, member.body) + 1,
                member.body - text.rfind("\n", 0, member.body) - 1,
            )
            is_in_body = member.body and (error.line, error.column) >= brace
            if is_in_body and body not in text[member.body : member.end]:
                edits.append((member.body, member.end, body))
            elif _TEST.search(header):
                test = "org.junit.Test" if version == 4 else "org.junit.jupiter.api.Test"
                edits.append(
                    (member.start, member.end, f" @{test} public void {member.path[-1]}() {body}")
                )
            else:
                edits.append((member.start, member.end, ""))
        patched[name] = encode(replace_spans(text, dict.fromkeys(edits)))
    return patched
