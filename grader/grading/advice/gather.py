"""This module asks each source of advice in turn, and puts the most useful first."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain, starmap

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
from grader.grading.advice.unset import find_unset
from grader.grading.advice.warnings import FILL, build_with_warnings
from grader.kinds.base import CaseOutcome

_MOST = 5


def gather_advice(context: AdviceContext) -> list[Advice]:
    """Return the advice on a program, the most useful first."""
    if not context.files:
        return []
    filled, warnings = build_with_warnings(context)
    slips = find_slips(context, warnings)
    decisive = [each for each in slips if each.replaces]
    unset = find_unset(context, filled, warnings) if filled and not decisive else []
    texts = [each for failed in context.failures[:1] for each in find_printed_text(context, failed)]
    # With a variable that can hold anything, any edit could pass by chance.
    is_steadied = bool(unset and filled and FILL in filled.language.last_flags)
    wants_fix = (
        not decisive and (is_steadied or not unset) and is_worth_a_search(context, is_steadied)
    )
    fixes, stops = _from_runs(
        replace(context, runner=filled) if filled and is_steadied else context, wants_fix
    )
    # A slip says more than an edit of its line does.
    lines = {each.location for each in fixes}
    confirmed = [each for each in (*slips, *unset) if each.location in lines]
    by_line: dict[str, Advice] = {}
    for each in (*decisive, *confirmed, *fixes, *slips, *unset):
        by_line.setdefault(each.location, each)
    told = {each.location for each in (*decisive, *slips)}
    rest = (each for each in (*stops, *texts) if each.location not in told)
    return [*by_line.values(), *rest][:_MOST]


def _from_runs(context: AdviceContext, wants_fix: bool) -> tuple[list[Advice], list[Advice]]:
    """Return the advice on an edit that fixes the program, and that on how it ended."""
    failures, probe_type = context.failures, PROBES.get(context.language.grammar)
    runaway = next((each for each in failures if each.result.verdict in RUNAWAY), None)
    crashed = next((each for each in failures if fault_of(context, each)), None)
    wants_values = crashed and probe_type and probe_type.sees_values
    probe: Probe | None = None
    if probe_type and (wants_fix or runaway or wants_values):
        sites = {file: sites_of(file) for file in context.files.values()}
        edits = in_order(chain(*starmap(edits_in, sites.items()))) if wants_fix else []
        with suppress(Unrunnable):
            probe = probe_type(context, list(chain(*sites.values())), edits)
    traces: dict[str, Trace] = {}

    def trace_of(failed: CaseOutcome) -> Trace:
        if probe and failed.case.name not in traces:
            traces[failed.case.name] = probe.watch(failed.case)
        return traces.get(failed.case.name, Trace())

    fixes = Search(probe, trace_of(failures[0])).advice() if probe and wants_fix else []
    stops = find_endless_loop(context, runaway, trace_of(runaway)) if runaway else []
    if crashed:
        stops += describe_crash(context, crashed, trace_of(crashed) if wants_values else Trace())
    return fixes, stops
