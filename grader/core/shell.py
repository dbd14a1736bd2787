"""This module writes commands for people to type into sh, cmd or PowerShell."""

import hashlib
import os
import re
import shlex
import sys

from grader.core.encoding import encode

_BARE = re.compile(r"[\w./:-]+")
# Between double quotes, these mean the same to all three shells. They are not $ ` " \ % or !.
_QUOTABLE = re.compile(r"[\w './:,;=+*?<>()\[\]{}|&^#@~-]+")
_LONGEST_NAME = 40


def command_line(*arguments: str) -> str:
    """Return a `grader` command. Unless a path is very odd, one text serves every shell."""
    return " ".join(["grader", *map(_quoted, arguments)])


def _quoted(word: str) -> str:
    if sys.platform == "win32":
        word = word.replace("\\", "/")
    if _BARE.fullmatch(word):
        return word
    if _QUOTABLE.fullmatch(word):
        return f'"{word}"'
    if sys.platform != "win32":
        return shlex.quote(word)
    if "PROMPT" in os.environ:  # cmd sets this, and PowerShell does not.
        return f'"{word}"'
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def case_id(name: str) -> str:
    """Return a short id that --case takes in place of the name. It is the same in a pack."""
    return f"id-{hashlib.sha256(encode(name)).hexdigest()[:8]}"


def case_argument(name: str) -> str:
    """Return the case's name if it is short and any shell can pass it on, and else its id."""
    is_plain = name[:1].isalnum() and _QUOTABLE.fullmatch(name) and name == " ".join(name.split())
    return name if is_plain and len(name) <= _LONGEST_NAME else case_id(name)
