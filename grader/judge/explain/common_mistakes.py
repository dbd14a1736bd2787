"""This module counts a class's students by mistake. A student with two mistakes counts for both.

The symptom that most students share names the first mistake. A later symptom belongs to that
mistake if it is the same thing seen in another case, and otherwise it names a further one.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from grader.core.class_results import Cause
from grader.core.model import Case
from grader.core.results import Grade
from grader.judge.explain.symptoms import Scope, Symptom, symptoms_of

_MOST = 0.7  # If this share of a mistake's students have a symptom too, it is the same mistake.


class _Mistake(NamedTuple):
    symptom: Symptom
    members: dict[int, list[Symptom]]  # what each student shows of it


def find_causes(cases: Sequence[Case], grades: Sequence[Grade]) -> tuple[Cause, ...]:
    """Return the class's mistakes, commonest first."""
    seen: dict[Symptom, Symptom] = {}  # Equal symptoms are held once, to save memory.
    found = (symptoms_of(cases, grade.with_details()) for grade in grades)
    shown = _with_guesses_settled([[seen.setdefault(s, s) for s in each] for each in found])
    by_key: dict[Hashable, dict[int, list[Symptom]]] = {}
    for member, symptoms in enumerate(shown):
        for symptom in symptoms:
            by_key.setdefault(symptom.key, {}).setdefault(member, []).append(symptom)
    candidates = [_Mistake(next(iter(each.values()))[0], each) for each in by_key.values()]
    mistakes: list[_Mistake] = []
    of_member: list[list[_Mistake]] = [[] for _ in grades]
    for candidate in sorted(candidates, key=_rank):
        members = dict(candidate.members)
        earlier = {id(each): each for member in members for each in of_member[member]}
        for known in earlier.values():
            if _is_same_mistake(known, candidate):
                for member in members.keys() & known.members.keys():
                    known.members[member] = known.members[member] + members.pop(member)
        if members:
            mistakes.append(_Mistake(candidate.symptom, members))
            for member in members:
                of_member[member].append(mistakes[-1])
    return tuple(_cause(each, grades, of_member) for each in sorted(mistakes, key=_rank))


def _rank(mistake: _Mistake) -> tuple[int, Scope, int]:
    return -len(mistake.members), mistake.symptom.scope, mistake.symptom.case


def _with_guesses_settled(shown: list[list[Symptom]]) -> list[list[Symptom]]:
    """Keep a guess at a wrong number only if another student certainly prints that number."""
    certain = {symptom.key for each in shown for symptom in each if not symptom.is_guess}
    settled = []
    for symptoms in shown:
        kept = [symptom for symptom in symptoms if symptom.key in certain]
        cases = {symptom.case for symptom in kept if symptom.is_guess}
        settled.append(
            [s for s in kept if not (s.scope is Scope.CASE and s.slot and s.case in cases)]
        )
    return settled


def _is_same_mistake(known: _Mistake, later: _Mistake) -> bool:
    one, other = known.symptom, later.symptom
    shared = len(known.members.keys() & later.members.keys())
    if other.scope is Scope.CASE:
        is_alike = one.scope is not Scope.PROGRAM or not other.slot
        return is_alike and shared >= _MOST * len(known.members)
    if Scope.PROGRAM in (one.scope, other.scope):
        return False
    if one.scope is Scope.NUMBER and one.slot != other.slot:  # One number may follow from another.
        needed = len(known.members) * (1 if one.label or other.label else _MOST)
        return one.case == other.case and shared >= needed
    return one.printed == other.printed or shared >= _MOST * len(known.members)


def _cause(mistake: _Mistake, grades: Sequence[Grade], of_member: list[list[_Mistake]]) -> Cause:
    named = {
        member: [each for each in symptoms if each.key == mistake.symptom.key]
        for member, symptoms in mistake.members.items()
    }
    tally = Counter(case for each in named.values() for case in {one.case for one in each})
    case = min(tally, key=lambda index: (-tally[index], grades[0].cases[index].hidden, index))
    in_case = {m: one.summary for m, each in named.items() for one in each if one.case == case}
    # The best example has no other mistake, so that it can serve as a known mistake.
    example = min(in_case, key=lambda member: (len(of_member[member]), -grades[member].score))
    is_varied = mistake.symptom.scope is Scope.PROGRAM and len(set(in_case.values())) > 1
    others = {each.case for symptoms in mistake.members.values() for each in symptoms} - {case}
    return Cause(
        summary=in_case[example] + (", or the like" if is_varied else ""),
        members=tuple(sorted(mistake.members)),
        cases=(case, *sorted(others)),
        example=example,
        label=mistake.symptom.label,
    )
