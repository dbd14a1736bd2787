"""Runs the grader with only the libraries that a pack's wheel requires."""

import subprocess
import sys
import zipfile
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_START = """
import sys
sys.modules |= dict.fromkeys(sys.argv.pop(1).split())  # These can no longer be imported.
from grader.cli import main
sys.exit(main())
"""
_owners = cache(metadata.packages_distributions)


def required_by(pack):
    """Return the name of each package that pip installs with the pack's wheel."""
    (wheel,) = pack.glob("checks/*.whl")
    (info,) = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith("-info"))
    found, waiting = {"casegrader"}, [metadata.PathDistribution(info)]
    while waiting:
        for each in map(Requirement, waiting.pop().requires or ()):
            name = canonicalize_name(each.name)
            if name not in found and (not each.marker or each.marker.evaluate({"extra": ""})):
                found.add(name)
                waiting.append(metadata.distribution(name))
    return found


def run(pack, *arguments):
    """Run the grader in the pack's folder, as if nothing else were installed."""
    required = required_by(pack)
    absent = [
        module
        for module, owners in _owners().items()
        if required.isdisjoint(map(canonicalize_name, owners))
    ]
    command = [sys.executable, "-P", "-c", _START, " ".join(absent), *arguments]
    done = subprocess.run(command, cwd=pack, capture_output=True, encoding="utf-8", timeout=300)
    assert "Traceback" not in done.stderr
    return done
