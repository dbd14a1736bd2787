"""This module writes a suite with its answers filled in, so that it needs no staff solutions.

The exported suite has no reference and no generators, and only a record of the known mistakes.
"""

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
    packages_key,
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
from grader.judge.explain.signature import wrong_lines
from grader.kinds.base import kind_of
from grader.kinds.run_kind import run_kind_of
from grader.suite.load import FORMAT
from grader.suite.writing import CaseFiles, suite_text

_HEADING = "Written by grader export. Editing this file does not change the original suite."


def add_suite(bundle: Bundle, suite: Suite, cases: list[Case], assets: AssetCopier) -> None:
    """Add suite.yaml to the bundle, with only these cases of the suite and the files they need."""
    files = CaseFiles(f"{OWN_FOLDER}/cases")
    typical = _most_typical(cases)
    keys: Keys = {
        "format": FORMAT,
        "name": suite.name,
        "pack": RECORD,
        "program": typical.program if len({case.program for case in cases}) == 1 else "",
        "compare": compare_key(typical, assets),
        **_kind_keys(typical, assets).inherited,
        "limits": limits_key(suite.limits, Limits()),
        "languages": languages_key(suite.languages, assets),
        "packages": packages_key(suite.packages),
        "support": assets.support(suite.support),
        "starter": assets.starter(),
        "groups": groups_key(suite.groups, {case.group for case in cases}),
    }
    entries = [_case_keys(case, typical, suite.limits, assets, files) for case in cases]
    if not keys["program"]:
        for case, entry in zip(cases, entries, strict=True):
            entry.update(_without_empty({"program": case.program}))
    keys = _without_empty(keys) | ({} if suite.gives_advice else {"advice": False})
    bundle.add("suite.yaml", suite_text(keys, entries, [_HEADING]))
    bundle.files |= files.files
    named = (paths_named_in(each) - set(each.classpath) for each in suite.languages)
    if external := sorted({str(path) for paths in named for path in paths}):
        bundle.notes.append(f"The languages use {listing(external)}, which cannot be exported.")


def _most_typical(cases: list[Case]) -> Case:
    """Return a case that is judged in the most common way. Its settings go at the top."""

    def judging(case: Case) -> object:
        return case.compare, *((program.path, program.args) for program in case.grading_programs)

    typical = Counter(map(judging, cases)).most_common(1)[0][0]
    return next(case for case in cases if judging(case) == typical)


def _case_keys(
    case: Case, typical: Case, limits: Limits, assets: AssetCopier, files: CaseFiles
) -> Keys:
    keys = _without_empty(
        {
            "name": case.name,
            "group": case.group,
            "hidden": case.hidden,
            "hint": case.hint,
            "memcheck": case.memcheck,
            "limits": limits_key(case.limits, limits),
            "args": list(case.args),
            "files": files.named(case.name, case.files),
        }
    )
    kind_keys = _kind_keys(case, assets)
    keys |= kind_keys.own
    if case.points != 1:
        keys["points"] = round_points(case.points)
    inherited = _kind_keys(typical, assets).inherited
    for key in inherited | kind_keys.inherited:
        if kind_keys.inherited.get(key) != inherited.get(key):
            keys[key] = kind_keys.inherited.get(key, "")
    if not kind_of(case).runs_program:
        return keys
    if (compare := compare_key(case, assets)) != compare_key(typical, assets):
        keys["compare"] = compare
    if case.generated:
        numbered = enumerate(case.generated, 1)
        inputs = [
            _stream_keys(instance, f"{case.name} {number}", files, assets)
            for number, instance in numbered
        ]
        keys["generate"] = {"inputs": [item or OneLine() for item in inputs]}
    else:
        keys |= _stream_keys(case, case.name, files, assets)
    if case.stderr is not None:
        keys["stderr"] = decode(case.stderr)
    # A stated exit status keeps the loader from refusing a case that expects nothing else.
    kind = run_kind_of(case)
    expects_more = (kind and kind.is_interactive) or case.instances[0].stdout is not None
    if case.exit != 0 or not expects_more:
        keys["exit"] = "any" if case.exit is None else case.exit
    return keys


def _stream_keys(case: Case, name: str, files: CaseFiles, assets: AssetCopier) -> Keys:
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


def _without_empty(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value}


def record_mistakes(
    prepared: PreparedSuite, cases: list[Case], session: Session
) -> Iterator[RecordedMistake]:
    """Yield how each known mistake that has a hint fails the visible cases.

    A mistake that passes them all is left out, because its hint is about a hidden case.
    """
    suite = prepared.suite
    yield from suite.pack.mistakes if suite.pack else ()
    visible = [case for case in cases if not (case.hidden or case.is_manual)]
    for mistake in suite.mistakes:
        if not mistake.hint:
            continue
        run = partial(prepared.programs.result_of, mistake)
        own = [case for case in visible if prepared.programs.has_program(mistake, case.program)]
        results = session.pool.map(run, own)
        failed = [result for result in results if result.verdict is not Verdict.PASSED]
        if broken := next((result for result in failed if result.verdict is Verdict.ERROR), None):
            raise GraderFault(f"{mistake.program} cannot be run. {broken.findings[0].message}")
        if failed:
            yield RecordedMistake(
                mistake.hint,
                {result.name: result.signature for result in failed},
                {result.name: lines for result in failed if (lines := wrong_lines(result))},
            )
