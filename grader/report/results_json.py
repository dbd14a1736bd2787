"""This module writes results.json.

Users' scripts depend on every key here. Add keys, but never rename or remove one.
"""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import asdict

from grader.core.advice import Advice
from grader.core.class_results import Cause, Change, Cluster, Gradebook, Results
from grader.core.code import Comment
from grader.core.evidence import Evidence, ExpectedActual, Section, Text, Transcript
from grader.core.results import CaseResult, Grade, round_points
from grader.core.text import escape

FORMAT = 1
_SUBMISSIONS = b'\n "submissions": ['


def results_json(results: Results) -> Iterator[bytes]:
    """Yield the file's bytes one submission at a time, so that a large class fits in memory."""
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
        "causes": [_cluster(results, cause) for cause in results.causes],
        "suspect_cases": [
            {
                "name": _case_names(results, [suspect.case])[0],
                "submissions": _ids(results, suspect.members),
            }
            for suspect in results.suspects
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
        document["changes"] = [_change(change) for change in results.regrade.changes]
    head, tail = _encoded(document).split(_SUBMISSIONS)
    yield head + _SUBMISSIONS
    for index, grade in enumerate(results.grades):
        entry = b"\n" + _encoded(_submission(grade.with_details()))
        separator = b"," if index else b""
        yield separator + entry.replace(b"\n", b"\n  ")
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
        **({"check_by_hand": list(map(escape, grade.check_by_hand))} if grade.needs_a_look else {}),
        **_lateness_and_adjustments(grade),
        **({"comments": list(map(_comment, grade.comments))} if grade.comments else {}),
        **({"check_marks": list(map(escape, grade.stale_marks))} if grade.stale_marks else {}),
        **({"programs": [_program(grade, n) for n in grade.programs]} if grade.programs else {}),
        "advice": [_advice(each) for each in grade.advice],
        "cases": [_case(case) for case in grade.cases],
    }


def _advice(advice: Advice) -> dict[str, object]:
    return {
        "kind": advice.kind,
        **({"program": advice.program} if advice.program else {}),
        "file": escape(advice.file),
        "line": advice.line,
        "message": _text(advice.message),
    }


def _comment(comment: Comment) -> dict[str, object]:
    place = {"file": escape(comment.file), "line": comment.line} if comment.file else {}
    return {"text": _text(comment.text), **place}


def _program(grade: Grade, name: str) -> dict[str, object]:
    part = grade.part(name)
    return {
        "name": name,
        "language": part.language,
        "score": part.score,
        "max_score": part.max_score,
        **({"build_log": _text(part.build_log)} if part.build_log else {}),
    }


def _lateness_and_adjustments(grade: Grade) -> dict[str, object]:
    entry: dict[str, object] = {
        "submitted": grade.submitted and grade.submitted.isoformat(timespec="seconds"),
        "late": grade.is_late,
        "comment": _text(grade.comment),
        "adjustments": [asdict(adjustment) for adjustment in grade.adjustments],
    }
    entry = {key: value for key, value in entry.items() if value}
    return entry | {"case_score": grade.case_score} if grade.adjustments else entry


def _gradebook(gradebook: Gradebook) -> dict[str, object]:
    return {
        "column": gradebook.column,
        "filled": gradebook.filled,
        "missing": [{"id": issue.id, "name": issue.name} for issue in gradebook.missing],
        "unmatched": [asdict(issue) for issue in gradebook.unmatched],
        "left_alone": [asdict(issue) for issue in gradebook.left_alone],
        "replaced": [asdict(issue) for issue in gradebook.replaced],
        "above_maximum": [asdict(issue) for issue in gradebook.above_maximum],
    }


def _change(change: Change) -> dict[str, object]:
    keys = ("id", "name", "kind", "before", "after")
    entry: dict[str, object] = {key: getattr(change, key) for key in keys}
    return entry | {"cases": list(map(asdict, change.cases)), "adjustments": change.steps}


def _case(case: CaseResult) -> dict[str, object]:
    entry: dict[str, object] = {
        "name": case.name,
        **({"program": case.program} if case.program else {}),
        "verdict": case.verdict.value,
        "score": case.score,
        "max_score": case.max_score,
        "findings": [
            {"kind": finding.kind, "message": _text(finding.message)} for finding in case.findings
        ],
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
    optional["output_files"] = {file.key: _sides(file) for file in evidence.output_files}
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


def _cluster(results: Results, cluster: Cluster | Cause) -> dict[str, object]:
    return {
        "summary": escape(cluster.summary),
        "submissions": _ids(results, cluster.members),
        "cases": _case_names(results, sorted(cluster.cases)),
    }


def _ids(results: Results, members: Iterable[int]) -> list[str]:
    return [results.grades[member].id for member in members]


def _case_names(results: Results, indexes: Iterable[int]) -> list[str]:
    return [results.grades[0].cases[index].name for index in indexes]


def _text(text: str) -> str:
    return escape(text, keep="\n\t")
