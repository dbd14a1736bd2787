"""This module tells a student, and staff, that a submission lacks one of the suite's programs."""

from collections.abc import Iterable

from grader.core.errors import MissingProgram
from grader.core.text import listing
from grader.submissions.lookup import Lookup
from grader.submissions.sources import SourceFile
from grader.submissions.staging import files_under, is_packed_work
from grader.submissions.starter import Start


def might_be(program: str, names: Iterable[str]) -> str:
    """Return the sentence that asks staff to look at files that no program uses."""
    return f"The submission has no {program} of its own, but {listing(names, 'or')} might be it."


def missing_program_error(
    lookup: Lookup, start: Start, sources: list[SourceFile], unused: list[SourceFile]
) -> MissingProgram:
    """Return the error that says what was looked for, and what the submission has."""
    program, top = lookup.called.program, lookup.top
    parts, ending = lookup.split(program)
    code = {file.root / file.path for file in sources}
    made = start.supplied | {file.root / file.path for file in sources if file.notebook}
    code |= {file.root / file.notebook for file in sources if file.notebook}
    paths = [path for path in files_under(top) if top / path not in made]
    paths.sort(key=lambda path: top / path not in code)
    wanted = f"a file called {program}"
    if not ending:
        usual = [file.language for file in sources] or lookup.languages
        endings = [end for each in usual for end in each.extensions]
        example = "".join(f", such as {program}{end}," for end in endings[:1])
        wanted = f"a source file called {program}{example} or a folder {program}/"
    error = MissingProgram(
        f"The program {program} was not found. The grader looked for {wanted}, and the "
        f"submission has {listing(path.as_posix() for path in paths)}. "
        f"Hand in {program} under that name."
    )
    candidates = [file.name for file in unused] + [
        path.as_posix()
        for path in paths
        if top / path not in code and not path.name.endswith((".h", ".o"))
        if is_packed_work(path)
        or path.name.lower().startswith(f"{parts[-1].lower()}.")
        or program in lookup.programs_around(top / path)
    ]
    error.doubt = might_be(program, candidates) if candidates else ""
    return error
