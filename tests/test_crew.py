import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.errors import Closed
from grader.core.thread_pool import Crew


@given(size=st.integers(1, 4), rows=st.lists(st.lists(st.integers(), max_size=6), max_size=6))
def test_work_within_work_gives_each_result_in_its_place(size, rows):
    with Crew(size) as crew:
        done = crew.map(lambda row: list(crew.map(str, row)), rows)
        assert list(done) == [list(map(str, row)) for row in rows]


def test_free_threads_help_with_the_last_item():
    together = threading.Barrier(3, timeout=30)
    with Crew(3) as crew:
        done = crew.map(
            lambda parts: sorted(crew.map(lambda _: together.wait(), parts)), ["", "abc"]
        )
        assert list(done) == [[], [0, 1, 2]]


def test_a_slow_item_keeps_no_other_result_waiting():
    may_end = threading.Event()
    with Crew(2) as crew:
        finished = crew.map(lambda n: n or may_end.wait(30), [0, 1, 2]).as_finished()
        assert [next(finished), next(finished)] == [(1, 1), (2, 2)]
        may_end.set()
        assert list(finished) == [(0, True)]


def test_an_exception_is_raised_in_its_place():
    with Crew(2) as crew:
        done = crew.map(lambda n: 1 // n, [1, 0, 1])
        assert next(done) == 1
        with pytest.raises(ZeroDivisionError):
            next(done)


@pytest.mark.parametrize("stops", [False, True])
def test_what_has_not_begun_can_be_taken_back_or_dropped(stops):
    begun, may_end = threading.Event(), threading.Event()
    with Crew(1) as crew:
        done = crew.map(lambda item: (begun.set(), may_end.wait(30), item)[2], "abc")
        begun.wait(30)
        rest = crew.stop() if stops else done.withdraw()
        may_end.set()
        assert next(done) == "a"
        with pytest.raises(Closed if stops else StopIteration):
            next(done)
        assert rest == (None if stops else ["b", "c"])
