"""This module writes similar.html and similar.csv, which are for staff only."""

import csv
import io
from collections.abc import Sequence
from statistics import median

from markupsafe import Markup

from grader.core.similar import Lines, Similarities, Work
from grader.core.text import as_cell
from grader.report.code_view import code_line
from grader.report.highlight import highlighted
from grader.report.templating import environment, inline_script

NO_PROOF = (
    "Likeness is no proof of copying. Short tasks, lecture examples and help from the same tutor "
    "also make programs alike. Read both programs, and talk to the students, before you decide."
)
_COLOURS = 4
_MOST_LINES = 40_000  # A browser is slow with more, so later pairs are only listed.


def similar_csv(found: Similarities) -> str:
    """Return a table with a row for each pair."""
    rows = ((as_cell(p.one.id), as_cell(p.other.id), f"{p.score:.4f}") for p in found.pairs)
    csv.writer(table := io.StringIO()).writerows([("id_a", "id_b", "score"), *rows])
    return table.getvalue()


def similar_page(found: Similarities) -> str:
    """Return the page that shows the first pairs side by side."""
    shown, room = [], _MOST_LINES
    for pair in found.pairs:
        if pair.passages is None or room < 0:
            break
        shown.append(pair)
        room -= sum(len(file.lines) for file in pair.one.files + pair.other.files)
    template = environment().get_template("similar.html")
    return template.render(
        found=found,
        shown=shown,
        typical=median(pair.score for pair in found.pairs),
        no_proof=NO_PROOF,
        author=author,
        file_lines=_file_lines,
        script=inline_script("similar.js"),
    )


def author(work: Work) -> str:
    """Return whose work this is, with the class if it is an earlier one."""
    name = work.name if work.id.rpartition("/")[2] == work.name else f"{work.name} ({work.id})"
    return f"{name} in {work.other_class}" if work.other_class else name


def _file_lines(work: Work, index: int, passages: Sequence[Lines], ids: tuple[str, str]) -> Markup:
    """Return one file's lines. `ids` has the prefixes of the links on this side and the other."""
    file, (here, there), rows = work.files[index], ids, []
    for number, html in enumerate(highlighted(file.name, file.text), 1):
        place = index, number
        within = [n for n, lines in enumerate(passages, 1) if lines.first <= place <= lines.last]
        for n in (n for n in within if passages[n - 1].first == place):
            link = f'id="{here}-{n}" href="#{there}-{n}"'
            rows.append(f'<a class="passage shared-{n % _COLOURS}" {link}>Shared passage {n}</a>')
        rows.append(
            code_line("", number, html, f"shared-{within[-1] % _COLOURS}" if within else "")
        )
    return Markup("\n".join(rows))
