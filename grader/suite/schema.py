"""The keys of a suite file and their types. The loader and the schema for editors both use them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct


def _is(meaning: str) -> Meta:
    return Meta(description=meaning)


class ToleranceSpec(Struct, omit_defaults=True):
    absolute: Annotated[float, _is("How far a number may be off")] = 0
    relative: Annotated[float, _is("How far it may be off, as a share of the expected one")] = 0


class CheckerSpec(Struct, omit_defaults=True):
    program: Annotated[str, _is("A source file or a folder, in any language")] = ""
    args: Annotated[list[str], _is("Arguments, after those of the Kattis protocol")] = []


class InteractorSpec(CheckerSpec):
    terminal: Annotated[bool, _is("The submission need not flush its output")] = False


class CompareSpec(Struct, omit_defaults=True):
    mode: Annotated[str | None, _is("What must be the same")] = None
    ignore_case: Annotated[bool | None, _is("Capital and small letters are the same")] = None
    tolerance: Annotated[float | ToleranceSpec | None, _is("How far numbers may be off")] = None
    ignore: Annotated[list[str] | None, _is("Patterns to remove from both sides first")] = None
    checker: Annotated[str | CheckerSpec | None, _is("A program that judges the output")] = None


class LimitsSpec(Struct, omit_defaults=True):
    time: Annotated[str | None, _is("CPU time, such as 2s or 500ms")] = None
    wall: Annotated[str | None, _is("Time from start to end")] = None
    disk: Annotated[str | None, _is("The size of the files that are written")] = None
    processes: Annotated[int | None, _is("Processes and threads at once")] = None
    build: Annotated[str | None, _is("The build's time; only at the top of the suite")] = None
    memory: Annotated[str | None, _is("Resident memory, such as 256MB")] = None
    output: Annotated[str | None, _is("Both output streams together, such as 8MB")] = None


class Settings(Struct, omit_defaults=True):
    """What the suite, a group and a case can each set."""

    compare: Annotated[str | CompareSpec | None, _is("How outputs are compared")] = None
    limits: Annotated[LimitsSpec | None, _is("What a program may use")] = None
    validator: Annotated[str | None, _is("A program that exits with 0 on a fair input")] = None
    interactor: Annotated[
        str | InteractorSpec | None, _is("A program that talks with the submission")
    ] = None


class GroupSpec(Settings):
    needs: Annotated[list[str], _is("Groups that must pass, or this one is skipped")] = []
    all_or_nothing: Annotated[bool, _is("It gives points only if all its cases pass")] = False


class FileSpec(Struct):
    file: Annotated[str, _is("A file whose bytes are taken as they are")] = ""


_Stdin = Annotated[str | None, _is("The input")]
_StdinFile = Annotated[str | None, _is("A file that holds the input")]
_Stdout = Annotated[str | None, _is("The expected output; default: the reference's")]
_StdoutFile = Annotated[str | None, _is("A file that holds the expected output")]
_Binary = Annotated[bool, _is("Takes both files byte for byte")]
_Returns = Annotated[Any, _is("The call's value, as a Python literal")]
_OutputFiles = Annotated[
    dict[str, str | FileSpec] | list[str],
    _is("Name and text of the files to be written, or only names"),
]


class InputSpec(Struct):
    stdin: _Stdin = None
    stdin_file: _StdinFile = None
    stdout: _Stdout = None
    stdout_file: _StdoutFile = None
    binary: _Binary = False
    output_files: _OutputFiles = {}
    returns: _Returns = None


class GenerateSpec(Struct):
    inputs: Annotated[list[InputSpec], _is("Ready-made inputs, in place of a program")] = []
    program: Annotated[str, _is("Prints one input; it is given a seed and a size")] = ""
    count: Annotated[int, _is("How many inputs")] = 20


class MistakeSpec(Struct):
    program: Annotated[str, _is("A wrong solution")] = ""
    hint: Annotated[str, _is("Shown to whoever fails in the same way")] = ""


class StepSpec(Struct, omit_defaults=True):
    expect_regex: Annotated[str | None, _is("A pattern that the program must print")] = None
    expect: Annotated[str | None, _is("Text that the program must print")] = None
    send: Annotated[str | None, _is("A line to type")] = None


class CaseSpec(Settings):
    name: Annotated[str, _is("Unique in the suite")] = ""
    group: Annotated[str, _is("The case's group")] = ""
    points: Annotated[float, _is("What it is worth")] = 1
    hidden: Annotated[bool, _is("Keeps its input and all output from students")] = False
    hint: Annotated[str, _is("Shown when the case fails")] = ""
    args: Annotated[str | list[str], _is("Command-line arguments")] = []
    files: Annotated[
        dict[str, str | FileSpec], _is("Name and text of files for the working folder")
    ] = {}
    output_files: _OutputFiles = {}
    dialogue: Annotated[list[StepSpec] | None, _is("What to expect and send, in turn")] = None
    call: Annotated[str | None, _is("A Python expression, such as area(3, 4)")] = None
    returns: _Returns = None
    stdin: _Stdin = None
    stdin_file: _StdinFile = None
    stdout: _Stdout = None
    stdout_file: _StdoutFile = None
    stderr: Annotated[str | None, _is("The expected standard error")] = None
    binary: _Binary = False
    exit: Annotated[int | Literal["any"] | None, _is("The expected exit status")] = None
    generate: Annotated[GenerateSpec | None, _is("Generated inputs, in place of stdin")] = None


class LanguageSpec(Struct):
    extensions: Annotated[list[str] | None, _is("Those of its source files")] = None
    flags: Annotated[str | list[str] | None, _is("For the compiler or interpreter")] = None
    build: Annotated[str | list[str] | None, _is("The command that builds a program")] = None
    reads: Annotated[list[str], _is("Further folders that its programs may read")] = []
    run: Annotated[str | list[str] | None, _is("The command that runs a program")] = None
    support: Annotated[list[str], _is("Files laid over the submissions in this language")] = []


class LateSpec(Struct):
    due: Annotated[str, _is("The deadline, such as 2026-03-04 23:59")] = ""
    timezone: Annotated[str | None, _is("The course's, such as America/Chicago")] = None
    per_day: Annotated[str, _is("What each day that is begun costs: points, or a percentage")] = "0"
    at_most: Annotated[str | None, _is("The most that lateness costs")] = None


class SuiteSpec(Settings):
    format: Annotated[int, _is("The version of this format: 1")] = 1
    name: Annotated[str, _is("The title in reports")] = ""
    reference: Annotated[str | None, _is("A solution, which gives the expected outputs")] = None
    support: Annotated[list[str], _is("Files laid over every submission before the build")] = []
    languages: Annotated[
        list[str] | dict[str, LanguageSpec], _is("Those that are allowed, with overrides")
    ] = []
    groups: Annotated[dict[str, GroupSpec], _is("Groups of cases, by name")] = {}
    mistakes: Annotated[list[MistakeSpec], _is("Known wrong solutions, with hints")] = []
    late: Annotated[LateSpec | None, _is("A deadline, for downloads that have times")] = None
    pack: Annotated[str | None, _is("The record that `grader export` writes")] = None
    cases: Annotated[list[CaseSpec], _is("What each submission is run on")] = []
