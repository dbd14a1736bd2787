"""This module tests how a failing input is made smaller."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judge.explain.shrink import InputReducer

ROWS = st.lists(st.lists(st.integers(0, 20), min_size=1, max_size=6), min_size=1, max_size=12)


def text_of(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


@given(rows=ROWS, needed=st.integers(1, 3))
def test_shrinking_reaches_an_input_from_which_nothing_can_be_dropped(rows, needed):
    tried = []

    def fails(text):
        tried.append(text)
        return text.split().count(b"13") >= needed

    found = InputReducer(lambda text: True, fails).shrink(text_of([[5, 13]] * needed + rows))
    assert found.split() == [b"13"] * needed
    assert len(tried) == len(set(tried))


LAYOUTS = {
    "lines": lambda items: [[len(items)], *([item] for item in items)],
    "the next line": lambda items: [[len(items)], items],
    "the same line": lambda items: [[len(items), *items]],
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@given(items=st.lists(st.integers(50, 99), max_size=30), index=st.integers(0, 30))
def test_shrinking_keeps_a_leading_count_correct(layout, items, index):
    def is_valid(text):
        return text == text_of(layout(text.decode().split()[1:]))

    def fails(text):
        assert is_valid(text)
        return b"777" in text

    given = text_of(layout([*items[:index], 777, *items[index:]]))
    assert InputReducer(is_valid, fails).shrink(given) == text_of(layout([777]))


@given(records=st.integers(1, 15), index=st.integers(0, 14), size=st.integers(2, 3))
def test_records_of_several_lines_are_dropped_whole(records, index, size):
    def is_valid(text):
        marks = [line[:1] for line in text.split()]
        return marks == [b"#"] + [b"a", b"b", b"c"][:size] * ((len(marks) - 1) // size)

    lines = [f"{mark}{n}" for n in range(records) for mark in "abc"[:size]]
    sought = b"a%d" % (index % records)
    found = InputReducer(is_valid, lambda text: sought in text.split()).shrink(
        text_of(zip(["#", *lines]))
    )
    assert len(found.split()) == 1 + size
