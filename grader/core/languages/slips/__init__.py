"""This package lists the slips that beginners make, with one YAML file for each grammar.

A slip is found by a rule on the syntax tree, or by a warning of the compiler's.
"""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.core.languages.grammars import read_extended


class Slip(Struct, frozen=True, forbid_unknown_fields=True):
    """A `Slip` is one kind of mistake, with the words that explain it."""

    # $NAME stands for a variable of the rule, or for a group of the warning called NAME or NAME_.
    message: str
    rule: dict[str, Any] = {}  # an ast-grep rule; the line is that of $HERE, or else of the match
    constraints: dict[str, Any] = {}  # an ast-grep rule for each variable
    warning: str = ""  # a pattern for the warning's text, which ends in its [-Wflag]
    unless_warning: str = ""  # a pattern for those of the warnings that are harmless
    unless_code: str = ""  # a pattern for a line of code on which it is harmless
    is_certain: bool = True  # If not, it may be meant, so only a failing program is told.
    # A pattern for "kind: message" of the findings that this slip explains better.
    replaces: str = ""
    needs_finding: bool = False  # It is told only if there is a finding to replace.


@cache
def slips_of(grammar: str) -> dict[str, Slip]:
    """Return the slips of a grammar by name, those that matter most first."""
    path = Path(__file__).with_name(f"{grammar}.yaml")
    found = read_extended(path) if path.exists() else {}
    return msgspec.convert(found, dict[str, Slip])
