"""This module applies the rules of groups to a score: `needs` and `all_or_nothing`."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from grader.core.findings import Finding, FindingKind
from grader.core.model import Case, Suite
from grader.core.results import CaseResult, Verdict
from grader.core.text import quote


def cases_by_dependency(suite: Suite) -> Iterator[list[Case]]:
    """Yield the cases in batches. Each batch needs only the groups of earlier batches."""
    depth: dict[str | None, int] = {None: 0}
    for group in suite.groups:
        depth[group.name] = max((depth[needed] + 1 for needed in group.needs), default=0)
    for level in range(max(depth.values()) + 1):
        yield [case for case in suite.cases if depth[case.group] == level]


def blocked_groups(suite: Suite, results: Iterable[CaseResult]) -> dict[str | None, str]:
    """Return the groups that must be skipped, each with the reason to show."""
    failed = _failed_groups(results)
    blocked: dict[str | None, str] = {}
    for group in suite.groups:
        for needed in group.needs:
            if needed in blocked or needed in failed:
                reason = f"The group {quote(group.name)} is skipped until every case of"
                blocked.setdefault(group.name, f"{reason} {quote(needed)} passes.")
    return blocked


def final_results(suite: Suite, by_name: Mapping[str, CaseResult]) -> tuple[CaseResult, ...]:
    """Return the results in the suite's order. A failed all-or-nothing group gets no points."""
    all_or_nothing = {group.name for group in suite.groups if group.all_or_nothing}
    forfeited = all_or_nothing & _failed_groups(by_name.values())
    results = [by_name[case.name] for case in suite.cases]
    return tuple(_forfeit(result) if result.group in forfeited else result for result in results)


def _failed_groups(results: Iterable[CaseResult]) -> set[str | None]:
    return {result.group for result in results if result.verdict.is_failure}


def _forfeit(result: CaseResult) -> CaseResult:
    if result.verdict is not Verdict.PASSED:
        return result
    reason = f"The group {quote(result.group or '')} gives points only when all its cases pass."
    return replace(
        result, score=0, findings=(Finding(FindingKind.ALL_OR_NOTHING, reason), *result.findings)
    )
