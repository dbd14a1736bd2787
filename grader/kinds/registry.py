"""This module lists the kinds of case. A new kind is one folder, and one line here."""

from grader.kinds.base import CaseKind
from grader.kinds.call.kind import Call
from grader.kinds.command.kind import Command
from grader.kinds.dialogue.kind import Dialogue
from grader.kinds.interactor.kind import Interactor
from grader.kinds.manual.kind import Manual
from grader.kinds.source.kind import Source
from grader.kinds.stdio.kind import Stdio
from grader.kinds.unit_tests.kind import UnitTest

# Each kind is listed under the suite key that marks a case as its own.
KINDS: dict[str, type[CaseKind]] = {
    "dialogue": Dialogue,
    "call": Call,
    "interactor": Interactor,
    "tests": UnitTest,
    "source": Source,
    "command": Command,
    "manual": Manual,
    "stdio": Stdio,
}
DEFAULT_KIND = Stdio()  # for a case that no kind claims
