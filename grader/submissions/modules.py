"""This module gives a student's file the name under which the suite's tests import it."""

from collections.abc import Collection
from pathlib import Path

from grader.core.text import original_name
from grader.submissions.entry import is_leftover
from grader.submissions.sources import SourceFile


def rename_for_imports(
    modules: Collection[str], files: list[SourceFile], support_paths: list[Path], notes: list[str]
) -> dict[str, str]:
    """Rename files such as Lab-1.py to lab.py, and return links for their old names.

    If the tests import one module and the author has one file, that file is the module.
    """
    files = [file for file in files if file.language.syntax.modules]
    supplied = {Path(part).stem for path in support_paths for part in path.parts}
    wanted = set(modules) - supplied
    present = {Path(part).stem for file in files for part in file.path.parts}
    own = [file for file in files if file.path not in support_paths and not file.is_starter]
    own = [file for file in own if not is_leftover(file)] or own
    links = {}
    for module in sorted(wanted - present):
        alike = [file for file in own if original_name(file.path.stem) == module.lower()]
        if len(found := alike or (own if len(wanted) == 1 else [])) == 1:
            file, name = found[0], found[0].path.with_stem(module)
            notes.append(f"Used {file.name} as {name.name}, which the tests import.")
            (file.root / file.path).replace(file.root / name)
            links[file.path.as_posix()], file.path = name.as_posix(), name
    return links
