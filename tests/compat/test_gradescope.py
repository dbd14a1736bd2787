"""An autograder that the release exported still works when its image gets a newer grader."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from recorded import STORED, assert_wording, read_json

SAMPLES = STORED / "sources/kinds/samples"


def autograde(sample):
    """Run the stored run_autograder in Gradescope's folder layout, and return its results."""
    # Like /autograder, this lies in no folder that is closed to others.
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        shutil.copytree(STORED / "gradescope", root / "source")
        (root / "source/env").symlink_to(sys.prefix)  # setup.sh would install the grader there.
        shutil.copy(root / "source/run_autograder", root)
        (root / "submission").mkdir()
        shutil.copy(SAMPLES / f"{sample}.py", root / "submission")
        (root / "submission_metadata.json").write_text("{}")
        done = subprocess.run(
            ["bash", root / "run_autograder"],
            env=os.environ | {"GITHUB_ACTIONS": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return read_json(root / "results/results.json")


@pytest.fixture(scope="module", params=["right", "wrong_places"])
def graded(request):
    """Return a sample's name, and the results that Gradescope would get for it."""
    return request.param, autograde(request.param)


def test_the_results_are_those_of_the_release(graded):
    sample, results = graded
    due = read_json(STORED / f"gradescope-results/{sample}.json")
    assert results.keys() >= due.keys()
    for key in due.keys() - {"execution_time", "output", "tests"}:
        assert results[key] == due[key], key
    for ours, theirs in zip(results["tests"], due["tests"], strict=True):
        assert bool(ours["output"]) == bool(theirs["output"]), theirs["name"]
        for key in theirs.keys() - {"output"}:
            assert ours[key] == theirs[key], theirs["name"]


def test_each_failure_gets_the_stored_hint(graded):
    for test in graded[1]["tests"]:
        has_hint = "Put each answer where the task asks for it." in test["output"]
        assert has_hint == (test["status"] == "failed"), test["name"]


def test_the_wording(graded):
    sample, results = graded
    texts = [f"==> {test['name']} <==\n{test['output']}" for test in results["tests"]]
    assert_wording(f"gradescope.{sample}", "\n".join([results["output"], *texts]) + "\n")
