"""The command line: the only code that prints. Each command is imported when it is called."""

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
from grader.core.github_actions import escape_workflow_commands


class _Terminated(KeyboardInterrupt):
    """Unwinds like Ctrl-C, so that programs are ended and scratch folders removed."""


def main() -> int:
    _prepare_process()
    options = parser().parse_args()
    with _head_start(options.command):
        return _run(options)


def _run(options: Namespace) -> int:
    from grader.core.errors import UserError, describe_fault
    from grader.core.text import escape

    try:
        status: Status = _load(options.command).run(options)
        return status
    except UserError as error:
        return _complain(str(error), Status.WRONG_CALL)
    except KeyboardInterrupt as stop:
        number = stop.args[0] if isinstance(stop, _Terminated) else signal.SIGINT
        return _complain("interrupted. Any earlier reports are whole.", 128 + number)
    except Exception as error:
        return _complain(escape(describe_fault(error), keep="\n"), Status.INCOMPLETE)


def _head_start(command: str) -> AbstractContextManager[None]:
    if sys.platform == "linux" and command in ("check", "grade", "verify", "demo"):
        from grader.sandbox.linux.fork_server import starting_early

        return starting_early()
    return nullcontext()


def _load(command: str) -> ModuleType:
    gc.disable()  # What is imported stays, so collections would only waste time on it.
    try:
        return importlib.import_module(f"grader.cli.{command}{'_' * keyword.iskeyword(command)}")
    finally:
        gc.freeze()
        gc.enable()


def _prepare_process() -> None:
    if sys.getfilesystemencoding() != "utf-8":  # Names of files must read alike on every host.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # The caller closed it.
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    numbers = [signal.SIGTERM]
    if sys.platform != "win32":
        numbers.append(signal.SIGHUP)
    for number in numbers:
        if signal.getsignal(number) is signal.SIG_DFL:  # Under nohup, it stays ignored.
            signal.signal(number, _terminate)


def _terminate(number: int, _frame: object) -> None:
    raise _Terminated(number)


def _complain(message: str, status: int) -> int:
    print(escape_workflow_commands(f"grader: {message}"), file=sys.stderr)
    return status
