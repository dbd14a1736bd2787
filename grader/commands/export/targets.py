"""This module puts together the files for each target of `grader export`."""

from msgspec.structs import replace

from grader.commands.export import installing
from grader.commands.export.assets import AssetCopier
from grader.commands.export.autograder import add_autograder
from grader.commands.export.bundle import OWN_FOLDER, RECORD, Bundle
from grader.commands.export.destination import digest
from grader.commands.export.instructions import add_instructions
from grader.commands.export.requirements import unneeded_requirements
from grader.commands.export.round_trip import require_same_cases
from grader.commands.export.starter import add_editable_starter
from grader.commands.export.statement import add_statement
from grader.commands.export.suite_writer import add_suite, record_mistakes
from grader.commands.export.toolchains import add_toolchains
from grader.core.errors import FileLocation, UserError
from grader.core.model import Case, Suite
from grader.core.results import Withheld, round_points
from grader.grading.prepare import PreparedSuite, prepare_suite
from grader.grading.session import Session
from grader.suite.pack import encode_record

_PIPELINES = {"github": ".github/workflows/grader.yml", "gitlab": ".gitlab-ci.yml"}


def build_bundle(
    target: str, suite: Suite, url: str | None, session: Session
) -> tuple[Bundle, Withheld | None]:
    """Return the export for a target, and the count of hidden cases that it leaves out."""
    for_students = target != "gradescope"
    prepared = prepare_suite(suite, session, reveal_hidden=True)
    suite, bundle = prepared.suite, Bundle()
    cases = _visible_cases(suite) if for_students else list(suite.cases)
    assets = AssetCopier(suite, bundle, for_students)
    add_suite(bundle, suite, cases, assets)
    runners = [
        prepared.programs.runner(program) for case in cases for program in case.grading_programs
    ]
    unneeded = unneeded_requirements(suite, cases) if for_students else []
    install = installing.add_grader(bundle, url, unneeded)
    if for_students:  # Their programs run in the Python that has the grader.
        install = f"{install} {suite.packages.pip_arguments}".rstrip()
    if target != "student":
        languages = (*(runner.language for runner in runners), *suite.languages)
        python = add_toolchains(bundle, languages, suite.packages, session.builder.toolchains)
        if target in _PIPELINES:
            bundle.add_template(_PIPELINES[target], f"{target}.yml", install=install, python=python)
    if for_students:
        add_statement(bundle, suite, assets)
        add_instructions(bundle, cases, suite.packages)
        installing.add_install_script(bundle, url, unneeded, suite.packages)
        bundle.add(f"{OWN_FOLDER}/.gitattributes", b"* -text\n")  # Git must change no line ending.
        add_editable_starter(bundle, prepared)
    else:
        add_autograder(bundle, prepared, install)
    withheld = _add_record(bundle, prepared, cases, session)
    require_same_cases(bundle, cases)
    bundle.cases = len(cases)
    return bundle, withheld


def _visible_cases(suite: Suite) -> list[Case]:
    """Return the cases for a pack, without the generated inputs that hidden cases have too."""
    cases = [
        replace(case, generated=tuple(each for each in case.generated if not each.hidden))
        for case in suite.cases
        if not all(each.hidden for each in case.instances)
    ]
    if not cases:
        cause = "every case is hidden, so a pack would have nothing to check."
        raise UserError(cause, "Make at least one case visible.", FileLocation(suite.path))
    return cases


def _add_record(
    bundle: Bundle, prepared: PreparedSuite, cases: list[Case], session: Session
) -> Withheld | None:
    suite, kept = prepared.suite, {case.name for case in cases}
    points = [case.points for case in suite.cases if case.name not in kept]
    withheld = Withheld(len(points), round_points(sum(points))) if points else None
    withheld = withheld or (suite.pack.withheld if suite.pack else None)
    digests = {name: digest(content) for name, content in bundle.files.items()}
    mistakes = record_mistakes(prepared, cases, session)
    examples = {
        case.name: example
        for case in cases
        if not case.hidden and (example := prepared.programs.example(case))
    }
    bundle.add(RECORD, encode_record(withheld, mistakes, digests, examples))
    return withheld
