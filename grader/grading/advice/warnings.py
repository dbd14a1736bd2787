"""This module builds a C or C++ program once more, to read the compiler's warnings."""

import re
from typing import NamedTuple

from grader.core.errors import Unrunnable
from grader.grading.advice.context import AdviceContext, Place
from grader.grading.case_runner import CaseRunner
from grader.judge.explain.locations import truncate_lines
from grader.kinds.run_kind import run_kind_of

# The compiler follows values only when it optimises. With more than -O1, it names later lines.
_FLAGS = (
    *("-O1", "-Wall", "-Wextra", "-Wno-error", "-fdiagnostics-color=never"),
    *("-Wtype-limits", "-Wimplicit-fallthrough"),  # In clang, -Wextra leaves these out.
)
# This fills variables that are never set with other bytes than usual. It needs gcc 12 or clang.
FILL = "-ftrivial-auto-var-init=pattern"
_WARNING = re.compile(r"^([^:\n]+):(\d+):(?:\d+:)? warning: (.*)", re.MULTILINE)
_PLAIN_QUOTES = str.maketrans("\u2018\u2019", "''")


class CompilerWarning(NamedTuple):
    """A `CompilerWarning` is one warning about a line of the author's."""

    place: Place
    text: str


def build_with_warnings(context: AdviceContext) -> tuple[CaseRunner | None, list[CompilerWarning]]:
    """Return a runner for the new build, and the warnings. Other languages have neither."""
    if not context.language.sanitizers:
        return None, []
    case = next((case for case in context.cases if run_kind_of(case)), None)
    for flags in ((*_FLAGS, FILL), _FLAGS):
        runner = context.runner.with_flags(flags)
        try:
            kind = case and run_kind_of(case)
            build = kind.build(case, runner) if case and kind else runner.build()
        except Unrunnable:
            continue
        found = _WARNING.findall(truncate_lines(build.log).translate(_PLAIN_QUOTES))
        places = ((context.place_named(file, line), text) for file, line, text in found)
        return runner, [CompilerWarning(place, text) for place, text in places if place]
    return None, []
