"""This module tests that a command imports only what it needs, so that it starts quickly."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        (["--help"], {"msgspec", "yaml", "jinja2", "pytest", "typing", "subprocess"}),
        (["check", "hw", "right.sh"], {"jinja2", "rapidfuzz", "regex", "rich", "distributed"}),
    ],
)
def test_a_command_loads_only_what_it_needs(work, arguments, unloaded):
    work.suite({"cases": [{"stdout": "ok"}]})
    work.write({"right.sh": "echo ok"})
    command = [sys.executable, "-X", "importtime", "-m", "grader", *arguments]
    done = subprocess.run(command, cwd=work.folder, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "grader.cli" in loaded
    assert not loaded & unloaded
