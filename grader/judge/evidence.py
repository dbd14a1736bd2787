"""What is kept of a failed run, for the reports."""

from grader.core.encoding import decode
from grader.core.model import Case, Value
from grader.core.results import Evidence, Product
from grader.core.text import clip
from grader.judge.explain.diff import side_by_side
from grader.judge.outputs import WrongOutput
from grader.judge.transcript import conversation_of
from grader.kinds.call.values import literal
from grader.sandbox.protocol import Run


def evidence_of(
    case: Case, run: Run, wrong: list[WrongOutput], returned: Value | None, steps_done: int
) -> Evidence:
    diffs = (side_by_side(each.difference, each.stream) for each in wrong if each.difference)
    values = [literal(value) if value else None for value in (case.returns, returned)]
    is_of_interest = case.returns or (returned and returned.kind != "None")
    return Evidence(
        args=case.args,
        stdin=clip(decode(case.stdin)),
        expected=None if case.interactor else _text(case.stdout),
        actual=clip(decode(run.stdout), gone=run.left_out[0]),
        stderr=clip(decode(run.stderr), gone=run.left_out[1]),
        diff=next(diffs, None),
        call=case.call.expression if case.call else "",
        files=tuple((name, clip(decode(text))) for name, text in case.files),
        output_files=tuple(
            Product(_text(due), _text(run.files.get(name)), name) for name, due in case.output_files
        ),
        returned=Product(values[0], values[1]) if is_of_interest else None,
        conversation=conversation_of(case, run, steps_done) if case.is_conversation else None,
        has_checker=case.checker is not None,
    )


def _text(data: bytes | None) -> str | None:
    return None if data is None else clip(decode(data))
