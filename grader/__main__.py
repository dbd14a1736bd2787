"""This module runs the command line as `python -m grader`."""

import os
import sys
from contextlib import suppress

if __name__ == "__main__":
    # `python -m` would import from the working folder, which may be an untrusted submission.
    with suppress(FileNotFoundError):
        if sys.path[0] == os.getcwd():
            del sys.path[0]

    from grader.cli import main

    raise SystemExit(main())
