"""A suite with its answers filled in, so that it needs no reference, generator or mistake."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from grader.commands.export.assets import AssetCopier
from grader.commands.export.bundle import OWN_FOLDER, RECORD, Bundle
from grader.commands.export.settings import (
    compare_key,
    groups_key,
    languages_key,
    limits_key,
)
from grader.core.encoding import decode
from grader.core.errors import GraderFault
from grader.core.languages.commands import paths_named_in
from grader.core.model import Case, Limits, RecordedMistake, Suite
from grader.core.results import Verdict, round_points
from grader.core.text import listing
from grader.core.yaml_writer import Keys, OneLine
from grader.grading.prepare import PreparedSuite
from grader.grading.session import Session
from grader.kinds.base import kind_of
from grader.kinds.run_kind import run_kind_of
from grader.suite.load import FORMAT
from grader.suite.writing import CaseFiles, suite_text

_HEADING = "Written by grader export. A change here does not change the suite that it came from."


def add_suite(bundle: Bundle, suite: Suite, cases: list[Case], assets: AssetCopier) -> None:
    """`cases` are those of `suite` that go in."""
    files = CaseFiles(f"{OWN_FOLDER}/cases")
    usual = _most_usual(cases)
    keys: Keys = {
        "format": FORMAT,
        "name": suite.name,
        "pack": RECORD,
        "compare": compare_key(usual, assets),
        **_kind_keys(usual, assets).inherited,
        "limits": limits_key(suite.limits, Limits()),
        "languages": languages_key(suite.languages, assets),
        "support": assets.support(suite.support),
        "groups": groups_key(suite.groups, {case.group for case in cases}),
    }
    entries = [_case_keys(case, usual, suite.limits, assets, files) for case in cases]
    bundle.add("suite.yaml", suite_text(_stated(keys), entries, [_HEADING]))
    bundle.files |= files.files
    if named := sorted({str(path) for each in suite.languages for path in paths_named_in(each)}):
        bundle.notes.append(f"The languages use {listing(named)}, which cannot go along.")


def _most_usual(cases: list[Case]) -> Case:
    def judging(case: Case) -> object:
        return case.compare, *((each.path, each.args) for each in case.grading_programs)

    usual = Counter(map(judging, cases)).most_common(1)[0][0]
    return next(case for case in cases if judging(case) == usual)


def _case_keys(
    case: Case, usual: Case, limits: Limits, assets: AssetCopier, files: CaseFiles
) -> Keys:
    keys = _stated(
        {
            "name": case.name,
            "group": case.group,
            "hidden": case.hidden,
            "hint": case.hint,
            "limits": limits_key(case.limits, limits),
            "args": list(case.args),
            "files": files.named(case.name, case.files),
        }
    )
    of_kind = _kind_keys(case, assets)
    keys |= of_kind.own
    if case.points != 1:
        keys["points"] = round_points(case.points)
    inherited = _kind_keys(usual, assets).inherited
    for key in inherited | of_kind.inherited:
        if of_kind.inherited.get(key) != inherited.get(key):
            keys[key] = of_kind.inherited.get(key, "")
    if not kind_of(case).runs_program:
        return keys
    if (compare := compare_key(case, assets)) != compare_key(usual, assets):
        keys["compare"] = compare
    if case.generated:
        numbered = enumerate(case.generated, 1)
        inputs = [
            _streams(each, f"{case.name} {number}", files, assets) for number, each in numbered
        ]
        keys["generate"] = {"inputs": [each or OneLine() for each in inputs]}
    else:
        keys |= _streams(case, case.name, files, assets)
    if case.stderr is not None:
        keys["stderr"] = decode(case.stderr)
    # A stated exit status keeps the loader from refusing a case that expects nothing else.
    kind = run_kind_of(case)
    expects_more = (kind and kind.is_interactive) or case.instances[0].stdout is not None
    if case.exit != 0 or not expects_more:
        keys["exit"] = "any" if case.exit is None else case.exit
    return keys


def _streams(case: Case, name: str, files: CaseFiles, assets: AssetCopier) -> Keys:
    keys = files.streams(name, case.stdin, case.stdout)
    known = [(file, content) for file, content in case.output_files if content is not None]
    if case.output_files:
        names = [file for file, _ in case.output_files]
        keys["output_files"] = files.named(f"{name} expected", known) if known else names
    return keys | _kind_keys(case, assets).per_input


class _KindKeys(NamedTuple):
    """These are the keys that a case's kind writes, sorted by where they may stand."""

    own: Keys
    inherited: Keys
    per_input: Keys


def _kind_keys(case: Case, assets: AssetCopier) -> _KindKeys:
    kind = kind_of(case)
    keys = kind.dump(assets.program)
    inherited = {key: keys.pop(key) for key in kind.keys.inherited if key in keys}
    per_input = {key: keys.pop(key) for key in kind.keys.per_input if key in keys}
    return _KindKeys(keys, inherited, per_input)


def _stated(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value}


def record_mistakes(prepared: PreparedSuite, session: Session) -> Iterator[RecordedMistake]:
    """On the visible cases alone. The hint of one that passes them all is about a hidden case."""
    suite = prepared.suite
    yield from suite.pack.mistakes if suite.pack else ()
    visible = [case for case in suite.cases if not case.hidden]
    for mistake in (each for each in suite.mistakes if each.hint):
        run = partial(prepared.programs.result_of, mistake)
        results = session.pool.map(run, visible)
        failed = [each for each in results if each.verdict is not Verdict.PASSED]
        if broken := next((each for each in failed if each.verdict is Verdict.ERROR), None):
            raise GraderFault(f"{mistake.program} cannot be run. {broken.findings[0].message}")
        if failed:
            yield RecordedMistake(mistake.hint, {each.name: each.signature for each in failed})
