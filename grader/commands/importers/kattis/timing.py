"""This module sets an imported suite's limits, timing the accepted submissions where needed."""

import math

from grader.commands.importers.kattis.package import Package
from grader.commands.importers.kattis.settings import Setting
from grader.commands.importers.tree import Name
from grader.commands.isolation import announce_isolation, hide_paths
from grader.commands.options import ProgressReporter, RunOptions, session_from_options
from grader.core.results import Grade, Verdict
from grader.core.text import quote
from grader.core.yaml_writer import OneLine
from grader.grading.pipeline import grade_submission
from grader.grading.prepare import prepare_suite
from grader.submissions.single import one_submission

_SECONDS_TO_MEASURE = 30
_MEMORY_MB = 1024  # The format leaves it to the judge, and this is Kattis's.


def set_limits(
    package: Package, accepted: list[str], options: RunOptions, reporter: ProgressReporter
) -> None:
    """Set the limits, and make the quickest accepted submission the reference."""
    draft, given = package.draft, package.config.at("limits")
    stated = (given.at("time_limit") or package.settings(Name(".timelimit"))).number(0)
    limits = OneLine(time=f"{stated or _SECONDS_TO_MEASURE:g}s")
    memory = given.at("memory").number(_MEMORY_MB)
    # Kattis lets the stack take all of the memory. A suite may give it at most 1 GB.
    limits["memory"], limits["stack"] = f"{memory:g}MB", f"{max(1, min(memory, 1024)):g}MB"
    for key, kattis_key, unit in (("output", "output", "MB"), ("build", "compilation_time", "s")):
        if given.at(kattis_key):
            limits[key] = f"{given.at(kattis_key).number(0):g}{unit}"
    draft.keys["limits"] = limits
    factor, step = _margin(package, given)
    times = _slowest_cases(package, accepted, options, reporter) if accepted else {}
    if times:
        draft.keys["reference"] = min(times, key=times.__getitem__)
    if stated:
        return
    if not times:
        del limits["time"]
        draft.omit("The time limit: none is stated, and no accepted submission passed here.")
        return
    slowest = max(times.values())
    limits["time"] = f"{max(1, math.ceil(slowest * factor / step) * step):g}s"
    draft.remarks.append(
        f"The time limit is {limits['time']}: {factor:g} times the {slowest:.2f}s that the slowest "
        "accepted submission took on this machine, rounded up."
    )


def _margin(package: Package, limits: Setting) -> tuple[float, float]:
    if package.is_legacy:
        return limits.at("time_multiplier").number(5), 1
    factor = limits.at("time_multipliers").at("ac_to_time_limit").number(2)
    return factor, limits.at("time_resolution").number(1)


def _slowest_cases(
    package: Package, accepted: list[str], options: RunOptions, reporter: ProgressReporter
) -> dict[str, float]:
    """Return the time of the slowest case for each accepted submission that passes.

    The submissions run one at a time, so that none slows another.
    """
    times = {}
    with package.draft.loaded() as suite, session_from_options(options, reporter) as session:
        suite = hide_paths(suite, package.tree.root)
        announce_isolation(suite, session, reporter, required=options.confine)
        prepared = prepare_suite(suite, session, reveal_hidden=True)
        with reporter.progress("Timing the accepted submissions", len(accepted)) as advance:
            for path in accepted:
                submission = one_submission(suite.path.parent / path)
                grade = grade_submission(prepared, submission, session)
                if warning := _first_failure(grade):
                    package.draft.omit(f"{path} as a right solution: {warning}")
                else:
                    times[path] = max(case.time or 0 for case in grade.cases)
                advance()
    return times


def _first_failure(grade: Grade) -> str:
    for case in grade.cases:
        if case.verdict is not Verdict.PASSED:
            reason = case.findings[0].message if case.findings else ""
            return grade.problem or f"{quote(case.name)} is {case.verdict.label} here. {reason}"
    return ""
