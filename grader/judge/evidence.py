"""This module picks what is kept of a failed run, for the reports to show."""

from grader.core.encoding import decode
from grader.core.evidence import Evidence, ExpectedActual, Section, file_stream
from grader.core.model import Case
from grader.core.text import clip
from grader.judge.compare import MODES
from grader.judge.explain.diff import side_by_side
from grader.judge.outputs import WrongOutput
from grader.sandbox.protocol import Run


def evidence_of(
    case: Case,
    run: Run,
    wrong: list[WrongOutput],
    sections: tuple[Section, ...],
    shows_expected: bool,
) -> Evidence:
    """Return the run's inputs and outputs, cut short, with a diff of the first wrong output."""
    is_pattern = MODES[case.compare.mode].takes_pattern and not case.checker
    diffs = (side_by_side(each.difference, each.stream) for each in wrong if each.difference)
    return Evidence(
        args=case.args,
        stdin=clip(decode(case.stdin)),
        expected=_text(case.stdout) if shows_expected else None,
        actual=clip(decode(run.stdout), gone=run.left_out[0]),
        stderr=clip(decode(run.stderr), gone=run.left_out[1]),
        diff=None if is_pattern else next(diffs, None),
        files=tuple((name, clip(decode(text))) for name, text in case.files),
        output_files=tuple(
            ExpectedActual(name, file_stream(name), _text(expected), _text(run.files.get(name)))
            for name, expected in case.output_files
        ),
        has_checker=case.checker is not None,
        sections=sections,
        is_pattern=is_pattern,
    )


def _text(data: bytes | None) -> str | None:
    return None if data is None else clip(decode(data))
