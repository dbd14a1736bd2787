"""This module adds a harness, such as a test framework's driver, to a copy of a program."""

from pathlib import Path

from msgspec.structs import replace

from grader.core.languages import built_in
from grader.core.languages.model import Language
from grader.core.model import Harness
from grader.sandbox.scratch import remove
from grader.submissions.identify import source_files
from grader.submissions.program import Program
from grader.submissions.source_sets import classes_used_by
from grader.submissions.staging import write_over


def with_harness(program: Program, harness: Harness) -> Program:
    """Write the harness's files into the program's folder, and return how to build the two."""
    root, language = program.folder, program.language
    for name in harness.without:
        remove(root / name)
    for name, content in harness.files:
        write_over(root, Path(name), content)
    added = {Path(name) for name, _ in harness.files}
    starts = tuple(map(Path, harness.sources))
    files = {file.path: file for file in source_files(root, (language,))}
    own = [files[path] for path in program.own_files if path in files and path not in added]
    headers = [path for path in program.own_files if path.suffix in language.headers]
    sources = starts
    if language.many_entries:
        nearest = list(dict.fromkeys((*own, *files.values())))  # Another program may repeat a name.
        sources = classes_used_by([files[path] for path in starts], nearest, added)
    return replace(
        program,
        language=_for_harness(language, harness),
        main=starts[0],
        class_name=files[starts[0]].class_name(),
        source_sets=(sources,),
        own_files=(*(file.path for file in own), *headers),
        advice="",
    )


def _for_harness(language: Language, harness: Harness) -> Language:
    """Return the language with commands that build and start the harness, and not fixed files."""
    standard = built_in().get(language.name, language)
    build, run = language.build, language.run
    if "{sources}" not in " ".join(build):
        build = standard.build if "{sources}" in standard.build else ()
    if "{main}" in standard.run and "{main}" not in " ".join(run):
        run = tuple("{main}" if word.endswith(language.extensions) else word for word in run)
    if any(word in standard.run and word not in " ".join(run) for word in ("{main}", "{class}")):
        run = standard.run
    return replace(language, build=build, run=run, reads=language.reads + harness.reads)
