"""This module explains why a call was not made, or what is wrong with its value."""

import difflib
from collections.abc import Iterable
from enum import StrEnum, auto
from unicodedata import normalize

from msgspec.structs import replace

from grader.core.encoding import encode
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case, Comparison
from grader.core.text import common_prefix_length, count, cut_short, escape
from grader.judge.compare import compare
from grader.judge.explain.crashes import CRASH_CAUSES
from grader.kinds.call.dialects import PYTHON, Dialect
from grader.kinds.call.driver import CallReport
from grader.kinds.call.values import NUMBERS, Value, ValueDifference, literal
from grader.sandbox.protocol import Run

_KINDS = dict.fromkeys(NUMBERS, "a number") | {"str": "text"}
_KINDS |= {"bytes": "bytes", "other": "an object of another type"}
_WIDTH = 100


class CallFinding(StrEnum):
    """The kinds of finding that only a call case can get."""

    ON_IMPORT = auto()
    MISSING_NAME = auto()
    NO_RETURN = auto()
    WRONG_TYPE = auto()
    PRINTED_NOT_RETURNED = auto()
    RETURNED_NOT_PRINTED = auto()
    IN_SETUP = auto()
    NO_EXCEPTION = auto()
    WRONG_EXCEPTION = auto()


def describe_missing(name: str, known: Iterable[str], dialect: Dialect) -> str:
    """Return the message for a name that the program does not define."""
    others = [] if "::" in name else sorted(set(known) - {name})
    near = difflib.get_close_matches(name, others, n=1)
    near += [each for each in others if each.lower() == name.lower()]
    advice = f"You have {near[0]}: the name must be just as in the task." if near else ""
    return f"Your program has no {name} to call. {advice or dialect.how_to_define}"[:500]


def explain_unfinished(
    report: CallReport, run: Run, dialect: Dialect, setup: str, has_other_cause: bool
) -> list[Finding]:
    """Return the findings about a call that was never made, or never returned."""
    if report.stage == "missing":
        message = describe_missing(report.name, report.known, dialect)
        return [Finding(CallFinding.MISSING_NAME, message, f"no {report.name[:60]}")]
    if report.stage == "setup":
        lines = {str(number): line for number, line in enumerate(setup.split("\n"), 1)}
        event = "That happened" if has_other_cause else "The program ended"
        message = f"{event} during the case's setup, so the call was not made."
        if line := lines.get(report.location[1], "").strip():
            message += f" The setup had reached: {cut_short(line, 2 * _WIDTH)}"
        return [Finding(CallFinding.IN_SETUP, message, "a failure during the setup")]
    if report.stage == "reading":
        location = cut_short("{}, line {}".format(*report.location), _WIDTH)
        message = (
            f"At {location}, your file asks for input as soon as it is imported, "
            "so no call was made."
        )
        summary = "asking for input when imported"
        return [Finding(CallFinding.ON_IMPORT, f"{message} {dialect.guard}", summary, location)]
    if report.stage == "importing" and has_other_cause:
        message = "That happened while your file was being imported, so no call was made."
        return [
            Finding(CallFinding.ON_IMPORT, f"{message} {dialect.guard}", "code that runs on import")
        ]
    if report.stage == "importing":
        message = "Your file ends the program as soon as it is imported, so no call was made."
        return [Finding(CallFinding.ON_IMPORT, f"{message} {dialect.guard}", "an exit on import")]
    if has_other_cause:
        return []
    message = (
        f"The call never returned: it ended the program, with exit status {run.status}. "
        "Leave a function with return, not with exit()."
    )
    return [Finding(FindingKind.CRASH, message, "an exit in place of a return")]


def explain_no_exception(expected: str, value: Value, dialect: Dialect) -> list[Finding]:
    """Return the finding about a call that returned, where it should have raised an exception."""
    given = "" if value.kind == "None" else f" {literal(value, _WIDTH, dialect)}"
    message = f"The call returns{given}, but it must {dialect.verb} {expected}."
    return [Finding(CallFinding.NO_EXCEPTION, message, "no exception")]


def explain_wrong_exception(
    expected: str, raised: str, dialect: Dialect, _has_other_cause: bool
) -> list[Finding]:
    """Return the finding about a call that raised an exception of another class."""
    verb, raised = dialect.verb, cut_short(raised, _WIDTH)
    message = f"The call {verb}s {raised}, but it must {verb} {expected}."
    return [Finding(CallFinding.WRONG_EXCEPTION, message, f"{raised} instead of {expected}")]


