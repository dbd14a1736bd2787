"""This module finds the low scores that may be the grader's doing, so that staff can check them."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from grader.core.errors import MissingProgram, Unrunnable
from grader.core.results import Grade
from grader.core.text import first_sentence
from grader.grading.build.products import NOT_ONE_PROGRAM
from grader.judge.explain.locations import truncate_lines
from grader.submissions.archive_formats import UnreadableArchive
from grader.submissions.program import Program
from grader.submissions.staging import files_under

# Each pattern captures the name of a file or module that a compiler or a runtime did not find.
_MISSING = re.compile(
    "|".join(
        (
            r"""[Nn]o such file or directory(?:: |, \w+ | @ \w+ - )'?([^'\n(]+)""",
            r"""([^\s:'"]+)'?(?:: | \()[Nn]o such file""",
            r"""'([^'\n]+)' file not found""",
            r"""(?:No module named|Cannot find module|No rule to make target) '([^'\n]+)'""",
            r"""(?:NoSuchFileException:|ClassNotFoundException:|such file --|Can't locate) (\S+)""",
            r"""package (\S+) (?:does not exist|is not in)""",
            r"""file not found for module `(\w+)`""",
        )
    )
)
_RELATIVE_IMPORT = "relative import with no known parent package"
_SEARCHED = 20_000  # characters


def reasons_in(error: Exception) -> tuple[str, ...]:
    """Return why staff should look at a submission in which this error left a program unfound."""
    if isinstance(error, MissingProgram):
        return (error.doubt,) if error.doubt else ()
    if isinstance(error, Unrunnable | UnreadableArchive):
        return (f"{first_sentence(error.reason)}.",)
    return ()


def reasons_to_check(grade: Grade, program: Program, withheld: frozenset[Path]) -> tuple[str, ...]:
    """Return why staff should look at a program that was found. `grade` has only its cases."""
    failed = [case for case in grade.cases if case.verdict.is_failure]
    logs = [grade.build_log, *(case.evidence.stderr for case in failed if case.evidence)]
    reasons = list(islice(_explain_missing(logs, program.folder, withheld), 1))
    if failed and not reasons and grade.case_score <= grade.max_score / 2:
        reasons += program.guesses
    if grade.problem.startswith(NOT_ONE_PROGRAM) or (grade.problem and program.advice):
        reasons.append(program.advice or f"{first_sentence(grade.problem)}.")
    return tuple(dict.fromkeys(reasons))


def _explain_missing(logs: list[str], folder: Path, withheld: frozenset[Path]) -> Iterator[str]:
    """Yield a sentence for each thing that the program did not find, though it exists."""
    if any(_RELATIVE_IMPORT in log for log in logs):
        yield "The program has a relative import, so it must be started as a package."
    texts = (truncate_lines(log[:_SEARCHED]) for log in dict.fromkeys(logs))
    names = [
        match[match.lastindex or 0].strip() for text in texts for match in _MISSING.finditer(text)
    ]
    files = files_under(folder) if names else []
    for name in dict.fromkeys(names):
        name = name.replace("\\\\", "\\")
        last = posixpath.basename(name.replace("\\", "/")).casefold()
        if any(path.name.casefold() == last for path in withheld):
            yield f"The program did not find {name}, a support file that the grader withheld."
        module = "/" + last.replace(".", "/") + "/"
        for path in files:
            as_module = f"/{path.with_suffix('').as_posix()}/".casefold()
            if path.name.casefold() == last or module in as_module:
                yield f"The program did not find {name}, though the submission has {path}."
                break
