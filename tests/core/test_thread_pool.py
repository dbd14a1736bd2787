"""This module tests the thread pool, whose tasks may submit tasks of their own."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import SessionClosed
from grader.core.thread_pool import ThreadPool


@given(size=st.integers(1, 4), rows=st.lists(st.lists(st.integers(), max_size=6), max_size=6))
def test_nested_maps_keep_their_results_in_order(size, rows):
    with ThreadPool(size) as pool:
        done = pool.map(lambda row: list(pool.map(str, row)), rows)
        assert list(done) == [list(map(str, row)) for row in rows]


def test_free_threads_help_with_the_last_item():
    together = threading.Barrier(3, timeout=30)
    with ThreadPool(3) as pool:
        done = pool.map(
            lambda parts: sorted(pool.map(lambda _: together.wait(), parts)), ["", "abc"]
        )
        assert list(done) == [[], [0, 1, 2]]


def test_a_slow_item_does_not_delay_other_results():
    may_end = threading.Event()
    with ThreadPool(2) as pool:
        finished = pool.map(lambda n: n or may_end.wait(30), [0, 1, 2]).as_finished()
        assert [next(finished), next(finished)] == [(1, 1), (2, 2)]
        may_end.set()
        assert list(finished) == [(0, True)]


def test_an_exception_is_raised_when_its_result_is_reached():
    with ThreadPool(2) as pool:
        done = pool.map(lambda n: 1 // n, [1, 0, 1])
        assert next(done) == 1
        with pytest.raises(ZeroDivisionError):
            next(done)


@pytest.mark.parametrize("stops", [False, True])
def test_unstarted_items_can_be_withdrawn_or_dropped(stops):
    begun, may_end = threading.Event(), threading.Event()
    with ThreadPool(1) as pool:
        done = pool.map(lambda item: (begun.set(), may_end.wait(30), item)[2], "abc")
        begun.wait(30)
        withdrawn = pool.stop() if stops else done.cancel_pending()
        may_end.set()
        assert next(done) == "a"
        with pytest.raises(SessionClosed if stops else StopIteration):
            next(done)
        assert withdrawn == (None if stops else ["b", "c"])
