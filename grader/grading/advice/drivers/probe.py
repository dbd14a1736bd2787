"""This driver watches a Python program, and runs its edits. See __init__.py for the protocol.

It is copied into the student's process, under any Python from 3.8 on. It is given the script to
run and its arguments, and `.grader-probe/edits` has the author's files and the text of each edit.
"""

from __future__ import annotations

import _thread
import json
import linecache
import os
import re
import reprlib
import signal
import sys
import time
from collections import Counter
from functools import lru_cache
from types import FrameType, ModuleType, TracebackType
from typing import Any, NoReturn

FOLDER, OUT_OF_STEPS = ".grader-probe", 113
_HERE = os.getcwd()
_WINDOW, _PAUSE = 20_000, 0.1  # Tracing is slow, so it counts some steps, and then rests.
_SPARE_SECONDS, _SECONDS_A_STEP = 0.15, 5e-6
_MOST_EXCEPTIONS, _MOST_VALUES = 50, 5
_PLAIN = (bool, int, float, str, list, tuple, dict, set, type(None))
_exit, _settrace, _compiled = os._exit, sys.settrace, lru_cache(maxsize=2)(compile)


def _path(name: str) -> str:
    return os.path.join(_HERE, name)


def _read(name: str) -> bytes:
    with open(_path(name), "rb") as file:
        return file.read()


def _write(name: str, content: bytes) -> None:
    with open(_path(name), "wb") as file:
        file.write(content)


def _set_timer(handler: Any, seconds: float) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, handler)
        signal.setitimer(signal.ITIMER_PROF, seconds)


class _Tracer:
    """This counts the steps of the author's own code. A subclass acts on each."""

    def __init__(self, own: list[str]) -> None:
        paths = {os.path.normpath(_path(name)) for name in own}
        self.steps = 0
        self.is_own = lru_cache(maxsize=None)(
            lambda file: os.path.normpath(_path(file)) in paths or ".ipynb, cell " in file
        )
        sys.addaudithook(self._on_audit)

    def _on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        # A test framework does much before it gets to the author's code, and need not be traced.
        if event == "exec" and self.is_own(getattr(arguments[0], "co_filename", "")):
            self.start()

    def start(self, frame: FrameType | None = None) -> None:
        """Trace new calls, and this frame and those that called it."""
        _settrace(self._on_call)
        while frame:
            frame.f_trace, frame = self._on_call(frame), frame.f_back

    def _on_call(self, frame: FrameType, *_: object) -> Any:
        return self.on_event if self.is_own(frame.f_code.co_filename) else None

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        raise NotImplementedError


class _Watcher(_Tracer):
    def __init__(self, own: list[str]) -> None:
        super().__init__(own)
        self._file = os.open(_path(f"{FOLDER}/trace"), os.O_WRONLY | os.O_CREAT)
        self._reached: set[tuple[str, int]] = set()
        self._counts: Counter[tuple[str, int]] = Counter()
        self._exceptions = 0

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception" and not argument[2].tb_next:
            self._exceptions += 1
            if self._exceptions < _MOST_EXCEPTIONS:
                self.report_values(argument[2])
        elif event == "line":
            place = frame.f_code.co_filename, frame.f_lineno
            if place not in self._reached:
                self._reached.add(place)
                self._report("reached", *self._named(place))
            self._counts[place] += 1
            self.steps += 1
            if self.steps % _WINDOW == 0:
                self._rest()
        return self.on_event

    def _rest(self) -> None:
        _settrace(None)
        self._report("window", self.steps)
        for place, count in self._counts.items():
            self._report("ran", *self._named(place), count)
        self._counts.clear()
        signal.signal(signal.SIGINT, lambda _number, frame: self.start(frame))
        _thread.start_new_thread(self._wake, ())

    def _wake(self) -> None:
        time.sleep(_PAUSE)
        _thread.interrupt_main()  # Only the main thread can start to trace itself.

    def report_values(self, trace: TracebackType | None) -> None:
        """Report the variables on the author's last line in a traceback."""
        last = None
        while trace:
            last = trace if self.is_own(trace.tb_frame.f_code.co_filename) else last
            trace = trace.tb_next
        if last:
            frame, file = last.tb_frame, last.tb_frame.f_code.co_filename
            values = _values_on(linecache.getline(file, last.tb_lineno), frame)
            self._report("values", *self._named((file, last.tb_lineno)), values)

    def _named(self, place: tuple[str, int]) -> tuple[str, int]:
        return os.path.relpath(_path(place[0]), _HERE), place[1]

    def _report(self, *fields: object) -> None:
        os.write(self._file, "\t".join(map(str, fields)).encode(errors="replace") + b"\n")


def _values_on(code: str, frame: FrameType) -> str:
    """Return the plain values of the variables that a line names, as in "i = 3, xs = [1, 2]"."""
    variables, shown = {**frame.f_globals, **frame.f_locals}, {}
    code = re.sub(r"""(?<!f)(["']).*?\1|#.*|^\s*\w+\s*=(?!=)""", "", code)
    for name in re.findall(r"(?<![\w.])(?:self\.)?\w+", code):
        owner = getattr(variables.get("self"), "__dict__", {}) if "." in name else variables
        value = owner.get(name.rpartition(".")[2], _values_on)
        if type(value) in _PLAIN:
            text = re.sub(r"<(?:\w+\.)*(\w+)[^<>]*>", r"<\1>", reprlib.repr(value))
            is_cut = "..." in text and hasattr(value, "__len__")
            shown[name] = f"{text} (length {len(value)})" if is_cut else text
    return ", ".join(f"{name} = {text}" for name, text in list(shown.items())[:_MOST_VALUES])


