"""results.json. Scripts depend on every key here: add, but never rename or remove."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import asdict

from grader.core.results import (
    CaseResult,
    Change,
    Cluster,
    Evidence,
    ExpectedActual,
    Grade,
    Gradebook,
    Results,
    Section,
    Text,
    Transcript,
    round_points,
)
from grader.core.text import escape

FORMAT = 1
_SUBMISSIONS = b'\n "submissions": ['


def results_json(results: Results) -> Iterator[bytes]:
    """A submission at a time."""
    document: dict[str, object] = {
        "format": FORMAT,
        "suite": results.suite,
        "isolation": results.isolation.level,
        "work": {
            "builds": sum(grade.builds for grade in results.grades),
            "runs": sum(grade.runs for grade in results.grades),
        },
        "notes": [escape(note) for note in results.notes],
        "submissions": [],
        "clusters": [_cluster(results, cluster) for cluster in results.clusters],
        "suspect_cases": [
            {"name": _names(results, [each.case])[0], "submissions": _ids(results, each.members)}
            for each in results.suspects
        ],
    }
    if results.withheld:
        document["withheld"] = {
            "cases": results.withheld.cases,
            "points": round_points(results.withheld.points),
        }
    if results.gradebook:
        document["gradebook"] = _gradebook(results.gradebook)
    if results.regrade:
        document["changes"] = [_change(each) for each in results.regrade.changes]
    head, tail = _encoded(document).split(_SUBMISSIONS)
    yield head + _SUBMISSIONS
    for place, grade in enumerate(results.grades):
        entry = b"\n" + _encoded(_submission(grade.with_details()))
        yield b"," * bool(place) + entry.replace(b"\n", b"\n  ")
    yield b"\n " + tail + b"\n"


def _encoded(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1)


def _submission(grade: Grade) -> dict[str, object]:
    return {
        "id": grade.id,
        "name": grade.name,
        "language": grade.language,
        "score": grade.score,
        "max_score": grade.max_score,
        "complete": grade.complete,
        "notes": [escape(note) for note in grade.notes],
        **({"build_log": _text(grade.build_log)} if grade.build_log else {}),
        **_policy(grade),
        "cases": [_case(case) for case in grade.cases],
    }


def _policy(grade: Grade) -> dict[str, object]:
    entry: dict[str, object] = {
        "submitted": grade.submitted and grade.submitted.isoformat(timespec="seconds"),
        "late": grade.is_late,
        "comment": _text(grade.comment),
        "adjustments": [asdict(each) for each in grade.adjustments],
    }
    entry = {key: value for key, value in entry.items() if value}
    return entry | {"case_score": grade.case_score} if grade.adjustments else entry


def _gradebook(gradebook: Gradebook) -> dict[str, object]:
    return {
        "column": gradebook.column,
        "filled": gradebook.filled,
        "missing": [{"id": each.id, "name": each.name} for each in gradebook.missing],
        "unmatched": [asdict(each) for each in gradebook.unmatched],
        "left_alone": [asdict(each) for each in gradebook.left_alone],
        "replaced": [asdict(each) for each in gradebook.replaced],
    }


def _change(change: Change) -> dict[str, object]:
    keys = ("id", "name", "kind", "before", "after")
    entry: dict[str, object] = {key: getattr(change, key) for key in keys}
    return entry | {"cases": list(map(asdict, change.cases)), "adjustments": change.steps}


def _case(case: CaseResult) -> dict[str, object]:
    entry: dict[str, object] = {
        "name": case.name,
        "verdict": case.verdict.value,
        "score": case.score,
        "max_score": case.max_score,
        "findings": [{"kind": each.kind, "message": _text(each.message)} for each in case.findings],
    }
    if case.evidence:
        entry["evidence"] = _evidence(case.evidence)
    if case.counterexample:
        entry["counterexample"] = _evidence(case.counterexample.evidence)
    return entry


def _evidence(evidence: Evidence) -> dict[str, object]:
    optional: dict[str, object] = {}
    for section in evidence.sections:
        optional |= _section(section)
    optional["files"] = {name: _text(text) for name, text in evidence.files}
    optional["output_files"] = {each.key: _sides(each) for each in evidence.output_files}
    return {
        "stdin": _text(evidence.stdin),
        **_sides(evidence),
        "stderr": _text(evidence.stderr),
        **{key: value for key, value in optional.items() if value},
    }


def _section(section: Section) -> dict[str, object]:
    match section:
        case Text():
            return {section.key: _text(section.text)}
        case ExpectedActual():
            return {section.key: _sides(section)}
        case Transcript():
            turns = [{"kind": turn.kind, "text": _text(turn.text)} for turn in section.turns]
            return {"conversation": turns, "step": section.step}


def _sides(pair: Evidence | ExpectedActual) -> dict[str, str | None]:
    sides = {"expected": pair.expected, "actual": pair.actual}
    return {key: None if text is None else _text(text) for key, text in sides.items()}


def _cluster(results: Results, cluster: Cluster) -> dict[str, object]:
    return {
        "summary": escape(cluster.summary),
        "submissions": _ids(results, cluster.members),
        "cases": _names(results, sorted(cluster.cases)),
    }


def _ids(results: Results, members: Iterable[int]) -> list[str]:
    return [results.grades[member].id for member in members]


def _names(results: Results, places: Iterable[int]) -> list[str]:
    return [results.grades[0].cases[place].name for place in places]


def _text(text: str) -> str:
    return escape(text, keep="\n\t")
