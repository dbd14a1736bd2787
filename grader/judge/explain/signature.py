"""This module decides whether two runs failed in the same way, as the comparison sees them.

Student packs store these digests, so what goes into one must not change.
"""

import hashlib
from collections.abc import Sequence
from itertools import chain, islice, repeat

from grader.core.encoding import decode, encode
from grader.core.evidence import OUTPUT
from grader.core.model import Case, Comparison
from grader.core.results import CaseResult, FailureSignature, Verdict
from grader.judge.compare import MODES, forgives, strip_ignored
from grader.judge.compare.equality import Equality, split_numbers
from grader.judge.explain.crashes import may_share_cause

_MOST_UNITS = 200_000  # Longer outputs match only if their bytes are equal.
_MOST_NUMBERS = 64
_MOST_LINES = 16


def signature_of(
    case: Case, outcome: str, wrong: list[tuple[bytes, bytes]], ending: str
) -> FailureSignature:
    """Return the signature of a failed run.

    `wrong` has the expected and the actual text of each stream that does not pass. `ending` is the
    id of the crash's cause, if the program crashed.
    """
    digest = hashlib.blake2b(case.stdin, digest_size=12)
    digest.update(outcome.encode())
    numbers: list[str] = []
    for expected, actual in wrong:
        digest.update(b"\0" + _normalized(expected, actual, case.compare, numbers))
    is_telling = any(actual.strip() for _, actual in wrong)
    return FailureSignature(
        digest=digest.hexdigest(),
        numbers=tuple(numbers[:_MOST_NUMBERS]),
        ending=ending,
        is_telling=is_telling,
    )


def _normalized(
    expected: bytes, actual: bytes, comparison: Comparison, numbers: list[str]
) -> bytes:
    """Return the parts of `actual` that the comparison looks at, for the digest.

    If numbers are compared by value, each is replaced by a marker, and the wrong ones are added to
    `numbers`.
    """
    mode, equality = MODES[comparison.mode], Equality(comparison)
    wanted = strip_ignored(decode(expected), comparison)

    def significant_keys(text: str) -> list[str]:
        keys = [
            equality.fold(unit.key)
            for unit in islice(mode.significant_units(wanted, text), _MOST_UNITS)
        ]
        return sorted(keys) if forgives(comparison, "a\nb", "b\na") else keys

    units = significant_keys(strip_ignored(decode(actual), comparison))
    if len(units) == _MOST_UNITS or max(map(len, units), default=0) > 5 * _MOST_UNITS:
        return actual
    joined = "".join(f"{unit}\n" for unit in units)
    if not forgives(comparison, "1.0", "01"):
        return encode(joined)
    pieces = split_numbers(joined)
    expected_numbers = chain(
        split_numbers("\n".join(significant_keys(wanted)))[1::2], repeat("nan")
    )
    for index, expected_number in zip(range(1, len(pieces), 2), expected_numbers, strict=False):
        if equality.same_number(expected_number, pieces[index]):
            pieces[index] = "\0right"
        elif len(numbers) < _MOST_NUMBERS:
            numbers.append(pieces[index][:100])
            pieces[index] = "\0wrong"
    return encode("".join(pieces))


def signatures_match(
    one: FailureSignature | None, other: FailureSignature | None, comparison: Comparison
) -> bool:
    """Return True if two runs failed in the same way, or both passed (None stands for a pass)."""
    if one is None or other is None:
        return one is other
    same = Equality(comparison).same_number
    ends_alike = one.digest == other.digest and may_share_cause(one.ending, other.ending)
    return ends_alike and all(map(same, one.numbers, other.numbers))


def wrong_lines(result: CaseResult) -> tuple[str, ...]:
    """Return a digest of each printed line that is not expected, unless there are many."""
    evidence = result.evidence
    if not (result.verdict is Verdict.WRONG_OUTPUT and evidence and evidence.diff):
        return ()
    expected, actual = (
        {" ".join(line.split()) for line in (text or "").split("\n")}
        for text in (evidence.expected, evidence.actual)
    )
    lines = sorted(actual - expected - {""})
    if evidence.diff.stream != OUTPUT or len(lines) > _MOST_LINES:
        return ()
    texts = (encode(f"{evidence.stdin}\0{line}") for line in lines)
    return tuple(hashlib.blake2b(text, digest_size=6).hexdigest() for text in texts)


def includes_failure(
    result: CaseResult, other: FailureSignature, other_lines: Sequence[str], comparison: Comparison
) -> bool:
    """Return True if a run has every wrong number or wrong line of another, and maybe more."""
    if not (other.numbers and result.signature):
        return bool(other_lines) and set(other_lines) <= set(wrong_lines(result))
    same, rest = Equality(comparison).same_number, iter(result.signature.numbers)
    return all(any(same(number, ours) for ours in rest) for number in other.numbers)


def fail_alike(
    cases: Sequence[Case], results: Sequence[CaseResult], other_results: Sequence[CaseResult]
) -> bool:
    """Return True if two programs have matching signatures in every case."""
    pairs = zip(cases, results, other_results, strict=True)
    return all(
        signatures_match(one.signature, other.signature, case.compare) for case, one, other in pairs
    )
