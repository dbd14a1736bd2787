"""This module tests that precompiled C++ headers change no result."""

from unittest import mock

import pytest
from harness import need
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import Unrunnable
from grader.grading.build import Builder
from grader.grading.build.headers import SharedHeaders, opening_headers
from grader.grading.cache.entries import Cache
from grader.grading.pipeline import stage_submission
from grader.submissions.single import one_submission

COUNTS = "#include <cstdio>\n#include <vector>\nint main() { return std::vector<int>(N).size(); }"
FORGETS = "#include <cstdio>\nint main() { return std::vector<int>(2).size(); }"


def program_of(work, suite, text, file="main.cpp"):
    home = work.folder / f"sample{len(list(work.folder.iterdir()))}"
    source = work.write({file: text}, home.name + "/source")
    return stage_submission(suite, one_submission(source), home / "copy")[1][""]


def builder_for_a_class(work):
    builder = Builder(work.session.sandbox, Cache(), work.write({"scratch/.keep": ""}) / "scratch")
    builder.headers.expected = 100
    return builder


@pytest.mark.slow
def test_precompiled_headers_make_the_same_program_and_hide_no_missing_include(work):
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
