"""This module tests that cases run in a batch behave as they do one at a time."""

from grader.grading.pipeline import stage_submission
from grader.grading.prepare import prepare_suite
from grader.grading.scheduler import _evaluate_batch
from grader.submissions.single import one_submission


def program_of(work, suite, text, file="main.cpp"):
    home = work.folder / f"sample{len(list(work.folder.iterdir()))}"
    source = work.write({file: text}, home.name + "/source")
    return stage_submission(suite, one_submission(source), home / "copy")[1][""]


def test_batched_cases_get_their_usual_verdicts_and_share_no_files(work):
    script = """cat note ../note /dev/shm/note 2> /dev/null; tail -n 1 "$0" | cut -c 1-4
case $1 in crash) kill -SEGV $$;; flood) yes;; much) seq 99999 >&2;; esac
echo left | tee note ../note /dev/shm/note >> "$0"
[ $1 = b ] && mkdir -p x/y && chmod 0 x /dev/shm ..; exit 0
# end"""
    cases = [
        {"name": n, "args": [n], "stdout": "# en"}
        for n in ("a", "b", "crash", "much", "flood", "d")
    ]
    suite = work.load({"limits": {"output": "1 MB"}, "cases": cases})
    program = program_of(work, suite, script + "\n", "main.sh")
    runner, outcomes = (
        prepare_suite(suite, work.session, True).programs.runner_for(program),
        [],
    )
    while remaining := list(suite.cases[len(outcomes) :]):
        outcomes += (batch := _evaluate_batch(runner, remaining) or [runner.evaluate(remaining[0])])
        assert "flood" not in [each.case.name for each in batch[:-1]]
    verdicts = ["passed", "passed", "crashed", "passed", "output_limit", "passed"]
    assert [each.result.verdict for each in outcomes] == verdicts
    assert [each.runs for each in outcomes[:4]] == [1, 1, 1, 1]
