"""This module lists the keys that suites have, with their types.

The loader and the schema for editors both use them. `kind_keys.py` adds the keys of each kind.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.core.yaml_reader.programs import CheckerSpec


def _means(meaning: str) -> Meta:
    return Meta(description=meaning)


class ToleranceSpec(Struct, omit_defaults=True):
    """These are the keys under `tolerance`."""

    absolute: Annotated[float, _means("How far a number may be off")] = 0
    relative: Annotated[float, _means("How far it may be off, as a share of the expected one")] = 0


class CompareSpec(Struct, omit_defaults=True):
    """These are the keys under `compare`."""

    mode: Annotated[str | None, _means("What must be the same")] = None
    ignore_case: Annotated[bool | None, _means("Capital and small letters are the same")] = None
    tolerance: Annotated[float | ToleranceSpec | None, _means("How far numbers may be off")] = None
    ignore: Annotated[list[str] | None, _means("Patterns to remove from both sides first")] = None
    checker: Annotated[str | CheckerSpec | None, _means("A program that judges the output")] = None


class LimitsSpec(Struct, omit_defaults=True):
    """These are the keys under `limits`."""

    time: Annotated[str | None, _means("CPU time, such as 2s or 500ms")] = None
    wall: Annotated[str | None, _means("Time from start to end")] = None
    disk: Annotated[str | None, _means("The size of the files that are written")] = None
    processes: Annotated[int | None, _means("Processes and threads at once")] = None
    build: Annotated[str | None, _means("The build's time; only at the top of the suite")] = None
    memory: Annotated[str | None, _means("Resident memory, such as 256MB")] = None
    output: Annotated[str | None, _means("Both output streams together, such as 8MB")] = None


class Settings(Struct, omit_defaults=True):
    """The suite, a group and a case can each set these keys. The nearest one applies."""

    compare: Annotated[str | CompareSpec | None, _means("How outputs are compared")] = None
    limits: Annotated[LimitsSpec | None, _means("What a program may use")] = None
    validator: Annotated[str | None, _means("A program that exits with 0 on a fair input")] = None


class GroupSpec(Settings, kw_only=True):
    """These are the keys of one group."""

    needs: Annotated[list[str], _means("Groups that must pass, or this one is skipped")] = []
    all_or_nothing: Annotated[bool, _means("It gives points only if all its cases pass")] = False


class FileSpec(Struct):
    """This stands in place of a file's text, to take the bytes from another file."""

    file: Annotated[str, _means("A file whose bytes are taken as they are")] = ""


_Stdin = Annotated[str | None, _means("The input")]
_StdinFile = Annotated[str | None, _means("A file that holds the input")]
_Stdout = Annotated[str | None, _means("The expected output; default: the reference's")]
_StdoutFile = Annotated[str | None, _means("A file that holds the expected output")]
_Binary = Annotated[bool, _means("Takes both files byte for byte")]
_OutputFiles = Annotated[
    dict[str, str | FileSpec] | list[str],
    _means("Name and text of the files to be written, or only names"),
]


class InputSpec(Struct):
    """These are the keys of one item of `generate.inputs`."""

    stdin: _Stdin = None
    stdin_file: _StdinFile = None
    stdout: _Stdout = None
    stdout_file: _StdoutFile = None
    binary: _Binary = False
    output_files: _OutputFiles = {}


class GenerateSpec(Struct):
    """These are the keys under `generate`."""

    inputs: Annotated[list[InputSpec], _means("Ready-made inputs, in place of a program")] = []
    program: Annotated[str, _means("Prints one input; it is given a seed and a size")] = ""
    count: Annotated[int, _means("How many inputs")] = 20


class MistakeSpec(Struct):
    """These are the keys of one item of `mistakes`."""

    program: Annotated[str, _means("A wrong solution")] = ""
    hint: Annotated[str, _means("Shown to whoever fails in the same way")] = ""


class CaseSpec(Settings, kw_only=True):
    """These are the keys of a case that do not belong to one kind."""

    name: Annotated[str, _means("Unique in the suite")] = ""
    group: Annotated[str, _means("The case's group")] = ""
    points: Annotated[float, _means("What it is worth")] = 1
    hidden: Annotated[bool, _means("Keeps its input and all output from students")] = False
    hint: Annotated[str, _means("Shown when the case fails")] = ""
    args: Annotated[str | list[str], _means("Command-line arguments")] = []
    files: Annotated[
        dict[str, str | FileSpec], _means("Name and text of files for the working folder")
    ] = {}
    output_files: _OutputFiles = {}
    stdin: _Stdin = None
    stdin_file: _StdinFile = None
    stdout: _Stdout = None
    stdout_file: _StdoutFile = None
    stderr: Annotated[str | None, _means("The expected standard error")] = None
    binary: _Binary = False
    exit: Annotated[int | Literal["any"] | None, _means("The expected exit status")] = None
    generate: Annotated[GenerateSpec | None, _means("Generated inputs, in place of stdin")] = None


class LanguageSpec(Struct):
    """These are the keys of one language."""

    extensions: Annotated[list[str] | None, _means("Those of its source files")] = None
    flags: Annotated[str | list[str] | None, _means("For the compiler or interpreter")] = None
    build: Annotated[str | list[str] | None, _means("The command that builds a program")] = None
    reads: Annotated[list[str], _means("Further folders that its programs may read")] = []
    run: Annotated[str | list[str] | None, _means("The command that runs a program")] = None
    support: Annotated[list[str], _means("Files laid over the submissions in this language")] = []


class LateSpec(Struct):
    """These are the keys under `late`."""

    due: Annotated[str, _means("The deadline, such as 2026-03-04 23:59")] = ""
    timezone: Annotated[str | None, _means("The course's, such as America/Chicago")] = None
    per_day: Annotated[
        str, _means("What each day that is begun costs: points, or a percentage")
    ] = "0"
    at_most: Annotated[str | None, _means("The most that lateness costs")] = None


class SuiteSpec(Settings, kw_only=True):
    """These are the keys at the top of a suite file."""

    format: Annotated[int, _means("The version of this format: 1")] = 1
    name: Annotated[str, _means("The title in reports")] = ""
    reference: Annotated[str | None, _means("A solution, which gives the expected outputs")] = None
    support: Annotated[list[str], _means("Files laid over every submission before the build")] = []
    languages: Annotated[
        list[str] | dict[str, LanguageSpec], _means("Those that are allowed, with overrides")
    ] = []
    groups: Annotated[dict[str, GroupSpec], _means("Groups of cases, by name")] = {}
    mistakes: Annotated[list[MistakeSpec], _means("Known wrong solutions, with hints")] = []
    late: Annotated[LateSpec | None, _means("A deadline, for downloads that have times")] = None
    pack: Annotated[str | None, _means("The record that `grader export` writes")] = None
    cases: Annotated[list[CaseSpec], _means("What each submission is run on")] = []
