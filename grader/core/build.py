"""This module defines a built program, its test harness, and what it may read."""

from pathlib import Path

from msgspec import Struct

from grader.core.languages.model import Language


class Access(Struct, frozen=True, cache_hash=True):
    """An access lists what a confined program may read. The nearest listed parent decides."""

    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()
    links: tuple[Path, ...] = ()  # the symbolic links by which the readable paths are known
    search_path: str = ""


class Harness(Struct, frozen=True, cache_hash=True):
    """A harness is code that is built with a program and starts in its place, to test its parts."""

    files: tuple[tuple[str, bytes], ...]  # They replace the author's files of the same names.
    sources: tuple[str, ...]  # the files to compile; the first one starts the program
    reads: tuple[Path, ...] = ()  # the libraries that it needs
    flags: tuple[str, ...] = ()  # for the compiler, after the suite's own
    without: tuple[str, ...] = ()  # the author's files that are removed first
    edits: tuple[tuple[str, bytes], ...] = ()  # changed files that still count as the author's


class Build(Struct, frozen=True):
    """A build is a program that is ready to run, in any copy of `folder`."""

    language: Language
    folder: Path
    command: tuple[str, ...]
    access: Access
    sources: tuple[Path, ...] = ()  # the author's own, relative to `folder`
    main: Path = Path()
    definitions: dict[str, Path] = {}  # the file of each name that the suite calls
    links: dict[str, str] = {}  # the file for each path that the author spells differently
    log: str = ""  # what the compiler said, if the build was made with further flags
    identity: str = ""  # a digest of all that went into it; empty if its runs are not cached
