"""This module lists the keys that suites have, with their types.

The loader and the schema for editors both use them. `kind_keys.py` adds the keys of each kind.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.core.yaml_reader.programs import CheckerSpec


def _doc(description: str) -> Meta:
    return Meta(description=description)


class ToleranceSpec(Struct, omit_defaults=True):
    """These are the keys under `tolerance`."""

    absolute: Annotated[float, _doc("How far a number may be from the expected one")] = 0
    relative: Annotated[
        float, _doc("The allowed difference, as a fraction of the expected number")
    ] = 0


class CompareSpec(Struct, omit_defaults=True):
    """These are the keys under `compare`."""

    mode: Annotated[str | None, _doc("Which parts of the outputs must match")] = None
    ignore_case: Annotated[bool | None, _doc("Capital and small letters are the same")] = None
    tolerance: Annotated[float | ToleranceSpec | None, _doc("How far numbers may be off")] = None
    ignore: Annotated[list[str] | None, _doc("Patterns to remove from both sides first")] = None
    checker: Annotated[str | CheckerSpec | None, _doc("A program that judges the output")] = None


class LimitsSpec(Struct, omit_defaults=True):
    """These are the keys under `limits`."""

    time: Annotated[str | None, _doc("CPU time, such as 2s or 500ms")] = None
    wall: Annotated[str | None, _doc("Time from start to end")] = None
    disk: Annotated[str | None, _doc("The total size of the files that a program writes")] = None
    processes: Annotated[int | None, _doc("Processes and threads at once")] = None
    build: Annotated[str | None, _doc("Time for the build; set it at the top of the suite")] = None
    memory: Annotated[str | None, _doc("Resident memory, such as 256MB")] = None
    output: Annotated[str | None, _doc("Both output streams together, such as 8MB")] = None
    stack: Annotated[str | None, _doc("The stack that recursion uses, such as 64MB")] = None


class Settings(Struct, omit_defaults=True):
    """The suite, a group and a case can each set these keys. The nearest one applies."""

    program: Annotated[str | None, _doc("The program to test, such as hello.c or cash")] = None
    reference: Annotated[str | None, _doc("A solution, which gives the expected outputs")] = None
    compare: Annotated[str | CompareSpec | None, _doc("How outputs are compared")] = None
    limits: Annotated[LimitsSpec | None, _doc("What a program may use")] = None
    memcheck: Annotated[bool | None, _doc("Fail C and C++ that leak or misuse memory")] = None
    validator: Annotated[str | None, _doc("A program that exits with 0 if an input is valid")] = (
        None
    )


class GroupSpec(Settings, kw_only=True):
    """These are the keys of one group."""

    needs: Annotated[list[str], _doc("Groups that must pass, or this one is skipped")] = []
    all_or_nothing: Annotated[bool, _doc("The group gives points only if all its cases pass")] = (
        False
    )


class FileSpec(Struct):
    """This stands in place of a file's text, to take the bytes from another file."""

    file: Annotated[str, _doc("A file whose bytes are taken as they are")] = ""


