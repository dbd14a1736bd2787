"""This module tries whether a language works on this machine."""

from grader.core.errors import FileLocation
from grader.core.languages.model import Language
from grader.core.model import Case, Suite
from grader.grading.build.compiler import write_echo
from grader.grading.pipeline import grade_submission
from grader.grading.prepare import prepare_suite
from grader.grading.session import Session
from grader.kinds.registry import DEFAULT_KIND
from grader.sandbox.scratch import scratch_folder


def try_language(language: Language, session: Session) -> str:
    """Build and run the language's echo program, and return what went wrong, if anything."""
    line = "Grüße, 世界\n".encode()
    with scratch_folder() as home:
        location = FileLocation(home)
        case = Case(name="echo", location=location, kind=DEFAULT_KIND, stdin=line, stdout=line)
        suite = Suite(name="echo", path=home, cases=(case,), languages=(language,))
        prepared = prepare_suite(suite, session, reveal_hidden=True)
        grade = grade_submission(prepared, write_echo(language, home / "echo"), session)
    return " ".join(finding.message for finding in grade.cases[0].findings)
