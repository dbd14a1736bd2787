"""This module recognises a generated or shrunk input that happens to be a hidden case's."""

import hashlib
from collections.abc import Iterable

from grader.core.encoding import encode
from grader.core.model import Case
from grader.kinds.base import kind_of


def hidden_inputs(cases: Iterable[Case]) -> frozenset[bytes]:
    """Return the digests of the inputs that only hidden cases have."""
    hidden, listed = set[bytes](), set[bytes]()
    for case in cases:
        if case.hidden:
            hidden.update(map(input_digest, case.instances))
        elif not (case.generate or case.generated):
            listed.add(input_digest(case))
    return frozenset(hidden - listed)


def input_digest(case: Case) -> bytes:
    """Return a digest of the words that a case gives the program, however they are spaced.

    So a line that a dialogue types equals the same line in `stdin`.
    """
    parts = [*map(encode, (case.program, *case.args, *kind_of(case).inputs)), case.stdin]
    parts += (part for name, content in sorted(case.files) for part in (encode(name), content))
    return hashlib.sha256(b" ".join(b" ".join(parts).split())).digest()


def may_make_up_inputs(case: Case) -> bool:
    """Return True if a student may be shown an input for the case that staff did not write."""
    return not case.hidden and bool(case.generate or case.generated or case.input_validator)
