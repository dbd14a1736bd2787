"""This module renders the HTML pages. Each page is one file that loads nothing else."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.core.class_results import Results
from grader.core.results import Grade, Verdict
from grader.core.text import escape
from grader.report import statistics, wording
from grader.report.code_view import CodeView
from grader.report.priority import first_to_fix, further_advice, rank_causes
from grader.report.templating import environment, inline_script

_MAX_CELLS, _ROWS_PER_PAGE = 12_000, 100  # A browser takes too long to lay out a larger table.
# Each verdict sorts by a letter. Failures come first, since staff sort a column to find them.
_SORT_LETTERS = dict(
    zip(sorted(Verdict, key=lambda verdict: verdict.label), "abcdefghij", strict=True)
)
_SORT_LETTERS |= {Verdict.SKIPPED: "y", Verdict.PASSED: "z"}
_MAX_EXAMPLES = 30  # Later clusters and suspect cases get no example on the class page.


def submission_page(results: Results, grade: Grade, student_link: str = "") -> str:
    """Return the page of one submission.

    With `student_link`, it is the staff's page, and links to the student's.
    """
    template = environment().get_template("submission.html")
    first = None if grade.build_problems else first_to_fix(grade)
    return template.render(
        results=results,
        grade=grade,
        code=CodeView(grade),
        causes=rank_causes(grade),
        first=first,
        advice=further_advice(grade, first),
        student_link=student_link,
    )


def class_page(results: Results, pages: Sequence[str]) -> str:
    """Return the class's overview page. `pages` has each grade's file name, quoted for a URL."""
    template = environment().get_template("class.html")
    size = len(results.grades)
    page_size = size if size * len(results.grades[0].cases) <= _MAX_CELLS else _ROWS_PER_PAGE
    return template.render(
        results=results,
        page_size=page_size,
        index={
            "pageSize": page_size,
            "rows": list(map(_index_entry, results.grades)),
            "passing": _SORT_LETTERS[Verdict.PASSED],
            "cases": [case.name for case in results.grades[0].cases],
            "causes": [
                {"summary": escape(c.summary), "members": c.members} for c in results.causes
            ],
        },
        rows=list(zip(results.grades, pages, strict=True)),
        page_of={grade.id: page for grade, page in zip(results.grades, pages, strict=True)},
        summary=statistics.summary(results.grades),
        histogram=statistics.histogram(results.grades),
        pass_rates=statistics.pass_rates(results.grades),
        max_examples=_MAX_EXAMPLES,
        script=inline_script("common.js", "grid.js"),
    )


def review_page(results: Results, key: str) -> str:
    """Return the page of `grader review`, which fetches its data. `key` names the class."""
    parts = ("review_sync.js", "review_comments.js", "review_marks.js", "review.js")
    template = environment().get_template("review.html")
    return template.render(results=results, key=key, script=inline_script("common.js", *parts))


def review_panes(grade: Grade) -> tuple[str, str]:
    """Return the HTML of a student's files, and that of the results, for `grader review`."""
    grade = replace(grade, cases=tuple(grade.automatic))
    panes, code = vars(environment().get_template("review_panes.html").module), CodeView(grade)
    results = panes["results_pane"](grade, code, rank_causes(grade))
    return str(panes["code_pane"](grade, code)), str(results)


def _index_entry(grade: Grade) -> dict[str, object]:
    """Return the data by which grid.js sorts and searches a student's row."""
    name, language = escape(wording.who(grade)), wording.language_title(grade)
    labels = dict.fromkeys(case.label for case in grade.cases)
    tags = wording.tags(grade) if grade.complete else ()
    return {
        "keys": [
            name,
            -1 if grade.has_fault else grade.score if grade.complete else grade.case_score,
            language,
            len(grade.notes),
        ],
        "cases": "".join(_SORT_LETTERS[case.verdict] for case in grade.cases),
        "marks": {
            number: case.score if case.verdict.has_points else -1
            for number, case in enumerate(grade.cases)
            if case.rubric is not None
        },
        "words": " ".join((*tags, language, *labels)),
    }
