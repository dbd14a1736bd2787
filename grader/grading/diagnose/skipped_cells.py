"""This module finds the parts of a notebook that fail while the cases import it."""

import json

import msgspec
from msgspec.structs import replace

from grader.core.build import Harness
from grader.core.text import count, cut_short
from grader.grading.diagnose.context import DiagnosisContext
from grader.kinds.base import RunKey
from grader.kinds.jobs import program_job
from grader.submissions.sources import SourceFile

_SCRIPT, _REPORT = ".grader/load_notebooks.py", ".grader/skipped.json"
_LOAD = """\
import json, os, runpy, sys
with open({report!r}, "w") as report:
    skipped = []
    for path in {paths}:
        sys.path[:1] = [os.path.abspath(os.path.dirname(path)), os.getcwd()]
        skipped += runpy.run_path(path)["__skipped__"]
    json.dump(skipped, report)
"""
_MOST_NOTES = 5
_NUMBERING = "To see these cell numbers in Jupyter or Colab, restart and run all cells."


def report_skipped_cells(context: DiagnosisContext) -> None:
    """Add a note for each statement that was skipped, and say how cells are numbered."""
    program = context.runner.program
    used = sorted({program.main, *program.definitions.values()})
    paths = [str(at) for at in used if SourceFile(program.folder, at, program.language).notebook]
    if not paths:
        return
    skipped = _skipped(context, paths)
    context.notes += [
        f"Skipped {cut_short(cell, 200)}, line {line} while loading the notebook: "
        f"{cut_short(error, 200).rstrip('.')}."
        for cell, line, error in skipped[:_MOST_NOTES]
    ]
    if more := skipped[_MOST_NOTES:]:
        context.notes.append(f"Skipped {count(len(more), 'more statement')} too.")
    shown = (each for case in context.results.values() if not case.hidden for each in case.findings)
    if skipped or any(finding.location for finding in shown):
        context.notes.append(_NUMBERING)


def _skipped(context: DiagnosisContext, paths: list[str]) -> list[tuple[str, int, str]]:
    """Import the notebooks once more. This run gets no hidden data, so students may see it."""
    runner = context.runner
    cases = context.prepared.suite.cases_of(context.program)
    importing = [case for case in cases if not case.kind.needs.entry_point]
    if not importing:
        return []
    files = {name: data for case in importing if not case.hidden for name, data in case.files}
    case = replace(importing[0], args=(), stdin=b"", files=tuple(files.items()))
    script = _LOAD.format(report=_REPORT, paths=json.dumps(paths, ensure_ascii=False))
    build = runner.build(Harness(((_SCRIPT, script.encode()),), (_SCRIPT,)))
    job = replace(program_job(build, case), collect=(_REPORT,))
    with runner.run(job, RunKey((build.identity,))) as run:
        context.runs += run.attempts
        report = run.files.get(_REPORT, b"")
    try:
        return msgspec.json.decode(report, type=list[tuple[str, int, str]])
    except msgspec.MsgspecError:  # It did not get to the end, and the cases say why.
        return []
