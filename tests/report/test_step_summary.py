"""This module tests what `grader check` writes to the log and summary of GitHub Actions."""

import re

from grader.report.step_summary import MAX_BYTES

IN_ACTIONS = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}


def test_under_actions_a_programs_output_is_escaped_in_the_log_and_summary(work):
    shout = r"::error::a\n  ::stop-commands::b\r::add-mask::c\n##[error]d\n\n</pre><img src=x>"
    work.suite(
        {"cases": [{"name": "::notice::e", "stdout": "ok"}, {"stdout": "ok", "hidden": True}]}
    )
    work.write({"main.sh": f"printf '{shout}'; printf '{shout}' >&2; exit 1"})
    done = work.cli("check", "hw", "main.sh", env=IN_ACTIONS)
    log = done.stdout + done.stderr
    assert "stop-commands" in log
    assert not re.search(r"(?m)^\s*::|##\[", log)
    summary = work.read("summary.md")
    assert "Fix this first" in summary
    assert "&lt;img src=x&gt;" in summary
    assert "<img" not in summary
    assert "\n\n" not in summary.strip()


def test_the_summary_is_cut_to_fit_the_steps_size_limit(work):
    work.suite({"cases": [{"stdin": str(n), "stdout": "x" * n * 60} for n in range(1, 9)]})
    work.write({"main.sh": "read n; yes $n | head -n 30", "summary.md": "a" * (MAX_BYTES - 1500)})
    assert work.cli("check", "hw", "main.sh", env=IN_ACTIONS).returncode == 1
    summary = (work.folder / "summary.md").read_bytes()
    assert len(summary) <= MAX_BYTES
    assert b"Fix this first" in summary
    assert b"no room" in summary
