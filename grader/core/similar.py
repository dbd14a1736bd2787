"""This module defines what `grader similar` finds. Its text is raw, so reports escape it."""

from typing import NamedTuple

from grader.core.code import SubmittedFile


class Work(NamedTuple):
    """A `Work` is the code of one submission."""

    id: str
    name: str
    files: tuple[SubmittedFile, ...]
    other_class: str = ""  # the class that `--against` named, if it is from there


class Lines(NamedTuple):
    """`Lines` runs from one line to another. Each is a file's index and a line's number."""

    first: tuple[int, int]
    last: tuple[int, int]


class Passage(NamedTuple):
    """A `Passage` is code that two submissions share, with its place in each."""

    one: Lines
    other: Lines


class SimilarPair(NamedTuple):
    """A `SimilarPair` says how alike two submissions are, from 0 to 1."""

    one: Work
    other: Work
    score: float
    passages: tuple[Passage, ...] | None = None  # None if the page does not show the pair


class Similarities(NamedTuple):
    """`Similarities` holds the pairs of a class, most alike first."""

    suite: str
    compared: int  # the number of submissions
    pairs: list[SimilarPair]
    notes: list[str]
