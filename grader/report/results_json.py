"""results.json. Scripts depend on every key here: add, but never rename or remove."""

import json

from grader.results import CaseResult, Grade, Results
from grader.text import escape

FORMAT = 1


def results_json(results: Results) -> str:
    document = {
        "format": FORMAT,
        "suite": results.suite,
        "isolation": results.isolation.level,
        "work": {
            "builds": sum(grade.builds for grade in results.grades),
            "runs": sum(grade.runs for grade in results.grades),
        },
        "notes": [escape(note) for note in results.notes],
        "submissions": [_submission(grade) for grade in results.grades],
        "clusters": [],
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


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
        "cases": [_case(case) for case in grade.cases],
    }


def _case(case: CaseResult) -> dict[str, object]:
    entry: dict[str, object] = {
        "name": case.name,
        "verdict": case.verdict.value,
        "score": case.score,
        "max_score": case.max_score,
        "findings": [{"kind": each.kind, "message": _text(each.message)} for each in case.findings],
    }
    if evidence := case.evidence:
        entry["evidence"] = {
            "stdin": _text(evidence.stdin),
            "expected": None if evidence.expected is None else _text(evidence.expected),
            "actual": _text(evidence.actual),
            "stderr": _text(evidence.stderr),
        }
    return entry


def _text(text: str) -> str:
    return escape(text, keep="\n\t")
