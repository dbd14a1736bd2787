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


@pytest.mark.parametrize("platform", [github, gitlab])
def test_a_workflow_installs_the_wheel_checks_and_writes_its_artifacts(
    work, junit_schema, platform
):
    work.write(course.FILES, "hw")
    assert work.cli("export", platform.__name__, "hw", "-o", "repo").returncode == 0
    repository, location = (
        work.write({"abs.sh": course.NO_SIGN_IN_SHELL}, "repo"),
        work.folder / "site",
    )
    commands, published = platform(repository)
    path = os.pathsep.join(map(str, [location / "bin", Path(sys.executable).parent, os.defpath]))
    # The libraries are this environment's. test_gradescope.py installs those too.
    env = {"PATH": path, "PYTHONPATH": location, "PIP_TARGET": location, "PIP_NO_DEPS": "1"}
    env |= {"PIP_NO_INDEX": "1", "PIP_NO_COMPILE": "0", "GRADER_CACHE": work.folder / "cache"}
    ran = [
        subprocess.run(["bash", "-ec", command], cwd=repository, env=env, capture_output=True)
        for command in commands
    ]
    assert [each.returncode for each in ran] == [0] * len(ran[1:]) + [1], ran
    assert (location / "bin/grader").exists()
    assert course.HINT.encode() in ran[-1].stdout
    assert {"reports/index.html", "reports/junit.xml"} <= set(published)
    assert all((repository / name).is_file() for name in published)
    junit_schema.validate(repository / "reports/junit.xml")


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
