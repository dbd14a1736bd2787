"""`grader verify` looks for flaws in a suite. It is for staff, and shows hidden cases."""

import itertools
from argparse import Namespace

from grader.cli.options import ON_TERMINAL
from grader.cli.status import Status
from grader.cli.terminal import Terminal, progress
from grader.commands.isolation import announce_isolation, hide_paths
from grader.commands.options import RunOptions
from grader.commands.suites import open_suite, require_listed
from grader.commands.verify.checks import Verifier
from grader.commands.verify.flaws import Check
from grader.commands.verify.mutation import MutantOutcome, Mutation
from grader.core.findings import HINTS
from grader.core.model import Case
from grader.core.text import count
from grader.grading.session import Session, open_session
from grader.report.failure import describe_run
from grader.report.snippets import case_entry
from grader.suite.load import find_suite

_MAX_FLAWS_IN_FULL = 3  # for each check; later flaws get one line


def run(options: Namespace) -> Status:
    """Run every check on the suite and print its flaws. With --mutate, also try mutants."""
    uncached = RunOptions(options.jobs, False, not options.no_isolation)
    suite = hide_paths(require_listed(open_suite(find_suite(options.suite), uncached)))
    terminal = Terminal()
    with open_session(options.jobs, confine=not options.no_isolation) as session:
        announce_isolation(suite, session, ON_TERMINAL)
        session.builder.packages.require_all(suite)  # With no reference, nothing else would.
        verifier = Verifier(suite, session)
        with progress("Verifying", len(verifier.steps)) as advance:
            checks = verifier.run(advance)
        terminal.line((suite.name, "strong"), f": {count(len(suite.cases), 'case')}")
        terminal.line()
        for check in checks:
            _show_check(terminal, check)
        flaws = sum(len(check.flaws) for check in checks)
        if options.mutate:
            terminal.line()
            _mutate(terminal, verifier, session)
    terminal.line()
    if flaws:
        terminal.line((f"The suite has {count(flaws, 'flaw')}.", "bad"))
        return Status.FAILED
    terminal.line(("No flaws were found in the suite.", "good"))
    return Status.OK


def _show_check(terminal: Terminal, check: Check) -> None:
    if check.flaws:
        terminal.line((f"✗ {check.title}", "bad"))
    elif check.summary:
        terminal.line((f"✓ {check.title}", "good"), f": {check.summary}")
    elif check.advice:
        terminal.line((f"\N{EN DASH} {check.title}", "quiet"))
    for number, (error, result) in enumerate(check.flaws):
        lines = str(error).split("\n")
        for line in lines if number < _MAX_FLAWS_IN_FULL else lines[:1]:
            terminal.line(f"  {line}")
        if result and number < _MAX_FLAWS_IN_FULL:
            findings = [finding for finding in result.findings if finding.kind not in HINTS]
            terminal.failure(describe_run(findings, result.evidence), indent="    ")
    for advice in check.advice:
        terminal.prose(advice, "warning", indent="  ")


def _mutate(terminal: Terminal, verifier: Verifier, session: Session) -> None:
    if not verifier.can_mutate:
        terminal.prose(
            "--mutate needs valid inputs and a reference solution that passes.", "warning"
        )
        return
    prepared = verifier.prepared
    mutations = [Mutation(prepared, each, session) for each in prepared.suite.references]
    if not (total := sum(len(mutation.mutants) for mutation in mutations)):
        terminal.prose(
            "--mutate found nothing to change. It changes operators and numbers in Python, "
            "C, C++, Java, JavaScript, Go and Rust.",
            "warning",
        )
        return
    with progress("Mutating", total) as advance:
        outcomes = [outcome for mutation in mutations for outcome in mutation.run(advance)]
    possible = sum(mutation.possible for mutation in mutations)
    built = [outcome for outcome in outcomes if outcome.builds]
    survivors = [outcome for outcome in built if not outcome.is_caught]
    caught = f"{len(built) - len(survivors)} of {count(len(built), 'small change')}"
    terminal.line(("Mutants", "strong"), f": the cases catch {caught} to the reference.")
    if len(built) < possible:
        unbuilt, untried = len(outcomes) - len(built), possible - len(outcomes)
        terminal.prose(
            f"Not counted: {unbuilt} that do not build, and {untried} not tried.", "quiet"
        )
    if survivors:
        _show_survivors(terminal, survivors, verifier.prepared.suite.cases)


def _show_survivors(
    terminal: Terminal, survivors: list[MutantOutcome], cases: tuple[Case, ...]
) -> None:
    terminal.prose(
        "No case catches the changes below. Some may be harmless, so they are not flaws."
    )
    taken = {case.name for case in cases}
    names = (name for n in itertools.count(1) if (name := f"found by mutation {n}") not in taken)
    entries: dict[Case, str] = {}
    for survivor in survivors:
        mutant, catching_case = survivor.mutant, survivor.catching_case
        terminal.line()
        terminal.line(f"  {mutant.location}")
        terminal.line("    ", (f"- {mutant.before.expandtabs(1)}", "bad"))
        terminal.line("    ", (f"+ {mutant.after.expandtabs(1)}", "good"))
        if catching_case:
            entries[catching_case] = entries.get(catching_case) or next(names)
            terminal.line(f'    The case "{entries[catching_case]}" would catch it.')
    terminal.line()
    if entries:
        terminal.line("To add these cases to the suite, paste this under cases:")
        generations = {case.name: case.generate for case in cases if case.generate}
        for case, name in entries.items():
            for line in case_entry(generations[case.name], case.stdin, name).split("\n"):
                terminal.line(line)
    elif any(case.generate for case in cases):
        terminal.prose("No generated input was found that catches any of these changes.")
    else:
        terminal.prose(
            "If you add a generated case, --mutate will search for inputs that catch them."
        )
