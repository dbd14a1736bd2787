"""The keys of a suite file and their types. docs/suite-file.md says what they mean."""

from typing import Literal

from msgspec import Struct


class ToleranceSpec(Struct, omit_defaults=True):
    absolute: float = 0
    relative: float = 0


class CompareSpec(Struct, omit_defaults=True):
    mode: str | None = None
    ignore_case: bool | None = None
    tolerance: float | ToleranceSpec | None = None
    ignore: list[str] | None = None


class LimitsSpec(Struct, omit_defaults=True):
    time: str | None = None
    wall: str | None = None
    disk: str | None = None
    processes: int | None = None
    build: str | None = None
    memory: str | None = None
    output: str | None = None


class Settings(Struct, omit_defaults=True):
    """What the suite, a group and a case can each set."""

    compare: str | CompareSpec | None = None
    limits: LimitsSpec | None = None
    validator: str | None = None


class GroupSpec(Settings):
    needs: list[str] = []
    all_or_nothing: bool = False


class GenerateSpec(Struct):
    program: str = ""
    count: int = 20


class MistakeSpec(Struct):
    program: str = ""
    hint: str = ""


class CaseSpec(Settings):
    name: str = ""
    group: str = ""
    points: float = 1
    hidden: bool = False
    hint: str = ""
    args: str | list[str] = []
    stdin: str | None = None
    stdin_file: str | None = None
    stdout: str | None = None
    stdout_file: str | None = None
    stderr: str | None = None
    binary: bool = False
    exit: int | Literal["any"] | None = None
    generate: GenerateSpec | None = None


class LanguageSpec(Struct):
    extensions: list[str] | None = None
    flags: str | list[str] | None = None
    build: str | list[str] | None = None
    reads: list[str] = []
    run: str | list[str] | None = None
    support: list[str] = []


class SuiteSpec(Settings):
    format: int = 1
    name: str = ""
    reference: str | None = None
    support: list[str] = []
    languages: list[str] | dict[str, LanguageSpec] = []
    groups: dict[str, GroupSpec] = {}
    mistakes: list[MistakeSpec] = []
    cases: list[CaseSpec] = []
