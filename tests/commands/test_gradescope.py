"""This module tests the Gradescope export, by running it in Gradescope's folder layout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import course
import libraries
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


def set_up_autograder(work, submission, suite=course.FILES, authors_tools="/usr/local/bin"):
    """Export and unpack. By default the author has the system's tools, so none is too old."""
    work.write(suite, "hw")
    env = {"PATH": f"{authors_tools}:/usr/local/bin:/usr/bin:/bin"}
    assert work.cli("export", "gradescope", "hw", "-o", "out", env=env).returncode == 0
    root = work.write({"submission_metadata.json": "{}", "control.txt": "open"}, "autograder")
    shutil.unpack_archive(work.folder / "out/autograder.zip", root / "source")
    shutil.rmtree(work.folder / "hw")
    work.write(submission, "autograder/submission")
    (root / "results").mkdir()
    for name in ("run_autograder", "setup.sh"):
        shutil.copy(root / "source" / name, root)
        (root / name).chmod(0o755)
    return root


def run_setup(root):
    # This python3 is new enough and can make environments, so that apt need not install one.
    python = root / "toolchains/bin/python3"
    python.parent.mkdir(parents=True)
    python.symlink_to(os.path.realpath(sys.executable))
    env = os.environ | {"PIP_NO_COMPILE": "0"}
    done = subprocess.run([root / "setup.sh"], cwd=root, env=env, capture_output=True, text=True)
    python.unlink()  # It may lie in root's home, where a submission cannot reach it.
    return done


def autograde(work, setting=BARE_CONTAINER):
    root = work.folder / "autograder"
    if not (root / "source/env").exists():
        (root / "source/env").symlink_to(sys.prefix)
    command = work.command(root / "run_autograder", setting=f"{setting} execute")
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=300)
    assert "Traceback (most recent call last)" not in done.stderr
    return done, json.loads(work.read("autograder/results/results.json"))


def test_setup_installs_the_grader_and_the_authors_java_and_results_are_written(work):
    need("shellcheck")
    submission = {"abs.sh": "read n; echo '<b>' >&2; echo $n"}
    root = set_up_autograder(work, submission, authors_tools=course.java_25())
    subprocess.run(["shellcheck", "setup.sh", "run_autograder"], cwd=root, check=True)
    setup = run_setup(root)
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
    (root / "submission/abs.sh").unlink()
    work.write({"Main.java": course.RIGHT_IN_JAVA_25}, "autograder/submission")
    assert autograde(work)[1]["score"] == 9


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


def test_setup_stops_if_the_authors_version_cannot_be_installed(work):
    tools = work.write({"node": "#!/bin/sh\necho v999.1.0"}, "future")
    (tools / "node").chmod(0o755)
    suite = {"suite.yaml": "languages: [javascript]\ncases: [stdout: 5]"}
    root = set_up_autograder(work, {}, suite, authors_tools=tools)
    setup = run_setup(root)
    assert setup.returncode == 1
    assert "Cannot install nodejs 999 or later" in setup.stderr
    assert not (root / "source/env").exists()


@pytest.mark.parametrize(
    ("cases", "limits", "advice"),
    [
        (25, {}, None),
        (25, {"time": "10s"}, "Raise Gradescope's timeout from 10 minutes to at least 11."),
        (25, {"time": "60s"}, "choose 40 minutes and a whole CPU"),
        (50, {"time": "60s"}, "allows 40 minutes at most, and a timeout scores 0. Lower limits"),
        (1, {"memory": "1024MB"}, "at 768 MB by default"),
        (1, {"memory": "700MB"}, "at 768 MB by default"),
    ],
)
def test_the_export_knows_gradescopes_limits(work, cases, limits, advice):
    work.suite({"limits": limits, "cases": [{"stdout": "5"}] * cases})
    said = " ".join(work.cli("export", "gradescope", "hw", "-o", "out").stdout.split())
    assert "Wrote hw" in said
    assert advice in said if advice else "Gradescope" not in said


@pytest.mark.usefixtures("confinable")
def test_the_unprivileged_account_can_use_the_suites_packages_and_jars(work):
    suite = {
        "languages": {"python": {}, "java": {"classpath": "lib/*"}},
        "packages": {"pip": ["course-tools>=1"], "apt": ["make"]},
        "cases": [{"stdout": "42"}],
    }
    files = {"suite.yaml": json.dumps(suite), "lib/a.jar": libraries.jar()}
    root = set_up_autograder(work, {"main.py": libraries.USES_WHEEL}, files)
    subprocess.run(["shellcheck", "setup.sh", "run_autograder"], cwd=root, check=True)
    # The grader's own libraries are this environment's. The first test installs those too.
    borrowed = {"PIP_NO_DEPS": "1", "PYTHONPATH": sysconfig.get_path("purelib")}
    env = os.environ | libraries.offer_wheel(work) | borrowed
    subprocess.run([root / "setup.sh"], cwd=root, env=env, check=True)
    shutil.rmtree(root / "source/env")
    assert autograde(work)[1]["score"] == 1
    (root / "submission/main.py").unlink()
    work.write({"Main.java": libraries.USES_JAR}, "autograder/submission")
    assert autograde(work)[1]["score"] == 1


@pytest.mark.usefixtures("confinable")
def test_the_unprivileged_account_runs_unit_tests_but_reads_no_hidden_one(work):
    tests = "import org.junit.*; public class ATest { @Test public void one() { new A(); }\n"
    files = {
        "suite.yaml": "cases: [{tests: tests}, {tests: tests, select: zebra, hidden: true}]",
        "tests/ATest.java": tests + "@Test public void zebra() { Assert.assertEquals(7, A.n); } }",
    }
    root = set_up_autograder(work, {"A.java": "class A { static int n = 7; }"}, files)
    assert list(root.glob("source/checks/**/junit*.jar"))
    assert "zebra" not in next(root.glob("source/checks/*/visible/tests/ATest.java")).read_text()
    assert autograde(work)[1]["score"] == 2
