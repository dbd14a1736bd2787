"""grades.csv: a row for each submission, and no number for an incomplete grade."""

import csv
import io

from grader.report.names import distinct
from grader.results import Results
from grader.text import escape

_FORMULA_STARTS = ("=", "+", "-", "@")


def grades_csv(results: Results) -> str:
    groups = [name for name in results.grades[0].group_scores() if name is not None]
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(distinct(["id", "name", "score", "max_score", *map(_as_text, groups)]))
    for grade in results.grades:
        by_group = grade.group_scores()
        score, *parts = (
            _number(points) if grade.complete else ""
            for points in (grade.score, *(by_group[name][0] for name in groups))
        )
        names = map(_as_text, (grade.id, grade.name))
        writer.writerow([*names, score, _number(grade.max_score), *parts])
    return table.getvalue()


def _number(points: float) -> str:
    return f"{points:f}".rstrip("0").rstrip(".")


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    cell = escape(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