_Stdin = Annotated[str | None, _doc("The input")]
_StdinFile = Annotated[str | None, _doc("A file that holds the input")]
_Stdout = Annotated[str | None, _doc("The expected output; default: the reference's output")]
_StdoutFile = Annotated[str | None, _doc("A file that holds the expected output")]
_Binary = Annotated[bool, _doc("Read stdin_file and stdout_file byte for byte")]
_OutputFiles = Annotated[
    dict[str, str | FileSpec] | list[str],
    _doc("The files that the program must write: names and text, or only names"),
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

    inputs: Annotated[list[InputSpec], _doc("Ready-made inputs, in place of a program")] = []
    program: Annotated[str, _doc("A program that prints one input, given a seed and a size")] = ""
    count: Annotated[int, _doc("How many inputs to generate")] = 20


class MistakeSpec(Struct):
    """These are the keys of one item of `mistakes`."""

    program: Annotated[str, _doc("A wrong solution")] = ""
    hint: Annotated[str, _doc("Shown to students who fail in the same way")] = ""


class CaseSpec(Settings, kw_only=True):
    """These are the keys of a case that do not belong to one kind."""

    name: Annotated[str, _doc("The case's name, unique in the suite")] = ""
    group: Annotated[str, _doc("The case's group")] = ""
    points: Annotated[float, _doc("The points that the case is worth")] = 1
    hidden: Annotated[bool, _doc("Hide the case's input and output from students")] = False
    hint: Annotated[str, _doc("Shown when the case fails")] = ""
    args: Annotated[str | list[str], _doc("Command-line arguments")] = []
    files: Annotated[
        dict[str, str | FileSpec], _doc("Name and text of files for the working folder")
    ] = {}
    output_files: _OutputFiles = {}
    stdin: _Stdin = None
    stdin_file: _StdinFile = None
    stdout: _Stdout = None
    stdout_file: _StdoutFile = None
    stderr: Annotated[str | None, _doc("The expected standard error")] = None
    binary: _Binary = False
    exit: Annotated[int | Literal["any"] | None, _doc("The expected exit status")] = None
    generate: Annotated[GenerateSpec | None, _doc("Generated inputs, in place of stdin")] = None


class LanguageSpec(Struct):
    """These are the keys of one language."""

    extensions: Annotated[list[str] | None, _doc("The extensions of the source files")] = None
    flags: Annotated[str | list[str] | None, _doc("Flags for the compiler or interpreter")] = None
    build: Annotated[str | list[str] | None, _doc("The command that builds a program")] = None
    classpath: Annotated[str | list[str], _doc("Java's jars or folders, such as lib/*")] = []
    reads: Annotated[list[str], _doc("More folders that programs may read")] = []
    run: Annotated[str | list[str] | None, _doc("The command that runs a program")] = None
    support: Annotated[list[str], _doc("Files copied into each submission in this language")] = []


class PackagesSpec(Struct):
    """These are the keys under `packages`."""

    pip: Annotated[list[str], _doc("Python packages, such as numpy or pandas>=2")] = []
    apt: Annotated[list[str], _doc("Debian or Ubuntu packages, such as valgrind")] = []


class LateSpec(Struct):
    """These are the keys under `late`."""

    due: Annotated[str, _doc("The deadline, such as 2026-03-04 23:59")] = ""
    timezone: Annotated[str | None, _doc("The course's time zone, such as America/Chicago")] = None
    per_day: Annotated[
        str, _doc("The penalty for each late day or part of a day: points or a percentage")
    ] = "0"
    at_most: Annotated[str | None, _doc("The largest total penalty")] = None


class SuiteSpec(Settings, kw_only=True):
    """These are the keys at the top of a suite file."""

    format: Annotated[int, _doc("The version of this format: 1")] = 1
    name: Annotated[str, _doc("The title in reports")] = ""
    starter: Annotated[str | None, _doc("A folder of files that students start from")] = None
    support: Annotated[list[str], _doc("Files copied into every submission before the build")] = []
    languages: Annotated[
        list[str] | dict[str, LanguageSpec], _doc("The allowed languages, and any changes to them")
    ] = []
    groups: Annotated[dict[str, GroupSpec], _doc("Groups of cases, by name")] = {}
    mistakes: Annotated[list[MistakeSpec], _doc("Known wrong solutions, with hints")] = []
    advice: Annotated[bool, _doc("Point students to lines of their code; off for an exam")] = True
    late: Annotated[
        LateSpec | None, _doc("The late policy, for downloads with submission times")
    ] = None
    packages: Annotated[PackagesSpec | None, _doc("What programs need; exports install it")] = None
    pack: Annotated[str | None, _doc("The record that `grader export` writes")] = None
    cases: Annotated[list[CaseSpec], _doc("The test cases")] = []
