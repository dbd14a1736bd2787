"""This module asks each source of advice in turn, and puts the most useful first."""

from contextlib import suppress

from grader.core.advice import Advice
from grader.core.errors import Unrunnable
from grader.grading.advice.context import AdviceContext
from grader.grading.advice.edits import edits_in, in_order
from grader.grading.advice.printed_text import find_printed_text
from grader.grading.advice.probe import Probe, Trace
from grader.grading.advice.probes import PROBES
from grader.grading.advice.search import Search, is_worth_a_search
from grader.grading.advice.sites import sites_of
from grader.grading.advice.slips import find_slips
from grader.grading.advice.stopped import RUNAWAY, describe_crash, fault_of, find_endless_loop
from grader.grading.advice.structure import structural_edits
from grader.grading.advice.unset import find_unset
from grader.grading.advice.warnings import build_with_warnings
from grader.kinds.base import CaseOutcome

_MOST = 5


def gather(context: AdviceContext) -> list[Advice]:
    """Return the advice on a program, with at most one remark on each line."""
    if not context.files:
        return []
    filled, warnings = build_with_warnings(context)
    slips = find_slips(context, warnings)
    decisive = [each for each in slips if each.replaces]
    if filled and not decisive:
        unset = find_unset(context, filled, warnings)
        decisive, slips = [e for e in unset if e.cases], slips + [e for e in unset if not e.cases]
    texts = [each for failed in context.failures[:1] for each in find_printed_text(context, failed)]
    fixes, stops = _from_runs(context, wants_fix=not decisive and is_worth_a_search(context))
    # A slip says more than an edit of its line does.
    lines = {each.location for each in fixes}
    confirmed = [each for each in slips if each.location in lines]
    by_line: dict[str, Advice] = {}
    for each in (*decisive, *confirmed, *fixes, *slips, *stops, *texts):
        by_line.setdefault(each.location, each)
    return list(by_line.values())[:_MOST]


def _from_runs(context: AdviceContext, wants_fix: bool) -> tuple[list[Advice], list[Advice]]:
    """Return the advice on an edit that fixes the program, and that on how it ended."""
    failures, probe_type = context.failures, PROBES.get(context.language.grammar)
    runaway = next((each for each in failures if each.result.verdict in RUNAWAY), None)
    crashed = next((each for each in failures if fault_of(context, each)), None)
    sites = {path: sites_of(file) for path, file in context.files.items()} if failures else {}
    edits = in_order(
        edit
        for path, own in (sites.items() if wants_fix else ())
        for make in (edits_in, structural_edits)
        for edit in make(context.files[path], own)
    )
    wants_values = crashed and probe_type and probe_type.sees_values
    probe: Probe | None = None
    if probe_type and (edits or runaway or wants_values):
        with suppress(Unrunnable):
            probe = probe_type(context, [site for own in sites.values() for site in own], edits)
    traces: dict[str, Trace] = {}

    def trace_of(failed: CaseOutcome) -> Trace:
        if probe and failed.case.name not in traces:
            traces[failed.case.name] = probe.watch(failed.case)
        return traces.get(failed.case.name, Trace())

    fixes = Search(probe, edits, trace_of(failures[0])).advice() if probe and edits else []
    stops = find_endless_loop(context, runaway, trace_of(runaway)) if runaway else []
    if crashed:
        stops += describe_crash(context, crashed, trace_of(crashed) if wants_values else Trace())
    return fixes, stops
