"""The grader's end of `caller.py`: what it is asked, and what it reports."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec

from grader.core.model import Build, Call, Value
from grader.kinds.call.drivers.caller import REPORT, REQUEST, as_data

_FOLDER = ".grader"
REPORT_FILE = f"{_FOLDER}/{REPORT}"


class CallReport(msgspec.Struct, frozen=True):
    stage: str = ""  # importing, reading, missing, calling or returned
    value: Value | None = None
    name: str = ""  # that is missing
    known: tuple[str, ...] = ()
    location: tuple[str, str] = ("", "")


def value_of(literal: object) -> Value:
    return msgspec.convert(as_data(literal), Value)


def calling(
    build: Build, call: Call, command: tuple[str, ...]
) -> tuple[tuple[str, ...], dict[str, bytes]]:
    """The command that makes the call, and the files that it needs."""
    caller = f"{_FOLDER}/{build.language.caller}"
    paths = [build.definitions[name] for name in call.names if name in build.definitions]
    modules = list(dict.fromkeys(map(str, paths or [build.main])))
    request = {"expression": call.expression, "names": call.names, "files": modules}
    return tuple(word.replace(f"./{build.main}", f"./{caller}") for word in command), {
        caller: _source(build.language.caller),
        f"{_FOLDER}/{REQUEST}": json.dumps(request).encode(),
    }


@cache
def _source(name: str) -> bytes:
    return (files("grader.kinds.call.drivers") / name).read_bytes()


def read_report(collected: Mapping[str, bytes]) -> CallReport:
    """The student's code can reach the file, so it may hold anything."""
    data = collected.get(REPORT_FILE, b"")
    try:
        report = msgspec.convert(json.loads(data), CallReport)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return CallReport()
    return report if report.stage != "returned" or _is_sane(report.value) else CallReport()


def _is_sane(value: Value | None, depth: int = 0) -> bool:
    return bool(value and depth < 100 and all(_is_sane(item, depth + 1) for item in value.items))
