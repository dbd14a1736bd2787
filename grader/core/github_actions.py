"""Keeping what we print from being obeyed by GitHub Actions, which reads commands from the log."""

import os
import re

# The runner takes :: at the start of a line, and ##[ anywhere. Its comparison may pass over
# characters beyond ASCII, such as variation selectors.
_LEADING_COLON = re.compile(r"(?m)^([^!-~\n]*):(?=[^ -~\n]*:)")
_BRACKET = re.compile(r"(#[^ -~\n]*#[^ -~\n]*)\[")


def is_in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def escape_workflow_commands(text: str) -> str:
    """Unlike `stop-commands`, this holds for both streams, in whatever order they are read."""
    if not is_in_actions():
        return text
    return _BRACKET.sub(r"\1\\x5b", _LEADING_COLON.sub(r"\1\\x3a", text))
