import pytest
from stack import Stack


@pytest.fixture
def stack():
    return Stack()


@pytest.mark.parametrize("item", [1, "a"])
def test_one_item(stack, item):
    stack.push(item)
    assert stack.pop() == item


def test_newest_first(stack):
    stack.push(1)
    stack.push(2)
    assert stack.pop() == 2


def test_many_items(stack):
    for number in range(1000):
        stack.push(number)
    assert stack.pop() == 999
