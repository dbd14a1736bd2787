"""This package is the command line, and the only code that prints.

Each command is a module with a `run` function, and is imported only when it is called.
"""

import gc
import importlib
import io
import keyword
import os
import signal
import sys
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType

from grader.cli.arguments import parser
from grader.cli.status import Status
from grader.core import student_install
from grader.core.github_actions import escape_workflow_commands


class _Terminated(KeyboardInterrupt):
    """SIGTERM and SIGHUP raise this, so that the grader cleans up as it does after Ctrl-C."""


def main() -> int:
    """Run the command that `sys.argv` names, and return its exit status."""
    _prepare_process()
    options = parser().parse_args()
    with _start_fork_server_early(options.command):
        return _run(options)


def _run(options: Namespace) -> int:
    from grader.core.errors import UserError, describe_fault
    from grader.core.text import escape

    try:
        status: Status = _import_command(options.command).run(options)
        return status
    except UserError as error:
        return _print_error(str(error), Status.USAGE_ERROR)
    except KeyboardInterrupt as interrupt:
        number = interrupt.args[0] if isinstance(interrupt, _Terminated) else signal.SIGINT
        return _print_error("interrupted. Any earlier reports are intact.", 128 + number)
    except Exception as error:
        return _print_error(escape(describe_fault(error), keep="\n"), Status.INCOMPLETE)


def _start_fork_server_early(command: str) -> AbstractContextManager[None]:
    if sys.platform == "linux" and command in ("check", "grade", "verify", "demo"):
        from grader.sandbox.linux.fork_server import start_fork_server_early

        return start_fork_server_early()
    return nullcontext()


def _import_command(command: str) -> ModuleType:
    module = f"{command}_" if keyword.iskeyword(command) else command
    gc.disable()  # Imported objects are never freed, so collecting garbage would waste time.
    try:
        return importlib.import_module(f"grader.cli.{module}")
    finally:
        gc.freeze()
        gc.enable()


def _prepare_process() -> None:
    if sys.getfilesystemencoding() != "utf-8":  # File names must decode the same on every host.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    student_install.activate()
    # On Windows, a pipe or a file would get an old code page, which lacks most characters.
    encoding = None if os.environ.get("PYTHONIOENCODING") else "utf-8"
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # The caller closed it.
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    signal_numbers = [signal.SIGTERM]
    if sys.platform != "win32":
        signal_numbers.append(signal.SIGHUP)
    for number in signal_numbers:
        if signal.getsignal(number) is signal.SIG_DFL:  # Under nohup, SIGHUP stays ignored.
            signal.signal(number, _terminate)


def _terminate(number: int, _frame: object) -> None:
    raise _Terminated(number)


def _print_error(message: str, status: int) -> int:
    print(escape_workflow_commands(f"grader: {message}"), file=sys.stderr)
    return status
