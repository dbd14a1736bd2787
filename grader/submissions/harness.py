"""This module adds a harness, such as a test framework's driver, to a copy of a program."""

import re
from pathlib import Path

from msgspec.structs import replace

from grader.core.build import Harness
from grader.core.languages import built_in, languages_built_by
from grader.core.languages.model import Language
from grader.sandbox.scratch import remove
from grader.submissions.entry import is_leftover
from grader.submissions.identify import header_files, source_files
from grader.submissions.program import Program
from grader.submissions.source_sets import classes_used_by
from grader.submissions.staging import write_over

_MAKE_VARIABLE = re.compile(r"^(?:C|CXX|CPP|LD)?(?:FLAGS|LIBS)[ \t]*[:+?]?=([^#\n]*)", re.MULTILINE)
# These options change what the code means. Others may name files, or variables of the Makefile's.
_MAKE_OPTION = re.compile(r"-std=[\w+]+|-D\w+(=\w+)?|-l\w+|-pthread")


def parts_of(program: Program) -> list[Path]:
    """Return the program's sources and headers, without tests and earlier versions.

    Those that define what the cases call come first, and the suite's own last.
    """
    languages = languages_built_by(program.language)
    files = source_files(program.folder, languages)
    chosen, own = {*program.definitions.values(), program.main}, set(program.own_files)
    paths = [
        file.path
        for file in files
        if not file.language.project_files
        and (file.path in chosen or file.path not in own or not is_leftover(file))
    ]
    paths += [file.path for file in header_files(program.folder, languages)]
    paths = [path for path in paths if path not in program.foreign]
    called = set(program.definitions.values())
    return sorted(paths, key=lambda path: (path not in own, path not in called))


def with_harness(program: Program, harness: Harness) -> Program:
    """Write the harness's files into the program's folder, and return how to build the two."""
    root, language = program.folder, program.language
    if language.project_files:
        language = _without_project(program, harness.sources[0])
    for name in harness.without:
        remove(root / name)
    for name, content in (*harness.edits, *harness.files):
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


def _without_project(program: Program, start: str) -> Language:
    """Return the language that builds a harness in place of a Makefile, which cannot know it."""
    tool, built = program.language, (built_in()[name] for name in program.language.builds)
    language = next((each for each in built if start.endswith(each.extensions)), None)
    paths = (program.folder / name for name in tool.project_files)
    makefile = next((path for path in paths if path.is_file()), None)
    if not (language and makefile):
        return tool
    words = " ".join(_MAKE_VARIABLE.findall(makefile.read_text("utf-8", "replace"))).split()
    options = [
        word
        for word in filter(_MAKE_OPTION.fullmatch, words)
        if not word.startswith("-std") or ("++" in word) == (language.name == "cpp")
    ]
    build = (*language.build, *options)
    return replace(
        language, build=build, last_flags=tool.last_flags, env=tool.env, reads=tool.reads
    )


def _for_harness(language: Language, harness: Harness) -> Language:
    """Return the language with commands that build and start the harness, and not fixed files."""
    standard = built_in().get(language.name, language)
    build, run = language.build, language.run
    if "{sources}" not in " ".join(build):
        build = standard.build if "{sources}" in standard.build else ()
        if "{program}" in standard.run and "{program}" not in " ".join(run):
            run = standard.run
    if "{main}" in standard.run and "{main}" not in " ".join(run):
        run = tuple("{main}" if word.endswith(language.extensions) else word for word in run)
    if any(word in standard.run and word not in " ".join(run) for word in ("{main}", "{class}")):
        run = standard.run
    flags, reads = language.flags + harness.flags, language.reads + harness.reads
    return replace(language, build=build, run=run, flags=flags, reads=reads)
