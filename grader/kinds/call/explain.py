"""This module explains why a call was not made, or what is wrong with its value."""

import difflib
from enum import StrEnum, auto
from unicodedata import normalize

from grader.core.encoding import encode
from grader.core.findings import Finding, FindingKind
from grader.core.model import Case, Comparison
from grader.core.text import common_prefix_length, count, cut_short, escape
from grader.judge.compare import compare
from grader.kinds.call.driver import CallReport
from grader.kinds.call.values import NUMBERS, Value, ValueDifference, literal
from grader.sandbox.protocol import Run

_GUARD = 'Move the code that is not part of a function under: if __name__ == "__main__":'
_KINDS = dict.fromkeys(NUMBERS, "a number") | {"str": "text", "bool": "True or False"}
_KINDS |= {"None": "None", "bytes": "bytes", "other": "an object of another type"}
_WIDTH = 100


class CallFinding(StrEnum):
    """The kinds of finding that only a call case can get."""

    ON_IMPORT = auto()
    MISSING_NAME = auto()
    NO_RETURN = auto()
    WRONG_TYPE = auto()
    PRINTED_NOT_RETURNED = auto()
    RETURNED_NOT_PRINTED = auto()


def explain_unfinished(report: CallReport, run: Run, has_other_cause: bool) -> list[Finding]:
    """Return the findings about a call that was never made, or never returned."""
    if report.stage == "missing":
        near = difflib.get_close_matches(report.name, report.known, n=1)
        near += [name for name in report.known if name.lower() == report.name.lower()]
        advice = "Define it at the top level of your file, with no indentation."
        advice = f"You have {near[0]}: the name must be just as in the task." if near else advice
        message = f"Your program has no {report.name} to call. {advice}"
        return [Finding(CallFinding.MISSING_NAME, message[:500], f"no {report.name[:60]}")]
    if report.stage == "reading":
        location = cut_short("{}, line {}".format(*report.location), _WIDTH)
        message = (
            f"At {location}, your file asks for input as soon as it is imported, "
            "so no call was made."
        )
        summary = "asking for input when imported"
        return [Finding(CallFinding.ON_IMPORT, f"{message} {_GUARD}", summary, location)]
    if report.stage == "importing" and has_other_cause:
        message = "That happened while your file was being imported, so no call was made."
        return [Finding(CallFinding.ON_IMPORT, f"{message} {_GUARD}", "code that runs on import")]
    if report.stage == "importing":
        message = "Your file ends the program as soon as it is imported, so no call was made."
        return [Finding(CallFinding.ON_IMPORT, f"{message} {_GUARD}", "an exit on import")]
    if has_other_cause:
        return []
    message = (
        f"The call never returned: it ended the program, with exit status {run.status}. "
        "Leave a function with return, not with exit()."
    )
    return [Finding(FindingKind.CRASH, message, "an exit in place of a return")]


def explain_value(expected: Value, value: Value, found: ValueDifference, run: Run) -> list[Finding]:
    """Return the findings about a call that returned the wrong value."""
    wanted, given = literal(expected, _WIDTH), literal(value, _WIDTH)
    if value.kind == "None" and _is_printed(expected, run.stdout, Comparison()):
        message = f"You print {wanted}, but the function must return it. Use return, not print."
        return [Finding(CallFinding.PRINTED_NOT_RETURNED, message, "a value printed, not returned")]
    if value.kind == "None":
        message = (
            f"The call returns None, but {wanted} is expected. "
            "A function returns None when it ends without reaching a return with a value."
        )
        return [Finding(CallFinding.NO_RETURN, message, "no value returned")]
    message = f"The call returns {given}, but {wanted} is expected."
    one, other = found.expected, found.actual
    there = f"At {cut_short(found.path, _WIDTH)}, it has" if found.path else "That is"
    if _kind(one) != _kind(other):
        message += f" {there} {_kind(other)}, not {_kind(one)}."
        return [Finding(CallFinding.WRONG_TYPE, message, f"{_kind(other)} instead of {_kind(one)}")]
    if len(one.items) != len(other.items):
        message += f" {there} {count(len(other.items), 'item')}, not {len(one.items):,}."
    elif found.path:
        message += f" {there} {literal(other, _WIDTH)}, not {literal(one, _WIDTH)}."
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
    if _kind(one) == "a number" and _is_rounding(one.text, other.text):
        return [
            Finding(
                FindingKind.NUMBER_FORMAT, f"{message} They differ only by rounding.", "rounding"
            )
        ]
    return [Finding(FindingKind.WRONG_VALUE, message)]


def returned_for_printed(case: Case, run: Run, value: Value) -> Finding | None:
    """Return a finding if the call printed nothing, and returned the text that it should print."""
    if run.stdout.strip() or not _is_printed(value, case.stdout, case.compare):
        return None
    message = "The call returns the right text, but the function must print it."
    return Finding(CallFinding.RETURNED_NOT_PRINTED, message, "text returned, not printed")


def _is_printed(value: Value, output: bytes | None, comparison: Comparison) -> bool:
    text = escape(value.text, keep="\n\t") if value.kind == "str" else escape(literal(value))
    return bool(output and output.strip() and not compare(output, encode(text), comparison))


def _kind(value: Value) -> str:
    return _KINDS.get(value.kind, f"a {value.kind[:20]}")


def _is_rounding(expected: str, actual: str) -> bool:
    try:
        return "." in expected + actual and f"{float(expected):.10g}" == f"{float(actual):.10g}"
    except ValueError:
        return False
