"""What makes grading quick must change no result."""

import subprocess
import sys
from unittest import mock

import pytest
from harness import kinds, need, said
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import Unrunnable
from grader.core.results import Verdict
from grader.grading.build import Builder
from grader.grading.build.headers import SharedHeaders, opening_headers
from grader.grading.cache.entries import Cache
from grader.grading.pipeline import stage_submission
from grader.grading.prepare import prepare_suite
from grader.grading.scheduler import _evaluate_batch
from grader.submissions.single import one_submission

COUNTS = "#include <cstdio>\n#include <vector>\nint main() { return std::vector<int>(N).size(); }"
FORGETS = "#include <cstdio>\nint main() { return std::vector<int>(2).size(); }"


def program_of(work, suite, text, file="main.cpp"):
    home = work.folder / f"sample{len(list(work.folder.iterdir()))}"
    source = work.write({file: text}, home.name + "/source")
    return stage_submission(suite, one_submission(source), home / "copy")[1]


def builder_for_a_class(work):
    builder = Builder(work.session.sandbox, Cache(), work.write({"scratch/.keep": ""}) / "scratch")
    builder.headers.expected = 100
    return builder


def test_precompiled_headers_make_the_same_program_and_supply_nothing(work):
    need("g++")
    suite, builder = work.load({"cases": [{"stdout": "2"}]}), builder_for_a_class(work)
    with mock.patch.object(builder._compiler, "_run", wraps=builder._compiler._run) as run:
        builds = [
            builder.build(program_of(work, suite, COUNTS.replace("N", "2")), suite) for _ in "ab"
        ]
        assert ["-include" in call.args[1] for call in run.call_args_list] == [False, False, True]
    assert len({(each.folder / "a.out").read_bytes() for each in builds}) == 1
    assert builds[0].access == builds[1].access
    with pytest.raises(Unrunnable, match="vector"):
        builder.build(program_of(work, suite, FORGETS), suite)
    logs = []
    for each in (builder, work.session.builder):  # This error's log leads through the headers.
        with pytest.raises(Unrunnable) as caught:
            each.build(program_of(work, suite, COUNTS.replace("N", '"x", 1, 2, 3')), suite)
        logs.append(caught.value.log)
    assert logs[0] == logs[1]


@pytest.mark.parametrize(
    ("cpp", "expected", "is_used"),
    [
        ({}, 100, True),
        ({"flags": "-O2 -Wall -std=c++20 -DLOCAL"}, 100, True),
        ({}, 4, False),
        ({"flags": "-I."}, 100, False),
        ({"flags": "-include course.h"}, 100, False),
        ({"build": "g++ {sources}"}, 100, False),
    ],
)
def test_headers_are_precompiled_only_where_that_is_safe_and_pays(work, cpp, expected, is_used):
    suite = work.load({"languages": {"cpp": cpp}, "cases": [{"stdout": "2"}]})
    headers, program = SharedHeaders(work.folder), program_of(work, suite, COUNTS)
    headers.expected = expected
    found = [headers.header_for(program, (program.main,), lambda _folder: True) for _ in "abc"]
    assert [bool(each) for each in found] == [False, is_used, is_used]


HARMLESS = st.sampled_from(["", "\n", " \t", "// a #include <x>\n", "/* #include <x>\n */\n"])
DECISIVE = [
    "#define int long\n",
    "// \\\n",
    "// ??/\n",
    "// a\r#if 0\n",
    '#include "a.h"\n',
    "int a;",
]


@given(
    st.lists(st.tuples(HARMLESS, st.sampled_from(["map", "stdio.h", "bits/stdc++.h"]))),
    st.sampled_from(DECISIVE),
)
def test_only_the_includes_before_all_else_are_opening_headers(tmp_path_factory, lines, then):
    source = tmp_path_factory.getbasetemp() / "opening.cpp"
    text = "".join(f"{gap}#include <{name}>\n" for gap, name in lines)
    source.write_bytes(f"{text}{then}#include <set>\n".encode())
    assert opening_headers(source) == tuple(name.encode() for _, name in lines)


