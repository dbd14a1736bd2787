"""Reading an export back, since it must give the verdicts of the suite that it came from."""

from grader.commands.export.bundle import Bundle
from grader.commands.export.destination import write_files
from grader.core.errors import FileLocation, UserError
from grader.core.model import Case, Comparison, SuiteProgram
from grader.core.results import round_points
from grader.core.text import quote
from grader.kinds.call.values import compare_values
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
            if _essence(one) != _essence(other) or not _returns_alike(one, other):
                cause = f"the case {quote(case.name)} cannot be exported as it is."
                raise UserError(cause, _SIMPLER, case.location)


def _essence(case: Case) -> object:
    given = (
        case.name,
        case.group,
        round_points(case.points),
        case.hidden,
        case.args,
        case.stdin,
        case.files,
    )
    due = case.stdout, case.stderr, case.exit, case.output_files, case.dialogue, case.call
    return given, due, case.compare, case.limits, _called(case.checker), _called(case.interactor)


def _called(program: SuiteProgram | None) -> object:
    return program and (program.path.name, program.args, program.terminal)


def _returns_alike(one: Case, other: Case) -> bool:
    if one.returns and other.returns:
        return compare_values(one.returns, other.returns, Comparison()) is None
    return one.returns == other.returns
