"""This module runs a dialogue case, and finds the step at which it went wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

from msgspec.structs import replace

from grader.core.encoding import encode
from grader.core.evidence import Transcript
from grader.core.findings import Finding
from grader.core.model import Case
from grader.core.text import quote
from grader.core.yaml_writer import Keys
from grader.judge.explain.termination import with_loop_at_eof
from grader.judge.outputs import WrongOutput
from grader.judge.transcript import turns_of
from grader.judge.verdict import Assessment
from grader.kinds.base import CopyProgram, ParseContext, RunKey, Target
from grader.kinds.dialogue.explain import DialogueFinding, describe_step, explain_step
from grader.kinds.dialogue.matching import DialogueMatcher, Progress, Step
from grader.kinds.dialogue.parse import KEYS, read_steps
from grader.kinds.jobs import unbuffered
from grader.kinds.run_kind import RunKind
from grader.sandbox.protocol import Job, Run, Stop


@dataclass(frozen=True)
class Dialogue(RunKind):
    """A dialogue is a list of steps, each of which expects some text or sends a line."""

    steps: tuple[Step, ...]

    keys = KEYS
    finding_kinds = tuple(DialogueFinding)
    is_interactive = True
    uses_input_validator = False

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the `dialogue` key, and refuse any other source of input."""
        spec, node = context.spec, context.node
        if spec.dialogue is None:
            return None
        for key in ("stdin", "stdin_file", "generate"):
            if getattr(spec, key) is not None:
                fix = "Remove it, and give the input with send."
                raise node.at(key).error(f"a dialogue cannot have {key}.", fix)
        return cls(read_steps(spec.dialogue, node.at("dialogue")))

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Return the steps, one to an item."""
        return {"dialogue": [{step.kind: step.text} for step in self.steps]}

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return the lines that are typed."""
        return tuple(step.text for step in self.steps if step.kind == "send")

    @property
    def has_expectations(self) -> bool:
        """Return True, since the program must at least read every line."""
        return True

    def lint(self, case: Case) -> Iterator[str]:
        """Warn of a dialogue that only types."""
        if len(self.inputs) == len(self.steps) and case.stdout is None and not case.output_files:
            yield f"The dialogue {quote(case.name)} expects nothing, so any output passes."

    def job(self, case: Case, target: Target) -> tuple[Job, RunKey]:
        """Return a job with a script, which the sandbox asks what to type next."""
        job, key = super().job(case, target)
        job = replace(job, script=DialogueMatcher(self.steps, case.compare))
        return unbuffered(job, target.language), replace(key, script=(self.steps, case.compare))

    def assess(self, case: Case, run: Run, target: Target) -> Assessment:
        """Follow the steps through the run, and report the first that was not done."""
        progress = self._progress(case, run)
        transcript = Transcript("The conversation", turns_of(run))
        assessment = Assessment(
            ended_by_grader=run.stop is Stop.INPUT, sections=(transcript,), steps_done=progress.done
        )
        if progress.done == len(self.steps):
            return assessment
        step = self.steps[progress.done]
        if not run.left_out[0]:  # Otherwise the step's text may be in the part that was cut.
            transcript = replace(transcript, step=progress.done + 1, due=describe_step(step))
        explain = partial(explain_step, self.steps, progress, case, run, target.language)
        wrong = WrongOutput("dialogue", b"", encode(progress.rest), explain)
        return replace(assessment, mismatches=(wrong,), skips_outputs=True, sections=(transcript,))

    def reword(self, case: Case, run: Run, findings: list[Finding]) -> list[Finding]:
        """Say so if the program began to print without end after the last line was typed."""
        findings = super().reword(case, run, findings)
        return (
            with_loop_at_eof(findings)
            if run.saw_end_of_input and run.stop is Stop.OUTPUT
            else findings
        )

    def expects_pattern(self, case: Case) -> bool:
        """Return True if a step or the whole output is stated as a pattern."""
        is_in_a_step = any(step.kind == "expect_regex" for step in self.steps)
        return is_in_a_step or super().expects_pattern(case)

    def _progress(self, case: Case, run: Run) -> Progress:
        if run.saw_end_of_input:  # The input is ended only once every step is done.
            return Progress(len(self.steps), "")
        typed_after = [each.after for each in run.typed]
        return DialogueMatcher(self.steps, case.compare, typed_after).progress(run.stdout)
