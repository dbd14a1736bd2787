"""`grader doctor`: tries each language, protection and limit for real."""

from argparse import Namespace
from functools import partial

from grader import __version__
from grader.cli.status import Status
from grader.cli.terminal import Terminal, progress
from grader.commands.doctor import try_language
from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.text import first_sentence, listing
from grader.grading.isolation_probes import ends_detached_processes, try_isolation, try_limits
from grader.grading.session import Session, open_session
from grader.report import wording
from grader.sandbox.protocol import Mechanisms


def run(_options: Namespace) -> Status:
    languages = list(built_in().values())
    with open_session() as session, progress("Trying languages", len(languages)) as advance:
        outcomes = []
        for outcome in session.pool.map(partial(_try, session), languages):
            outcomes.append(outcome)
            advance()
        isolation, limits = try_isolation(session.sandbox), try_limits(session.sandbox)
        protections = {
            name: each not in isolation.missing for each, (name, _) in wording.PROTECTIONS.items()
        }
        protections["Leftover processes"] = ends_detached_processes(session.sandbox)
    terminal = Terminal()
    terminal.line(f"grader {__version__}")
    terminal.line()
    terminal.line(("Languages", "strong"))
    for language, (works, detail) in zip(languages, outcomes, strict=True):
        state = ("✓ works  ", "good") if works else ("✗ missing", "bad")
        terminal.line(f"  {language.title:<11} ", state, f"  {detail}")
    _show_trials(terminal, "Limits", limits)
    _show_trials(terminal, "Protections", protections)
    terminal.line()
    tone = "warning" if isolation.missing else "good"
    terminal.line(("Isolation: ", "strong"), (isolation.level, tone))
    terminal.prose(wording.exposure(isolation), indent="  ")
    terminal.prose(_describe(session.sandbox.mechanisms), indent="  ")
    return Status.OK


def _show_trials(terminal: Terminal, title: str, trials: dict[str, bool]) -> None:
    terminal.line()
    terminal.line((title, "strong"))
    for name, holds in trials.items():
        terminal.line(f"  {name:<20} ", ("✓ holds", "good") if holds else ("✗ fails", "bad"))


def _describe(mechanisms: Mechanisms) -> str:
    means = {
        "namespaces": mechanisms.namespaces,
        "Landlock": mechanisms.landlock,
        "seccomp": mechanisms.seccomp,
    }
    used = listing(name for name in means if means[name])
    absent = listing(name for name in means if not means[name])
    said = [f"In use: {used}." if used else "", f"Not offered here: {absent}." if absent else ""]
    if mechanisms.landlock and not mechanisms.namespaces:
        said.append("So programs have no /tmp or /dev/shm, which Python's multiprocessing needs.")
    return " ".join(filter(None, said))


def _try(session: Session, language: Language) -> tuple[bool, str]:
    if complaint := try_language(language, session):
        return False, f"{first_sentence(complaint)}."
    return True, session.builder.toolchains.resolve(language, language.build or language.run)[0]
