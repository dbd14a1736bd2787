"""This module finds a suite file and loads it."""

import os
from pathlib import Path

from msgspec.structs import replace

from grader.core import bundled
from grader.core.errors import UserError, suggest
from grader.core.languages import built_in
from grader.core.languages.commands import paths_named_in
from grader.core.languages.model import NOTEBOOK
from grader.core.model import Suite
from grader.core.text import escape, listing, quote
from grader.core.yaml_reader.nodes import List, Map, Node, Scalar, compose, is_blank
from grader.core.yaml_reader.paths import named_paths
from grader.core.yaml_reader.source import read_source
from grader.kinds.base import kind_of
from grader.suite.cases import CaseReader
from grader.suite.classpath import check_classpath
from grader.suite.convert import convert
from grader.suite.groups import read_groups
from grader.suite.kind_keys import program_text_keys, raw_keys
from grader.suite.languages import read_languages, with_build_tools
from grader.suite.late import read_late
from grader.suite.pack import read_pack
from grader.suite.packages import read_packages
from grader.suite.programs import read_mistakes
from grader.suite.schema import SuiteSpec
from grader.suite.settings import Inherited, inherit
from grader.suite.support import read_starter, withhold_hidden_data

FORMAT = 1
MOST_CASES = 10_000
FILE_NAMES = ("suite.yaml", "suite.yml")
_SUITE_FIRST = (
    "Name the suite first, and then the submission or class: grader check hw1 mine.py. "
    "To check a program, you can also go to the assignment's folder, which has suite.yaml."
)
_ADD_A_CASE = 'Write "cases:" and under it a list, such as: - {name: first, stdin: 1, stdout: 2}'


def find_suite(argument: str) -> Path:
    """Return the suite file, given its path, its folder or a bundled assignment's name."""
    path = Path(argument)
    if is_program(path):
        raise UserError(f"{quote(argument, 200)} is a program, not a suite.", _SUITE_FIRST)
    for candidate in (path, *(path / name for name in FILE_NAMES)):
        if os.path.isfile(candidate):
            return candidate
    names = bundled.suites()
    if argument in names:
        return names[argument]
    if os.path.isdir(path):
        cause = f"the folder {quote(argument, 200)} has no suite.yaml."
        raise UserError(cause, _SUITE_FIRST)
    fix = suggest(argument, names)
    if any(map(os.path.isfile, FILE_NAMES)) and not fix.startswith("Did you mean"):
        fix = f"To use the suite in this folder, write a dot in place of {quote(argument, 200)}."
    elif not names:
        fix = "Give a YAML file, or a folder with a suite.yaml."
    elif not fix.startswith("Did you mean"):
        fix = f"Give a YAML file, a folder with a suite.yaml, or one of: {listing(names, 'or')}."
    raise UserError(f"there is no suite {quote(argument, 200)}.", fix)


def is_program(path: Path) -> bool:
    """Return True if the path has the suffix of a built-in language or a notebook."""
    is_source = any(path.suffix.lower() in language.extensions for language in built_in().values())
    return (is_source or path.suffix.lower() == NOTEBOOK) and not os.path.isdir(path)


def short_name(path: Path) -> str:
    """Return the name of a suite.yaml's folder, or else the file's name without its suffix."""
    return Path(os.path.abspath(path)).parent.name if path.name in FILE_NAMES else path.stem


def load_suite(path: Path) -> Suite:
    """Read and check a suite file. A mistake in it raises a `UserError` that names the line."""
    root = compose(read_source(path), text_keys=program_text_keys(), raw_keys=set(raw_keys()))
    _check_outline(root)
    spec = convert(root, SuiteSpec)
    if not spec.cases:
        raise root.at("cases").error("the suite has no cases.", _ADD_A_CASE)
    groups = read_groups(spec, root)
    inherited = {"": inherit(spec, root, Inherited())}
    for name, group in spec.groups.items():
        inherited[name] = inherit(group, root.at("groups", name), inherited[""])
    starter = read_starter(spec.starter, root.at("starter"))
    support = named_paths(spec.support, root.at("support"))
    languages = with_build_tools(read_languages(spec.languages, root.at("languages")), support)
    languages = with_build_tools(languages, tuple(starter.iterdir())) if starter else languages
    reader = CaseReader(languages)
    suite = Suite(
        name=escape(spec.name.strip() or short_name(path)),
        path=path,
        cases=tuple(
            reader.read(case, root.at("cases", index), inherited.get(case.group, inherited[""]))
            for index, case in enumerate(spec.cases)
        ),
        groups=groups,
        languages=languages,
        reference=inherited[""].reference,
        mistakes=read_mistakes(spec.mistakes, root.at("mistakes")),
        support=support,
        starter=starter,
        limits=inherited[""].limits,
        packages=read_packages(spec.packages, root.at("packages")),
        late=read_late(spec.late, root.at("late")),
        gives_advice=spec.advice,
        pack=read_pack(spec.pack, root.at("pack")),
    )
    suite = withhold_hidden_data(suite, reader.files)
    suite = replace(suite, case_files=frozenset().union(*reader.files.values()))
    suite = replace(suite, private=_private_paths(suite))
    for kind in dict.fromkeys(type(kind_of(case)) for case in suite.cases):
        suite = kind.configure(suite)
    check_classpath(replace(suite, languages=languages), root.at("languages"))
    return suite


def _private_paths(suite: Suite) -> frozenset[Path]:
    """Return the paths that no program may read.

    Files are listed as well as their folders, because the suite may make a folder readable.
    """
    folders = {suite.path.absolute().parent, suite.path.resolve().parent}
    programs = {program.path for program in suite.own_programs}
    folders |= {path.parent for path in programs}
    git_folders = {parent / ".git" for folder in folders for parent in folder.parents}
    readable = {
        os.path.realpath(path) for language in suite.languages for path in paths_named_in(language)
    }
    folders = {folder for folder in folders if os.path.realpath(folder) not in readable}
    files = {suite.path.resolve(), *programs, *suite.case_files}
    return frozenset({*files, *folders, *git_folders, *bundled.FOLDERS})


def _check_outline(root: Node) -> None:
    """Check the file's shape, format and size, which matter more than any single key."""
    if not isinstance(root, Map) and not is_blank(root):
        raise root.error("this is not a suite: it has no cases.", _ADD_A_CASE)
    version, cases = root.at("format"), root.at("cases")
    if version is not root and isinstance(version, Scalar) and version.text != str(FORMAT):
        raise version.error(
            f"this grader reads format {FORMAT}, not {quote(version.text)}.",
            f"Write format: {FORMAT}, or install a newer grader.",
        )
    if isinstance(cases, List) and len(cases.items) > MOST_CASES:
        cause = f"the suite has {len(cases.items):,} cases, but the limit is {MOST_CASES:,}."
        raise cases.items[MOST_CASES].error(cause, "Split it into several suites.")
