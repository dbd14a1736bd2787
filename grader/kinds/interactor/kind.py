"""This module connects a submission to an interactor, and works out which of them failed."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.core.encoding import encode
from grader.core.evidence import OUTPUT, Transcript
from grader.core.model import Case, Needs, SuiteProgram
from grader.core.yaml_reader.nodes import Node
from grader.core.yaml_reader.programs import CheckerSpec, dump_validator, read_output_validator
from grader.core.yaml_writer import Keys
from grader.judge.outputs import WrongOutput, explain_rejection
from grader.judge.transcript import turns_of
from grader.judge.validators import ACCEPTS, ValidatorResult, gave_verdict, read_validator_result
from grader.judge.verdict import Assessment, exits_as_expected
from grader.kinds.base import CopyProgram, KindKeys, ParseContext, RunKey, Target
from grader.kinds.jobs import unbuffered, validator_job
from grader.kinds.run_kind import RunKind
from grader.sandbox.protocol import Job, Run, Stop


class InteractorSpec(CheckerSpec):
    """These are the keys under `interactor`."""

    terminal: Annotated[bool, Meta(description="The submission need not flush its output")] = False


class _Keys(Struct):
    interactor: Annotated[
        str | InteractorSpec | None, Meta(description="A program that talks with the submission")
    ] = None


@dataclass(frozen=True)
class Interactor(RunKind):
    """The interactor gets the case's `stdin` and `stdout` as files. The submission sees neither."""

    program: SuiteProgram
    terminal: bool = False  # The submission need not flush its output.

    keys = KindKeys(_Keys, inherited=("interactor",))
    is_interactive = True
    uses_checker = False
    is_repeatable = False  # The interactor may choose at random.
    rejects_early = True

    @classmethod
    def parse(cls, context: ParseContext) -> Self | None:
        """Read the `interactor` key, which the case may have inherited."""
        if not (spec := context.spec.interactor):
            return None
        program = read_output_validator("interactor", spec, context.node.at("interactor"))
        return cls(program, terminal=isinstance(spec, InteractorSpec) and spec.terminal)

    @classmethod
    def check_inherited(cls, spec: Any, node: Node) -> None:
        """Refuse an interactor that does not exist."""
        if spec.interactor:
            read_output_validator("interactor", spec.interactor, node.at("interactor"))

    def dump(self, copy_program: CopyProgram) -> Keys:
        """Copy the interactor, and return the key that names the copy."""
        path = copy_program(self.program)
        return {"interactor": dump_validator(path, self.program.args, terminal=self.terminal)}

    @property
    def inputs(self) -> tuple[str, ...]:
        """Return nothing: the interactor works from the case's `stdin`."""
        return ()

    @property
    def needs(self) -> Needs:
        """Ask for the interactor."""
        return Needs(programs=(self.program,))

    @property
    def has_expectations(self) -> bool:
        """Return True, since the interactor judges."""
        return True

    def output_validator(self, case: Case) -> SuiteProgram:
        """Return the interactor."""
        return self.program

    def job(self, case: Case, target: Target) -> tuple[Job, RunKey]:
        """Return the submission's job, with the interactor as its peer."""
        job, key = super().job(replace(case, stdin=b""), target)
        if self.terminal:
            job = unbuffered(job, target.language)
        build = target.staff_build(self.program)
        job = _with_peer(job, validator_job(build, self.program, case, case.stdout))
        return job, replace(key, builds=(*key.builds, build.identity))

    def is_valid(self, run: Run) -> bool:
        """Return True if the interactor gave a verdict, or failed only after the program had."""
        assert run.peer
        program_failed = run.stop is not Stop.PEER and not run.succeeded
        return gave_verdict(run.peer) or (
            program_failed and run.peer.saw_end_of_input and not run.peer.stop
        )

    def assess(self, case: Case, run: Run, target: Target) -> Assessment:
        """Take the interactor's verdict, unless the program crashed or was stopped before it."""
        assert run.peer
        transcript = Transcript("The conversation with the grader", turns_of(run))
        assessment = Assessment(judges_stdout=False, sections=(transcript,))
        program_failed = bool(run.stop) or not exits_as_expected(case, run)
        ended_first = _interactor_ended_it(run, run.peer, program_failed)
        if program_failed and not ended_first:
            return assessment
        validation = read_validator_result(run.peer, self.program.role)
        return replace(
            assessment,
            ended_by_grader=ended_first,
            validations={OUTPUT: validation},
            mismatches=() if validation.accepts else (_rejection(validation, run),),
        )


def _with_peer(job: Job, peer: Job) -> Job:
    """Connect the two jobs. Neither is charged for the time that it waits for the other."""
    ours, theirs = job.bounds, peer.bounds
    backstop = ours.backstop + theirs.backstop
    theirs = replace(theirs, waiting=theirs.waiting + ours.wall, wall=theirs.wall + ours.wall)
    peer = replace(peer, bounds=replace(theirs, backstop=backstop), approval=ACCEPTS)
    return replace(job, bounds=replace(ours, backstop=backstop), peer=peer)


def _interactor_ended_it(run: Run, interactor: Run, program_failed: bool) -> bool:
    """Return True if the interactor rejected or failed before anything went wrong in the program.

    An interactor is told of the program's end only when it asks for more input. Whether it saw that
    end settles which came first, and no clocks are compared.
    """
    if interactor.status == ACCEPTS and not interactor.stop:
        return False
    waited_for_it = run.stop in (Stop.WAITING, Stop.WALL) and interactor.stop is not None
    return (
        run.stop is Stop.PEER
        or waited_for_it
        or not (program_failed and interactor.saw_end_of_input)
    )


def _rejection(validation: ValidatorResult, run: Run) -> WrongOutput:
    # Only the first line is kept: how much more the program printed is a matter of timing.
    first_line = run.stdout[:200].lstrip().partition(b"\n")[0]
    messages = encode(f"{validation.to_student}\n{validation.to_staff}\n")
    explain = partial(explain_rejection, validation, OUTPUT, bool(first_line))
    return WrongOutput(OUTPUT, b"", messages + first_line if first_line else b"", explain)
