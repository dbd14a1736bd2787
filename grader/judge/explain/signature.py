"""Whether two failed runs did the same, in all that the comparison heeds.

Student packs store these digests, so what goes into one must not change.
"""

import hashlib
from collections.abc import Sequence
from itertools import chain, islice, repeat

from grader.core.encoding import decode, encode
from grader.core.model import Case, Comparison
from grader.core.results import CaseResult, FailureSignature
from grader.judge.compare import MODES, forgives, strip_ignored
from grader.judge.compare.equality import Equality, split_numbers
from grader.judge.explain.crashes import may_share_cause

_MOST_UNITS = 200_000  # Longer outputs are the same only if their bytes are.
_MOST_NUMBERS = 64


def signature_of(
    case: Case, outcome: str, wrong: list[tuple[bytes, bytes]], ending: str
) -> FailureSignature:
    """`wrong` has the expected and the actual text of each stream that does not pass."""
    digest = hashlib.blake2b(case.stdin, digest_size=12)
    digest.update(outcome.encode())
    numbers: list[str] = []
    for expected, actual in wrong:
        digest.update(b"\0" + _as_seen(expected, actual, case.compare, numbers))
    is_telling = any(actual.strip() for _, actual in wrong)
    return FailureSignature(digest.hexdigest(), tuple(numbers[:_MOST_NUMBERS]), ending, is_telling)


def _as_seen(expected: bytes, actual: bytes, comparison: Comparison, numbers: list[str]) -> bytes:
    """Where numbers count by value, the wrong ones go to `numbers`, and leave a mark here."""
    mode, equality = MODES[comparison.mode], Equality(comparison)
    wanted = strip_ignored(decode(expected), comparison)

    def heeded(text: str) -> list[str]:
        keys = [
            equality.fold(unit.key)
            for unit in islice(mode.significant_units(wanted, text), _MOST_UNITS)
        ]
        return sorted(keys) if forgives(comparison, "a\nb", "b\na") else keys

    units = heeded(strip_ignored(decode(actual), comparison))
    if len(units) == _MOST_UNITS or max(map(len, units), default=0) > 5 * _MOST_UNITS:
        return actual
    seen = "".join(f"{unit}\n" for unit in units)
    if not forgives(comparison, "1.0", "01"):
        return encode(seen)
    pieces = split_numbers(seen)
    due = chain(split_numbers("\n".join(heeded(wanted)))[1::2], repeat("nan"))
    for place, right in zip(range(1, len(pieces), 2), due, strict=False):
        if equality.same_number(right, pieces[place]):
            pieces[place] = "\0right"
        elif len(numbers) < _MOST_NUMBERS:
            numbers.append(pieces[place][:100])
            pieces[place] = "\0wrong"
    return encode("".join(pieces))


def signatures_match(
    one: FailureSignature | None, other: FailureSignature | None, comparison: Comparison
) -> bool:
    """None stands for a run that passed."""
    if one is None or other is None:
        return one is other
    same = Equality(comparison).same_number
    ends_alike = one.digest == other.digest and may_share_cause(one.ending, other.ending)
    return ends_alike and all(map(same, one.numbers, other.numbers))


def fail_alike(
    cases: Sequence[Case], ones: Sequence[CaseResult], others: Sequence[CaseResult]
) -> bool:
    pairs = zip(cases, ones, others, strict=True)
    return all(signatures_match(a.signature, b.signature, case.compare) for case, a, b in pairs)
