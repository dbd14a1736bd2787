"""Reading an export back, since it must give the verdicts of the suite that it came from."""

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

_SIMPLER = "Have it expect something shorter or simpler."


def require_same_cases(bundle: Bundle, cases: list[Case]) -> None:
    with scratch_folder() as folder:
        write_files(bundle, folder / "copy")  # The scratch folder itself is locked.
        try:
            copies = load_suite(folder / "copy" / "suite.yaml").cases
        except UserError as error:
            cause = f"the suite cannot be exported, as the copy would not load: {error.cause}"
            raise UserError(cause, _SIMPLER, FileLocation(cases[0].location.path)) from None
    for case, copy in zip(cases, copies, strict=True):
        for one, other in zip(case.instances, copy.instances, strict=True):
            if _comparable(one) != _comparable(other):
                cause = f"the case {quote(case.name)} cannot be exported as it is."
                raise UserError(cause, _SIMPLER, case.location)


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
        repeat=0,
        is_answered=False,
        generate=None,
    )
