"""What a reference's run adds to a case."""

from msgspec.structs import replace

from grader.core.errors import UserError
from grader.core.model import Case
from grader.core.text import quote
from grader.kinds.call.driver import read_report
from grader.kinds.call.values import is_literal, literal
from grader.sandbox.protocol import Run


def without_checker(case: Case) -> Case:
    """A checker needs the answer before it can be asked, and allows others than the stated one."""
    if not case.checker:
        return case
    files = tuple((name, None) for name, _ in case.output_files)
    return replace(case, checker=None, stdout=None, output_files=files)


def with_answers(case: Case, run: Run) -> Case:
    """Of a run that passes all that the case states."""
    if case.stdout is None and not case.is_conversation:
        case = replace(case, stdout=run.stdout, is_answered=True)
    files = tuple(
        (name, run.files[name] if due is None else due) for name, due in case.output_files
    )
    returned = read_report(run.files).value if case.call and not case.returns else None
    if returned and not is_literal(returned):
        raise UserError(
            f"for {quote(case.name)}, the reference returns more than plain data, "
            "which cannot be compared.",
            "Make the call give numbers, text, lists or the like, as in list(…) or str(…).",
            case.location,
            "" if case.hidden else literal(returned, 200),
        )
    # A function that is there to print need not be told off for returning something too.
    is_due = returned and returned.kind != "None"
    return replace(case, output_files=files, returns=returned if is_due else case.returns)
