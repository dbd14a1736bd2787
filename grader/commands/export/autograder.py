"""This module adds Gradescope's scripts, and says where the suite exceeds Gradescope's limits."""

import math
from collections.abc import Iterator

from grader.commands.export.bundle import Bundle
from grader.core.model import MEGABYTE, Case, Packages, Suite
from grader.grading.prepare import PreparedSuite
from grader.sandbox.bounds import bounds_for

_DEFAULT_MINUTES, _MOST_MINUTES = 10, 40
_DEFAULT_SHARE_OF_A_CORE = 0.5
_DEFAULT_MEMORY_MB = 768
_SHARE_FOR_CASES = 0.8  # The rest of the time goes to building and to explaining failures.
_GRADER_MB, _STAFF_PROGRAM_MB = 150, 64


def add_autograder(bundle: Bundle, prepared: PreparedSuite, install: str) -> None:
    """Add setup.sh and run_autograder, and notes on the settings that the suite needs."""
    # Programs cannot read the grader's own environment there, so they can borrow nothing from it.
    suite = prepared.suite
    borrowed = (name for case in suite.cases for name in case.kind.needs.pip)
    pip = Packages(tuple(dict.fromkeys((*suite.packages.pip, *borrowed)))).pip_arguments
    bundle.add_template("setup.sh", "setup.sh", install=install, pip=pip)
    bundle.add_template("run_autograder", "run_autograder")
    if prepared.suite.late:
        bundle.notes.append("The suite's late policy is not applied on Gradescope.")
    bundle.notes += [*_advise_on_time(prepared.suite), *_advise_on_memory(prepared)]


def _advise_on_time(suite: Suite) -> Iterator[str]:
    minutes = _minutes(suite, _DEFAULT_SHARE_OF_A_CORE)
    if minutes <= _DEFAULT_MINUTES:
        return
    if minutes <= _MOST_MINUTES:
        fix = f"Raise Gradescope's timeout from {_DEFAULT_MINUTES} minutes to at least {minutes}."
    elif _minutes(suite, 1) <= _MOST_MINUTES:
        fix = f"Under Autograder Settings, choose {_MOST_MINUTES} minutes and a whole CPU."
    else:
        fix = "Lower limits.time or limits.wall, or use fewer cases or generated inputs."
    yield (
        f"A slow program may need {minutes} minutes on Gradescope's default half CPU. "
        f"Gradescope allows {_MOST_MINUTES} minutes at most, and a timeout scores 0. {fix}"
    )


def _minutes(suite: Suite, share_of_a_core: float) -> int:
    """Return how long grading takes if a program uses all its time on every input."""
    bounds = (bounds_for(each.limits) for case in suite.cases for each in case.instances)
    seconds = sum(max(each.cpu / share_of_a_core, each.waiting) for each in bounds)
    return math.ceil(seconds / _SHARE_FOR_CASES / 60)


def _advise_on_memory(prepared: PreparedSuite) -> Iterator[str]:
    suite = prepared.suite
    runtime_mb = max(language.runtime_memory_mb for language in suite.languages)

    def beside_the_grader(case: Case) -> float:
        # An interactor runs at the same time as the submission.
        peers = (prepared.programs.runner(each).language for each in case.kind.needs.programs)
        peers_mb = sum(_STAFF_PROGRAM_MB + language.runtime_memory_mb for language in peers)
        return case.limits.memory / MEGABYTE + runtime_mb + peers_mb

    instances = (each for case in suite.cases for each in case.instances)
    data_mb = sum(len(each.stdin) + len(each.stdout or b"") for each in instances) / MEGABYTE
    needed = round(max(map(beside_the_grader, suite.cases)) + _GRADER_MB + data_mb)
    if needed > _DEFAULT_MEMORY_MB:
        yield (
            f"A program within its memory limit, its runtime and the grader may need {needed:,} MB "
            f"together. Gradescope stops the autograder at {_DEFAULT_MEMORY_MB} MB by default. "
            "Raise the memory under Autograder Settings, or lower limits.memory."
        )
