"""This module defines the commands, their options and their help texts."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter

from grader import __version__

_MAX_JOBS = 1024
EXAMPLES = (  # the folders of grader/starter
    *("output", "parts", "pytest", "unittest", "doctest", "junit"),
    *("calls", "notebook", "starter", "recursion", "linked-list", "sql"),
)
_TARGETS = ("student", "github", "gitlab", "gradescope")
_SUITE_HELP = (
    "a YAML file, a folder with a suite.yaml, or a bundled assignment such as bridge-hands"
)
_CLASS_HELP = "a course platform's download, or a folder or archive with one entry per student"
_EXIT_STATUS_HELP = """exit status:
  0  check: every case passed
     grade: everyone was graded, whatever the scores, and even if marks are still to come
     verify: no flaws were found
  1  check: a case failed
     verify: the suite has a flaw
  2  the command line or an input file is wrong
  3  a grade is incomplete, for a reason that is not the student's fault"""


def parser() -> ArgumentParser:
    """Return the argument parser of the `grader` command."""
    root = ArgumentParser(
        prog="grader",
        description="Grades programs in any language on cases written in YAML.\n"
        "New here? Try: grader demo",
        epilog=_EXIT_STATUS_HELP,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    root.add_argument("--version", action="version", version=f"grader {__version__}")
    commands = root.add_subparsers(dest="command", required=True, title="commands")

    def command(name: str, help_text: str) -> ArgumentParser:
        # An abbreviation that works today would break when an option is added.
        return commands.add_parser(name, help=help_text, description=help_text, allow_abbrev=False)

    demo = command("demo", "grade the bundled sample class")
    _add_output(demo, "where to write the reports (default: reports/demo)")
    _add_jobs(demo)
    demo.set_defaults(no_cache=False, no_isolation=False)

    check = command("check", "check one submission, and say why each case fails")
    help_text = f"{_SUITE_HELP} (default: this folder)"
    check.add_argument("suite", metavar="SUITE", nargs="?", help=help_text)
    check.add_argument(
        "submission",
        metavar="SUBMISSION",
        type=_path,
        nargs="?",
        help="a source file, a folder or an archive (default: this folder)",
    )
    check.add_argument(
        "--case", metavar="NAME", action="append", help="run only this case; may be repeated"
    )
    check.add_argument("--all", action="store_true", help="show every case, and every failure")
    check.add_argument("--watch", action="store_true", help="check again whenever a file is saved")
    _add_output(check, "also write index.html, results.json and junit.xml to DIR")
    _add_run_options(check)

    grade = command("grade", "grade a class, and write its reports")
    grade.add_argument("suite", metavar="SUITE", help=_SUITE_HELP)
    grade.add_argument("submissions", metavar="CLASS", type=_path, help=_CLASS_HELP)
    help_text = "write gradebook.csv from this exported gradebook, or table of ids and names"
    grade.add_argument("--roster", metavar="FILE", type=_path, help=help_text)
    help_text = "the roster's column to fill (default: the one with the suite's name)"
    grade.add_argument("--column", metavar="NAME", help=help_text)
    help_text = (
        "change scores or deadlines with this table, which has the column id and any of "
        "points, score, extension_days, comment and roster_id"
    )
    grade.add_argument("--adjustments", metavar="FILE", type=_path, help=help_text)
    help_text = "take marks from this table: id, a column for each manual case, and comment"
    grade.add_argument("--marks", metavar="FILE", type=_path, action="append", help=help_text)
    help_text = "grade on the workers of this Dask scheduler, such as tcp://10.0.0.5:8786"
    grade.add_argument("--cluster", metavar="ADDRESS", type=_address, help=help_text)
    _add_output(grade, "where to write the reports (default: reports/<suite>)")
    _add_run_options(grade)

    review = command("review", "open a graded class in the browser, to mark it and comment")
    review.add_argument("folder", metavar="DIR", type=_path, help="the folder that grade wrote")

    similar = command("similar", "rank the pairs of submissions whose code is most alike")
    similar.add_argument("suite", metavar="SUITE", help=_SUITE_HELP)
    similar.add_argument("submissions", metavar="CLASS", type=_path, help=_CLASS_HELP)
    help_text = "also compare with this class, such as an earlier term's; may be repeated"
    similar.add_argument("--against", metavar="CLASS", type=_path, action="append", help=help_text)
    _add_output(similar, "where to write similar.html and similar.csv (default: reports/<suite>)")

    verify = command("verify", "test a suite's reference solution, inputs and known mistakes")
    verify.add_argument("suite", metavar="SUITE", help=_SUITE_HELP)
    help_text = "also put small bugs into the reference solution, and list those no case catches"
    verify.add_argument("--mutate", action="store_true", help=help_text)
    _add_run_options(verify)

    init = command("init", "create a small working assignment to start from")
    init.add_argument(
        "folder", metavar="FOLDER", type=_path, help="where to create it; no file is overwritten"
    )
    help_text = "the shape of assignment: %(choices)s (default: %(default)s)"
    init.add_argument(
        "--example", metavar="NAME", choices=EXAMPLES, default="output", help=help_text
    )

    import_ = command("import", "turn another tool's tests into a suite")
    help_text = (
        "unit tests, input and output files, a Gradescope or Kattis zip, or Classroom's tests"
    )
    import_.add_argument("source", metavar="SOURCE", type=_path, help=help_text)
    _add_output(import_, "where to write suite.yaml; no file is overwritten", required=True)
    _add_run_options(import_)

    export = command(
        "export", "write a pack for students, a CI pipeline or a Gradescope autograder"
    )
    export.add_argument(
        "target", metavar="TARGET", choices=_TARGETS, help=f"one of: {', '.join(_TARGETS)}"
    )
    export.add_argument("suite", metavar="SUITE", help=_SUITE_HELP)
    _add_output(export, "where to write the exported files", required=True)
    help_text = "have students and pipelines install grader from URL, instead of a bundled wheel"
    export.add_argument("--install-from", metavar="URL", help=help_text)
    _add_run_options(export)

    doctor = command("doctor", "test which languages, limits and protections work on this machine")
    help_text = "list each protection, even on a machine that has no sandbox"
    doctor.add_argument("--all", action="store_true", help=help_text)
    return root


def _add_output(command: ArgumentParser, help_text: str, required: bool = False) -> None:
    command.add_argument(
        "-o", dest="output", metavar="DIR", type=_path, help=help_text, required=required
    )


def _add_jobs(command: ArgumentParser) -> None:
    help_text = "how many programs to run at once (default: one per available core)"
    command.add_argument("-j", dest="jobs", metavar="N", type=_jobs, help=help_text)


def _add_run_options(command: ArgumentParser) -> None:
    _add_jobs(command)
    command.add_argument(
        "--no-cache",
        action="store_true",
        help="build and run everything again, ignoring cached results",
    )
    command.add_argument(
        "--no-isolation",
        action="store_true",
        help="run programs outside the sandbox, with your own permissions",
    )


def _path(text: str) -> object:
    from pathlib import Path  # Imported here, so that `--help` starts faster.

    if not text:  # An unset shell variable must not mean "this folder".
        raise ArgumentTypeError("the path is empty")
    return Path(text)


def _address(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("the address is empty")
    return text.strip()


def _jobs(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_JOBS):
        raise ArgumentTypeError(f"give a whole number from 1 to {_MAX_JOBS}, not {text!r}")
    return int(text)
