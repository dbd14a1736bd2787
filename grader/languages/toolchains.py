"""Finding a language's compiler and interpreter on this machine, once."""

import os
import shutil
import subprocess
import sys
import threading

from grader.errors import GraderFault
from grader.model import Language, Tool
from grader.text import decode


class Toolchains:
    def __init__(self) -> None:
        self._found: dict[Tool, str | None] = {}
        self._lock = threading.Lock()

    def resolve(self, language: Language, command: tuple[str, ...]) -> tuple[str, ...]:
        """The command with its tool's full path. A command in the submission stays as it is."""
        if not command or command[0].startswith(("./", "{")):
            return command
        name, *arguments = command
        tool = language.tools.get(name, Tool((name,)))
        with self._lock:
            if tool not in self._found:
                self._found[tool] = _find(tool)
        if (path := self._found[tool]) is None:
            raise GraderFault(
                f"{language.title} needs {name}, which is not installed here or does not start. "
                "Install it, confirm with `grader doctor`, and run this again."
            )
        return (path, *arguments)

    def require(self, language: Language) -> None:
        self.resolve(language, language.build)
        self.resolve(language, language.run)


def _find(tool: Tool) -> str | None:
    for name in tool.names:
        path = shutil.which(name.replace("{python}", sys.executable))
        if path and tool.locate:
            path = _ask_for_path(path, tool)
        if path:
            return os.path.abspath(path)
    return None


def _ask_for_path(path: str, tool: Tool) -> str | None:
    try:
        answer = subprocess.run(
            [path, *tool.locate],
            # In a submission's folder, a version manager would obey the student's settings.
            cwd=os.path.abspath(os.sep),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return shutil.which(decode(answer.stdout).strip() + tool.suffix) or path