class _Limiter(_Tracer):
    def __init__(self, own: list[str], most_steps: int, is_alone: bool) -> None:
        super().__init__(own)
        self.most_steps, self._is_alone = most_steps, is_alone

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not (self.steps or self._is_alone):
            _set_timer(self.on_time, _SPARE_SECONDS + self.most_steps * _SECONDS_A_STEP)
        self.steps += 1
        if self.steps > self.most_steps:
            if self._is_alone:
                _exit(OUT_OF_STEPS)
            raise _OutOfSteps(self)
        return self.on_event

    def on_time(self, _number: int, _frame: FrameType | None) -> None:
        """End a run whose few steps take for ever, as a huge power does."""
        self.steps = self.most_steps + 1
        raise _OutOfSteps(self)


class _OutOfSteps(BaseException):
    def __del__(self) -> None:
        # Raising it has ended the tracing, and a bare "except" may have caught it.
        if self.args[0].steps:
            self.args[0].start(sys._getframe(1))


def _run_script() -> None:
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = _path(sys.argv[0])
    sys.path[0] = os.path.dirname(os.path.normpath(module.__file__))
    exec(_compiled(_read(sys.argv[0]), module.__file__, "exec", dont_inherit=True), vars(module))


def _watch(own: list[str]) -> None:
    watcher = _Watcher(own)
    try:
        _run_script()
    except BaseException as error:
        _settrace(None)
        cause = error.__context__ if isinstance(error, SystemExit) else error
        watcher.report_values(cause.__traceback__ if cause else None)
        raise


def _raise_exit(status: int) -> NoReturn:
    raise SystemExit(status)


def _status_of_run(limiter: _Limiter) -> int:
    """Run the script, and undo what it is likely to have changed in this process."""
    modules, path, finders, arguments = set(sys.modules), sys.path[:], sys.meta_path[:], sys.argv[:]
    depth, status = sys.getrecursionlimit(), 0
    streams = [
        open(number, mode, encoding="utf-8", errors="surrogateescape", closefd=False)  # noqa: SIM115
        for number, mode in enumerate("rww")
    ]
    sys.stdin, sys.stdout, sys.stderr = streams
    try:
        _run_script()
    except BaseException as error:
        code = error.code if isinstance(error, SystemExit) else 1
        status = code if isinstance(code, int) else int(code is not None)
        status, limiter.steps = OUT_OF_STEPS if limiter.steps > limiter.most_steps else status, 0
    _settrace(None)
    _set_timer(signal.SIG_IGN, 0)
    status, limiter.steps = OUT_OF_STEPS if limiter.steps > limiter.most_steps else status, 0
    for stream in streams:
        stream.close()
    for name in set(sys.modules) - modules:
        if os.path.abspath(getattr(sys.modules[name], "__file__", None) or os.sep).startswith(
            _HERE
        ):
            del sys.modules[name]
    sys.path[:], sys.meta_path[:], sys.argv[:] = path, finders, arguments
    sys.setrecursionlimit(depth)
    return status


def _repeat(limiter: _Limiter, edits: dict[str, Any]) -> None:
    lines = _read(f"{FOLDER}/request").decode().split("\n")
    numbers, (most,), restored, collected = (line.split("\t") if line else [] for line in lines[:4])
    inputs = {name: _read(name) for name in restored}
    streams = [f"{FOLDER}/{name}" for name in ("stdin", "stdout", "stderr")]
    _write(streams[0], sys.stdin.buffer.read())
    os._exit = _raise_exit
    with open(_path(f"{FOLDER}/runs"), "wb", buffering=0) as runs:
        for number in numbers:
            for name in filter(os.path.isfile, collected):
                os.remove(name)
            for name, content in inputs.items():
                _write(name, content)
            for descriptor, name in enumerate(streams):
                with open(_path(name), "wb" if descriptor else "rb") as file:
                    os.dup2(file.fileno(), descriptor)
            original = _apply(*edits[number])
            status = _status_of_run(limiter)
            _write(edits[number][0], original)
            names = streams[1:] + collected
            outputs = [_read(name)[: int(most)] if os.path.isfile(name) else None for name in names]
            if sys.platform == "win32":  # The runner would do this too, and so change the sizes.
                outputs = [each and each.replace(b"\r\n", b"\n") for each in outputs]
            sizes = (-1 if each is None else len(each) for each in outputs)
            header = " ".join(map(str, (status, *sizes))).encode()
            runs.write(b"".join((header, b"\n", *filter(None, outputs))))
    _exit(0)


def _apply(name: str, start: int, end: int, text: str) -> bytes:
    """Put text in place of these bytes of a file, and return what the file held."""
    original = _read(name)
    _write(name, original[:start] + text.encode("latin-1") + original[end:])
    return original


def _main() -> None:
    del sys.argv[0]
    sys.settrace = lambda _function: None  # The driver of unit tests would put its own in place.
    request = json.loads(_read(f"{FOLDER}/edits"))
    most_steps = int(os.environ["GRADER_STEPS"])
    is_alone = not os.path.exists(f"{FOLDER}/request")
    if not most_steps:
        _watch(request["own"])
        return
    limiter = _Limiter(request["own"], most_steps, is_alone)
    if is_alone:
        _apply(*request["edits"][os.environ["GRADER_EDIT"]])
        _run_script()
    else:
        _repeat(limiter, request["edits"])


if __name__ == "__main__":
    _main()
