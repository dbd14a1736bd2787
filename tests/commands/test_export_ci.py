import os
import re
import subprocess
import sys
from pathlib import Path

import course
import pytest
import yaml
from harness import need

from grader.core.github_actions import escape_workflow_commands
from grader.report.step_summary import MAX_BYTES

IN_ACTIONS = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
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
def test_a_pipelines_commands_install_the_wheel_check_and_leave_what_it_publishes(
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
    # The libraries are this environment's. tests/test_gradescope.py installs those too.
    env = {"PATH": path, "PYTHONPATH": location, "PIP_TARGET": location, "PIP_NO_DEPS": "1"}
    env |= {"PIP_NO_INDEX": "1", "PIP_NO_COMPILE": "0", "GRADER_CACHE": work.folder / "cache"}
    ran = [
        subprocess.run(["bash", "-ec", command], cwd=repository, env=env, capture_output=True)
        for command in commands
    ]
    assert [each.returncode for each in ran] == [0] * len(ran[1:]) + [1], ran
    assert (location / "bin/grader").exists() and course.HINT.encode() in ran[-1].stdout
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


def test_under_actions_a_programs_output_is_no_command_and_no_markup(work):
    shout = r"::error::a\n  ::stop-commands::b\r::add-mask::c\n##[error]d\n\n</pre><img src=x>"
    work.suite(
        {"cases": [{"name": "::notice::e", "stdout": "ok"}, {"stdout": "ok", "hidden": True}]}
    )
    work.write({"main.sh": f"printf '{shout}'; printf '{shout}' >&2; exit 1"})
    done = work.cli("check", "hw", "main.sh", env=IN_ACTIONS)
    log = done.stdout + done.stderr
    assert "stop-commands" in log and not re.search(r"(?m)^\s*::|##\[", log)
    summary = work.read("summary.md")
    assert "Fix this first" in summary and "&lt;img src=x&gt;" in summary
    assert "<img" not in summary and "\n\n" not in summary.strip()


@pytest.mark.parametrize("line", ["::a::", " \t::a::", "\u00a0::a::", "a ##[b]", ":\ufe0f:a::"])
def test_each_spelling_of_a_command_is_broken_and_only_under_actions(monkeypatch, line):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    assert escape_workflow_commands(line) == line
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert not re.search(r"^\s*::|##\[", escape_workflow_commands(line).replace("\ufe0f", ""))


def test_the_summary_fits_in_what_the_step_has_left(work):
    work.suite({"cases": [{"stdin": str(n), "stdout": "x" * n * 60} for n in range(1, 9)]})
    work.write({"main.sh": "read n; yes $n | head -n 30", "summary.md": "a" * (MAX_BYTES - 1500)})
    assert work.cli("check", "hw", "main.sh", env=IN_ACTIONS).returncode == 1
    summary = (work.folder / "summary.md").read_bytes()
    assert len(summary) <= MAX_BYTES and b"Fix this first" in summary and b"no room" in summary
