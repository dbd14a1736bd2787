"""junit.xml: a flat suite for each submission, valid against the Jenkins xUnit schema."""

from collections import Counter
from collections.abc import Callable, Iterator
from tempfile import SpooledTemporaryFile
from xml.etree import ElementTree

from junit_xml import TestCase, TestSuite

from grader.core.results import CaseResult, Grade, Results, Verdict
from grader.core.text import escape
from grader.report.failure import failure_text, sentence
from grader.report.junit_limit import allowance, shorten
from grader.report.names import distinct
from grader.report.redact import repeat_command

MOST_BYTES = 29_900_000  # GitLab refuses a file of 30 MB.
_SHORTENED = (
    "The failure texts in junit.xml are shortened, to keep it under GitLab's limit of 30 MB."
)
_TOO_LARGE = "Even without failure texts, junit.xml is over GitLab's limit of 30 MB."
_FOOT = b"</testsuites>\n"


def junit_xml(results: Results, notes: list[str], most_bytes: int = MOST_BYTES) -> Iterator[bytes]:
    """A submission at a time. `notes` is told if texts had to be shortened."""
    root = ElementTree.Element("testsuites", name=escape(results.suite))
    totals, seconds, lengths = Counter(tests=0, failures=0, errors=0), 0.0, []
    # Jenkins reads all before a class name's last dot as a package.
    classes = distinct(escape(grade.id).replace(".", "_") for grade in results.grades)
    with SpooledTemporaryFile(1 << 20) as spool:
        for grade, classname in zip(results.grades, classes, strict=True):
            suite = _suite(results, grade.with_details(), classname)
            totals.update({total: int(suite.attrib[total]) for total in totals})
            seconds += float(suite.attrib["time"])
            ElementTree.indent(suite, level=1)
            lengths.append(spool.write(_encoded(suite)))
        root.attrib |= {total: str(number) for total, number in totals.items()}
        root.set("time", f"{seconds:.3f}")
        opening = ElementTree.tostring(root, "unicode").removesuffix(" />")
        head = f'<?xml version="1.0" encoding="utf-8"?>\n{opening}>\n'.encode()

        def suites() -> Iterator[bytes]:
            spool.seek(0)
            return map(spool.read, lengths)

        yield head
        if (excess := len(head) + sum(lengths) + len(_FOOT) - most_bytes) > 0:
            yield from _shortened(suites, excess, notes)
        else:
            yield from suites()
    yield _FOOT


def _shortened(
    suites: Callable[[], Iterator[bytes]], excess: int, notes: list[str]
) -> Iterator[bytes]:
    yield (remark := f"  <!-- {_SHORTENED} -->\n".encode())
    excess += len(remark)
    room = allowance(map(ElementTree.fromstring, suites()), excess)
    for whole in suites():
        shorten(suite := ElementTree.fromstring(whole), room)
        yield (shorter := _encoded(suite))
        excess -= len(whole) - len(shorter)
    notes.append(_TOO_LARGE if excess > 0 else _SHORTENED)


def _encoded(suite: ElementTree.Element) -> bytes:
    return f"  {ElementTree.tostring(suite, 'unicode')}\n".encode()


def _suite(results: Results, grade: Grade, classname: str) -> ElementTree.Element:
    cases = [_case(results, grade, case, classname) for case in grade.cases]
    suite: ElementTree.Element = TestSuite(escape(grade.id), cases).build_xml_doc()
    # junit-xml writes an attribute that the schema forbids, and unrounded or no times.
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
    label = case.verdict.label.capitalize()
    message = f"{label}: {sentence(case.findings[0])}" if case.findings else f"{label}."
    body = failure_text(case, repeat_command(results.suite_argument, grade, case), grade.build_log)
    if case.verdict is Verdict.SKIPPED:
        test.add_skipped_info(message, body)
    elif case.verdict is Verdict.ERROR:
        test.add_error_info(message, body, case.verdict.value)
    else:
        test.add_failure_info(message, body, case.verdict.value)
    return test
