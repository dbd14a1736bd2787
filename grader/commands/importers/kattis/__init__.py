"""This package imports a Kattis problem package, in the legacy format or a later one."""

from grader.commands.importers.draft import Draft
from grader.commands.importers.kattis import cases, programs, timing, validators
from grader.commands.importers.kattis.package import CONFIG, Package
from grader.commands.importers.tree import TOP, Name, SourceTree
from grader.commands.options import ProgressReporter, RunOptions
from grader.core.model import TOOL_LIMITS
from grader.core.text import count, listing, size
from grader.suite.pack import STATEMENT_FOLDER, is_for_students

__all__ = ["CONFIG", "is_package", "read"]
_STATEMENTS = ("statement", "problem_statement")


def is_package(tree: SourceTree) -> bool:
    """Return True if the tree has a problem.yaml, or the folders of a Kattis package."""
    has_the_layout = all(tree.is_folder(Name(name)) for name in ("data/secret", "submissions"))
    return tree.is_file(Name(CONFIG)) or has_the_layout


def read(tree: SourceTree, options: RunOptions, reporter: ProgressReporter) -> Draft:
    """Import the package. This runs its accepted submissions, to time them."""
    package = Package(tree)
    validator = validators.import_validator(package)
    cases.import_cases(package, validator)
    accepted = programs.import_programs(package)
    _import_statement(package)
    timing.set_limits(package, accepted, options, reporter)
    _report_unused_keys(package)
    _report_unused_files(package)
    return package.draft


def _import_statement(package: Package) -> None:
    for folder in map(Name, _STATEMENTS):
        for name in package.tree.under(folder):
            if is_for_students(name):
                package.copy(name, STATEMENT_FOLDER / name.relative_to(folder))


def _report_unused_keys(package: Package) -> None:
    for_validators = (
        f"here a checker or an interactor always gets {count(TOOL_LIMITS.time, 'second')}, "
        f"{size(TOOL_LIMITS.memory)} of memory and {size(TOOL_LIMITS.output)} of output"
    )
    by_reason: dict[str, list[str]] = {}
    for key, files in package.unread_keys().items():
        reason = f"stated in {listing(map(str, files), most=3)}, and not used here"
        is_for_validators = key.startswith("limits.validation_")
        by_reason.setdefault(for_validators if is_for_validators else reason, []).append(key)
    for reason, keys in by_reason.items():
        package.draft.leave_out(keys, reason)


def _report_unused_files(package: Package) -> None:
    tree, draft = package.tree, package.draft
    input_validators = [
        name
        for name in tree.children(TOP)
        if name.name.startswith("input_") and "valid" in name.name
    ]
    draft.leave_out(
        (f"{name}/" for name in input_validators),
        "an input validator here exits with 0 on a valid input, not 42. Adapt one and set it as "
        "validator, so that the grader can make failing inputs smaller",
    )
    package.seen.update(file for name in input_validators for file in tree.under(name))

    def unseen(name: Name) -> list[str]:
        files = list(tree.under(name))
        if package.seen.isdisjoint(files):
            shown = f"{name}/" if tree.is_folder(name) else str(name)
            return [shown] if files else []
        return [path for child in tree.children(name) for path in unseen(child)]

    draft.leave_out(unseen(TOP), "not used in grading here")
