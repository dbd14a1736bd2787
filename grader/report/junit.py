"""junit.xml: a flat suite for each submission, valid against the Jenkins xUnit schema."""

from xml.etree import ElementTree

from junit_xml import TestCase, TestSuite

from grader.report.failure import failure_text, sentence
from grader.report.names import distinct
from grader.report.view import repeat_command
from grader.results import CaseResult, Grade, Results, Verdict
from grader.text import escape


def junit_xml(results: Results) -> str:
    root = ElementTree.Element("testsuites", name=escape(results.suite))
    # Jenkins reads all before a class name's last dot as a package.
    classes = distinct(escape(grade.id).replace(".", "_") for grade in results.grades)
    for grade, classname in zip(results.grades, classes, strict=True):
        root.append(_suite(results, grade, classname))
    for total in ("tests", "failures", "errors"):
        root.set(total, str(sum(int(suite.attrib[total]) for suite in root)))
    root.set("time", f"{sum(float(suite.attrib['time']) for suite in root):.3f}")
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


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
