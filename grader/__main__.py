import os
import sys

# `python -m` would import from the working folder, which may be a stranger's submission.
sys.path[:] = [folder for folder in sys.path[:1] if folder != os.getcwd()] + sys.path[1:]

from grader.cli import main

raise SystemExit(main())
