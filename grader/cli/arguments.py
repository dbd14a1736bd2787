"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter

from grader import __version__

_MOST_JOBS = 1024
_TARGETS = ("student", "github", "gitlab", "gradescope")
_SUITE = "a YAML file, a folder with a suite.yaml, or a bundled assignment such as bridge-hands"
_STATUSES = """exit status:
  0  check: every case passed; grade: everyone was graded, whatever the scores;
     verify: the suite is sound
  1  check: a case failed; verify: the suite has a flaw
  2  the call or an input file is wrong
  3  something that is no student's fault left a grade incomplete"""


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="grader",
        description="Grades programs in any language on cases written in YAML.\n"
        "New here? Try: grader demo",
        epilog=_STATUSES,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    root.add_argument("--version", action="version", version=f"grader {__version__}")
    commands = root.add_subparsers(dest="command", required=True, title="commands")

    def command(name: str, purpose: str) -> ArgumentParser:
        # An abbreviation that works today would break when an option is added.
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    demo = command("demo", "grade the bundled sample class")
    _add_output(demo, "where to write the reports (default: reports/demo)")
    _add_jobs(demo)
    demo.set_defaults(no_cache=False, no_isolation=False)

    check = command("check", "check one submission, and say why each case fails")
    check.add_argument("suite", metavar="SUITE", help=_SUITE)
    check.add_argument(
        "submission",
        metavar="SUBMISSION",
        type=_path,
        nargs="?",
        default=".",
        help="a source file, a folder or an archive (default: this folder)",
    )
    check.add_argument(
        "--case", metavar="NAME", action="append", help="run only this case; may be repeated"
    )
    check.add_argument("--watch", action="store_true", help="check again on each save")
    _add_output(check, "also write index.html, results.json and junit.xml there")
    _add_running(check)

    grade = command("grade", "grade a class, and write its reports")
    grade.add_argument("suite", metavar="SUITE", help=_SUITE)
    grade.add_argument(
        "submissions",
        metavar="CLASS",
        type=_path,
        help="a course platform's download, or a folder or archive with an entry for each student",
    )
    purpose = "the platform's exported gradebook, or a table of ids and names: writes gradebook.csv"
    grade.add_argument("--roster", metavar="FILE", type=_path, help=purpose)
    purpose = "the roster's column to fill (default: the one with the suite's name)"
    grade.add_argument("--column", metavar="NAME", help=purpose)
    purpose = "a table with id, and points or score, extension_days and comment"
    grade.add_argument("--adjustments", metavar="FILE", type=_path, help=purpose)
    purpose = "grade on the workers of this Dask scheduler, such as tcp://10.0.0.5:8786"
    grade.add_argument("--cluster", metavar="ADDRESS", type=_address, help=purpose)
    _add_output(grade, "where to write the reports (default: reports/<suite>)")
    _add_running(grade)

    verify = command("verify", "test a suite: its reference, inputs and known mistakes")
    verify.add_argument("suite", metavar="SUITE", help=_SUITE)
    purpose = "also list the small changes to the reference that no case catches"
    verify.add_argument("--mutate", action="store_true", help=purpose)
    _add_running(verify)

    init = command("init", "write a small working assignment, to make your own from")
    init.add_argument("folder", metavar="FOLDER", type=_path, help="nothing in it is overwritten")

    bring = command("import", "turn another tool's tests into a suite")
    purpose = "a folder of input and output files, a Kattis package, or an autograding.json"
    bring.add_argument("source", metavar="SOURCE", type=_path, help=purpose)
    _add_output(bring, "where to write suite.yaml; nothing there is overwritten", required=True)
    _add_running(bring)

    export = command(
        "export", "write a pack for students, a CI pipeline or a Gradescope autograder"
    )
    export.add_argument("target", metavar="TARGET", choices=_TARGETS, help=", ".join(_TARGETS))
    export.add_argument("suite", metavar="SUITE", help=_SUITE)
    _add_output(export, "where to write it", required=True)
    purpose = "have students and pipelines install grader from here, not from a bundled wheel"
    export.add_argument("--install-from", metavar="URL", help=purpose)
    _add_running(export)

    command("doctor", "say which languages work here, and which protections hold")
    return root


def _add_output(command: ArgumentParser, purpose: str, required: bool = False) -> None:
    command.add_argument(
        "-o", dest="output", metavar="DIR", type=_path, help=purpose, required=required
    )


def _add_jobs(command: ArgumentParser) -> None:
    purpose = "how many programs to run at once (default: the usable cores)"
    command.add_argument("-j", dest="jobs", metavar="N", type=_jobs, help=purpose)


def _add_running(command: ArgumentParser) -> None:
    _add_jobs(command)
    command.add_argument("--no-cache", action="store_true", help="build and run everything afresh")
    command.add_argument(
        "--no-isolation", action="store_true", help="run programs unconfined, with your own rights"
    )


def _path(text: str) -> object:
    from pathlib import Path  # `--help` does without.

    if not text:  # An unset shell variable must not mean "this folder".
        raise ArgumentTypeError("the path is empty")
    return Path(text)


def _address(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("the address is empty")
    return text.strip()


def _jobs(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MOST_JOBS):
        raise ArgumentTypeError(f"give a whole number from 1 to {_MOST_JOBS}, not {text!r}")
    return int(text)
