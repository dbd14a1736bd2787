"""This module writes grades.csv."""

import csv
import io

from grader.core.class_results import Results
from grader.core.text import as_cell
from grader.report.names import distinct


def grades_csv(results: Results) -> str:
    """Return a table with a row for each submission. An incomplete grade has an empty score."""
    groups = [name for name in results.grades[0].group_scores() if name is not None]
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(distinct(["id", "name", "score", "max_score", *map(as_cell, groups)]))
    for grade in results.grades:
        by_group = grade.group_scores()
        score = _number(grade.score) if grade.complete else ""
        parts = [_number(by_group[name][0]) if grade.has_score_for(name) else "" for name in groups]
        names = map(as_cell, (grade.id, grade.name))
        writer.writerow([*names, score, _number(grade.max_score), *parts])
    return table.getvalue()


def _number(points: float) -> str:
    return f"{points:f}".rstrip("0").rstrip(".")
