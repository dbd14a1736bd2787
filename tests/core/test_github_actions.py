"""This module tests that GitHub Actions cannot take printed text for a workflow command."""

import re

import pytest

from grader.core.github_actions import escape_workflow_commands


@pytest.mark.parametrize("line", ["::a::", " \t::a::", "\u00a0::a::", "a ##[b]", ":\ufe0f:a::"])
def test_each_spelling_of_a_command_is_escaped_and_only_under_actions(monkeypatch, line):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    assert escape_workflow_commands(line) == line
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert not re.search(r"^\s*::|##\[", escape_workflow_commands(line).replace("\ufe0f", ""))
