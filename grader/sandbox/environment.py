"""This module sets a program's environment, and removes its scratch folder from its messages."""

import os
import re
import sys
from collections.abc import Mapping

from grader.core.encoding import encode
from grader.sandbox.workspace import WORKING_FOLDER

USER = "student"
_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_ANY_FOLDER = re.compile(rb"(?<![\w./-])/\S{0,300}?/%s/(?:\./)?" % encode(WORKING_FOLDER))
_WINDOWS_NEEDS = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT")
_WINDOWS_HOMES = ("USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP")


def environment(home: str, extra: Mapping[str, str], search_path: str = "") -> dict[str, str]:
    """Return a program's environment variables: a small fixed set, and `extra`."""
    variables = {
        "PATH": search_path or os.environ.get("PATH", os.defpath),
        "HOME": home,
        "TMPDIR": home,
        "USER": USER,
        "LANG": _LOCALE,
        "LC_ALL": _LOCALE,
    }
    if sys.platform == "win32":
        variables |= {name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ}
        variables |= dict.fromkeys(_WINDOWS_HOMES, home)
    return variables | dict(extra)


def strip_folder(messages: bytes, folder: str) -> bytes:
    """Remove the working folder from paths in error messages, so that they match the student's."""
    prefix, here = encode(folder + os.sep), encode(os.curdir + os.sep)
    for spelling in (b"file://" + prefix, prefix + here, prefix):
        messages = messages.replace(spelling, b"")
    # A compiler may have written the build's folder into the program.
    return _ANY_FOLDER.sub(b"", messages) if encode(WORKING_FOLDER) in messages else messages
