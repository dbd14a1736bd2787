"""`dask worker`, on a machine of its own as far as FOLDER goes: FOLDER FLAW ARGUMENTS..."""

import sys

from dask.__main__ import main

import grader
from grader.sandbox import pool
from grader.sandbox.linux.syscalls import libc

folder, flaw = sys.argv.pop(1), sys.argv.pop(1)
libc("mount", "tmpfs", folder, "tmpfs", 0, None)
if flaw == "other-version":
    grader.__version__ = "0.0.1"
if flaw == "no-grader":
    sys.modules["grader.grading.remote.worker"] = None
if flaw == "no-isolation":
    pool.IS_PORTABLE = True
sys.argv[1:1] = ["worker"]
main()
