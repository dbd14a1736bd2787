"""This module tests the workflows that are exported for GitHub Actions and GitLab CI."""

import os
import re
import subprocess
import sys
from pathlib import Path

import course
import pytest
import yaml
from harness import need

pytestmark = pytest.mark.slow
URL = "https://course.test/casegrader-1-py3-none-any.whl"


def github(repository):
    steps = yaml.safe_load((repository / ".github/workflows/grader.yml").read_bytes())
    steps = steps["jobs"]["check"]["steps"]
    assert steps[-1]["if"] == "${{ !cancelled() }}"
    return [step["run"] for step in steps if "run" in step], steps[-1]["with"]["path"].split()


def gitlab(repository):
    job = yaml.safe_load((repository / ".gitlab-ci.yml").read_bytes())["check"]
    assert job["artifacts"]["when"] == "always"
    return job["script"], [*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]]


def run_job(work, platform):
    """Run the pipeline's commands as its platform does, and return the last shell's result."""
    repository, location = work.folder / "repo", work.folder / "site"
    commands, _ = platform(repository)
    path = os.pathsep.join(map(str, [location / "bin", Path(sys.executable).parent, os.defpath]))
    # The libraries are this environment's. test_gradescope.py installs those too.
    options = f"--no-deps --no-index --no-compile --target {location}"
    commands = [each.replace("pip install", f"pip install {options}") for each in commands]
    added = work.write({"path": ""}) / "path"
    env = os.environ | {"PYTHONPATH": location, "GITHUB_PATH": added, "TMPDIR": work.folder}
    # GitLab runs all the commands in one shell. GitHub starts one for each step.
    for script in ["\n".join(commands)] if platform is gitlab else commands:
        env["PATH"] = os.pathsep.join([*added.read_text().split(), path])
        done = subprocess.run(["bash", "-ec", script], cwd=repository, env=env, capture_output=True)
        assert (location / "bin/grader").exists(), done.stderr
    return done


@pytest.mark.parametrize("platform", [github, gitlab])
def test_a_workflow_installs_the_wheel_checks_and_writes_its_artifacts(
    work, junit_schema, platform
):
    work.write(course.FILES, "hw")
    assert work.cli("export", platform.__name__, "hw", "-o", "repo").returncode == 0
    repository = work.write({"abs.sh": course.NO_SIGN_IN_SHELL}, "repo")
    done, published = run_job(work, platform), platform(repository)[1]
    assert done.returncode == 1
    assert course.HINT.encode() in done.stdout
    assert {"reports/index.html", "reports/junit.xml"} <= set(published)
    assert all((repository / name).is_file() for name in published)
    junit_schema.validate(repository / "reports/junit.xml")


@pytest.mark.parametrize("platform", [github, gitlab])
def test_a_workflow_grades_with_the_authors_version_of_java(work, platform):
    work.suite("cases: [{stdin: -5, stdout: 5}]")
    authors = {"PATH": f"{course.java_25()}:{os.defpath}"}
    assert work.cli("export", platform.__name__, "hw", "-o", "repo", env=authors).returncode == 0
    work.write({"Main.java": course.RIGHT_IN_JAVA_25}, "repo")
    done = run_job(work, platform)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("flags", [[], ["--install-from", URL]], ids=["wheel", "url"])
def test_the_workflow_passes_actionlint_and_installs_nothing_by_name(work, flags):
    need("actionlint", "shellcheck")
    work.suite("cases: [stdout: a]")
    work.cli("export", "github", "hw", "-o", "repo", *flags)
    for command in ("actionlint .github/workflows/grader.yml", "shellcheck checks/toolchains.sh"):
        done = subprocess.run(command.split(), cwd=work.folder / "repo", capture_output=True)
        assert done.returncode == 0, done.stdout
    (installed,) = re.findall("pip install --quiet (.*)", "".join(github(work.folder / "repo")[0]))
    wheels = [f"./checks/{path.name}" for path in work.folder.glob("repo/checks/*.whl")]
    assert [installed, *wheels] == ([f'"casegrader @ {URL}"'] if flags else wheels * 2)
