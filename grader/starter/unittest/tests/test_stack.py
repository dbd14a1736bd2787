import unittest

from gradescope_utils.autograder_utils.decorators import visibility, weight
from stack import Stack


class TestStack(unittest.TestCase):
    def setUp(self):
        self.stack = Stack()

    @weight(3)
    def test_newest_first(self):
        self.stack.push(1)
        self.stack.push(2)
        self.assertEqual(self.stack.pop(), 2)

    @visibility("after_published")
    def test_empty(self):
        with self.assertRaises(IndexError):
            self.stack.pop()
