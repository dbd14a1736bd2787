"""This module loads an export again, to check that it has the same cases as the original suite."""

from msgspec.structs import replace

from grader.commands.export.bundle import Bundle
from grader.commands.export.destination import write_files
from grader.core.errors import FileLocation, UserError
from grader.core.model import Case
from grader.core.results import round_points
from grader.core.text import quote
from grader.kinds.base import kind_of
from grader.sandbox.scratch import scratch_folder
from grader.suite.load import load_suite

_SIMPLIFY = "Make the case's expected result shorter or simpler."


def require_same_cases(bundle: Bundle, cases: list[Case]) -> None:
    """Raise a `UserError` unless the bundle's suite loads, and gives these same cases."""
    with scratch_folder() as folder:
        write_files(bundle, folder / "copy")  # The scratch folder itself is already locked.
        try:
            copies = load_suite(folder / "copy" / "suite.yaml").cases
        except UserError as error:
            cause = f"the suite cannot be exported, as the copy would not load: {error.cause}"
            raise UserError(cause, _SIMPLIFY, FileLocation(cases[0].location.path)) from None
    for case, copy in zip(cases, copies, strict=True):
        for original, exported in zip(case.instances, copy.instances, strict=True):
            if _comparable(replace(original, hidden=case.hidden)) != _comparable(exported):
                cause = f"the case {quote(case.name)} cannot be exported as it is."
                raise UserError(cause, _SIMPLIFY, case.location)


def _comparable(case: Case) -> Case:
    """Return the case without what an export may change: paths, hints and what made its inputs.

    Every other field is compared, so one that the export forgets is noticed.
    """
    kind = kind_of(case)
    return replace(
        case,
        location=None,
        kind=(type(kind), kind.dump(lambda program: program.path.name)),
        checker=case.checker and (case.checker.path.name, case.checker.args),
        points=round_points(case.points),
        hint="",
        input_validator=None,
        reference=None,
        repeat=0,
        answer_digest="",
        is_answered=False,
        generate=None,
    )
