"""A Kattis problem package, in the legacy format or a later one."""

from grader.commands.importers.draft import Draft
from grader.commands.importers.kattis import cases, programs, timing, validators
from grader.commands.importers.kattis.package import CONFIG, Package
from grader.commands.importers.tree import TOP, Name, SourceTree
from grader.commands.options import ProgressReporter, RunOptions
from grader.suite.pack import STATEMENT_FOLDER, is_for_students

__all__ = ["CONFIG", "is_package", "read"]
_STATEMENTS = ("statement", "problem_statement")


def is_package(tree: SourceTree) -> bool:
    has_the_layout = all(tree.is_folder(Name(name)) for name in ("data/secret", "submissions"))
    return tree.is_file(Name(CONFIG)) or has_the_layout


def read(tree: SourceTree, running: RunOptions, reporter: ProgressReporter) -> Draft:
    package = Package(tree)
    validator = validators.carry(package)
    cases.carry(package, validator)
    accepted = programs.carry(package)
    _carry_statement(package)
    timing.settle(package, accepted, running, reporter)
    _name_the_rest(package)
    return package.draft


def _carry_statement(package: Package) -> None:
    for folder in map(Name, _STATEMENTS):
        for name in package.tree.under(folder):
            if is_for_students(name):
                package.copy(name, STATEMENT_FOLDER / name.relative_to(folder))


def _name_the_rest(package: Package) -> None:
    tree, draft = package.tree, package.draft
    checks = [
        name
        for name in tree.children(TOP)
        if name.name.startswith("input_") and "valid" in name.name
    ]
    draft.leave_out(
        (f"{name}/" for name in checks),
        "ours exit with 0 on a fair input, not 42. Adapt one as validator, and failing inputs "
        "are made smaller",
    )
    package.seen.update(file for name in checks for file in tree.under(name))

    def unseen(name: Name) -> list[str]:
        files = list(tree.under(name))
        if package.seen.isdisjoint(files):
            return [f"{name}{'/' * tree.is_folder(name)}"] if files else []
        return [each for child in tree.children(name) for each in unseen(child)]

    draft.leave_out(unseen(TOP), "not used in grading here")
    draft.omit(
        "Kattis's large stack: programs get this machine's usual one, often 8 MB, which matters "
        "to deep recursion."
    )
