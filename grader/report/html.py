"""The HTML pages. Each is one file that loads nothing else."""

import base64
import hashlib
from collections.abc import Sequence

from markupsafe import Markup

from grader.core.results import Grade, Results, Verdict
from grader.core.text import escape
from grader.report import statistics, wording
from grader.report.priority import first_to_fix, rank_causes
from grader.report.templating import TEMPLATES, environment

_MOST_CELLS, _ROWS_A_PAGE = 12_000, 100  # A browser takes too long to lay out a larger table.
# Failures come first, since they are what one sorts a case for.
_RANKS = dict(zip(sorted(Verdict, key=lambda each: each.label), "abcdefghi", strict=True))
_RANKS |= {Verdict.SKIPPED: "y", Verdict.PASSED: "z"}
_MOST_EXAMPLES = 30  # Beyond these, the members' own pages have them.


def submission_page(results: Results, grade: Grade, student_link: str = "") -> str:
    """With `student_link`, the page is the staff's, and leads to the one to hand back."""
    template = environment().get_template("submission.html")
    ways = rank_causes(grade)
    advice = first_to_fix(grade) if len(ways) > 1 and not (student_link or grade.problem) else None
    return template.render(
        results=results, grade=grade, ways=ways, advice=advice, student_link=student_link
    )


def class_page(results: Results, pages: Sequence[str]) -> str:
    script = (TEMPLATES / "grid.js").read_text("utf-8")
    template = environment().get_template("class.html")
    size = len(results.grades)
    page_size = size if size * len(results.grades[0].cases) <= _MOST_CELLS else _ROWS_A_PAGE
    return template.render(
        results=results,
        page_size=page_size,
        index={"pageSize": page_size, "rows": list(map(_index_entry, results.grades))},
        rows=list(zip(results.grades, pages, strict=True)),
        page_of={grade.id: page for grade, page in zip(results.grades, pages, strict=True)},
        summary=statistics.summary(results.grades),
        histogram=statistics.histogram(results.grades),
        pass_rates=statistics.pass_rates(results.grades),
        most_examples=_MOST_EXAMPLES,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _index_entry(grade: Grade) -> dict[str, object]:
    """What the script sorts and searches a row by."""
    name, language = escape(wording.who(grade)), wording.language_title(grade)
    verdicts = dict.fromkeys(case.verdict for case in grade.cases)
    marks = wording.marks(grade) if grade.complete else ()
    return {
        "keys": [name, grade.score if grade.complete else -1, language, len(grade.notes)],
        "cases": "".join(_RANKS[case.verdict] for case in grade.cases),
        "words": " ".join((name, *marks, language, *(each.label for each in verdicts))),
    }
