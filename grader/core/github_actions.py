"""This module keeps GitHub Actions from running workflow commands that appear in our output."""

import os
import re

# The Actions runner sees a command in :: at the start of a line, and in ##[ anywhere. It may ignore
# non-ASCII characters in between, such as variation selectors.
_LEADING_COLON = re.compile(r"(?m)^([^!-~\n]*):(?=[^ -~\n]*:)")
_BRACKET = re.compile(r"(#[^ -~\n]*#[^ -~\n]*)\[")


def is_in_actions() -> bool:
    """Return True if the grader is running in GitHub Actions."""
    return os.environ.get("GITHUB_ACTIONS") == "true"


def escape_workflow_commands(text: str) -> str:
    """Escape what GitHub Actions would read as a command. Elsewhere, return `text` as it is.

    Unlike `stop-commands`, this works for stdout and stderr in whatever order they are read.
    """
    if not is_in_actions():
        return text
    return _BRACKET.sub(r"\1\\x5b", _LEADING_COLON.sub(r"\1\\x3a", text))
