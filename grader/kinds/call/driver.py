"""This module starts a driver from `drivers/` in place of the program, and reads its report."""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec

from grader.core.languages.model import Language
from grader.core.model import Build
from grader.kinds.call.drivers.caller import REPORT, REQUEST, as_data
from grader.kinds.call.values import Value
from grader.sandbox.protocol import Job

_FOLDER = ".grader"
REPORT_FILE = f"{_FOLDER}/{REPORT}"


class CallReport(msgspec.Struct, frozen=True):
    """The report says how far the driver got. Packs store a digest of the stage's name."""

    stage: str = ""  # importing, reading, missing, calling or returned
    value: Value | None = None
    name: str = ""  # that is missing
    known: tuple[str, ...] = ()
    location: tuple[str, str] = ("", "")


def value_of(literal: object) -> Value:
    """Return a Python object as the data that the driver would report for it."""
    return msgspec.convert(as_data(literal), Value)


def script_in(language: Language) -> str:
    """Return what stands for the program in the run command: {main}, a file's name, or ""."""
    command = " ".join(language.run)
    endings = "|".join(map(re.escape, language.extensions))
    found = re.search(r"\{main\}", command) or re.search(rf"[\w./-]+(?:{endings})\b", command)
    return found[0] if found else ""


def with_driver(
    job: Job, build: Build, expression: str, names: tuple[str, ...], tested: tuple[str, ...]
) -> Job:
    """Return the job with the driver in place of the main file, and the call as its request."""
    driver = f"{_FOLDER}/{build.language.caller}"
    paths = [build.definitions[name] for name in tested or names if name in build.definitions]
    modules = list(dict.fromkeys(map(str, paths or [build.main])))
    request = {"expression": expression, "names": names, "tested": tested, "files": modules}
    script = script_in(build.language).replace("{main}", f"./{build.main}")
    command, args = job.command[: len(build.command)], job.command[len(build.command) :]
    added = {
        driver: _source(build.language.caller),
        f"{_FOLDER}/{REQUEST}": json.dumps(request).encode(),
    }
    return msgspec.structs.replace(
        job,
        command=(*(word.replace(script, f"./{driver}") for word in command), *args),
        files=job.files | added,
        collect=(REPORT_FILE, *job.collect),
    )


@cache
def _source(name: str) -> bytes:
    return (files("grader.kinds.call.drivers") / name).read_bytes()


def read_report(collected: Mapping[str, bytes]) -> CallReport:
    """Read the driver's report. The student's code can reach that file, so trust nothing in it."""
    data = collected.get(REPORT_FILE, b"")
    try:
        report = msgspec.convert(json.loads(data), CallReport)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return CallReport()
    return report if report.stage != "returned" or _is_sane(report.value) else CallReport()


def _is_sane(value: Value | None, depth: int = 0) -> bool:
    return bool(value and depth < 100 and all(_is_sane(item, depth + 1) for item in value.items))
