"""`grader doctor` tests each language, limit and protection by running real programs."""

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

_NO_SANDBOX = (
    "This machine has no sandbox. You do not need one to check your own program.\n"
    "Before you grade other people's programs here, run `grader doctor --all`."
)


def run(options: Namespace) -> Status:
    """Print what works on this machine. The exit status is 0 even if something does not."""
    languages = list(built_in().values())
    with open_session() as session, progress("Trying languages", len(languages)) as advance:
        outcomes = []
        for outcome in session.pool.map(partial(_probe_language, session), languages):
            outcomes.append(outcome)
            advance()
        isolation, limits = try_isolation(session.sandbox), try_limits(session.sandbox)
        lists_protections = options.all or isolation.level != "none"
        ends_leftovers = lists_protections and ends_detached_processes(session.sandbox)
    terminal = Terminal()
    terminal.line(f"grader {__version__}")
    terminal.line()
    terminal.line(("Languages", "strong"))
    for language, (works, detail) in zip(languages, outcomes, strict=True):
        state = ("✓ works  ", "good") if works else ("✗ missing", "bad")
        terminal.line(f"  {language.title:<11} ", state, f"  {detail}")
    _show_checks(terminal, "Limits", limits)
    if not lists_protections:
        terminal.line()
        terminal.line(("Isolation: ", "strong"), isolation.level)
        terminal.prose(_NO_SANDBOX, indent="  ")
        return Status.OK
    protections = {
        name: protection not in isolation.missing
        for protection, (name, _) in wording.PROTECTIONS.items()
    }
    _show_checks(terminal, "Protections", protections | {"Leftover processes": ends_leftovers})
    terminal.line()
    tone = "warning" if isolation.missing else "good"
    terminal.line(("Isolation: ", "strong"), (isolation.level, tone))
    terminal.prose(wording.describe_isolation(isolation), indent="  ")
    terminal.prose(_describe_mechanisms(session.sandbox.mechanisms), indent="  ")
    return Status.OK


def _show_checks(terminal: Terminal, title: str, checks: dict[str, bool]) -> None:
    terminal.line()
    terminal.line((title, "strong"))
    for name, is_enforced in checks.items():
        terminal.line(
            f"  {name:<20} ", ("✓ enforced", "good") if is_enforced else ("✗ not enforced", "bad")
        )


def _describe_mechanisms(mechanisms: Mechanisms) -> str:
    available = {
        "namespaces": mechanisms.namespaces,
        "Landlock": mechanisms.landlock,
        "seccomp": mechanisms.seccomp,
    }
    used = listing(name for name in available if available[name])
    absent = listing(name for name in available if not available[name])
    sentences = []
    if used:
        sentences.append(f"In use: {used}.")
    if absent:
        sentences.append(f"Not available here: {absent}.")
    if mechanisms.landlock and not mechanisms.namespaces:
        sentences.append(
            "Without namespaces, programs have no /tmp or /dev/shm, "
            "which Python's multiprocessing needs."
        )
    return " ".join(sentences)


def _probe_language(session: Session, language: Language) -> tuple[bool, str]:
    """Return whether the language works, with the path of its tool or else the problem."""
    if problem := try_language(language, session):
        return False, f"{first_sentence(problem)}."
    return True, session.builder.toolchains.resolve(language, language.build or language.run)[0]
