"""This module tests what is said about the messages of Apple's tools. It needs no Mac.

The logs follow the output of ld64 itself, and public reports for the linker of Xcode 15.
"""

import os
from pathlib import Path

import pytest

from grader.core.languages import built_in
from grader.judge.explain.apple_linker import in_gnu_wording
from grader.judge.explain.builds import first_error, portability_advice
from grader.judge.explain.crashes import read_crash
from grader.kinds.call.compiled import first_errors

FAILED = "clang: error: linker command failed with exit code 1 (use -v to see invocation)\n"


def undefined(symbols):
    """Return the logs of both wordings, given the lines that follow each symbol."""
    old, new = (
        "".join(
            f"  {quote}{symbol}{quote}, referenced from:\n" + "".join(f"{u}\n" for u in users)
            for symbol, users in symbols.items()
        )
        for quote in ('"', "")
    )
    return (
        f"Undefined symbols for architecture arm64:\n{old}"
        f"ld: symbol(s) not found for architecture arm64\n{FAILED}",
        f"ld: warning: ignoring duplicate libraries: '-lm'\nld: Undefined symbols:\n{new}{FAILED}",
    )


def explained(log, language="c"):
    language = built_in()[language]
    error, shown = first_error(in_gnu_wording(log), language.symptoms, [Path("a.c")])
    assert ".o" not in shown  # The names of temporary files differ in each build.
    return error.text, portability_advice(error.text, language)


@pytest.mark.parametrize("language", ["c", "cpp", "make"])
@pytest.mark.parametrize(
    ("symbol", "user", "name"),
    [
        ("_area", "      _main in a-5c1e07.o", "area"),
        ("_main", "     implicit entry/start for main executable", "main"),
        ("_main", "      <initial-undefines>", "main"),
        ("Shape::area(int) const", "      _main in libshape.a[2](a.o)", "Shape::area(int) const"),
        ("_helper(int)", "      _main in a-5c1e07.o", "_helper(int)"),
    ],
)
def test_an_undefined_symbol_is_named_as_in_the_source(language, symbol, user, name):
    for log in undefined({symbol: [user]}):
        assert explained(log, language)[0] == f"undefined reference to `{name}'"


@pytest.mark.parametrize(
    ("log", "text"),
    [
        (
            "duplicate symbol '_total' in:\n    /var/T/a-5c1e07.o\n    /var/T/b-90d2aa.o\n"
            "ld: 1 duplicate symbol for architecture x86_64\n",
            "multiple definition of `total'",
        ),
        (
            "duplicate symbol 'sum(int)' in:\n    /var/T/a.o\n    /var/T/b.o\n"
            "ld: 1 duplicate symbols\n",
            "multiple definition of `sum(int)'",
        ),
        ("ld: library not found for -lcourse\n", "cannot find -lcourse"),
        ("ld: library 'course' not found\n", "cannot find -lcourse"),
        ("/usr/bin/ld: cannot find -lcourse: No such file or directory\n", "cannot find -lcourse"),
    ],
)
def test_other_errors_of_the_linker_are_named(log, text):
    assert explained(log + FAILED)[0] == text


@pytest.mark.parametrize(
    ("log", "advice"),
    [
        ("a.c:1:10: fatal error: 'bits/stdc++.h' file not found\n", "such as <iostream>"),
        ("a.c:1:10: fatal error: 'malloc.h' file not found\n", "Include <stdlib.h>"),
        ("a.c:1:10: fatal error: 'conio.h' file not found\n", "conio.h exists only on Windows"),
        (
            "a.c:3:5: error: call to undeclared function 'getch'; ISO C99 and later do not support "
            "implicit function declarations [-Wimplicit-function-declaration]\n",
            "Use getchar()",
        ),
        (undefined({"__getch": ["      _main in a-5c1e07.o"]})[0], "_getch exists only on Windows"),
    ],
)
def test_a_name_from_another_system_gets_advice(log, advice):
    assert advice in explained(log, "cpp")[1]


def test_an_undefined_function_costs_only_the_calls_that_use_it():
    symbols = {
        "_area": ["      _grader_call_1 in c-5c1e07.o", "      _grader_call_4 in c-5c1e07.o"],
        "volume(int)": ["      grader_call_2() in c-5c1e07.o"],
    }
    area, volume = (f"undefined reference to `{name}'" for name in ("area", "volume(int)"))
    for log in undefined(symbols):
        assert first_errors(in_gnu_wording(log)) == {1: area, 4: area, 2: volume}


@pytest.mark.parametrize("language", ["cpp", "make"])
@pytest.mark.parametrize(
    ("stderr", "words"),
    [
        (
            "Assertion failed: (n > 0), function main, file a.c, line 7.",
            ("at a.c, line 7", "Assertion failed: (n > 0)"),
        ),
        (
            "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector",
            ("std::out_of_range: vector",),
        ),
        ("libc++abi.dylib: terminating with uncaught exception of type int", (": int.",)),
    ],
)
def test_a_crash_is_explained(language, stderr, words):
    crash = read_crash(-6, f"{stderr}\n", built_in()[language].symptoms, [Path("a.c")])
    assert all(each in crash.finding().message for each in words), crash.finding().message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("says", "fix"),
    [
        ("xcrun: error: invalid active developer path (/Library/Developer)", "--install"),
        ("xcode-select: note: No developer tools were found, requesting install.", "--install"),
        ("You have not agreed to the Xcode license agreements.", "sudo xcodebuild -license"),
    ],
)
def test_tools_that_are_not_set_up_are_not_the_students_fault(work, says, fix):
    tools = work.write({"gcc": f"#!/bin/sh\necho '{says}' >&2\nexit 1\n"}, "tools/bin")
    (tools / "gcc").chmod(0o755)
    work.suite({"cases": [{"stdout": "1"}]})
    work.write({"a.c": "int main(void) { return 0; }"})
    done = work.cli("check", "hw", "a.c", env={"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"})
    assert (done.returncode, fix in done.stdout + done.stderr) == (3, True), done.stdout
