"""This module writes a line of JSON as each test starts and ends, and stops one that runs on."""

from __future__ import annotations

import json
import linecache
import os
import sys
import threading
from os import _exit, getpid, times, write  # A test may replace these in their modules.
from time import sleep
from types import FrameType
from typing import Any, NoReturn

_LONGEST_TEXT = 4000
_MOST_FRAMES = 100
_HERE = os.getcwd()


def relative(file: str) -> str:
    """Return a file's path from the working folder, or "" if it lies elsewhere."""
    path = os.path.normpath(os.path.join(_HERE, file))
    is_inside = path.startswith(_HERE + os.sep) and not file.startswith("<")
    return path[len(_HERE) + 1 :].replace(os.sep, "/") if is_inside else ""


def place_of(file: str, line: int) -> tuple[str, int, str]:
    """Return the fields of a `Place`. Only this process has the text of a notebook's cells."""
    is_cell = not os.path.exists(file)
    return relative(file), line, shortened(linecache.getline(file, line)) if is_cell else ""


def located(places: list[tuple[str, int]]) -> list[tuple[str, int, str]]:
    """Return those of a stack's files and lines that lie in the working folder."""
    inside = [each for each in dict.fromkeys(places) if relative(each[0])]
    return [place_of(*each) for each in inside[:_MOST_FRAMES]]


def shortened(text: str) -> str:
    """Return the start and the end of a long text."""
    half = _LONGEST_TEXT // 2
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:half]}\n…\n{text[-half:]}"
    return text.encode(errors="backslashreplace").decode()


def _cpu_seconds() -> float:
    return sum(times()[:4])


class Report:
    """A `Report` is written as things happen, so that it is whole up to any crash."""

    def __init__(self, path: str, time: float, loading_time: float) -> None:
        self._file, self._process = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), getpid()
        self._time, self._loading_time = time, loading_time
        self._current, self._started, self._allowed = "", _cpu_seconds(), float("inf")
        self._encode = json.JSONEncoder().encode
        threading.Thread(target=self._watch, args=(threading.get_ident(),), daemon=True).start()

    def add(self, **event: Any) -> None:
        """Write one event."""
        if getpid() == self._process:
            write(self._file, self._encode(event).encode() + b"\n")

    def start(self, id: str, is_test: bool = False) -> None:
        """Say that a test begins, or the loading of a file."""
        self._current, self._started = id, _cpu_seconds()
        self._allowed = self._time if is_test else self._loading_time
        self.add(start=id)

    def end(self, id: str, **details: Any) -> None:
        """Say how a test or the loading of a file has ended."""
        self._allowed = float("inf")
        self.add(end=id, cpu=_cpu_seconds() - self._started, **details)

    def abort(self, kind: str, message: str = "", **details: Any) -> NoReturn:
        """Fail whatever is running, and end the process."""
        self.end(self._current, failure={"kind": kind, "message": message, **details})
        _exit(1)

    def _watch(self, thread: int) -> None:
        while _cpu_seconds() - self._started <= self._allowed:
            sleep(0.05)
        frame: FrameType | None = sys._current_frames().get(thread)
        places = []
        while frame:
            places.append((frame.f_code.co_filename, frame.f_lineno or 0))
            frame = frame.f_back
        self.abort("timeout", frames=located(places))
