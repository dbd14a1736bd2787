"""This module defines the rules that `require` and `forbid` can list, and their words."""

from typing import NamedTuple


class Rule(NamedTuple):
    """A `Rule` is one item of `require` or `forbid`, such as `loops` or `{call: sorted}`."""

    kind: str
    text: str = ""

    def words(self, column: int) -> str:
        """Return one column of `WORDS` for this rule."""
        return WORDS[self.kind][column].format(self.text)

    @property
    def noun(self) -> str:
        """Return the words that complete "This task asks for"."""
        return self.words(0)

    @property
    def lack(self) -> str:
        """Return the words that complete "Your code", for code that has no match."""
        return self.words(1)


WORDS = {
    "recursion": ("recursion", "has no function that calls itself"),
    "loops": ("a loop", "has no loop"),
    "globals": ("a global variable", "changes no global variable"),
    "call": ("a call of {}", "never calls {}"),
    "import": ("{}", "does not import {}"),
    "defines": ("a function or class named {}", "does not define {}"),
    "pattern": ("code of the form {}", "has nothing of the form {}"),
}
PLAIN = ("recursion", "loops", "globals")  # These take no text.
