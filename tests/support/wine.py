"""Runs Python for Windows under Wine. As a script, it makes the Wine prefix and runs its arguments.

`.ci/windows` installs that Python. The workarounds here are for Wine's faults, not for Windows.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOP = ROOT / ".venv/windows"
# This is made in the working folder. On Windows, the real one has the user's name in its path.
TEMP = "Temp of Zoë"
# Wine 8 aborts in CopyFile2, which shutil can do without. It also reports the caller's CPU time for
# any process, but the right time for each thread.
_START_GRADER = f"""
import _winapi, os, runpy, tempfile, psutil._pswindows as windows
os.makedirs({TEMP!r}, exist_ok=True)
tempfile.tempdir = os.path.abspath({TEMP!r})
del _winapi.CopyFile2
windows.Process.cpu_times = lambda self: (sum(sum(each[1:]) for each in self.threads()), 0)
runpy.run_module("grader", run_name="__main__")
"""


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


def _wine(*arguments, cwd=None):
    """Run a Windows program. Its three streams must be pipes, or Python cannot open them."""
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(TOP),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(TOP / "prefix"),
        "WINEPATH": on_drive(TOP / "python"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "wbemprox,winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d",
        "PYTHONPATH": on_drive(ROOT),
        "GRADER_CACHE": on_drive(Path(cwd or TOP) / ".cache"),
    }
    command = ["wine", *map(str, arguments)]
    return subprocess.run(
        command, cwd=cwd, env=env, input="", capture_output=True, encoding="utf-8", timeout=600
    )


def python(*arguments, cwd=None):
    return _wine(TOP / "python/python.exe", *arguments, cwd=cwd)


def grader(*arguments, cwd):
    return python("-P", "-c", _START_GRADER, *arguments, cwd=cwd)


if __name__ == "__main__":
    for done in (_wine("winecfg", "-v", "win10"), python(*sys.argv[1:])):
        if done.returncode:
            sys.exit(done.stderr)