def with_exception_in_place(findings: list[Finding]) -> list[Finding]:
    """Put a wrong exception before its crash, and do not call the setup's assert the student's."""
    if any(each.kind == CallFinding.IN_SETUP for each in findings) and not findings[0].location:
        message = findings[0].message.replace(CRASH_CAUSES["assertion"], "failed a check")
        return [replace(findings[0], message=message), *findings[1:]]
    return sorted(findings, key=lambda each: each.kind != CallFinding.WRONG_EXCEPTION)


def explain_value(
    expected: Value, value: Value, found: ValueDifference, run: Run, dialect: Dialect
) -> list[Finding]:
    """Return the findings about a call that returned the wrong value."""

    def show(each: Value) -> str:
        return literal(each, _WIDTH, dialect)

    wanted, given = show(expected), show(value)
    if value.kind == "None" and _is_printed(expected, run.stdout, Comparison(), dialect):
        message = f"You print {wanted}, but the function must return it. Use return, not print."
        return [Finding(CallFinding.PRINTED_NOT_RETURNED, message, "a value printed, not returned")]
    if value.kind == "None":
        message = f"The call returns {given}, but {wanted} is expected."
        if given == "void":
            message = f"The function is void, so it returns nothing, but {wanted} is expected."
        elif given in ("None", "undefined"):
            message += (
                f" A function returns {given} when it ends without reaching a return with a value."
            )
        return [Finding(CallFinding.NO_RETURN, message, "no value returned")]
    message = f"The call returns {given}, but {wanted} is expected."
    one, other = found.expected, found.actual
    there = f"At {cut_short(found.path, _WIDTH)}, it has" if found.path else "That is"
    due, got = _kind(one, dialect), _kind(other, dialect)
    if due != got:
        message += f" {there} {got}, not {due}."
        return [Finding(CallFinding.WRONG_TYPE, message, f"{got} instead of {due}")]
    if len(one.items) != len(other.items):
        message += f" {there} {count(len(other.items), 'item')}, not {len(one.items):,}."
    elif found.path:
        message += f" {there} {show(other)}, not {show(one)}."
    if (
        one.kind == "str"
        and (start := max(0, common_prefix_length(one.text, other.text) - 20)) > 20
    ):
        ends = (repr(each.text[start : start + 50]) for each in (other, one))
        message += " From character {} on, it has {} for {}.".format(start + 1, *ends)
    if normalize("NFC", wanted) == normalize("NFC", given) and wanted != given:
        message += f" They only look the same: yours is {given!a}, not {wanted!a}."
    if one.kind == "str" and one.text.casefold() == other.text.casefold():
        return [
            Finding(
                FindingKind.LETTER_CASE,
                f"{message} Only the capitals differ.",
                "wrong capital or small letters",
            )
        ]
    if due == "a number" and _is_rounding(one.text, other.text):
        return [
            Finding(
                FindingKind.NUMBER_FORMAT, f"{message} They differ only by rounding.", "rounding"
            )
        ]
    return [Finding(FindingKind.WRONG_VALUE, message)]


def returned_for_printed(case: Case, run: Run, value: Value, dialect: Dialect) -> Finding | None:
    """Return a finding if the call printed nothing, and returned the text that it should print."""
    if run.stdout.strip() or not _is_printed(value, case.stdout, case.compare, dialect):
        return None
    message = "The call returns the right text, but the function must print it."
    return Finding(CallFinding.RETURNED_NOT_PRINTED, message, "text returned, not printed")


def _is_printed(
    value: Value, output: bytes | None, comparison: Comparison, dialect: Dialect
) -> bool:
    is_text = value.kind == "str"
    text = escape(value.text, keep="\n\t") if is_text else escape(literal(value, dialect=dialect))
    return bool(output and output.strip() and not compare(output, encode(text), comparison))


def _kind(value: Value, dialect: Dialect) -> str:
    if value.kind == "None":
        return literal(value, dialect=dialect)
    if value.kind == "bool":
        return "True or False" if dialect is PYTHON else "true or false"
    if dialect is not PYTHON and value.kind in ("list", "tuple", "dict"):
        return "a map" if value.kind == "dict" else "an array or list"
    return _KINDS.get(value.kind, f"a {value.kind[:20]}")


def _is_rounding(expected: str, actual: str) -> bool:
    try:
        return "." in expected + actual and f"{float(expected):.10g}" == f"{float(actual):.10g}"
    except ValueError:
        return False
