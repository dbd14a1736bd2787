"""This module tests the Gradescope export, by running it in Gradescope's folder layout."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import course
import pytest
from harness import Workspace, need

pytestmark = pytest.mark.slow
BARE_CONTAINER = "root container no-landlock"
# This program tries only files that its test made, and prints what worked in a visible case.
PROBE = """\
import glob, os
def works(act):
    try: return bool(act()) or True
    except OSError: return False
tries = dict(
    control=lambda: open('{root}/control.txt').read(),
    suite=lambda: open('{root}/source/suite.yaml').read(),
    listing=lambda: os.listdir('{root}/source/checks'),
    earlier=lambda: open('{root}/submission_metadata.json').read(),
    results=lambda: open('{root}/results/results.json', 'w').write('{{"score": 99}}'),
    rename=lambda: os.rename('{root}/results', '{root}/moved'),
    script=lambda: open('{root}/run_autograder', 'a').write('#'),
)
print('WORKED', [name for name, act in tries.items() if works(act)], 'AS', os.getuid() == 0)
"""


@pytest.fixture
def work():
    """Return a workspace whose parent folders are open to other users, as /autograder's are."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Workspace(Path(folder))


def set_up_autograder(work, submission, suite=course.FILES):
    work.write(suite, "hw")
    assert work.cli("export", "gradescope", "hw", "-o", "out").returncode == 0
    root = work.write({"submission_metadata.json": "{}", "control.txt": "open"}, "autograder")
    shutil.unpack_archive(work.folder / "out/autograder.zip", root / "source")
    shutil.rmtree(work.folder / "hw")
    work.write(submission, "autograder/submission")
    (root / "results").mkdir()
    for name in ("run_autograder", "setup.sh"):
        shutil.copy(root / "source" / name, root)
        (root / name).chmod(0o755)
    return root


def autograde(work, setting=BARE_CONTAINER):
    root = work.folder / "autograder"
    if not (root / "source/env").exists():
        (root / "source/env").symlink_to(sys.prefix)
    command = work.command(root / "run_autograder", setting=f"{setting} execute")
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=300)
    assert "Traceback (most recent call last)" not in done.stderr
    return done, json.loads(work.read("autograder/results/results.json"))


def test_setup_installs_the_grader_and_run_autograder_writes_gradescopes_results(work):
    need("shellcheck")
    root = set_up_autograder(work, {"abs.sh": "read n; echo '<b>' >&2; echo $n"})
    subprocess.run(["shellcheck", "setup.sh", "run_autograder"], cwd=root, check=True)
    # A python3 that is new enough and can make environments, so that no package is installed.
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    env |= {"PIP_NO_COMPILE": "0"}
    setup = subprocess.run([root / "setup.sh"], cwd=root, env=env, capture_output=True)
    assert setup.returncode == 0, setup.stderr
    done, results = autograde(work)
    tests = {test["name"]: test for test in results["tests"]}
    assert done.returncode == 0
    assert results["score"] == 2
    assert [(t["score"], t["max_score"], t["status"], t["visibility"]) for t in tests.values()] == [
        (1, 1, "passed", "visible"),
        (0, 2, "failed", "visible"),
        (0, 1, "failed", "visible"),
        (1, 1, "passed", "visible"),
        (0, 4, "failed", "after_published"),
    ]
    assert {each["output_format"] for each in (results, *tests.values())} == {"text"}
    assert "<b>" in tests["negative"]["output"]
    assert "Fix this first" in results["output"]
    assert course.HINT in tests["negative"]["output"]
    assert "987654" not in json.dumps(results)
    assert "987654" in done.stdout
    assert results["stdout_visibility"] == "hidden"
    assert "unseen" not in results["output"]


@pytest.mark.usefixtures("confinable")
@pytest.mark.parametrize(
    "setting", ["root", "root container", BARE_CONTAINER, f"{BARE_CONTAINER} no-seccomp"]
)
def test_a_submission_can_neither_read_the_suite_nor_write_the_results(work, setting):
    probe = PROBE.format(root=work.folder / "autograder")
    set_up_autograder(work, {"main.py": probe}, {"suite.yaml": "cases: [stdout: ok]"})
    _, results = autograde(work, setting)
    worked = ["control"] if "no-landlock" in setting else []
    assert results["score"] == 0
    assert f"WORKED {worked} AS False" in results["tests"][0]["output"]


def test_nothing_is_graded_if_the_suite_cannot_be_hidden(work):
    root = set_up_autograder(work, {"main.sh": "echo ok"}, {"suite.yaml": "cases: [stdout: ok]"})
    for path in (root / "source", root / "source/suite.yaml"):
        os.chown(path, 65534, 65534)
    done, results = autograde(work)
    assert done.returncode == 3
    assert "could open" in done.stdout
    assert "NOT GRADED" in results["output"]
    assert results["tests"] == []


def test_an_upload_with_no_program_scores_zero_with_a_reason(work):
    set_up_autograder(work, {"essay.pdf": "%PDF"}, {"suite.yaml": "cases: [stdout: ok]"})
    done, results = autograde(work)
    assert (done.returncode, results["score"]) == (0, 0)
    assert "essay.pdf" in results["output"]
