"""This module tells a driver from `drivers/` which call to make, and reads its report."""

import json
import re
import struct
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import msgspec

from grader.core.build import Build
from grader.core.encoding import decode, encode
from grader.core.languages.model import Language
from grader.kinds.call.code import CallCode
from grader.kinds.call.drivers.caller import REPORT, REQUEST, as_data
from grader.kinds.call.values import Value
from grader.sandbox.protocol import Job

FOLDER = ".grader"
REPORT_FILE = f"{FOLDER}/{REPORT}"
# Every driver but Python's prints this just before the call. What comes before it is dropped.
CALL_MARK = b"\x1ecall\x1e"


class CallReport(msgspec.Struct, frozen=True):
    """The report says how far the driver got. Packs store a digest of the stage's name."""

    stage: str = ""  # invalid, importing, reading, missing, setup, calling or returned
    value: Value | None = None
    name: str = ""  # that is missing; or why the call is invalid
    known: tuple[str, ...] = ()
    location: tuple[str, str] = ("", "")
    raised: tuple[str, ...] = ()  # the class of the call's exception, then its base classes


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
    job: Job, build: Build, call: CallCode, names: tuple[str, ...], tested: tuple[str, ...]
) -> Job:
    """Return the job with a script's driver in place of the main file, and the call to make."""
    driver = f"{FOLDER}/{build.language.caller}"
    wanted = (tested or names) if driver.endswith(".py") else (*tested, *names)
    paths = [build.definitions[name] for name in wanted if name in build.definitions]
    modules = list(dict.fromkeys(map(str, paths or [build.main])))
    request = {"names": names, "tested": tested, "files": modules}
    script = script_in(build.language).replace("{main}", f"./{build.main}")
    command, args = job.command[: len(build.command)], job.command[len(build.command) :]
    added = {
        driver: driver_source(build.language.caller),
        f"{FOLDER}/{REQUEST}": json.dumps(call._asdict() | request).encode(),
    }
    return msgspec.structs.replace(
        job,
        command=(*(word.replace(script, f"./{driver}") for word in command), *args),
        files=job.files | added,
        collect=(REPORT_FILE, *job.collect),
    )


def with_request(job: Job, number: int, catches: bool, details: str) -> Job:
    """Return the job with the number of the call that its compiled driver is to make."""
    request = {f"{FOLDER}/request": encode(f"{number} {catches:d} {details}\n")}
    return msgspec.structs.replace(
        job, files=job.files | request, collect=(REPORT_FILE, *job.collect)
    )


@cache
def driver_source(name: str) -> bytes:
    """Return the text of one of the drivers' files."""
    return (files("grader.kinds.call.drivers") / name).read_bytes()


def read_report(collected: Mapping[str, bytes]) -> CallReport:
    """Read the driver's report. The student's code can reach that file, so trust nothing in it."""
    try:
        report = msgspec.convert(json.loads(decode(collected.get(REPORT_FILE, b""))), CallReport)
        value = _normalized(report.value) if report.value else None
    except (ValueError, OverflowError, RecursionError, msgspec.ValidationError):
        return CallReport()
    if report.stage == "returned" and not value:
        return CallReport()
    return msgspec.structs.replace(report, value=value)


def _normalized(value: Value, depth: int = 0) -> Value:
    """Return the value with its floats in their shortest form, however the driver printed them."""
    if depth >= 100:
        raise RecursionError
    if value.kind == "float":
        return Value("float", repr(float(value.text)))
    if value.kind == "float32":
        exact = float(value.text)
        roundings = (float(f"{exact:.{digits}g}") for digits in range(1, 10))
        return Value("float", repr(next((x for x in roundings if _as_float32(x) == exact), exact)))
    items = tuple(_normalized(item, depth + 1) for item in value.items)
    if value.kind == "dict":
        items = tuple(Value("tuple", "", pair.items) for pair in items)
    return Value(value.kind, value.text, items) if items else value


def _as_float32(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])
