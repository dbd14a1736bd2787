"""`dask worker`, on a machine of its own as far as FOLDER goes: FOLDER FLAW ARGUMENTS..."""

import sys
from unittest import mock

from dask.__main__ import main

import grader
from grader.sandbox.linux.syscalls import libc

folder, flaw = sys.argv.pop(1), sys.argv.pop(1)
libc("mount", "tmpfs", folder, "tmpfs", 0, None)
if flaw == "other-version":
    mock.patch.object(grader, "__version__", "0.0.1").start()
if flaw == "no-grader":
    sys.modules["grader.grading.remote.worker"] = None
if flaw == "no-isolation":
    from launch import override_sandbox

    override_sandbox(portable=True)
sys.argv[1:1] = ["worker"]
main()
