"""This module writes junit.xml: one flat suite a submission, valid for Jenkins's xUnit schema."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from xml.etree import ElementTree

from junit_xml import TestCase, TestSuite

from grader.core.class_results import Results
from grader.core.results import CaseResult, Grade, Verdict
from grader.core.text import escape
from grader.report.failure import failure_text, sentence
from grader.report.names import distinct
from grader.report.redact import repeat_command

MOST_BYTES = 29_900_000  # GitLab refuses a file of 30 MB.
_SHORTENED = (
    "The failure texts in junit.xml are shortened, to keep it under GitLab's limit of 30 MB."
)
_TOO_LARGE = "Even without failure texts, junit.xml is over GitLab's limit of 30 MB."
_CUT_NOTICE = "\n[Shortened to fit this file's limit. The student's page has it all.]"
_FOOT = b"</testsuites>\n"
_CHUNK = 1 << 20
# How many extra bytes each character takes once it is escaped, as in "&amp;".
_TEXT_ESCAPES = {"&": 4, "<": 3, ">": 3}
_ATTRIBUTE_ESCAPES = _TEXT_ESCAPES | {'"': 5, "\n": 4, "\r": 4, "\t": 4}


def junit_xml(results: Results, notes: list[str], most_bytes: int = MOST_BYTES) -> Iterator[bytes]:
    """Yield the file in parts, with only one submission in memory at a time.

    If the file would be over `most_bytes`, write it again with the same cap on the text of every
    failure, and add a note to `notes`.
    """
    totals: Counter[str] = Counter(tests=0, failures=0, errors=0)
    seconds = 0.0
    text_count = text_bytes = 0
    with SpooledTemporaryFile(_CHUNK) as spool:  # The totals must come before the suites.
        for suite in _suites(results):
            totals.update({total: int(suite.attrib[total]) for total in totals})
            seconds += float(suite.attrib["time"])
            for element in suite.iterfind("testcase/*"):
                text_count += 1
                text_bytes += _size(element.get("message", ""), _ATTRIBUTE_ESCAPES)
                text_bytes += _size(element.text or "", _TEXT_ESCAPES)
            spool.write(_encoded(suite))
        head = _head(results, totals, seconds)
        file_bytes = len(head) + spool.tell() + len(_FOOT)
        if file_bytes <= most_bytes:
            yield head
            spool.seek(0)
            yield from iter(partial(spool.read, _CHUNK), b"")
            yield _FOOT
            return
    comment = f"  <!-- {_SHORTENED} -->\n".encode()
    markup_bytes = file_bytes - text_bytes + len(comment)
    cap = max(0, most_bytes - markup_bytes) // max(1, text_count)
    yield head + comment
    file_bytes = len(head + comment + _FOOT)
    for suite in _suites(results):
        for element in suite.iterfind("testcase/*"):
            _shorten(element, cap)
        part = _encoded(suite)
        file_bytes += len(part)
        yield part
    yield _FOOT
    notes.append(_SHORTENED if file_bytes <= most_bytes else _TOO_LARGE)


def _head(results: Results, totals: Counter[str], seconds: float) -> bytes:
    root = ElementTree.Element("testsuites", name=escape(results.suite))
    root.attrib |= {total: str(number) for total, number in totals.items()}
    root.set("time", f"{seconds:.3f}")
    opening = ElementTree.tostring(root, "unicode").removesuffix(" />")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{opening}>\n'.encode()


def _suites(results: Results) -> Iterator[ElementTree.Element]:
    # Jenkins reads everything before the last dot of a class name as a package.
    classnames = distinct(escape(grade.id).replace(".", "_") for grade in results.grades)
    for grade, classname in zip(results.grades, classnames, strict=True):
        suite = _suite(results, grade.with_details(), classname)
        ElementTree.indent(suite, level=1)
        yield suite


def _shorten(element: ElementTree.Element, cap: int) -> None:
    """Cut a failure to `cap` bytes. The message has priority, because CI pages list it."""
    message = element.get("message", "")
    room = cap - _size(message, _ATTRIBUTE_ESCAPES)
    if room < 0:
        element.set("message", _cut(message, cap, _ATTRIBUTE_ESCAPES, mark="…"))
    mark = f"…{_CUT_NOTICE}" if room > 3 * len(_CUT_NOTICE) else "…"
    element.text = _cut(element.text or "", room, _TEXT_ESCAPES, mark)


def _cut(text: str, room: int, escapes: dict[str, int], mark: str) -> str:
    if _size(text, escapes) <= room:
        return text
    room -= _size(mark, escapes)
    if room <= 0:
        return ""
    text = text[:room]
    while (size := _size(text, escapes)) > room:
        text = text[: len(text) * room // size]
    return text + mark


def _size(text: str, escapes: dict[str, int]) -> int:
    """Return the number of bytes that `text` takes in the file."""
    extra = sum(text.count(character) * more for character, more in escapes.items())
    return len(text.encode()) + extra


def _encoded(suite: ElementTree.Element) -> bytes:
    return f"  {ElementTree.tostring(suite, 'unicode')}\n".encode()


def _suite(results: Results, grade: Grade, classname: str) -> ElementTree.Element:
    # CI pages group the tests by class name, so each of several programs gets one of its own.
    parts = [name for name in grade.programs if name and len(grade.programs) > 1]
    names = {name: f"{classname}.{escape(name).replace('.', '_')}" for name in parts}
    cases = [_case(results, grade, c, names.get(c.program, classname)) for c in grade.cases]
    suite: ElementTree.Element = TestSuite(escape(grade.id), cases).build_xml_doc()
    # junit-xml writes an attribute that the schema forbids. Its times are unrounded or missing.
    del suite.attrib["disabled"]
    suite.set("time", f"{sum(case.time or 0 for case in grade.cases):.3f}")
    for element, case in zip(suite.iter("testcase"), grade.cases, strict=True):
        element.set("time", f"{case.time or 0:.3f}")
    return suite


def _case(results: Results, grade: Grade, case: CaseResult, classname: str) -> TestCase:
    test = TestCase(escape(case.name), classname)
    if case.verdict is Verdict.PASSED:
        test.stdout = "\n".join(map(sentence, case.remarks))
        return test
    label = case.label.capitalize()
    message = f"{label}: {sentence(case.findings[0])}" if case.findings else f"{label}."
    command = repeat_command(results.suite_argument, grade, case)
    body = failure_text(case, command, grade.log_of(case), grade.advice)
    if case.verdict in (Verdict.SKIPPED, Verdict.UNMARKED):
        test.add_skipped_info(message, body)
    elif case.verdict is Verdict.ERROR:
        test.add_error_info(message, body, case.verdict.value)
    else:
        test.add_failure_info(message, body, case.verdict.value)
    return test
