"""`grader doctor`: tries each language and each limit for real."""

from argparse import Namespace
from functools import partial

from grader import __version__
from grader.cli.status import Status
from grader.cli.terminal import Terminal, progress
from grader.languages import built_in
from grader.model import Language
from grader.pipeline import Machine, open_machine, try_language
from grader.report import wording
from grader.sandbox.pool import ISOLATION
from grader.sandbox.probes import try_limits
from grader.text import first_sentence


def run(_options: Namespace) -> Status:
    languages = list(built_in().values())
    with open_machine() as machine, progress("Trying languages", len(languages)) as advance:
        outcomes = []
        for outcome in machine.submission_threads.map(partial(_try, machine), languages):
            outcomes.append(outcome)
            advance()
        limits = try_limits(machine.sandbox)
    terminal = Terminal()
    terminal.line(f"grader {__version__}")
    terminal.line()
    terminal.line(("Languages", "strong"))
    for language, (works, detail) in zip(languages, outcomes, strict=True):
        state = ("✓ works  ", "good") if works else ("✗ missing", "bad")
        terminal.line(f"  {language.title:<11} ", state, f"  {detail}")
    terminal.line()
    terminal.line(("Protections", "strong"))
    for name, holds in limits.items():
        terminal.line(f"  {name:<14} ", ("✓ holds", "good") if holds else ("✗ fails", "bad"))
    terminal.line(f"  {'Isolation':<14} ", (f"✗ {ISOLATION}", "warning"))
    terminal.prose(wording.UNCONFINED, indent="  ")
    return Status.OK


def _try(machine: Machine, language: Language) -> tuple[bool, str]:
    if complaint := try_language(language, machine):
        return False, f"{first_sentence(complaint)}."
    return True, machine.builder.toolchains.resolve(language, language.build or language.run)[0]