def test_a_java_program_gets_one_try(work):
    need("javac")
    code = """public class Main { public static void main(String[] a) throws Exception {
        System.out.println(new java.io.File(a[0]).createNewFile() ? "wrong" : "ok"); } }"""
    suite = {"cases": [{"args": [str(work.folder / "tried")], "stdout": "ok"}]}
    work.grade_class({"sample/Main.java": code}, suite, "--no-isolation")
    assert work.scores() == {"sample": 0}


def test_runs_in_a_row_are_those_of_one_at_a_time_and_share_nothing(work):
    script = """cat note ../note /dev/shm/note 2> /dev/null; tail -n 1 "$0" | cut -c 1-4
case $1 in crash) kill -SEGV $$;; flood) yes;; much) seq 99999 >&2;; esac
echo left | tee note ../note /dev/shm/note >> "$0"
[ $1 = b ] && mkdir -p x/y && chmod 0 x /dev/shm ..; exit 0
# end"""
    cases = [
        {"name": n, "args": [n], "stdout": "# en"}
        for n in ("a", "b", "crash", "much", "flood", "d")
    ]
    suite = work.load({"limits": {"output": "1 MB"}, "cases": cases})
    program = program_of(work, suite, script + "\n", "main.sh")
    build = work.session.builder.build(program, suite)
    runner, tried = prepare_suite(suite, work.session, True).programs.runner_for(program, build), []
    while due := list(suite.cases[len(tried) :]):
        tried += (batch := _evaluate_batch(runner, due) or [runner.evaluate(due[0])])
        assert "flood" not in [each.case.name for each in batch[:-1]]
    verdicts = ["passed", "passed", "crashed", "passed", "output_limit", "passed"]
    assert [each.result.verdict for each in tried] == verdicts
    assert [each.runs for each in tried[:4]] == [1, 1, 1, 1]


def test_a_class_with_twins_runs_each_program_once(work):
    cases = [{"args": [str(number)], "stdout": str(number)} for number in range(8)]
    script = 'echo $1; echo >> "{}" # {}'
    files = {f"s{n}/main.sh": script.format(work.folder / "tally", n // 2) for n in range(6)}
    assert work.grade_class(files, {"cases": cases}, "--no-isolation", "-j2").returncode == 0
    assert set(work.scores().values()) == {8}
    assert work.results()["work"]["runs"] == len(work.read("tally")) == 3 * 8


def test_the_sanitizers_spare_the_rest_of_a_way_in_which_they_find_nothing(work):
    need("gcc")
    cases = [{"stdin": "x\n" * size, "stdout": "a b\nc d\ne f\n"} for size in range(1, 13)]
    grade = work.grade(
        {"main.c": '#include <stdio.h>\nint main() { puts("a b"); }'}, {"cases": cases}
    )
    assert {each.verdict for each in grade.cases} == {Verdict.WRONG_OUTPUT}
    assert kinds(grade.cases[5]) == ["missing_lines"] and "ends too soon" in said(grade.cases[5])
    assert (grade.builds, grade.runs) == (2, 12 + 6 + 2)


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        (["--help"], {"msgspec", "yaml", "jinja2", "pytest", "typing", "subprocess"}),
        (["check", "hw", "right.sh"], {"jinja2", "rapidfuzz", "regex", "rich", "distributed"}),
    ],
)
def test_a_command_loads_only_what_it_needs(work, arguments, unloaded):
    work.suite({"cases": [{"stdout": "ok"}]})
    work.write({"right.sh": "echo ok"})
    command = [sys.executable, "-X", "importtime", "-m", "grader", *arguments]
    done = subprocess.run(command, cwd=work.folder, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "grader.cli" in loaded and not loaded & unloaded
